//! The four items, and what a team earns.

use serde::{Deserialize, Serialize};

use super::RobotId;

pub const WIN_REWARD: u32 = 100;
/// For a loss or a draw.
pub const ROUND_REWARD: u32 = 25;
pub const KILL_REWARD: u32 = 10;

/// A utility item that a robot can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Item {
    Decoy,
    Smoke,
    Invisibility,
    LaserTrack,
}

/// One item to buy for one robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub robot: RobotId,
    pub item: Item,
}

impl Item {
    pub const ALL: [Self; 4] = [Self::Decoy, Self::Smoke, Self::Invisibility, Self::LaserTrack];

    pub fn cost(self) -> u32 {
        [50, 80, 150, 200][self as usize]
    }

    pub fn display_name(self) -> &'static str {
        ["Decoy", "Smoke", "Invisibility Potion", "Laser Track"][self as usize]
    }
}
