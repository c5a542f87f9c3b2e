//! What the veteran buys, and when it puts out smoke and decoys.

use super::foes::Foe;
use crate::math::Vec2;
use crate::tag::map::cell_of;
use crate::tag::round::{Command, Deploy};
use crate::tag::sensors::Sensors;
use crate::tag::shop::{Item, Order};
use crate::tag::{Arena, TEAM_SIZE, Team, Tick, robots_of};

/// It buys each that it can still afford.
const WISHES: [Item; TEAM_SIZE] =
    [Item::Smoke, Item::Invisibility, Item::Decoy, Item::LaserTrack, Item::Decoy];
const MIN_SMOKED: usize = 2;
/// From the foes, towards the team.
const DECOY_CELLS: f64 = 3.0;

pub fn buy(team: Team, mut money: u32) -> Vec<Order> {
    let affordable =
        WISHES.into_iter().filter(|item| money.checked_sub(item.cost()).map(|rest| money = rest).is_some());
    robots_of(team).zip(affordable).map(|(robot, item)| Order { robot, item }).collect()
}

/// A decoy draws the foes' next volley. Smoke goes on those in sight once the team has fired, so that they cannot answer.
pub fn deploy(
    arena: &Arena,
    sensors: &Sensors,
    foes: &[Foe],
    clouds: &mut [Option<(Vec2, Tick)>; TEAM_SIZE],
    commands: &mut [Command; TEAM_SIZE],
) {
    let seen = || foes.iter().filter(|foe| foe.is_seen).map(|foe| foe.pos);
    let neighbours = |at: &Vec2| seen().filter(|it| it.distance(*at) < arena.config.smoke_radius).count();
    let Some(crowd) = seen().max_by_key(neighbours) else { return };
    let has_fired = commands.iter().any(|it| it.shoot) || sensors.robots.iter().any(|it| it.cooldown > 0);
    let mut is_smoked = clouds.iter().flatten().any(|(at, _)| at.distance(crowd) < arena.config.smoke_radius);
    for ((robot, command), cloud) in
        sensors.robots.iter().zip(commands).zip(clouds).filter(|((robot, _), _)| robot.alive())
    {
        let deploy = match robot.item {
            Some(item @ Item::Smoke) if has_fired && !is_smoked && neighbours(&crowd) >= MIN_SMOKED => {
                Deploy { item, at: crowd }
            }
            Some(item @ Item::Decoy) => {
                Deploy { item, at: crowd + (robot.pos - crowd).clamp_length_max(DECOY_CELLS) }
            }
            _ => continue,
        };
        command.deploy = Some(deploy).filter(|it| arena.map.is_free(cell_of(it.at)));
        if command.deploy.is_some_and(|it| it.item == Item::Smoke) {
            (*cloud, is_smoked) = (Some((crowd, sensors.tick + arena.config.smoke_duration_ticks)), true);
        }
    }
}
