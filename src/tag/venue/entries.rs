//! The entries of a match's replay. Replay files store these types: an enum may gain a last variant, and an opening a
//! field with a default.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::draw::Drawing;
use crate::math::Vec2;
use crate::replay::{Exact, StateHash, state_hash};
use crate::tag::config::Config;
use crate::tag::contest::Contest;
use crate::tag::round::{Command, Deploy};
use crate::tag::shop::Item;
use crate::tag::{ROBOTS, Team};

/// One thing that a room applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    /// Each robot's command, unless it had none, and the state that they led to.
    Tick(Box<[Option<Input>; ROBOTS]>, StateHash),
    /// With what each robot bought.
    RoundStarted([Option<Item>; ROBOTS]),
    Seated {
        name: String,
        house: bool,
    },
    Drew(Team, Arc<Drawing>),
    Aborted(String),
}

/// What one robot was told on one tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub drive: Exact,
    pub turn: Exact,
    pub aim: Option<Exact>,
    pub shoot: bool,
    pub deploy: Option<(Item, [f64; 2])>,
}

/// All that a match starts from.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Opening {
    pub config: Config,
    pub names: [String; 2],
    pub house: [bool; 2],
    pub map_id: String,
    /// As in a map file.
    pub map: Vec<String>,
}

impl From<Command> for Input {
    fn from(Command { drive, turn, aim, shoot, deploy }: Command) -> Self {
        let deploy = deploy.map(|deploy| (deploy.item, deploy.at.to_array()));
        Self { drive: drive.into(), turn: turn.into(), aim: aim.map(Exact::from), shoot, deploy }
    }
}

impl From<Input> for Command {
    fn from(Input { drive, turn, aim, shoot, deploy }: Input) -> Self {
        let deploy = deploy.map(|(item, at)| Deploy { item, at: Vec2::from_array(at) });
        Self { drive: drive.into(), turn: turn.into(), aim: aim.map(f64::from), shoot, deploy }
    }
}

pub(super) fn hash(contest: &Contest) -> StateHash {
    let round = contest.round();
    let zones =
        contest.zones().map(|zones| [zones.score[0], zones.score[1], 0, 0, 0, 0, 0, 0].map(u64::from));
    let robots = round.robots.iter().zip(round.props).map(|(robot, prop)| {
        let (pos, prop) = (robot.pos(), prop.map_or(Vec2::ZERO, |prop| prop.at));
        let [x, z, yaw, turret, prop_x, prop_z] =
            [pos.x, pos.y, robot.yaw(), robot.turret_yaw(), prop.x, prop.y].map(f64::to_bits);
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let (money, item) =
            (contest.tally().money[robot.team()], robot.item.map_or(0, |item| item as u32 + 1));
        [x, z, yaw, turret, prop_x, prop_z, pair(robot.health, robot.cooldown), pair(money, item)]
    });
    state_hash(robots.chain(zones))
}
