//! Obstacles from a seed. People hand seeds round and set records on them, so what a seed gives must never change.

use super::obstacles::{MAX_OBSTACLES, OBSTACLE_WIDTH_M};
use super::{Obstacle, ObstacleKind, Track};
use crate::math::uniform;

/// Before and after the timing line, for the grid and the start.
const CLEAR_M: f64 = 80.0;
/// Between two obstacles, so that a car can cross the road.
const MIN_APART_M: f64 = 40.0;
/// What each obstacle leaves open on one side, if the road is that wide.
const WAY_PAST_M: f64 = 5.0;
const BARRIER_SHARE: f64 = 0.4;
const BARRIER_M: [f64; 2] = [2.0, 4.0];
/// Sets these draws apart from those of a random circuit with the same number.
const STREAM: u64 = 100;

impl Track {
    /// The most that [`Self::with_scattered_obstacles`] places.
    pub fn room_for_obstacles(&self) -> usize {
        (((self.length - 2.0 * self.clear_of_line()) / MIN_APART_M) as usize).min(MAX_OBSTACLES)
    }

    /// The same road with `count` cones and barriers, spread round the lap. Each leaves a way past.
    pub fn with_scattered_obstacles(self, count: usize, seed: u64) -> Result<Self, String> {
        let (most, half_width) = (self.room_for_obstacles(), self.half_width());
        if count > most {
            return Err(format!(
                "a lap of {:.0} m has room for {most} scattered obstacles, not {count}",
                self.length
            ));
        }
        let stretch = (self.length - 2.0 * self.clear_of_line()) / count as f64;
        let usable = (2.0 * half_width - WAY_PAST_M).max(OBSTACLE_WIDTH_M);
        let obstacle = |n: usize| {
            let [along, kind, size, across, side] =
                [0, 1, 2, 3, 4].map(|it| uniform([seed, STREAM, n as u64, it]));
            let length = tenths(BARRIER_M[0] + size * (BARRIER_M[1] - BARRIER_M[0]));
            let (kind, width) = match kind < BARRIER_SHARE && length <= usable {
                true => (ObstacleKind::Barrier { length, angle_deg: 90.0 }, length),
                false => (ObstacleKind::Cone, OBSTACLE_WIDTH_M),
            };
            let s = self.clear_of_line()
                + n as f64 * stretch
                + MIN_APART_M / 2.0
                + along * (stretch - MIN_APART_M);
            let d = half_width - width / 2.0 - across * (usable - width);
            Obstacle { kind, s: tenths(s), d: tenths(if side < 0.5 { d } else { -d }) }
        };
        let obstacles = (0..count).map(obstacle).collect();
        self.with_obstacles(obstacles)
    }

    fn clear_of_line(&self) -> f64 {
        CLEAR_M.min(self.length / 4.0)
    }
}

fn tenths(metres: f64) -> f64 {
    (metres * 10.0).round() / 10.0
}
