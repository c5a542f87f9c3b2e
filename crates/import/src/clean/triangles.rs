//! Finds the road between two sets of points, which may come in any order. The points are joined into triangles
//! (Delaunay's), and the triangles that have corners in both sets make a strip along the road.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, path_length};
use delaunator::{EMPTY, Point, Triangulation, next_halfedge, prev_halfedge, triangulate};

use super::jitter;
use crate::trace::{Path, median, quantile};

/// A longer way across than this many of the usual ones leads off the road.
const MAX_CROSSING_RATIO: f64 = 5.0;
/// The middle gets this many points in a half width, and is smoothed over as many.
const POINTS_IN_A_HALF_WIDTH: f64 = 3.0;
const POINTS: (usize, usize) = (32, 50_000);
const SMOOTHING_MARGIN: usize = 24;
/// Most of a road's widths are within this ratio.
const STEADY_RATIO: f64 = 3.0;

pub struct Triangles<'a> {
    points: &'a [Vec2],
    mesh: Triangulation,
}

/// A stretch of road between the two sets.
pub struct Strip {
    /// The ways across it in order, each by the indices of its left and its right end.
    pub crossings: Vec<[usize; 2]>,
    pub is_closed: bool,
    /// At each triangle.
    pub widths: Vec<f64>,
}

impl<'a> Triangles<'a> {
    pub fn new(points: &'a [Vec2]) -> Self {
        // Map coordinates are too large for the small differences that matter here.
        let origin = points.first().copied().unwrap_or_default();
        let near_origin = points.iter().map(|point| point - origin).map(|it| Point { x: it.x, y: it.y });
        Self { points, mesh: triangulate(&Vec::from_iter(near_origin)) }
    }

    /// The indices at the ends of each side of each triangle.
    pub fn sides(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.mesh.triangles.len()).map(|side| self.ends(side))
    }

    fn ends(&self, side: usize) -> [usize; 2] {
        [side, next_halfedge(side)].map(|it| self.mesh.triangles[it])
    }

    /// Each runs with the points for which `is_left` holds on its left.
    pub fn strips(&self, is_left: impl Fn(usize) -> bool) -> Vec<Strip> {
        // Corners run clockwise, so a side that runs from right to left leads into its triangle.
        let leads_in = |&side: &usize| matches!(self.ends(side).map(&is_left), [false, true]);
        let mut starts = Vec::from_iter((0..self.mesh.triangles.len()).filter(leads_in));
        // An open strip must be walked from its start, which is on the hull.
        starts.sort_by_key(|&side| self.mesh.halfedges[side] != EMPTY);
        let (mut seen, mut strips) = (vec![false; self.mesh.triangles.len()], Vec::new());
        for start in starts {
            let (mut side, mut crossings, mut widths) = (start, Vec::new(), Vec::new());
            while side != EMPTY && !std::mem::replace(&mut seen[side], true) {
                let ([right, left], third) = (self.ends(side), self.mesh.triangles[prev_halfedge(side)]);
                let (alone, beside, exit) = if is_left(third) {
                    (right, left, prev_halfedge(side))
                } else {
                    (left, right, next_halfedge(side))
                };
                let [alone, beside, third] = [alone, beside, third].map(|index| self.points[index]);
                crossings.push([left, right]);
                widths.push(shape::foot(alone, beside, third).distance(alone));
                side = self.mesh.halfedges[exit];
            }
            strips.extend((crossings.len() > 2).then_some(Strip {
                crossings,
                is_closed: side == start,
                widths,
            }));
        }
        strips
    }

    /// The line along the middle of a strip, with the strip's width. It has a weight if that width is steady.
    pub fn middle(&self, strip: &Strip) -> Option<Path> {
        let across = || strip.crossings.iter().map(|ends| ends.map(|index| self.points[index]));
        let longest = MAX_CROSSING_RATIO * median(across().map(|[left, right]| left.distance(right)))?;
        let short = across().filter(|[left, right]| left.distance(*right) <= longest);
        let mut line = Vec::from_iter(short.map(|[left, right]| left.midpoint(right)));
        line.extend(line.first().copied().filter(|_| strip.is_closed));
        let [narrow, usual, wide] =
            [0.1, 0.5, 0.9].map(|share| quantile(strip.widths.iter().copied(), share));
        let half_width = usual.filter(|width| *width > 0.0 && path_length(&line) > 0.0)? / 2.0;

        let count = (path_length(&line) / half_width * POINTS_IN_A_HALF_WIDTH) as usize;
        let mut even = shape::divide(&line, count.clamp(POINTS.0, POINTS.1));
        even.truncate(even.len() - usize::from(strip.is_closed));
        let mut points = jitter::smoothed(&even, POINTS_IN_A_HALF_WIDTH, SMOOTHING_MARGIN, strip.is_closed);
        points.extend(points.first().copied().filter(|_| strip.is_closed));
        let is_road = wide? < STEADY_RATIO * narrow?;
        Some(Path {
            points,
            half_width: Some(half_width),
            is_road,
            weight: f64::from(is_road),
            ..Path::default()
        })
    }
}

/// Starts a closed path at its nearest point to a place.
pub fn start_at(path: &mut Path, place: Vec2) {
    path.points.pop();
    let first = shape::nearest(&path.points, place).unwrap_or(0);
    path.points.rotate_left(first);
    path.points.push(path.points[0]);
}
