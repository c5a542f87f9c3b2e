//! Gets one robot to its goal.

use std::f64::consts::{FRAC_PI_2, PI};
use std::iter::successors;

use serde::{Deserialize, Serialize};

use crate::math::{Vec2, angle_of, uniform, wrap_angle};
use crate::tag::map::{Cell, Distances, cell_of, centre_of};
use crate::tag::sensors::Reading;
use crate::tag::{Arena, DT_S, Tick};

const LOOK_AHEAD_CELLS: usize = 6;
/// A robot that gets nowhere for this long backs off for half as long.
const STUCK_TICKS: Tick = 50;

/// One robot's goal, and its route there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Navigator {
    pub goal: Option<Cell>,
    /// Where the robot last made progress, and when.
    progress: (Vec2, Tick),
    #[serde(skip)]
    route: Option<Distances>,
}

impl Navigator {
    pub fn heading_for(goal: Option<Cell>) -> Self {
        Self { goal, ..Self::default() }
    }

    /// The cells' centres on the way that it last worked out.
    pub fn path(&self, from: Vec2) -> impl Iterator<Item = Vec2> {
        let next = |cell| self.route.as_ref().filter(|route| Some(route.goal) == self.goal)?.next(cell);
        successors(next(cell_of(from)), move |&cell| next(cell)).map(centre_of)
    }

    /// Stands still on purpose.
    pub fn halt(&mut self, robot: &Reading, tick: Tick) -> (f64, f64) {
        self.progress = (robot.pos, tick);
        (0.0, 0.0)
    }

    /// The drive and the turn. It gives up a goal that it has reached or cannot reach.
    pub fn steer(&mut self, arena: &Arena, robot: &Reading, tick: Tick) -> (f64, f64) {
        self.route.take_if(|route| Some(route.goal) != self.goal);
        let Some(goal) = self.goal else { return self.halt(robot, tick) };
        let route = self.route.get_or_insert_with(|| Distances::to(goal, &arena.map));
        let path = successors(route.next(cell_of(robot.pos)), |&cell| route.next(cell)).map(centre_of);
        let reachable = path
            .take(LOOK_AHEAD_CELLS)
            .enumerate()
            .take_while(|&(n, to)| n == 0 || fits(arena, robot.pos, to));
        let Some((_, waypoint)) = reachable.last() else {
            self.goal = None;
            return self.halt(robot, tick);
        };
        self.drive_to(arena, robot, tick, waypoint)
    }

    /// Straight to a point, backing off from whatever holds the robot up.
    pub fn drive_to(&mut self, arena: &Arena, robot: &Reading, tick: Tick, waypoint: Vec2) -> (f64, f64) {
        let stuck_for = tick - self.progress.1;
        if stuck_for > STUCK_TICKS * 3 / 2
            || (stuck_for <= STUCK_TICKS && robot.pos.distance(self.progress.0) > 0.3)
        {
            self.progress = (robot.pos, tick);
        }
        // A robot reverses as fast as it advances.
        let error = wrap_angle(angle_of(waypoint - robot.pos) - robot.yaw);
        let (gear, error) =
            if error.abs() > FRAC_PI_2 { (-1.0, wrap_angle(error - PI)) } else { (1.0, error) };
        if stuck_for > STUCK_TICKS {
            return (-gear, 2.0 * uniform([self.progress.1.into(), (robot.id % 5) as u64, 0, 0]) - 1.0);
        }
        (if error.abs() < 0.7 { gear } else { 0.0 }, error / (arena.config.robot_turn_rate * DT_S))
    }
}

/// Whether a body can drive straight between two points.
pub fn fits(arena: &Arena, from: Vec2, to: Vec2) -> bool {
    let (side, steps) = ((to - from).normalize_or_zero().perp() * 0.35, (from.distance(to) * 2.0).ceil());
    let along = (1..=steps as u32).map(|step| from.lerp(to, f64::from(step) / steps));
    along.flat_map(|point| [point + side, point - side]).all(|point| arena.map.is_free(cell_of(point)))
}
