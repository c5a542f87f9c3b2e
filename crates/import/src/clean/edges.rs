//! Roads that a file gives by their edges.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, loop_length};

use super::extent;
use crate::trace::quantile;

const EDGE_POINTS: usize = 2000;
/// The cosine of the angle within which two edges face each other.
const PARALLEL: f64 = 0.7;
/// A stroke is narrower than this share of its outline's length.
const MAX_STROKE_SHARE: f64 = 0.012;

/// The loop half-way between two that keep a steady, small distance, and that distance.
pub fn between(one: &[Vec2], other: &[Vec2]) -> Option<(Vec<Vec2>, f64)> {
    let (one, other) = (shape::spread(one, EDGE_POINTS), shape::spread(other, EDGE_POINTS));
    let nearest = Vec::from_iter(one.iter().map(|&point| shape::nearest(&other, point).unwrap_or(0)));
    midway(&one, &other, &nearest)
}

/// As [`between`], for two loops that are known to be edges. Where the road crosses itself, each point keeps to its
/// own stretch of the other edge, though the stretch that crosses is nearer.
pub fn between_parallel(one: &[Vec2], other: &[Vec2]) -> Option<(Vec<Vec2>, f64)> {
    let (one, other) = (shape::spread(one, EDGE_POINTS), shape::spread(other, EDGE_POINTS));
    let heading =
        |edge: &[Vec2], n: usize| (shape::at(edge, n, 1) - shape::at(edge, n, -1)).normalize_or_zero();
    let headings = Vec::from_iter((0..EDGE_POINTS).map(|n| heading(&other, n)));
    let facing = |n: usize| {
        let way = heading(&one, n);
        let parallel = (0..EDGE_POINTS).filter(|&it| headings[it].dot(way).abs() > PARALLEL);
        let distances = parallel.map(|it| (other[it].distance_squared(one[n]), it));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, index)| index)
    };
    midway(&one, &other, &Vec::from_iter((0..EDGE_POINTS).map(facing)))
}

/// `facing` has an index into `other` for each point of `one`.
fn midway(one: &[Vec2], other: &[Vec2], facing: &[usize]) -> Option<(Vec<Vec2>, f64)> {
    let foot = |(&point, &index): (&Vec2, &usize)| {
        let feet = [-1, 1].map(|side| shape::foot(point, other[index], shape::at(other, index, side)));
        feet[usize::from(feet[1].distance(point) < feet[0].distance(point))]
    };
    let feet: Vec<Vec2> = one.iter().zip(facing).map(foot).collect();
    let apart = |share| quantile(one.iter().zip(&feet).map(|(a, b)| a.distance(*b)), share);
    let (least, usual, most) = (apart(0.1)?, apart(0.5)?, apart(0.98)?);
    let steady = most < 3.0 * least + 1e-3 * extent(one) && usual < 0.04 * loop_length(one);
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
