//! Robot Laser Tag, in layers: a [`round`] steps robots, a [`contest`] strings rounds into a match, the
//! [`venue`] seats agents in rooms, the wire turns that into JSON, and the [`host`] paces it.

pub mod config;
pub mod contest;
pub mod feed;
mod goal;
pub mod golden;
mod grid;
pub mod host;
pub mod house;
pub mod map;
pub mod round;
pub mod sensors;
pub mod shop;
mod sight;
pub mod venue;
pub mod wire;
pub mod zones;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::config::{Config, Objective};
pub use self::goal::GoalTracker;
use self::map::Map;

/// A number of steps of the simulation.
pub type Tick = u32;
/// 0 or 1: the wire's `slot`.
pub type Team = usize;
/// 0 to 4 for team 0, and 5 to 9 for team 1.
pub type RobotId = usize;

pub const TICK_RATE_HZ: Tick = 60;
pub const DT_S: f64 = 1.0 / TICK_RATE_HZ as f64;
pub const TEAM_SIZE: usize = 5;
pub const ROBOTS: usize = 2 * TEAM_SIZE;

/// All that stays the same through a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arena {
    pub config: Config,
    pub map: Map,
}

impl Arena {
    /// Whether the map suits the objective. An error names the map.
    pub fn check(&self) -> Result<(), String> {
        if self.config.objective == Objective::Zones && self.map.zones().is_empty() {
            return Err(format!(
                "the objective is zones, but the map {:?} has none: mark each zone's cells with a digit from 1 to 9",
                self.map.id()
            ));
        }
        Ok(())
    }

    /// The map as the rows of its file, with its zones only if they are played for.
    pub fn map_rows(&self) -> Vec<String> {
        let rows = self.map.to_rows().into_iter();
        let is_idle = |mark: char| mark.is_ascii_digit() && self.config.objective != Objective::Zones;
        rows.map(|row| row.replace(is_idle, ".")).collect()
    }
}

pub fn team_of(robot: RobotId) -> Team {
    robot / TEAM_SIZE
}

pub fn robots_of(team: Team) -> Range<RobotId> {
    team * TEAM_SIZE..(team + 1) * TEAM_SIZE
}
