//! The paths that a racer chooses from: the racing line, and lanes that keep their distance from the edges.

use super::detour::round_obstacles;
use crate::math::Vec2;
use crate::race::car::CAR;
use crate::race::line::corridor::{Corridor, blurred};
use crate::race::line::path::{Path, around};
use crate::race::line::quickest_offsets;
use crate::race::model::CarModel;
use crate::race::track::Track;
use crate::race::track::shape::at;

/// From the edge to the car's centre: its half width, and room for its corners and its errors.
const EDGE_GAP_M: f64 = 1.8;
const OBSTACLE_GAP_M: f64 = 2.0;
/// In a bend the car's corners swing out, by this times the curvature.
const SWING_M2: f64 = 2.5;
const LANES_A_SIDE: i32 = 3;
/// A lane on the inside of a bend stays this wide, in metres of radius.
const LEAST_RADIUS_M: f64 = 7.0;
/// Speeds are planned up to this, so that a share of them can still reach the top speed.
const PLANNED_TOP_SPEED: f64 = 3.0 * CAR.v_max;
/// The share of its grip that any driver will use to get out of trouble.
pub const UTMOST_SHARE: f64 = 0.92;
pub const RACING_LINE: usize = 0;

/// One track's lanes for one car.
#[derive(Debug)]
pub struct Lanes {
    pub corridor: Corridor,
    pub car: CarModel,
    /// The racing line, and then the others from right to left.
    pub lanes: Vec<Lane>,
}

/// One value of each kind for each station.
#[derive(Debug)]
pub struct Lane {
    pub offsets: Vec<f64>,
    pub path: Path,
    /// The square of the speed from which a car at its limit can take every bend ahead.
    pub limits: Vec<f64>,
}

/// Where a car is in the corridor, and where it is heading.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// Between 0 and the number of stations.
    pub station: f64,
    pub offset: f64,
    /// The change of offset for each station.
    pub slope: f64,
}

/// The accelerations that a driver plans with, in m/s².
#[derive(Clone, Copy, Debug)]
pub struct Nerve {
    pub grip: f64,
    pub braking: f64,
}

impl Nerve {
    pub fn of(car: &CarModel, share: f64) -> Self {
        let braking = car.grip_car().map_or(CAR.b_max, |car| car.braking());
        Self { grip: car.grip() * share, braking: braking * share }
    }

    /// The square of the speed at the middle of three curvatures, from which the car slows to `next`, also a square,
    /// within `metres`.
    pub fn entry(&self, next: f64, [before, here, after]: [f64; 3], metres: f64) -> f64 {
        // It takes grip to turn the car into a bend, as well as to hold it there.
        let curvature = here.abs() + 0.3 * (after - before).abs();
        let sideways = next * curvature;
        let spare = (self.grip * self.grip - sideways * sideways).max(0.0).sqrt();
        (next + 2.0 * metres * spare.min(self.braking)).min(self.grip / curvature)
    }
}

impl Lanes {
    pub fn new(track: &Track, car: CarModel) -> Self {
        let mut corridor = Corridor::new(track, EDGE_GAP_M);
        let bends = Path::through(&corridor, &vec![0.0; corridor.len()]).curvatures;
        let outer = [0, 1].map(|side| outer_lane(&corridor, &bends, side, track.half_width()));
        let limits = corridor.avoid_obstacles(track, OBSTACLE_GAP_M);
        let line = quickest_offsets(&corridor, car.grip());
        let [right, left] = [0, 1].map(|side| {
            let limits = Vec::from_iter(limits.iter().map(|limits| limits[side]));
            round_obstacles(&outer[side], [-1.0, 1.0][side], &limits, &line, corridor.spacing)
        });
        let between = |n: i32| {
            let share = f64::from(n) / f64::from(2 * LANES_A_SIDE);
            Vec::from_iter(right.iter().zip(&left).map(|(right, left)| right + (left - right) * share))
        };
        let offsets = [line].into_iter().chain((0..=2 * LANES_A_SIDE).map(between));
        let lanes = offsets.map(|offsets| Lane::new(&corridor, offsets, Nerve::of(&car, 1.0))).collect();
        Self { corridor, car, lanes }
    }

    /// Of a point near arc length `s` that moves along a unit vector.
    pub fn spot(&self, pos: Vec2, course: Vec2, s: f64) -> Spot {
        let (station, offset) = self.locate(pos, s / self.corridor.spacing);
        let (next, next_offset) = self.locate(pos + course, station);
        let slope = (next_offset - offset) / (next - station).max(0.3 / self.corridor.spacing);
        Spot { station: station.rem_euclid(self.corridor.len() as f64), offset, slope }
    }

    /// How many stations `to` lies ahead of `from`, the short way round.
    pub fn ahead(&self, from: f64, to: f64) -> f64 {
        let count = self.corridor.len() as f64;
        to - from - ((to - from) / count).round() * count
    }

    /// The index of a station that may be on another lap.
    pub fn index(&self, station: i64) -> usize {
        station.rem_euclid(self.corridor.len() as i64) as usize
    }

    /// A lane's offset and its slope, between two stations.
    pub fn offset_of(&self, lane: usize, station: f64) -> (f64, f64) {
        let (offsets, index) = (&self.lanes[lane].offsets, self.index(station.floor() as i64));
        let slope = at(offsets, index, 1) - offsets[index];
        (offsets[index] + slope * (station - station.floor()), slope)
    }

    fn locate(&self, pos: Vec2, near: f64) -> (f64, f64) {
        let Corridor { centre, left, .. } = &self.corridor;
        let seen = |station: i64| {
            let (from, left) = (pos - centre[self.index(station)], left[self.index(station)]);
            (from.perp_dot(left), from.dot(left))
        };
        let mut station = near.floor() as i64;
        for _ in 0..8 {
            match (seen(station).0, seen(station + 1).0) {
                (past, _) if past < 0.0 => station -= 1,
                (_, past) if past > 0.0 => station += 1,
                _ => break,
            }
        }
        let ((past, offset), (short, next_offset)) = (seen(station), seen(station + 1));
        let share = (past / (past - short).max(1e-9)).clamp(0.0, 1.0);
        (station as f64 + share, offset + (next_offset - offset) * share)
    }
}

impl Lane {
    fn new(corridor: &Corridor, offsets: Vec<f64>, nerve: Nerve) -> Self {
        let (path, count) = (Path::through(corridor, &offsets), offsets.len());
        let mut limits = vec![PLANNED_TOP_SPEED * PLANNED_TOP_SPEED; count];
        // Twice round, so that braking for a bend reaches back across the line.
        for i in (0..count).rev().cycle().take(2 * count) {
            let bend = around(i, count).map(|i| path.curvatures[i]);
            limits[i] = limits[i].min(nerve.entry(at(&limits, i, 1), bend, path.steps[i]));
        }
        Self { offsets, path, limits }
    }
}

/// The offsets of the lane by the right edge, for `side` 0, or by the left.
fn outer_lane(corridor: &Corridor, bends: &[f64], side: usize, half_width: f64) -> Vec<f64> {
    let sign = [-1.0, 1.0][side];
    let reach = |i: usize| {
        let inside = (1.0 / (bends[i] * sign).max(1e-6) - LEAST_RADIUS_M).max(0.0);
        (corridor.room[i][side] * sign)
            .min(inside)
            .min(half_width - EDGE_GAP_M - SWING_M2 * bends[i].abs())
            .max(0.0)
    };
    let reaches = Vec::from_iter((0..corridor.len()).map(reach));
    // The least nearby, so that smoothing cannot lead off the road.
    let least = |i: usize| (-5..=5).map(|near| at(&reaches, i, near)).fold(f64::INFINITY, f64::min) * sign;
    blurred((0..reaches.len()).map(least).collect(), 14)
}
