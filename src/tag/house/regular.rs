//! The usual house team, which searches the map in two groups and closes in on what it finds.

use serde::{Deserialize, Serialize};

use super::memory::Memory;
use super::navigator::Navigator;
use super::{plan_drawing, tactics};
use crate::draw::Drawing;
use crate::tag::round::Command;
use crate::tag::sensors::Sensors;
use crate::tag::shop::{Item, Order};
use crate::tag::zones::Zones;
use crate::tag::{Arena, TEAM_SIZE, Team, robots_of};

/// It saves up for each of these in turn.
const SHOPPING_LIST: [Item; 4] = [Item::Decoy, Item::Smoke, Item::Invisibility, Item::LaserTrack];

/// What the team remembers from tick to tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Regular {
    /// Varies its routes; it changes with each round.
    seed: u64,
    purchases: usize,
    memory: Memory,
    navigators: [Navigator; TEAM_SIZE],
}

impl Regular {
    pub fn new(seed: u64) -> Self {
        Self { seed, purchases: 0, memory: Memory::default(), navigators: Default::default() }
    }

    pub fn buy(&mut self, team: Team, mut money: u32) -> Vec<Order> {
        let order = |robot| {
            let item = SHOPPING_LIST[self.purchases % SHOPPING_LIST.len()];
            money = money.checked_sub(item.cost())?;
            self.purchases += 1;
            Some(Order { robot, item })
        };
        robots_of(team).map_while(order).collect()
    }

    pub fn play(&mut self, arena: &Arena, sensors: &Sensors, zones: Option<&Zones>) -> [Command; TEAM_SIZE] {
        if sensors.tick == 0 {
            self.seed = self.seed.wrapping_mul(31).wrapping_add(1);
            self.memory = Memory::default();
            self.navigators = tactics::opening(arena, sensors, self.seed).map(Navigator::heading_for);
        }
        self.memory.update(sensors);
        let mut commands = [Command::default(); TEAM_SIZE];
        for ((robot, navigator), command) in
            sensors.robots.iter().zip(&mut self.navigators).zip(&mut commands)
        {
            if robot.alive() {
                let situation = tactics::Situation { arena, sensors, zones, robot, seed: self.seed };
                *command = situation.decide(&mut self.memory, navigator);
            }
        }
        commands
    }

    pub fn draw(&self, sensors: &Sensors) -> Drawing {
        let living = sensors.robots.iter().zip(&self.navigators).filter(|(robot, _)| robot.alive());
        let paths = living.map(|(robot, navigator)| navigator.path(robot.pos));
        plan_drawing(paths, self.memory.contacts.iter().map(|contact| contact.cell))
    }
}
