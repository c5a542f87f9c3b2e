//! What a venue takes in and sends out, before any encoding.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::draw::Drawing;
use crate::link::{ConnId, Record};
use crate::race::car::Controls;
use crate::race::event::{Event, Phase};
use crate::race::settings::{Rules, Setup};
use crate::race::{CarId, Tick};

/// A message from a driver or a spectator.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    Hello(Hello),
    Control {
        controls: Controls,
        tick: Option<Tick>,
    },
    Say(String),
    /// A `draw` message, or what is wrong with it.
    Draw(Result<Drawing, String>),
    /// A message of a type that we do not know.
    Unknown,
    /// A frame that is no message, and why.
    Invalid(String),
}

impl Request {
    /// A socket's first request must be `hello`.
    pub fn into_hello(self) -> Result<Hello, String> {
        match self {
            Self::Hello(hello) => Ok(hello),
            Self::Invalid(cause) => Err(cause),
            _ => Err("the first message must be hello".into()),
        }
    }
}

/// The fields of `hello`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hello {
    pub role: Role,
    pub name: Option<String>,
    pub token: Option<String>,
}

/// Whether a connection wants a car.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Driver,
    Spectator,
}

/// What goes into `welcome`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Welcome {
    /// The car and its token; a spectator has neither.
    pub car: Option<(CarId, String)>,
    pub phase: Phase,
    pub setup: Setup,
    pub rules: Rules,
}

/// One entry of `leaderboard`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub rank: usize,
    pub name: String,
    /// In seconds.
    pub best_lap: f64,
}

/// A message for connections, or news for the host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a released variant keeps its shape")]
pub enum Outgoing {
    Welcome {
        conn: ConnId,
        welcome: Welcome,
    },
    /// Each of [`Venue::views`](super::Venue::views) and every spectator is due this tick's state.
    States,
    Event {
        to: Vec<ConnId>,
        tick: Tick,
        event: Event,
    },
    Leaderboard {
        to: Vec<ConnId>,
        track: String,
        entries: Vec<Entry>,
    },
    Error {
        conn: ConnId,
        message: String,
    },
    Close {
        conn: ConnId,
        code: u16,
        reason: String,
    },
    /// A personal best, for the host to store.
    Record(Record),
    /// News for people, which the wire has no message for.
    Overtook {
        car: CarId,
        passed: CarId,
        pos: usize,
    },
    /// Likewise: why the last request of this socket changed nothing.
    Ignored {
        conn: ConnId,
        why: String,
    },
    /// Likewise: what happened to a driver's connection, in a few words.
    Connection {
        car: CarId,
        name: Arc<str>,
        news: &'static str,
    },
}
