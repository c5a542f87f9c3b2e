//! Recording a game, and playing it again without its bots.
//!
//! A [`Recorder`] writes down what a game applies, as entries. A [`Playback`] is that game's rules alone, run on
//! those entries. A [`Timeline`] holds both, and can be wound to any tick. A [`file`] stores one race or match.

mod exact;
pub mod file;
mod playing;
mod recorder;
mod telemetry;
mod timeline;

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh64::xxh64;

pub use self::exact::{Exact, coarse};
pub use self::recorder::{FilePart, Recorder, Saving};
pub use self::telemetry::telemetry_csv;
pub use self::timeline::{Cursor, Timeline};
#[allow(deprecated)]
pub use crate::deprecated::Tape;
use crate::draw::DrawingLayers;

/// A car's id, or a robot's.
pub type Player = u32;

/// A game that runs on recorded entries. Each game implements this to get replays and a timeline.
pub trait Playback: Clone + Serialize + DeserializeOwned {
    /// As a file's label names it.
    const GAME: &str;
    /// Rises when the same inputs no longer give the same states. [`Self::open`] takes every earlier version too.
    const RULES_VERSION: u32;
    const TICK_RATE_HZ: u64;
    /// The headings of [`Self::telemetry`].
    const COLUMNS: &[&str];

    type Entry: Serialize + DeserializeOwned;
    /// A line of commentary.
    type Line: Clone;

    /// The game as a file's opening describes it.
    fn open(opening: &str) -> Result<Self, String>;

    fn play(&mut self, entry: Self::Entry, lines: &mut Vec<Self::Line>) -> Result<Played, Fault>;

    /// Rises by one with each [`Played::Tick`].
    fn tick(&self) -> u64;

    /// That tick, as bots knew it.
    fn moment(&self) -> String;

    /// Each with a name for people.
    fn players(&self) -> Vec<(Player, String)>;

    /// What this player's bot has drawn. An implementation gives this or its earlier name.
    fn layers(&self, player: Player) -> Option<&DrawingLayers> {
        #[allow(deprecated)]
        self.easel(player)
    }

    #[deprecated = "use `layers`"]
    fn easel(&self, player: Player) -> Option<&DrawingLayers> {
        self.layers(player)
    }

    /// The player's row for this tick, if it is in the game.
    fn telemetry(&self, player: Player) -> Option<Vec<String>>;

    /// The headings of this game's telemetry, which begin with [`Self::COLUMNS`].
    fn columns(&self) -> Vec<&'static str> {
        Self::COLUMNS.into()
    }

    /// Off at first. Turned on, it records again what is played.
    fn recorder(&mut self) -> &mut Recorder;
}

/// What an entry was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Played {
    Tick,
    /// The start of a race or a match.
    Start,
    Other,
}

/// Why an entry cannot be played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The state is not the recorded one, at this [`Playback::moment`].
    Differs(String),
    /// No game could have written this.
    Impossible(String),
}

impl From<&str> for Fault {
    fn from(what: &str) -> Self {
        Self::Impossible(what.into())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Differs(moment) => {
                write!(out, "the simulation first differs from the recording at {moment}")
            }
            Self::Impossible(what) => write!(out, "it is damaged: it has {what}"),
        }
    }
}

/// A checksum of a game's state, which a recording has for every tick.
pub type StateHash = [u8; 4];

/// Hashes one row of numbers for each player. Files store the result, so it must never change.
pub(crate) fn state_hash<const N: usize>(rows: impl Iterator<Item = [u64; N]>) -> StateHash {
    let hash = rows.fold(0, |hash, row| xxh64(row.map(u64::to_le_bytes).as_flattened(), hash));
    (hash as u32).to_le_bytes()
}
