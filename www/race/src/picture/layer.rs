//! One colour of the ground, in tiles, so that a close shot draws only what it shows.

use std::collections::BTreeMap;

use botyard_core::math::Vec2;
use web_sys::Path2d;

use botyard_web::camera::Bounds;
use botyard_web::surface::{add_circle, add_polyline, empty_path};

const TILE_M: f64 = 60.0;

/// The paths of one colour, by tile.
#[derive(Default)]
pub struct Layer(BTreeMap<[i64; 2], (Bounds, Path2d)>);

impl Layer {
    /// `reach` is how far the stroke or fill goes beyond the points.
    pub fn add_polyline(&mut self, points: &[Vec2], reach: f64) {
        add_polyline(self.tile(Bounds::around(points.iter().copied(), reach)), points.iter().copied());
    }

    pub fn add_circle(&mut self, centre: Vec2, radius: f64) {
        add_circle(self.tile(Bounds::around([centre], radius)), centre, radius);
    }

    pub fn within(&self, view: &Bounds) -> Path2d {
        let path = empty_path();
        self.0.values().filter(|(bounds, _)| bounds.meets(view)).for_each(|(_, tile)| path.add_path(tile));
        path
    }

    fn tile(&mut self, shape: Bounds) -> &Path2d {
        let key = (shape.centre() / TILE_M).floor().to_array().map(|index| index as i64);
        let (bounds, path) = self.0.entry(key).or_insert_with(|| (shape, empty_path()));
        *bounds = Bounds { min: bounds.min.min(shape.min), max: bounds.max.max(shape.max) };
        path
    }
}
