//! Paths and loops of points, on their way to becoming a centerline. A loop does not repeat its first point.

use std::ops::RangeInclusive;

use crate::math::Vec2;

/// Between the points of every track that Botyard makes.
pub const SPACING_M: f64 = 2.5;
/// Of every track that Botyard makes.
pub const HALF_WIDTH_M: RangeInclusive<f64> = 2.5..=15.0;

/// Indexes round a loop.
pub fn at<T: Copy>(values: &[T], index: usize, offset: isize) -> T {
    values[(index as isize + offset).rem_euclid(values.len() as isize) as usize]
}

pub fn path_length(path: &[Vec2]) -> f64 {
    path.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// From the end of a path back to its start.
pub fn gap(path: &[Vec2]) -> f64 {
    path.first().zip(path.last()).map_or(0.0, |(first, last)| first.distance(*last))
}

pub fn loop_length(points: &[Vec2]) -> f64 {
    path_length(points) + gap(points)
}

/// The least and the greatest corner of a box round the points.
pub fn corners(points: impl IntoIterator<Item = Vec2>) -> (Vec2, Vec2) {
    points.into_iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), point| (min.min(point), max.max(point)))
}

/// Radians to the left at `b`.
pub fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    libm::atan2((b - a).perp_dot(c - b), (b - a).dot(c - b))
}

/// The turn at each point of a loop.
pub fn turns(points: &[Vec2]) -> Vec<f64> {
    (0..points.len()).map(|i| turn(at(points, i, -1), points[i], at(points, i, 1))).collect()
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
pub fn foot(point: Vec2, a: Vec2, b: Vec2) -> Vec2 {
    a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
}

/// The index of the nearest of some points.
pub fn nearest(points: &[Vec2], to: Vec2) -> Option<usize> {
    let distance = |index: &usize| points[*index].distance_squared(to);
    (0..points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// The ends of `steps` equal steps along a path of two points or more, so one point more than `steps`.
pub fn divide(path: &[Vec2], steps: usize) -> Vec<Vec2> {
    let (length, mut leg, mut leg_start) = (path_length(path), 0, 0.0);
    let point = |step: usize| {
        let along = length * step as f64 / steps as f64;
        while leg + 2 < path.len() && leg_start + path[leg].distance(path[leg + 1]) <= along {
            leg_start += path[leg].distance(path[leg + 1]);
            leg += 1;
        }
        path[leg].move_towards(path[leg + 1], along - leg_start)
    };
    (0..steps).map(point).chain(path.last().copied()).collect()
}

/// `count` evenly spaced points round a loop, from its first.
pub fn spread(points: &[Vec2], count: usize) -> Vec<Vec2> {
    let mut spread = divide(&[points, &points[..1]].concat(), count);
    spread.pop();
    spread
}

/// The same loop with a point about every [`SPACING_M`].
pub fn resample(points: &[Vec2]) -> Vec<Vec2> {
    spread(points, ((loop_length(points) / SPACING_M).round() as usize).max(3))
}

/// The point of an evenly spaced loop with the straightest road for a grid behind it and a start ahead.
pub fn straightest(points: &[Vec2]) -> usize {
    let turns = turns(points);
    let cost = |index: usize| {
        let weighted = |offset: isize| at(&turns, index, offset).abs() / (offset + 8).abs().max(24) as f64;
        (-48..32).map(weighted).sum::<f64>()
    };
    let costs = (0..points.len()).map(|index| (cost(index), index));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, index)| index)
}

/// A cubic Bézier curve.
#[derive(Clone, Copy, Debug)]
pub struct Cubic(pub [Vec2; 4]);

impl Cubic {
    /// From the start to just short of the end, roughly `step` apart.
    pub fn points(self, step: f64) -> impl Iterator<Item = Vec2> {
        let ([a, b, c, d], count) = (self.0, (path_length(&self.0) / step).ceil().max(1.0));
        (0..count as usize).map(move |n| {
            let (t, u) = (n as f64 / count, 1.0 - n as f64 / count);
            a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
        })
    }
}

/// How a smooth loop passes one of its points, seen from one of the two legs that meet there.
pub struct Knot {
    pub leg: f64,
    pub other_leg: f64,
    /// The cosine of the angle between the legs.
    pub cosine: f64,
}

impl Knot {
    /// The length of a handle that makes a regular polygon a circle.
    pub fn round_handle(&self, leg: f64) -> f64 {
        2.0 * leg / (3.0 * (1.0 + ((1.0 + self.cosine) / 2.0).max(0.0).sqrt()))
    }
}

/// One curve for each leg of a loop. They meet smoothly, half-way between the directions of the legs.
pub fn spline(points: &[Vec2], handle_length: impl Fn(Knot) -> f64) -> impl Iterator<Item = Cubic> {
    let handle = move |index: usize, side: isize| {
        let (ahead, behind) =
            (at(points, index, side) - points[index], points[index] - at(points, index, -side));
        let (way, other_way) = (ahead.normalize_or_zero(), behind.normalize_or_zero());
        let knot = Knot { leg: ahead.length(), other_leg: behind.length(), cosine: way.dot(other_way) };
        points[index] + (way + other_way).normalize_or_zero() * handle_length(knot)
    };
    (0..points.len()).map(move |from| {
        let to = (from + 1) % points.len();
        Cubic([points[from], handle(from, 1), handle(to, -1), points[to]])
    })
}
