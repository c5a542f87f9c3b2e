//! Grass and trees, which also give the eye something to judge speed by.

use std::collections::BTreeSet;

use botyard_core::math::{Vec2, uniform};
use botyard_core::race::track::Track;

use super::layer::Layer;
use botyard_web::camera::Shot;
use botyard_web::surface::Surface;

pub const GRASS: &str = "#2f6b3f";
const STRIPE_M: f64 = 16.0;
const TREE_EVERY_M: f64 = 9.0;
const CELL_M: f64 = 6.0;

/// The trees around one track.
#[derive(Default)]
pub struct Scenery {
    shadows: Layer,
    crowns: Layer,
    highlights: Layer,
}

impl Scenery {
    pub fn new(track: &Track, origin: Vec2) -> Self {
        let cell = |point: Vec2| (point / CELL_M).floor().to_array().map(|index| index as i64);
        let along = |step: f64| (0..(track.length() / step) as u64).map(move |n| (n, n as f64 * step));
        let road: BTreeSet<[i64; 2]> = along(CELL_M / 2.0).map(|(_, s)| cell(track.pose(s, 0.0).0)).collect();
        let clearance = ((track.half_width() + 9.0) / CELL_M).ceil() as i64;
        let near_road = |[x, y]: [i64; 2]| {
            (x - clearance..=x + clearance)
                .any(|x| road.range([x, y - clearance]..=[x, y + clearance]).next().is_some())
        };

        let mut scenery = Self::default();
        for (n, s) in along(TREE_EVERY_M) {
            let draw = |stream| uniform([n, stream, 0, 0]);
            // Stretches of wood take turns with open grass, on either side.
            let wood = uniform([n / 8, 0, 1, 0]) - 0.5;
            let (tree, _) = track.pose(s, (track.half_width() + 16.0 + 30.0 * draw(0)).copysign(wood));
            if wood.abs() > 0.12 && !near_road(cell(tree)) {
                let (centre, radius) = (tree - origin, 2.6 + 2.4 * draw(1));
                scenery.shadows.add_circle(centre + Vec2::new(0.3, -0.3) * radius, radius);
                scenery.crowns.add_circle(centre, radius);
                scenery.highlights.add_circle(centre + Vec2::new(-0.2, 0.2) * radius, radius * 0.6);
            }
        }
        scenery
    }

    pub fn draw(&self, surface: &Surface, shot: Shot) {
        let (view, scale) = (&shot.visible(surface.size), shot.scale);
        surface.clear();
        surface.place(shot.to_screen(surface.size));
        surface.block(view.min - 1.0 / scale, view.size() + 2.0 / scale, GRASS);
        if STRIPE_M * scale > 8.0 {
            let [first, last] = [view.min.x, view.max.x].map(|x| (x / (2.0 * STRIPE_M)).floor() as i64);
            for stripe in first..=last {
                let corner = Vec2::new(stripe as f64 * 2.0 * STRIPE_M, view.min.y);
                surface.block(corner, Vec2::new(STRIPE_M, view.size().y), "#327043");
            }
        }
        for (layer, colour) in
            [(&self.shadows, "#265834"), (&self.crowns, "#1c4a2c"), (&self.highlights, "#245a35")]
        {
            surface.paint(&layer.within(view), colour);
        }
    }
}
