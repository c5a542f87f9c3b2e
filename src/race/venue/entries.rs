//! The entries of a race's recording. Replay files store these types, so an enum may only gain a last variant.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::draw::Drawing;
use crate::race::{CarId, Tick};
use crate::replay::{Exact, StateHash};

/// One thing that a venue applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    /// Each car's inputs in id order, and the state that they led to.
    Tick(Vec<Input>, StateHash),
    Joined(String, Kind),
    Left(CarId),
    Dropped(CarId),
    Resumed(CarId),
    Said(CarId, String),
    Drew(CarId, Arc<Drawing>),
    Rescued(CarId),
    LinedUp,
    Reopened,
}

/// What one car was given on one tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub throttle: Exact,
    pub brake: Exact,
    pub steer: Exact,
    /// As the tick's state gave it; 0 before any echo.
    pub latency: Tick,
}

/// Who drove a recorded car.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Outside,
    House,
    Person,
}
