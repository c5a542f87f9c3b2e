//! The racing line on the road: coloured by speed, with a bar at each braking point.

use botyard_core::math::{Vec2, unit_vector};
use botyard_core::race::line::RacingLine;

use super::layer::Layer;
use botyard_web::camera::Shot;
use botyard_web::surface::Surface;

/// From the line's slowest speed to its fastest. The style sheet's legend has the same.
const COLOURS: [&str; 7] = ["#ff6b3d", "#ff9447", "#ffc04d", "#f0e97a", "#a5e8b4", "#62cfe3", "#58a6ff"];
const WIDTH_M: f64 = 0.45;
const BAR_M: f64 = 2.0;

/// One line's shapes, ready to be drawn.
pub struct LineArt {
    origin: Vec2,
    stretches: [Layer; COLOURS.len()],
    /// Each braking point, and the unit vector across the line there.
    bars: Vec<(Vec2, Vec2)>,
}

impl LineArt {
    pub fn new(line: &RacingLine) -> Self {
        let (points, slowest) = (line.points(), line.slowest().speed);
        let (origin, range) = (points[0].pos, points.iter().map(|it| it.speed - slowest).fold(0.0, f64::max));
        let mut stretches: [Layer; COLOURS.len()] = Default::default();
        for pair in points.windows(2) {
            let share = if range > 0.5 { (pair[0].speed - slowest) / range } else { 1.0 };
            let colour = ((share * COLOURS.len() as f64) as usize).min(COLOURS.len() - 1);
            stretches[colour].add_polyline(&[pair[0].pos - origin, pair[1].pos - origin], 1.0);
        }
        let bars =
            line.braking_points().map(|it| (it.pos - origin, unit_vector(it.heading).perp())).collect();
        Self { origin, stretches, bars }
    }

    /// The centre of `shot` is measured from `shot_origin`. From afar the line is drawn wider than life.
    pub fn draw(&self, surface: &Surface, shot: Shot, shot_origin: Vec2) {
        let shot = Shot { centre: shot.centre + shot_origin - self.origin, ..shot };
        let (view, pixel) = (shot.visible(surface.size), 1.0 / shot.scale);
        surface.place(shot.to_screen(surface.size));
        surface.set_line_cap("round");
        for (stretch, colour) in self.stretches.iter().zip(COLOURS) {
            surface.trace(&stretch.within(&view), colour, WIDTH_M.max(2.0 * pixel));
        }
        for &(at, across) in &self.bars {
            let (half, width) = (across * BAR_M.max(6.0 * pixel), WIDTH_M.max(2.5 * pixel));
            surface.line([at - half, at + half], "#0d1117", 1.8 * width);
            surface.line([at - half, at + half], "#fff", width);
        }
    }
}
