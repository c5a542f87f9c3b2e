//! Roads that a file gives by their edges.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, loop_length};

use super::extent;
use crate::trace::quantile;

const EDGE_POINTS: usize = 2000;
/// A stroke is narrower than this share of its outline's length.
const MAX_STROKE_SHARE: f64 = 0.012;

/// The loop half-way between two that keep a steady, small distance, and that distance.
pub fn between(one: &[Vec2], other: &[Vec2]) -> Option<(Vec<Vec2>, f64)> {
    let (one, other) = (shape::spread(one, EDGE_POINTS), shape::spread(other, EDGE_POINTS));
    let facing = |point: Vec2, edge: &[Vec2]| {
        let nearest = shape::nearest(edge, point).unwrap_or(0);
        let feet = [-1, 1].map(|side| shape::foot(point, edge[nearest], shape::at(edge, nearest, side)));
        feet[usize::from(feet[1].distance(point) < feet[0].distance(point))]
    };
    let feet: Vec<Vec2> = one.iter().map(|&point| facing(point, &other)).collect();
    let apart = |share| quantile(one.iter().zip(&feet).map(|(a, b)| a.distance(*b)), share);
    let (least, usual, most) = (apart(0.1)?, apart(0.5)?, apart(0.98)?);
    let steady = most < 3.0 * least + 1e-3 * extent(&one) && usual < 0.04 * loop_length(&one);
    steady.then(|| (one.iter().zip(feet).map(|(point, foot)| point.midpoint(foot)).collect(), usual))
}

/// Whether a loop runs out and back at a steady distance, as the outline of an open stroke does.
pub fn is_open_stroke(lap: &[Vec2]) -> bool {
    let points = shape::spread(lap, EDGE_POINTS);
    let skipped = (2.0 * MAX_STROKE_SHARE * EDGE_POINTS as f64) as isize;
    let across = |index: usize| {
        let others =
            (skipped..EDGE_POINTS as isize - skipped).map(|offset| shape::at(&points, index, offset));
        others.map(|other| other.distance(points[index])).fold(f64::MAX, f64::min)
    };
    let widths: Vec<f64> = (0..EDGE_POINTS).step_by(8).map(across).collect();
    let [narrow, wide] =
        [0.15, 0.85].map(|share| quantile(widths.iter().copied(), share).unwrap_or_default());
    wide < 1.3 * narrow && wide < MAX_STROKE_SHARE * loop_length(lap)
}
