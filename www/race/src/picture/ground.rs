//! The circuit: asphalt, walls, kerbs, overpasses, the grid, the finish line and obstacles.

use std::collections::BTreeMap;
use std::sync::Arc;

use botyard_core::math::{Vec2, angle_of};
use botyard_core::race::track::Track;
use glam::IVec2;
use web_sys::Path2d;

use super::layer::Layer;
use botyard_web::camera::{Bounds, Shot};
use botyard_web::surface::{Surface, add_polyline, empty_path, pose, svg_path};

const ASPHALT: &str = "#383c44";
const PAINT: &str = "#eef0f2";
const VERGE_M: f64 = 4.5;
const WALL_M: f64 = 0.8;
const EDGE_LINE_M: f64 = 0.3;
const KERB_M: f64 = 1.2;
const KERB_STRIPE_M: f64 = 3.0;
/// Bends tighter than this get kerbs.
const KERB_RADIUS_M: f64 = 100.0;
const MIN_ROAD_PIXELS: f64 = 6.0;
const GRID_BOXES: usize = 16;

/// One track's shapes, ready to be drawn.
pub struct Ground {
    pub track: Arc<Track>,
    /// Everything is drawn relative to this, since a canvas has too few digits for map coordinates.
    pub origin: Vec2,
    pub bounds: Bounds,
    pub outline: Path2d,
    road: Layer,
    kerbs: [Layer; 2],
    inner_walls: Layer,
    decks: Path2d,
    /// The middle of each, and how far it reaches along the road.
    underpasses: Vec<(f64, f64)>,
}

impl Ground {
    pub fn new(track: Arc<Track>) -> Self {
        let (line, reach) = (&track.file().centerline, track.half_width() + VERGE_M);
        let origin = Bounds::around(line.iter().copied(), 0.0).centre();
        let points: Vec<Vec2> = line.iter().chain(line.first()).map(|point| point - origin).collect();
        let (mut road, outline) = (Layer::default(), empty_path());
        add_polyline(&outline, points.iter().copied());
        for start in (0..line.len()).step_by(16) {
            road.add_polyline(&points[start..=line.len().min(start + 16)], reach);
        }

        let (decks, mut underpasses) = (empty_path(), Vec::new());
        for crossing in track.crossings() {
            let cosine = (1.0 - crossing.sine * crossing.sine).max(0.0).sqrt();
            let span = ((track.half_width() + WALL_M) * (1.0 + cosine) / crossing.sine + 4.0).min(150.0);
            let at = |step: i32| track.pose(crossing.upper_s + span * f64::from(step) / 20.0, 0.0).0 - origin;
            add_polyline(&decks, (-20..=20).map(at));
            underpasses.push((crossing.lower_s, span));
        }
        let (bounds, kerbs) = (Bounds::around(points, reach), kerbs(&track, origin));
        let inner_walls = inner_walls(&track, origin);
        Self { track, origin, bounds, outline, road, kerbs, inner_walls, decks, underpasses }
    }

    pub fn draw(&self, surface: &Surface, shot: Shot) {
        let (view, width) = (shot.visible(surface.size), 2.0 * self.track.half_width());
        surface.place(shot.to_screen(surface.size));

        // Each stroke leaves a rim of the one before it.
        let road = self.road.within(&view);
        surface.trace(&road, "#3d7f4c", width + 2.0 * VERGE_M);
        surface.trace(&road, "#161a20", width + 2.0 * WALL_M);
        surface.trace(&road, PAINT, width);
        surface.trace(&road, ASPHALT, width - 2.0 * EDGE_LINE_M);
        for (kerb, colour) in self.kerbs.iter().zip([PAINT, "#d6403a"]) {
            surface.paint(&kerb.within(&view), colour);
        }
        surface.trace(&road, ASPHALT, width - 2.0 * KERB_M);

        // From afar the road is drawn wider than life, and keeps a rim against the grass.
        let (pixel, is_thin) = (1.0 / shot.scale, width * shot.scale < MIN_ROAD_PIXELS);
        let width = width.max(MIN_ROAD_PIXELS * pixel);
        if is_thin {
            surface.trace(&road, "#b4bcc6", width + 2.0 * pixel);
            surface.trace(&road, ASPHALT, width);
        }
        surface.trace(&self.inner_walls.within(&view), "#eef0f290", EDGE_LINE_M);

        surface.set_line_cap("butt");
        surface.trace(&self.decks, "#00000040", width + 7.0);
        surface.trace(&self.decks, "#00000040", width + 4.5);
        surface.trace(&self.decks, "#b4bcc6", width + (2.0 * WALL_M + 0.6).max(3.0 * pixel));
        surface.trace(&self.decks, ASPHALT, width);
        self.draw_markings(surface, shot);
        self.draw_obstacles(surface, shot);
    }

    pub fn draw_obstacles(&self, surface: &Surface, shot: Shot) {
        super::obstacles::draw(self, surface, shot);
    }

    pub fn is_under_deck(&self, s: f64) -> bool {
        self.underpasses.iter().any(|&(middle, span)| self.track.ahead(middle, s).abs() < span)
    }

    /// Lays the decks over the cars that are drawn so far, which stay faintly visible.
    pub fn shade_underpasses(&self, surface: &Surface, shot: Shot) {
        surface.place(shot.to_screen(surface.size));
        surface.save();
        surface.set_line_cap("butt");
        surface.set_global_composite_operation("destination-out").expect("every canvas has this mode");
        surface.trace(&self.decks, "#000000c8", 2.0 * (self.track.half_width() + WALL_M));
        surface.restore();
    }

    fn draw_markings(&self, surface: &Surface, shot: Shot) {
        let stand = |pos: Vec2, angle| {
            surface.place(shot.to_screen(surface.size) * pose(pos - self.origin, angle, 1.0))
        };
        let grid_box = svg_path("M1 1.5H2.9V-1.5H1");
        for slot in (0..GRID_BOXES)
            .take_while(|&n| (n * 18) as f64 <= self.track.length())
            .map(|n| self.track.grid_slot(n))
        {
            stand(slot.body.pos, slot.body.heading());
            surface.trace(&grid_box, "#eef0f2c0", 0.25);
        }

        let ((line, direction), half_width) = (self.track.pose(0.0, 0.0), self.track.half_width());
        let columns = (half_width / 0.6).round();
        let square = 2.0 * half_width / columns;
        stand(line, angle_of(direction));
        surface.block(Vec2::new(0.0, -half_width), Vec2::new(3.0 * square, 2.0 * half_width), PAINT);
        for (row, column) in
            (0..3).flat_map(|row| (row % 2..columns as u32).step_by(2).map(move |it| (row, it)))
        {
            let corner = Vec2::new(f64::from(row) * square, f64::from(column) * square - half_width);
            surface.block(corner, Vec2::splat(square), "#11141a");
        }
        for s in [14.0, 19.0, 24.0] {
            let (pos, direction) = self.track.pose(s, 0.0);
            stand(pos, angle_of(direction));
            surface.trace(&svg_path("M-1 1.8L1 0L-1 -1.8"), "#eef0f250", 0.6);
        }
    }
}

/// White and red stripes right across the road in each bend. Asphalt then covers all but their ends.
fn kerbs(track: &Track, origin: Vec2) -> [Layer; 2] {
    let count = 2 * (track.length() / KERB_STRIPE_M / 2.0).ceil() as usize;
    let step = track.length() / count as f64;
    let centre = |s: f64| track.pose(s, 0.0).0 - origin;
    let heading = |s: f64| (centre(s + step) - centre(s - step)).normalize_or(Vec2::X);
    let mut layers = [Layer::default(), Layer::default()];
    for (n, s) in (0..count).map(|n| (n, n as f64 * step)) {
        if heading(s - step).distance(heading(s + 2.0 * step)) > 3.0 * step / KERB_RADIUS_M {
            let edge = |s: f64, side: f64| centre(s) + heading(s).perp() * side * track.half_width();
            layers[n % 2]
                .add_polyline(&[edge(s, 1.0), edge(s, -1.0), edge(s + step, -1.0), edge(s + step, 1.0)], 0.0);
        }
    }
    layers
}

/// The walls that another stretch of road covers, where two run side by side.
fn inner_walls(track: &Track, origin: Vec2) -> Layer {
    let (half_width, step) = (track.half_width(), track.half_width() / 2.0);
    let stations = (0..(track.length() / step) as u32).map(|n| f64::from(n) * step);
    let tile = |point: Vec2| (point / half_width).floor().as_ivec2();
    let mut tiles: BTreeMap<[i32; 2], Vec<f64>> = BTreeMap::new();
    stations.clone().for_each(|s| tiles.entry(tile(track.pose(s, 0.0).0).to_array()).or_default().push(s));

    let mut walls = Layer::default();
    for (s, side) in stations.flat_map(|s| [(s, half_width), (s, -half_width)]) {
        let (edge, direction) = track.pose(s, side);
        let around =
            (0..9).filter_map(|n| tiles.get(&(tile(edge) + IVec2::new(n % 3 - 1, n / 3 - 1)).to_array()));
        let covers = |&other: &f64| {
            let (centre, way) = track.pose(other, 0.0);
            let beside = way.dot(direction).abs() > 0.95 && track.ahead(s, other).abs() > 4.0 * half_width;
            beside && centre.distance(edge) < half_width
        };
        if around.flatten().any(covers) {
            walls.add_polyline(&[edge - origin, track.pose(s + step, side).0 - origin], EDGE_LINE_M);
        }
    }
    walls
}
