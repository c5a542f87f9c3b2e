//! A drawn track: a smooth loop through a few points. Shared links hold sketches, so the track that a
//! sketch gives must never change.

use serde::{Deserialize, Serialize};

use super::shape::{self, Cubic, HALF_WIDTH_M};
use super::{MAX_LENGTH_M, Obstacle, ObstacleKind, Track, TrackFile};
use crate::json::check_range;
use crate::math::Vec2;
use crate::sorting::SharedSort;

pub const MAX_POINTS: usize = 1000;
/// Points and widths are whole multiples of one over this, in metres.
pub const PER_METRE: f64 = 10.0;
const CURVE_STEP_M: f64 = 0.5;
const FIRST_FIT_POINTS: usize = 4;

/// The points that a person placed, and the road's width.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sketch {
    pub name: String,
    pub half_width: f64,
    /// In the direction of travel.
    pub points: Vec<Vec2>,
    /// The timing line is where the road comes nearest to this, or else on the straightest stretch.
    pub line: Option<Vec2>,
    /// Each stands where the road comes nearest to its point, so it stays put while the rest of the road changes.
    #[serde(default)]
    pub obstacles: Vec<(ObstacleKind, Vec2)>,
}

impl Default for Sketch {
    fn default() -> Self {
        Self {
            name: "My track".into(),
            half_width: 7.0,
            points: Vec::new(),
            line: None,
            obstacles: Vec::new(),
        }
    }
}

/// The nearest point that a sketch can hold.
pub fn snap(point: Vec2) -> Vec2 {
    (point * PER_METRE).round() / PER_METRE
}

fn curves(points: &[Vec2]) -> impl Iterator<Item = Cubic> {
    // Next to a short leg, a long one stays nearly straight.
    shape::spline(points, |knot| knot.round_handle(knot.leg.min(2.0 * knot.other_leg)))
}

impl Sketch {
    pub fn track(&self) -> Result<Track, String> {
        check_range("the number of points", self.points.len() as f64, 3.0, MAX_POINTS as f64)?;
        check_range("the half width", self.half_width, *HALF_WIDTH_M.start(), *HALF_WIDTH_M.end())?;
        if shape::loop_length(&self.points) > MAX_LENGTH_M {
            return Err(format!("the lap is over {} km long", MAX_LENGTH_M / 1000.0));
        }
        let centerline = shape::resample(&Vec::from_iter(
            curves(&self.points).flat_map(|curve| curve.points(CURVE_STEP_M)),
        ));
        let line = self.line.and_then(|line| shape::nearest(&centerline, line));
        let line = line.unwrap_or_else(|| shape::straightest(&centerline));
        let road = Track::try_from(TrackFile::through(&self.name, &centerline, self.half_width, line))?;
        let obstacle = |&(kind, point): &(ObstacleKind, Vec2)| {
            let place = road.project_near(point, shape::nearest(&road.file.centerline, point).unwrap_or(0));
            let on_road = snap(Vec2::new(place.s, place.d.clamp(-self.half_width, self.half_width)));
            Obstacle::new(kind, on_road.x, on_road.y)
        };
        let obstacles = self.obstacles.iter().map(obstacle).collect();
        road.with_obstacles(obstacles)
    }

    /// The index of the point after which the road comes nearest to `to`, and how near.
    pub fn nearest_leg(&self, to: Vec2) -> Option<(usize, f64)> {
        let legs = curves(&self.points).map(|curve| distance_to(&flatten(curve), to));
        legs.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Takes as few points as keep the road within `tolerance` of a loop of three points or more.
    pub fn follow(&mut self, path: &[Vec2], tolerance: f64) {
        let steps = (shape::loop_length(path) / tolerance).clamp(16.0, 20_000.0) as usize;
        let path = shape::spread(path, steps);
        let mut picks: Vec<usize> = (0..FIRST_FIT_POINTS).map(|n| n * steps / FIRST_FIT_POINTS).collect();
        loop {
            self.points = picks.iter().map(|&index| snap(path[index])).collect();
            let ends = picks[1..].iter().chain([&steps]);
            let worst = |((&from, &to), curve): ((&usize, &usize), Cubic)| {
                // Not right beside a point, where a new one would make a kink.
                let (curve, margin) = (flatten(curve), ((to - from) / 4).max(2));
                let miss = |index: usize| (distance_to(&curve, path[index]), index);
                let middle = (from + margin..(to + 1).saturating_sub(margin)).map(miss);
                middle.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(miss, _)| *miss > tolerance)
            };
            let mut misses: Vec<_> =
                picks.iter().zip(ends).zip(curves(&self.points)).filter_map(worst).collect();
            misses.shared_sort_by(|a, b| b.0.total_cmp(&a.0));
            // A new point often brings its neighbours' legs in as well.
            misses.truncate(misses.len().div_ceil(3).min(MAX_POINTS - picks.len()));
            if misses.is_empty() {
                return;
            }
            picks.extend(misses.iter().map(|(_, index)| index));
            picks.shared_sort_by(usize::cmp);
        }
    }
}

fn flatten(curve: Cubic) -> Vec<Vec2> {
    curve.points(shape::path_length(&curve.0) / 16.0).chain([curve.0[3]]).collect()
}

fn distance_to(path: &[Vec2], point: Vec2) -> f64 {
    path.windows(2).map(|leg| shape::foot(point, leg[0], leg[1]).distance(point)).fold(f64::MAX, f64::min)
}
