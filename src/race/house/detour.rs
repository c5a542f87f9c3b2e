//! Bends a house driver's outer limits round the obstacles.

use crate::race::line::corridor::blurred;
use crate::race::track::shape::at;

/// The metres across the road for each metre along it, at which a detour leaves the edge.
const SLOPE: f64 = 0.07;
/// A detour is held for this many stations more each way, so that smoothing cannot lead into the obstacle.
const HELD_STATIONS: isize = 5;

/// `edge` has the offsets of a path by one edge of the road, where `side` is 1 for the left and -1 for the right.
/// `limits` has the farthest offset that way which the obstacles allow, and `line` is a smooth path that keeps to them.
/// The result gives way toward `line`, early and gently.
pub fn round_obstacles(edge: &[f64], side: f64, limits: &[f64], line: &[f64], spacing: f64) -> Vec<f64> {
    let count = edge.len();
    let beyond_line = |i: usize, offset: f64| (offset - line[i]) * side;
    let allowed = |i: usize| match (edge[i] - limits[i]) * side > 0.0 {
        true => beyond_line(i, limits[i]).max(0.0),
        false => f64::INFINITY,
    };
    let mut allowed = Vec::from_iter((0..count).map(allowed));
    // Twice round each way, so that a detour reaches across the line.
    let twice = || (0..count).chain(0..count);
    for (i, neighbour) in twice().map(|i| (i, -1)).chain(twice().rev().map(|i| (i, 1))) {
        allowed[i] = allowed[i].min(at(&allowed, i, neighbour) + SLOPE * spacing);
    }
    let needed = Vec::from_iter((0..count).map(|i| (beyond_line(i, edge[i]) - allowed[i]).max(0.0)));
    let held =
        |i: usize| (-HELD_STATIONS..=HELD_STATIONS).map(|near| at(&needed, i, near)).fold(0.0, f64::max);
    let detours = blurred((0..count).map(held).collect(), 14);
    (0..count).map(|i| edge[i] - side * detours[i].min(beyond_line(i, edge[i]).max(0.0))).collect()
}
