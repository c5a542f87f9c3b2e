//! What a house driver works out from the track alone: a racing line, and a speed for each place on it.

use std::sync::{Arc, OnceLock};

use super::detour::round_obstacles;
use super::lanes::Lanes;
use super::style::{Caution, STYLES, USUAL_STYLES};
use crate::math::Vec2;
use crate::race::model::CarModel;
use crate::race::track::Track;
use crate::race::track::passages::within_both;
use crate::race::track::shape::at;

const STATION_M: f64 = 2.5;
/// From the wall to the car's centre: its half width, and room to turn.
const WALL_MARGIN_M: f64 = 2.0;
/// A cruiser steers for a point ahead, and so cuts in. It keeps this far to the side of an obstacle, for this far each way.
const OBSTACLE_GAP_M: f64 = 2.2;
const OBSTACLE_LEAD_M: f64 = 7.0;
const MIN_SPEED: f64 = 7.0;

/// Values at evenly spaced stations round the lap.
#[derive(Debug)]
pub struct Plan {
    track: Arc<Track>,
    car: CarModel,
    spacing: f64,
    centre: Vec<Vec2>,
    left: Vec<Vec2>,
    /// The least and the greatest offset that a car can hold.
    room: Vec<Vec2>,
    /// Whether an obstacle takes some of that room.
    is_narrowed: Vec<bool>,
    line: Vec<f64>,
    /// For each of the usual styles, with the kinematic car.
    speeds: [Vec<f64>; USUAL_STYLES],
    careful_speeds: Vec<f64>,
    /// Made when a racer first wants them.
    lanes: OnceLock<Lanes>,
}

impl Plan {
    /// For the kinematic car.
    pub fn new(track: Arc<Track>) -> Self {
        Self::for_car(track, CarModel::Kinematic)
    }

    pub fn for_car(track: Arc<Track>, car: CarModel) -> Self {
        let count = (track.length() / STATION_M).ceil() as usize;
        let spacing = track.length() / count as f64;
        let centre: Vec<Vec2> = (0..count).map(|i| track.pose(i as f64 * spacing, 0.0).0).collect();
        let left = (0..count).map(|i| (at(&centre, i, 1) - at(&centre, i, -1)).normalize_or(Vec2::X).perp());
        let left: Vec<Vec2> = left.collect();
        let open = room(&curvatures(&centre), (track.half_width() - WALL_MARGIN_M).max(0.0));
        let (line, room) = past_obstacles(&track, &open, |room| racing_line(&centre, &left, room));
        let is_narrowed = room.iter().zip(&open).map(|(room, open)| room != open).collect();
        let speeds_with = |caution: Caution| {
            let point = |i: usize| match line[i] * caution.line_share {
                d if (room[i].x..=room[i].y).contains(&d) => {
                    centre[i] + left[i] * line[i] * caution.line_share
                }
                d => centre[i] + left[i] * d.clamp(room[i].x, room[i].y),
            };
            let path: Vec<Vec2> = (0..count).map(point).collect();
            speeds(&curvatures(&path), spacing, &caution)
        };
        let cautions = std::array::from_fn(|style| STYLES[style].caution.expect("the usual styles have one"));
        let careful = Caution {
            cornering: 0.6 * car.grip(),
            braking: 0.45 * car.grip(),
            line_share: 0.0,
            ..cautions[0]
        };
        let careful_speeds = speeds_with(if car.is_kinematic() { cautions[0] } else { careful });
        let speeds = cautions.map(speeds_with);
        Self {
            track,
            car,
            spacing,
            centre,
            left,
            room,
            is_narrowed,
            line,
            speeds,
            careful_speeds,
            lanes: OnceLock::new(),
        }
    }

    pub fn car(&self) -> &CarModel {
        &self.car
    }

    pub(super) fn lanes(&self) -> &Lanes {
        self.lanes.get_or_init(|| Lanes::new(&self.track, self.car))
    }

    pub fn track(&self) -> &Track {
        &self.track
    }

    /// The point at offset `d`, or as near to that as there is room.
    pub(crate) fn point(&self, s: f64, d: f64) -> Vec2 {
        let (right, left) = self.room(s);
        self.sample(&self.centre, s) + self.sample(&self.left, s) * d.clamp(right, left)
    }

    pub(crate) fn left(&self, s: f64) -> Vec2 {
        self.sample(&self.left, s)
    }

    /// The least and the greatest offset that a car can hold.
    pub(crate) fn room(&self, s: f64) -> (f64, f64) {
        self.sample(&self.room, s).into()
    }

    /// The same, but only where an obstacle takes some of it.
    pub(super) fn room_beside_obstacle(&self, s: f64) -> Option<(f64, f64)> {
        let station = (self.track.wrap(s) / self.spacing) as usize % self.room.len();
        self.is_narrowed[station].then(|| self.room[station].into())
    }

    pub(super) fn line(&self, s: f64) -> f64 {
        self.sample(&self.line, s)
    }

    pub(super) fn speed(&self, style: usize, s: f64) -> f64 {
        self.sample(&self.speeds[style], s)
    }

    /// A speed that leaves a person room for mistakes.
    pub(crate) fn careful_speed(&self, s: f64) -> f64 {
        self.sample(&self.careful_speeds, s)
    }

    fn sample<T>(&self, values: &[T], s: f64) -> T
    where
        T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f64, Output = T>,
    {
        let station = self.track.wrap(s) / self.spacing;
        let index = station as usize;
        let share = station - index as f64;
        let value = |index: usize| *values.get(index).unwrap_or_else(|| &values[index % values.len()]);
        value(index) * (1.0 - share) + value(index + 1) * share
    }
}

/// In 1/m, positive to the left, over a span wide enough to smooth a polygon's corners.
fn curvatures(path: &[Vec2]) -> Vec<f64> {
    let through = |a: Vec2, b: Vec2, c: Vec2| {
        2.0 * (b - a).perp_dot(c - b) / (a.distance(b) * b.distance(c) * a.distance(c)).max(1e-9)
    };
    (0..path.len()).map(|i| through(at(path, i, -2), path[i], at(path, i, 2))).collect()
}

/// A lane on the inside of a bend must stay wider than the car's turning circle.
fn room(curvatures: &[f64], reach: f64) -> Vec<Vec2> {
    let inside = |i: usize, side: f64| {
        let nearby = (-6_isize..=6).map(|offset| {
            let radius = 1.0 / (at(curvatures, i, offset) * side).max(1e-6);
            (radius - 7.0).max(0.0) + offset.abs() as f64 * 0.6
        });
        nearby.fold(reach, f64::min)
    };
    (0..curvatures.len()).map(|i| Vec2::new(-inside(i, -1.0), inside(i, 1.0))).collect()
}

/// The line that `find_line` gives for what the obstacles leave of `room`, and the room round that line.
fn past_obstacles(
    track: &Track,
    room: &[Vec2],
    find_line: impl Fn(&[Vec2]) -> Vec<f64>,
) -> (Vec<f64>, Vec<Vec2>) {
    let (passages, spacing) = (track.passages(), track.length() / room.len() as f64);
    let limits = |i: usize| passages.room(i as f64 * spacing, OBSTACLE_GAP_M, OBSTACLE_LEAD_M);
    let narrowed =
        Vec::from_iter((0..room.len()).map(|i| Vec2::from(within_both(room[i].into(), limits(i)))));
    let line = find_line(&narrowed);
    let [right, left] = [0, 1].map(|side| {
        let [edge, limits] =
            [room, &narrowed].map(|pairs| Vec::from_iter(pairs.iter().map(|pair| pair[side])));
        round_obstacles(&edge, [-1.0, 1.0][side], &limits, &line, spacing)
    });
    let room = (0..room.len()).map(|i| Vec2::new(right[i].min(line[i]), left[i].max(line[i]))).collect();
    (line, room)
}

/// Relaxes the offsets toward the least curvature, over long spans first.
fn racing_line(centre: &[Vec2], left: &[Vec2], room: &[Vec2]) -> Vec<f64> {
    let mut line = vec![0.0; centre.len()];
    let mut path = centre.to_vec();
    for span in [8, 4, 2, 1].into_iter().filter(|span| span * 12 <= centre.len() as isize) {
        for _ in 0..40 {
            for i in 0..centre.len() {
                let pair = |offset: isize| at(&path, i, offset) + at(&path, i, -offset);
                let smooth = (pair(span) * 4.0 - pair(2 * span)) / 6.0;
                line[i] = (smooth - centre[i]).dot(left[i]).clamp(room[i].x, room[i].y);
                path[i] = centre[i] + left[i] * line[i];
            }
        }
    }
    line
}

fn speeds(curvatures: &[f64], spacing: f64, caution: &Caution) -> Vec<f64> {
    let in_bend =
        |curvature: &f64| (caution.cornering / curvature.abs()).sqrt().clamp(MIN_SPEED, caution.top_speed);
    let mut speeds: Vec<f64> = curvatures.iter().map(in_bend).collect();
    // Twice round, so that braking for a bend reaches back across the line.
    for i in (0..speeds.len()).rev().cycle().take(2 * speeds.len()) {
        let next = at(&speeds, i, 1);
        speeds[i] = speeds[i].min((next * next + 2.0 * caution.braking * spacing).sqrt());
    }
    speeds
}
