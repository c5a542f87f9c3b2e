//! The house team. It knows the walls and the constants from `welcome`, and the rest from its sensors.

mod memory;
mod navigator;
mod tactics;

use serde::{Deserialize, Serialize};

use self::memory::Memory;
use self::navigator::Navigator;
use super::map::centre_of;
use super::round::Command;
use super::sensors::Sensors;
use super::shop::{Item, Order};
use super::{Arena, TEAM_SIZE, Team, robots_of};
use crate::draw::{Drawing, Length, Point, Shape};

const PLAN_POINTS: usize = 8;
/// It saves up for each of these in turn.
const SHOPPING_LIST: [Item; 4] = [Item::Decoy, Item::Smoke, Item::Invisibility, Item::LaserTrack];

/// What the house team remembers from tick to tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HouseTeam {
    /// Varies its routes; it changes with each round.
    seed: u64,
    purchases: usize,
    memory: Memory,
    navigators: [Navigator; TEAM_SIZE],
}

impl HouseTeam {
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

    pub fn play(&mut self, arena: &Arena, sensors: &Sensors) -> [Command; TEAM_SIZE] {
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
                let situation = tactics::Situation { arena, sensors, robot, seed: self.seed };
                *command = situation.decide(&mut self.memory, navigator);
            }
        }
        commands
    }

    /// Each robot's way to its goal, and the foes that the team remembers.
    pub fn draw(&self, sensors: &Sensors) -> Drawing {
        let living = sensors.robots.iter().zip(&self.navigators).filter(|(robot, _)| robot.alive());
        let paths = living.map(|(robot, navigator)| {
            Shape::Line(navigator.path(robot.pos).step_by(2).take(PLAN_POINTS).map(Point::new).collect())
        });
        let contacts = self.memory.contacts.iter().map(|contact| centre_of(contact.cell));
        let rings = contacts.map(|at| Shape::Circle { at: Point::new(at), radius: Length::new(1.0) });
        let plots = vec![("foes remembered".into(), self.memory.contacts.len() as f32)];
        Drawing { layer: 0, shapes: paths.chain(rings).map(|shape| (shape, None)).collect(), plots }
    }
}
