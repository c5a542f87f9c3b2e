//! The strongest house team. It lies in wait, fires first and at one foe, and picks off those that stand still from cover.

mod driver;
mod foes;
mod goal;
mod ground;
mod guns;
mod items;
mod places;

use serde::{Deserialize, Serialize};

use self::driver::Driver;
use self::foes::Foes;
use self::goal::Outlook;
pub use self::items::buy;
use self::places::Places;
use super::plan_drawing;
use crate::draw::Drawing;
use crate::math::{Vec2, angle_of};
use crate::tag::map::Cell;
use crate::tag::round::Command;
use crate::tag::sensors::Sensors;
use crate::tag::zones::Zones;
use crate::tag::{Arena, TEAM_SIZE, Tick};

const PLAN_TICKS: Tick = 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Veteran {
    /// Varies its routes; it changes with each round.
    seed: u64,
    foes: Foes,
    drivers: [Driver; TEAM_SIZE],
    /// Where the team is going, while it has no foe to fight.
    goal: Option<Cell>,
    /// Where it expects the next foe to show.
    watched: Vec2,
    /// Its own smoke, by robot, each with the tick on which it clears.
    clouds: [Option<(Vec2, Tick)>; TEAM_SIZE],
    /// The foes in sight at the last plan.
    planned_for: usize,
}

impl Veteran {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn play(&mut self, arena: &Arena, sensors: &Sensors, zones: Option<&Zones>) -> [Command; TEAM_SIZE] {
        let tick = sensors.tick;
        if tick == 0 {
            *self = Self {
                foes: Foes::at_start(arena, sensors),
                ..Self::new(self.seed.wrapping_mul(31).wrapping_add(1))
            };
        }
        self.foes.update(arena, sensors);
        self.clouds.iter_mut().for_each(|cloud| _ = cloud.take_if(|(_, clears_at)| *clears_at <= tick));
        let foes = self.foes.all(tick);
        let in_sight = foes.iter().filter(|foe| foe.is_seen).count();
        let outlook = Outlook { arena, sensors, zones, foes: &foes, seed: self.seed };
        if tick.is_multiple_of(PLAN_TICKS) || in_sight > self.planned_for {
            self.plan(&outlook);
            self.planned_for = in_sight;
        }

        let mut commands = [Command::default(); TEAM_SIZE];
        for ((robot, driver), command) in sensors.robots.iter().zip(&mut self.drivers).zip(&mut commands) {
            if robot.alive() {
                (command.drive, command.turn) = driver.steer(arena, robot, tick);
                command.aim =
                    Some(angle_of(outlook.nearest_foe(robot.pos).unwrap_or(self.watched) - robot.pos));
            }
        }
        guns::take_aim(arena, sensors, &mut self.foes, outlook.besieges(), &mut commands);
        items::deploy(arena, sensors, &foes, &mut self.clouds, &mut commands);
        commands
    }

    fn plan(&mut self, outlook: &Outlook) {
        let places = Places::new(outlook, &self.clouds.map(|cloud| cloud.map(|(at, _)| at)));
        self.goal = if places.call_for_a_fight() { None } else { outlook.goal(self.goal, &self.foes) };
        self.watched = outlook.watched(self.goal).unwrap_or(self.watched);
        places.assign(self.goal, self.watched, &mut self.drivers);
    }

    pub fn draw(&self, sensors: &Sensors) -> Drawing {
        let living = sensors.robots.iter().zip(&self.drivers).filter(|(robot, _)| robot.alive());
        // A drawing takes every second point.
        let paths = living.map(|(robot, driver)| {
            [robot.pos].into_iter().chain(driver.route.iter().rev().copied()).flat_map(|it| [it; 2])
        });
        plan_drawing(paths, self.foes.all(sensors.tick).iter().map(|foe| foe.cell))
    }
}
