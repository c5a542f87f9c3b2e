//! The latency lab's settings for one car, and the controls that it is holding back.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::json::check_range;
use crate::race::Tick;
use crate::race::car::Controls;

/// The faults that the latency lab adds to one car's connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Lab {
    /// Added to each round trip.
    pub delay_ms: u32,
    /// The most that is added to that at random.
    pub jitter_ms: u32,
    /// Of the states, which never reach the driver.
    pub drop_percent: u32,
}

impl Lab {
    pub const MOST: Self = Self { delay_ms: 1000, jitter_ms: 500, drop_percent: 95 };

    pub(super) fn check(self) -> Result<(), String> {
        check_range("The delay in ms", self.delay_ms.into(), 0.0, Self::MOST.delay_ms.into())?;
        check_range("The jitter in ms", self.jitter_ms.into(), 0.0, Self::MOST.jitter_ms.into())?;
        check_range("The percentage dropped", self.drop_percent.into(), 0.0, Self::MOST.drop_percent.into())
    }
}

/// The way between one driver and its car.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct DelayedLink {
    pub lab: Lab,
    /// Controls on their way, each with the tick at which it arrives, and its echo.
    pub delayed: VecDeque<(Tick, Controls, Option<Tick>)>,
    pub missed_state: bool,
}
