//! What is remembered of a laser shot.

use serde::{Deserialize, Serialize};

use crate::math::Vec2;
use crate::tag::{RobotId, Tick};

/// One laser shot, from the turret to where it stopped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub tick: Tick,
    pub from: Vec2,
    pub to: Vec2,
    pub hit: Option<Target>,
}

/// What a shot hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Robot(RobotId),
    /// The one that this robot put out.
    Decoy(RobotId),
}
