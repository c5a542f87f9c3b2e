//! Takes one of the veteran's robots along a route, to the very point at its end.

use serde::{Deserialize, Serialize};

use crate::math::{Vec2, angle_of, wrap_angle};
use crate::tag::house::navigator::{Navigator, fits};
use crate::tag::sensors::Reading;
use crate::tag::{Arena, DT_S, Tick};

pub const ARRIVED: f64 = 0.012;
const PASSED: f64 = 0.45;
const LOOK_AHEAD: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Driver {
    /// The next point is the last.
    pub route: Vec<Vec2>,
    navigator: Navigator,
}

impl Driver {
    /// It leaves out each point that a straight line can skip without passing a place that is `to_avoid`.
    pub fn set_route(
        &mut self,
        arena: &Arena,
        from: Vec2,
        mut points: Vec<Vec2>,
        to_avoid: impl Fn(Vec2) -> bool,
    ) {
        let is_open = |from: Vec2, to: Vec2| {
            let steps = (from.distance(to) * 4.0).ceil();
            fits(arena, from, to)
                && (1..=steps as u32).all(|step| !to_avoid(from.lerp(to, f64::from(step) / steps)))
        };
        self.route.clear();
        while let Some(mut next) = points.pop() {
            let from = self.route.last().copied().unwrap_or(from);
            for _ in 0..LOOK_AHEAD {
                next = points.pop_if(|point| is_open(from, *point)).unwrap_or(next);
            }
            self.route.push(next);
        }
        self.route.reverse();
    }

    /// The drive and the turn.
    pub fn steer(&mut self, arena: &Arena, robot: &Reading, tick: Tick) -> (f64, f64) {
        let reach = if self.route.len() == 1 { ARRIVED } else { PASSED };
        self.route.pop_if(|point| point.distance(robot.pos) < reach);
        let Some(&next) = self.route.last() else {
            return self.navigator.halt(robot, tick);
        };
        let (drive, turn) = self.navigator.drive_to(arena, robot, tick, next);
        let (step, line) = (arena.config.robot_speed * DT_S, next - robot.pos);
        // Near a point, it would circle round it at full speed.
        let aside = libm::sin(wrap_angle(angle_of(line) - robot.yaw)).abs();
        let is_turning_in = line.length() < 1.5 && aside > 0.05 && turn.abs() > 1.0;
        (if is_turning_in { 0.0 } else { drive * (line.length() / step).min(1.0) }, turn)
    }
}
