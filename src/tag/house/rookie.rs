//! The weakest house team. Each robot wanders by itself, is slow to fire, aims badly and never shops.

use serde::{Deserialize, Serialize};

use super::navigator::Navigator;
use super::plan_drawing;
use crate::draw::Drawing;
use crate::math::{angle_of, uniform};
use crate::tag::map::{Cell, WORLD_SIZE, centre_of};
use crate::tag::round::Command;
use crate::tag::sensors::{Reading, Seen, Sensors};
use crate::tag::{Arena, TEAM_SIZE, Tick};

/// It fires once it has had a foe in sight for this long.
const REACTION_TICKS: Tick = 75;
/// Its shots pass up to this many cells to either side.
const SCATTER: f64 = 1.3;
const LINGER_TICKS: Tick = 180;
/// Of its goals, where zones are played for.
const ZONE_SHARE: f64 = 0.4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rookie {
    /// Varies its routes; it changes with each round.
    seed: u64,
    wanderers: [Wanderer; TEAM_SIZE],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Wanderer {
    navigator: Navigator,
    sighted_for: Tick,
    leaves_at: Tick,
}

impl Rookie {
    pub fn new(seed: u64) -> Self {
        Self { seed, wanderers: Default::default() }
    }

    pub fn play(&mut self, arena: &Arena, sensors: &Sensors, for_zones: bool) -> [Command; TEAM_SIZE] {
        if sensors.tick == 0 {
            *self = Self::new(self.seed.wrapping_mul(31).wrapping_add(1));
        }
        std::array::from_fn(|n| {
            let (robot, tick) = (&sensors.robots[n], sensors.tick);
            let draw = |choice: u64| uniform([self.seed, robot.id as u64, tick.into(), choice]);
            let command =
                robot.alive().then(|| self.wanderers[n].decide(arena, robot, tick, for_zones, draw));
            command.unwrap_or_default()
        })
    }

    pub fn draw(&self, sensors: &Sensors) -> Drawing {
        let living = sensors.robots.iter().zip(&self.wanderers).filter(|(robot, _)| robot.alive());
        plan_drawing(living.map(|(robot, it)| it.navigator.path(robot.pos)), std::iter::empty())
    }
}

impl Wanderer {
    /// `draw` gives this tick's random numbers.
    fn decide(
        &mut self,
        arena: &Arena,
        robot: &Reading,
        tick: Tick,
        for_zones: bool,
        draw: impl Fn(u64) -> f64,
    ) -> Command {
        let lines = robot.cells_with(Seen::Foe).map(|cell| centre_of(cell) - robot.pos);
        if let Some(line) = lines.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())) {
            self.sighted_for += 1;
            let (drive, turn) = self.navigator.halt(robot, tick);
            let shoot = self.sighted_for > REACTION_TICKS && robot.cooldown == 0;
            let error = line.normalize_or_zero().perp() * SCATTER * (2.0 * draw(0) - 1.0) * f64::from(shoot);
            return Command { drive, turn, aim: Some(angle_of(line + error)), shoot, deploy: None };
        }
        self.sighted_for = 0;
        if self.navigator.goal.is_none() && tick >= self.leaves_at {
            let pick = |choice: u64, count: usize| (draw(choice) * count as f64) as usize % count;
            let zones = arena.map.zones();
            self.navigator.goal = Some(if for_zones && !zones.is_empty() && draw(1) < ZONE_SHARE {
                let cells = &zones[pick(2, zones.len())].cells;
                cells[pick(3, cells.len())]
            } else {
                Cell::from([4, 5].map(|choice| pick(choice, WORLD_SIZE as usize) as i32))
            });
        }
        let (drive, turn) = self.navigator.steer(arena, robot, tick);
        if self.navigator.goal.is_some() {
            self.leaves_at = tick + LINGER_TICKS;
        }
        Command { drive, turn, aim: Some(robot.yaw), ..Command::default() }
    }
}
