//! What a race's replay starts from, and the state that its hashes cover. Replay files store the opening, so it may
//! only gain a field with a default.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::entries::Kind;
use super::rules_version::RulesVersion;
use crate::race::model::CarModel;
use crate::race::settings::{Mode, Rules, SensorFields};
use crate::race::start::StartPoint;
use crate::race::track::Track;
use crate::race::world::{Car, Status, World};
use crate::race::{CarId, Tick};
use crate::replay::{StateHash, state_hash};

/// All that a race starts from.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Opening {
    #[serde(default)]
    pub rules_version: RulesVersion,
    pub tick: Tick,
    pub laps: u32,
    pub mode: Mode,
    pub rules: Rules,
    pub sensors: SensorFields,
    pub seed: u64,
    #[serde(default, skip_serializing_if = "CarModel::is_kinematic")]
    pub car: CarModel,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<StartPoint>,
    /// In the order of the grid.
    pub cars: Vec<Starter>,
    pub next_car_id: CarId,
    pub track: Arc<Track>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Starter {
    pub car_id: CarId,
    pub name: String,
    pub livery: usize,
    pub kind: Kind,
    pub dropped_at: Option<Tick>,
    pub absent: bool,
}

pub(super) fn hash(world: &World) -> StateHash {
    state_hash(world.cars().iter().map(|Car { body, laps, penalties, ghosted, status, .. }| {
        let [x, y, heading, speed] = [body.pos.x, body.pos.y, body.heading(), body.speed].map(f64::to_bits);
        let standing = u64::from(*ghosted) + 2 * u64::from(*status == Status::Racing);
        [x, y, heading, speed, laps.completed() as u64, 4 * penalties.owed + standing]
    }))
}
