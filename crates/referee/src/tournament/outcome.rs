//! How one game ended. This is also its stored form: a field may be added, with a default.

use botyard_core::names::file_stem;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Entrant;
use crate::turn_clock::Seat;

const VERSION: u32 = 1;
pub const REPLAY_FILE: &str = "replay.botyard";

/// The placings of one game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    version: u32,
    /// By seat.
    pub placings: Vec<Placing>,
    /// Whether the replay reached its size limit before the game ended.
    #[serde(rename = "replayCutOff", default, skip_serializing_if = "std::ops::Not::not")]
    pub replay_cut_off: bool,
}

/// How one entrant did in one game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placing {
    pub name: String,
    /// From 1. Equals share a place, and all who forfeit share the last.
    pub place: usize,
    pub forfeit: bool,
    /// The result in words, or the reason for the forfeit.
    pub summary: String,
    /// The game's own figures.
    #[serde(flatten)]
    pub figures: Map<String, Value>,
}

/// The name of the file with what an entrant's program printed in one game.
pub fn output_file(seat: Seat, name: &str) -> String {
    format!("{seat}-{}.log", file_stem(name, "entrant"))
}

impl Outcome {
    pub fn new(placings: Vec<Placing>) -> Self {
        Self { version: VERSION, placings, replay_cut_off: false }
    }

    /// Reads the stored outcome of a game with this field.
    pub fn from_json(text: &str, field: &[&Entrant]) -> Result<Self, String> {
        Self::read(text, field.iter().map(|it| &*it.name))
    }

    /// The same, given the names alone.
    pub fn read<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        let json: Value = serde_json::from_str(text).map_err(|error| format!("is damaged: {error}"))?;
        if json["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err("needs a newer Botyard".into());
        }
        let outcome = Self::deserialize(json).map_err(|error| format!("is damaged: {error}"))?;
        let fits = outcome.placings.iter().map(|it| &*it.name).eq(names);
        fits.then_some(outcome).ok_or("has the names of another game".into())
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("an outcome is plain data") + "\n"
    }

    pub fn has_forfeit(&self) -> bool {
        self.placings.iter().any(|placing| placing.forfeit)
    }
}

impl Placing {
    pub fn played(name: &str, place: usize, summary: String, figures: Value) -> Self {
        let figures = if let Value::Object(figures) = figures { figures } else { Map::new() };
        Self { name: name.into(), place, forfeit: false, summary, figures }
    }

    pub fn forfeited(name: &str, place: usize, reason: String) -> Self {
        Self { name: name.into(), place, forfeit: true, summary: reason, figures: Map::new() }
    }

    pub(crate) fn figure(&self, name: &str) -> Option<f64> {
        self.figures.get(name)?.as_f64()
    }

    /// 1 for finishing ahead of the other, and a half for a tie. A forfeit earns nothing, even against another.
    pub(super) fn score_against(&self, other: &Self) -> f64 {
        match self.place.cmp(&other.place) {
            _ if self.forfeit => 0.0,
            std::cmp::Ordering::Less => 1.0,
            std::cmp::Ordering::Equal => 0.5,
            std::cmp::Ordering::Greater => 0.0,
        }
    }
}
