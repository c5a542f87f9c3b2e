//! The events that a venue broadcasts, in the wire's own shape.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::CarId;
use super::conditions::Conditions;

/// Where the session is in its lifecycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Open,
    Countdown,
    Racing,
    Finished,
}

/// The body of an `event` message.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Event {
    CarJoined {
        car_id: CarId,
        name: Arc<str>,
    },
    CarLeft {
        car_id: CarId,
        name: Arc<str>,
    },
    /// `laps` and `mode` are repeated here because the page can change them after a `welcome`.
    Session {
        state: Phase,
        laps: u32,
        mode: super::settings::Mode,
    },
    Countdown {
        n: u8,
    },
    Lap {
        car_id: CarId,
        lap: i32,
        time: f64,
    },
    Collision {
        car_id: CarId,
        with: Obstacle,
    },
    Penalty {
        car_id: CarId,
        seconds: f64,
        reason: Offence,
    },
    BlackFlag {
        car_id: CarId,
    },
    Finish {
        results: Vec<RaceResult>,
    },
    /// Only from a venue with ranges.
    Conditions(Conditions),
}

/// What a car collided with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Wall,
    Car(CarId),
}

impl Serialize for Obstacle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Wall => "wall".serialize(serializer),
            Self::Car(id) => id.serialize(serializer),
        }
    }
}

/// The reason for a penalty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Offence {
    Contact,
    OffTrack,
}

/// One entry of `finish.results`. Times are in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RaceResult {
    pub pos: usize,
    pub car_id: CarId,
    pub name: Arc<str>,
    pub laps: i32,
    pub time: f64,
    pub best_lap: Option<f64>,
    pub penalties: f64,
    pub dsq: bool,
    pub dnf: bool,
    pub collisions: u32,
    pub mean_latency: f64,
}
