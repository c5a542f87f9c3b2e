//! Who plays one team of a room.

use serde::{Deserialize, Serialize};

use super::mistakes::ReportedMistakes;
use crate::draw::DrawingLayers;
use crate::link::ConnId;
use crate::math::{Vec2, angle_of};
use crate::tag::house::{HouseTeam, Level};
use crate::tag::round::{Command, Deploy, Robot};
use crate::tag::{RobotId, TEAM_SIZE};

/// One team's name, player and drawings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seat {
    pub name: String,
    pub player: Player,
    pub layers: DrawingLayers,
}

/// Who gives a team's commands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Player {
    Agent(Agent),
    House(HouseTeam),
    /// In a playback, where the recording plays.
    Recorded {
        house: bool,
    },
}

/// A connected agent, and its answer to the current tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agent {
    pub conn: ConnId,
    /// Whether it has answered the buy phase or the tick in hand.
    pub answered: bool,
    pub commands: [Command; TEAM_SIZE],
    pub reported: ReportedMistakes,
}

/// A person's input for a robot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Steering {
    pub drive: f64,
    pub turn: f64,
    /// Where the turret points, and where an item goes.
    pub pointer: Option<Vec2>,
    pub shoot: bool,
    pub deploy: bool,
}

/// One robot of a house team that a page steers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SteeredRobot {
    pub robot: RobotId,
    pub held: Steering,
    /// What the next tick takes.
    pub next: Steering,
}

impl Seat {
    pub fn agent(conn: ConnId, name: String) -> Self {
        let (answered, commands, reported) = Default::default();
        Self::new(name, Player::Agent(Agent { conn, answered, commands, reported }))
    }

    pub fn house(name: &str, level: Level, seed: u64) -> Self {
        Self::new(name.into(), Player::House(HouseTeam::of_level(level, seed)))
    }

    pub fn new(name: String, player: Player) -> Self {
        Self { name, player, layers: DrawingLayers::default() }
    }

    pub fn is_house(&self) -> bool {
        matches!(self.player, Player::House(_) | Player::Recorded { house: true })
    }

    pub fn conn(&self) -> Option<ConnId> {
        if let Player::Agent(agent) = &self.player { Some(agent.conn) } else { None }
    }

    pub fn is_awaited(&self) -> bool {
        matches!(&self.player, Player::Agent(agent) if !agent.answered)
    }
}

impl SteeredRobot {
    pub fn new(robot: RobotId) -> Self {
        Self { robot, held: Steering::default(), next: Steering::default() }
    }

    /// A click can end before the next tick, and must still count.
    pub fn set(&mut self, held: Steering) {
        let (shoot, deploy) = (held.shoot || self.next.shoot, held.deploy || self.next.deploy);
        (self.held, self.next) = (held, Steering { shoot, deploy, ..held });
    }

    pub fn take_command(&mut self, robot: &Robot) -> Command {
        let Steering { drive, turn, pointer, shoot, deploy } = std::mem::replace(&mut self.next, self.held);
        let deploy = robot.item.zip(pointer).filter(|_| deploy).map(|(item, at)| Deploy { item, at });
        Command { drive, turn, aim: pointer.map(|pointer| angle_of(pointer - robot.pos())), shoot, deploy }
    }
}
