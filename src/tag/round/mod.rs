//! One round: the robots in the arena and the rules between them. A step allocates nothing.

mod feedback;
mod items;
mod laser;
mod movement;
mod robot;
mod shot;

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

pub use self::feedback::ShotOutcome;
pub use self::items::{Deploy, PlacedItem};
pub use self::robot::{Command, FULL_HEALTH, Robot};
pub use self::shot::{Shot, Target};
use super::shop::Item;
use super::{Arena, ROBOTS, RobotId, Team, Tick, robots_of};
#[allow(deprecated)]
pub use crate::deprecated::{Ground, Prop};

/// By robot id.
pub type Commands = [Command; ROBOTS];

/// The robots, smoke and decoys at one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The steps taken so far.
    pub tick: Tick,
    pub robots: [Robot; ROBOTS],
    /// The smoke or decoy that each robot has out.
    pub props: [Option<PlacedItem>; ROBOTS],
}

/// How a round ended. `winner` is `None` for a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub winner: Option<Team>,
    pub ground: WinReason,
}

/// The rule by which a round was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WinReason {
    WipeOut,
    /// Also where zones decided it, which [`Zones::decided`](crate::tag::zones::Zones::decided) tells.
    Survivors,
    Health,
}

impl Round {
    pub fn new(arena: &Arena, items: [Option<Item>; ROBOTS]) -> Self {
        let robots = std::array::from_fn(|id| Robot::spawn(id, arena, items[id]));
        Self { tick: 0, robots, props: [None; ROBOTS] }
    }

    pub fn step(&mut self, arena: &Arena, commands: &Commands) {
        let commands = &commands.map(Command::clamped);
        self.tick += 1;
        self.turn_and_slew(arena, commands);
        self.drive(arena, commands);
        self.deploy(arena, commands);
        self.fire(arena, commands);
        self.take_damage(arena);
        self.cool_lasers();
        self.wear_out_items(arena);
    }

    /// `None` while the round goes on.
    pub fn verdict(&self, arena: &Arena) -> Option<Verdict> {
        let survivors =
            [0, 1].map(|team| self.team(team).iter().filter(|robot| robot.alive()).count() as u32);
        let health = [0, 1].map(|team| self.team(team).iter().map(|robot| robot.health).sum());
        let (ground, [first, second]) = if survivors.contains(&0) {
            (WinReason::WipeOut, survivors)
        } else if self.tick < arena.config.round_duration_ticks {
            return None;
        } else if survivors[0] != survivors[1] {
            (WinReason::Survivors, survivors)
        } else {
            (WinReason::Health, health)
        };
        let winner = match first.cmp(&second) {
            Ordering::Greater => Some(0),
            Ordering::Less => Some(1),
            Ordering::Equal => None,
        };
        Some(Verdict { winner, ground })
    }

    pub fn team(&self, team: Team) -> &[Robot] {
        &self.robots[robots_of(team)]
    }

    /// The robots that the last step killed.
    pub fn fallen(&self) -> impl Iterator<Item = RobotId> {
        self.robots
            .iter()
            .filter(|robot| !robot.alive() && robot.hurt_at == Some(self.tick))
            .map(|robot| robot.id)
    }

    fn cool_lasers(&mut self) {
        self.robots.iter_mut().for_each(|robot| robot.cooldown = robot.cooldown.saturating_sub(1));
    }
}
