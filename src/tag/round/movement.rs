//! Turning and driving. Robots slide along walls, and block each other without pushing.

use super::{Commands, Robot, Round};
use crate::math::{Vec2, wrap_angle};
use crate::tag::map::{Cell, MIDDLE, cell_of, centre_of};
use crate::tag::{Arena, DT_S};

/// A robot that this many corrections cannot fit is wedged, and stays where it is.
const MAX_CORRECTIONS: usize = 4;
const TOUCH: f64 = 1e-9;

impl Round {
    pub(super) fn turn_and_slew(&mut self, Arena { config, .. }: &Arena, commands: &Commands) {
        let slew = config.turret_slew_rate * DT_S;
        for (robot, command) in self.robots.iter_mut().zip(commands).filter(|(robot, _)| robot.alive()) {
            robot.own_yaw = wrap_angle(robot.own_yaw + command.turn * config.robot_turn_rate * DT_S);
            if let Some(aim) = command.aim {
                let short_way = wrap_angle(wrap_angle(aim) - robot.half_turn() - robot.own_turret_yaw);
                robot.own_turret_yaw = wrap_angle(robot.own_turret_yaw + short_way.clamp(-slew, slew));
            }
        }
    }

    /// Every move is judged against where the others stood, so the order of ids does not matter.
    pub(super) fn drive(&mut self, arena: &Arena, commands: &Commands) {
        let offsets = self.robots.each_ref().map(|robot| {
            let distance = commands[robot.id].drive * arena.config.robot_speed * DT_S;
            if !robot.alive() || distance == 0.0 {
                return robot.offset;
            }
            let mut wanted = robot.offset + robot.direction(robot.own_yaw) * distance;
            for _ in 0..=MAX_CORRECTIONS {
                let pushes = out_of_walls(wanted, arena).chain(self.out_of_others(robot, wanted, arena));
                match pushes.filter(|(_, depth)| *depth > TOUCH).max_by(|a, b| a.1.total_cmp(&b.1)) {
                    Some((way, depth)) => wanted += way * depth,
                    None => return wanted,
                }
            }
            robot.offset
        });
        self.robots.iter_mut().zip(offsets).for_each(|(robot, offset)| robot.offset = offset);
    }

    /// Each of two robots may use half of the gap between them.
    fn out_of_others(&self, robot: &Robot, wanted: Vec2, arena: &Arena) -> impl Iterator<Item = (Vec2, f64)> {
        let near = move |other: &&Robot| {
            other.id != robot.id && other.alive() && other.offset.distance_squared(robot.offset) < 4.0
        };
        self.robots.iter().filter(near).map(move |other| {
            let (away, distance) = (robot.offset - other.offset).normalize_and_length();
            (away, (robot.offset - wanted).dot(away) - (distance / 2.0 - arena.config.robot_radius))
        })
    }
}

/// For each wall nearby, the way out of it and how deep a body at `offset` is in it.
fn out_of_walls(offset: Vec2, Arena { config, map }: &Arena) -> impl Iterator<Item = (Vec2, f64)> {
    let around = (0..9).map(move |n| cell_of(offset + MIDDLE) + Cell::new(n % 3 - 1, n / 3 - 1));
    around.filter(|&cell| !map.is_free(cell)).map(move |cell| {
        let centre = centre_of(cell) - MIDDLE;
        let (away, distance) = (offset - offset.clamp(centre - 0.5, centre + 0.5)).normalize_and_length();
        (away, config.robot_radius - distance)
    })
}
