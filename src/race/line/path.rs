//! A loop through a corridor's stations, measured.

use super::corridor::Corridor;
use crate::math::Vec2;

/// One value of each kind for each station.
#[derive(Debug)]
pub struct Path {
    pub points: Vec<Vec2>,
    /// The metres to the next point.
    pub steps: Vec<f64>,
    pub curvatures: Vec<f64>,
}

impl Path {
    pub fn through(corridor: &Corridor, offsets: &[f64]) -> Self {
        let points = Vec::from_iter(offsets.iter().enumerate().map(|(i, &offset)| corridor.point(i, offset)));
        let measure = |i: usize| {
            let [before, here, after] = around(i, points.len()).map(|i| points[i]);
            (here.distance(after).max(1e-6), curvature(before, here, after))
        };
        let (steps, curvatures) = (0..points.len()).map(measure).unzip();
        Self { points, steps, curvatures }
    }
}

/// The stations before, at and after one of a loop.
pub fn around(station: usize, count: usize) -> [usize; 3] {
    let before = if station == 0 { count - 1 } else { station - 1 };
    [before, station, if station + 1 == count { 0 } else { station + 1 }]
}

/// Of the circle through three points, in 1/m and positive to the left.
pub fn curvature(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let sides = a.distance_squared(b) * b.distance_squared(c) * a.distance_squared(c);
    2.0 * (b - a).perp_dot(c - b) / sides.sqrt().max(1e-12)
}
