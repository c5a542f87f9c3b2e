//! Shares out the veteran's shots, so that foes fall one after another and no shot is spent on one that is finished.

use super::foes::{Foe, Foes, hits_to_kill};
use crate::math::{Vec2, angle_of, wrap_angle};
use crate::tag::round::Command;
use crate::tag::sensors::{Reading, Sensors};
use crate::tag::{Arena, DT_S, TEAM_SIZE, Tick};

/// If a wall hides a foe's middle, a shot this far to a side still hits.
const EDGE_OFFSET: f64 = 0.3;
/// A foe in the corner of its cell survives shots at the centre, so later ones search this far out.
const SEARCH_OFFSET: f64 = 0.35;
/// A laser that is ready within this time is part of the next volley.
const READY_TICKS: Tick = 20;
/// What counts in the choice of a target, where a hit that it has taken counts 1: that it is in sight, each gun that
/// bears on it, each tick of turning to it, and that enough shots are on their way.
const SEEN_WORTH: f64 = 3.0;
const GUN_WORTH: f64 = 0.5;
const TICK_COST: f64 = 0.2;
const SPARE_COST: f64 = 3.0;

/// Where a robot at `from` should aim to hit a foe, if it can.
pub fn aim_point(arena: &Arena, from: Vec2, foe: &Foe) -> Option<Vec2> {
    let across = (foe.pos - from).normalize_or_zero().perp();
    let search = if foe.shots < hits_to_kill(arena) + 1 {
        0.0
    } else {
        [SEARCH_OFFSET, -SEARCH_OFFSET, 0.0][foe.shots as usize % 3]
    };
    let (middle, side) = (foe.pos + across * search, across * EDGE_OFFSET);
    [middle, middle + side, middle - side].into_iter().find(|&point| {
        let (way, distance) = (point - from).normalize_and_length();
        arena.map.laser_reach(from, way).min(arena.config.laser_range.into()) > distance - 0.3
    })
}

/// Sets the aim and the trigger of each robot that has a foe in its line of fire. It fires at a foe that nobody has seen
/// only if `guesses`.
pub fn take_aim(
    arena: &Arena,
    sensors: &Sensors,
    foes: &mut Foes,
    guesses: bool,
    commands: &mut [Command; TEAM_SIZE],
) {
    let mut targets = foes.all(sensors.tick);
    targets.retain(|foe| foe.is_target && (foe.is_known || guesses));
    let (needed, slew) = (hits_to_kill(arena), arena.config.turret_slew_rate * DT_S);
    let ready = || sensors.robots.iter().filter(|robot| robot.alive() && robot.cooldown < READY_TICKS);
    let guns = Vec::from_iter(
        targets.iter().map(|foe| ready().filter(|it| aim_point(arena, it.pos, foe).is_some()).count()),
    );
    // The shots that are about to be fired count too.
    let mut planned = vec![0; targets.len()];
    let mut order = Vec::from_iter(sensors.robots.iter().zip(commands).filter(|(robot, _)| robot.alive()));
    order.sort_by_key(|(robot, _)| robot.cooldown);
    for (robot, command) in order {
        let worth = |(index, foe): (usize, &Foe)| {
            let bearing = angle_of(aim_point(arena, robot.pos, foe)? - robot.pos);
            let wait = (off_bearing(robot, bearing) / slew - f64::from(robot.cooldown)).max(0.0);
            let damage = if planned[index] > 0 && foe.shots + planned[index] >= needed {
                -SPARE_COST
            } else {
                f64::from((foe.shots + planned[index]).min(needed - 1))
            };
            Some((
                SEEN_WORTH * f64::from(foe.is_seen) + damage + GUN_WORTH * guns[index] as f64
                    - wait * TICK_COST,
                index,
                bearing,
            ))
        };
        let best = targets.iter().enumerate().filter_map(worth).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, index, bearing)) = best else { continue };
        let is_spare =
            !targets[index].is_seen && planned[index] > 0 && targets[index].shots + planned[index] >= needed;
        command.aim = Some(bearing);
        command.shoot = robot.cooldown == 0 && off_bearing(robot, bearing) <= slew && !is_spare;
        planned[index] += u32::from(robot.cooldown < READY_TICKS);
        if command.shoot {
            foes.note_shot(targets[index].cell);
        }
    }
}

fn off_bearing(robot: &Reading, bearing: f64) -> f64 {
    wrap_angle(bearing - robot.turret_yaw).abs()
}
