//! What a venue takes in and sends out, before any encoding.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::RoomNumber;
use crate::console::Note;
use crate::draw::Drawing;
use crate::link::ConnId;
use crate::replay::FilePart;
use crate::tag::contest::Tally;
use crate::tag::round::Command;
use crate::tag::sensors::Sensors;
use crate::tag::shop::Order;
use crate::tag::zones::Zones;
use crate::tag::{Arena, RobotId, Team};

/// An `Err` in a list is an entry, or a part of one, that could not be read, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    Register {
        name: Option<String>,
    },
    Buy(Vec<Result<Order, String>>),
    Commands(Vec<Result<(RobotId, Command), String>>),
    /// A `draw` message, or what is wrong with it.
    Draw(Result<Drawing, String>),
    /// A frame that is no message of this game, and why.
    Invalid(String),
}

impl Request {
    /// The name in a socket's first request, which must be `register`.
    pub fn into_register(self) -> Result<Option<String>, String> {
        match self {
            Self::Register { name } => Ok(name),
            Self::Invalid(what) => Err(format!("the first message must be register, but it was {what}")),
            _ => Err("the first message must be register".into()),
        }
    }
}

/// The seven messages of the protocol.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Message {
    Welcome {
        slot: Team,
        arena: Arc<Arena>,
    },
    RoundStart {
        round: u32,
        total_rounds: u32,
    },
    BuyPhase {
        money: u32,
        duration_ms: u32,
    },
    Tick(Box<Sensors>),
    RoundEnd {
        slot: Team,
        tally: Tally,
    },
    MatchEnd {
        names: [String; 2],
        tally: Tally,
    },
    Error(String),
    /// A `Tick` or a `RoundEnd` of a match for zones.
    WithZones(Box<Message>, Arc<Arena>, Zones),
}

impl Message {
    /// Without what zones add to it.
    pub fn plain(&self) -> &Self {
        if let Self::WithZones(message, ..) = self { message } else { self }
    }

    pub fn zones(&self) -> Option<&Zones> {
        if let Self::WithZones(.., zones) = self { Some(zones) } else { None }
    }
}

/// A message for agents, or news for the host.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outgoing {
    Send(ConnId, Message),
    /// A normal close, with its reason.
    Close(ConnId, String),
    /// News for people, of one room or of none.
    Line(Option<RoomNumber>, Line),
    /// For the wire inspector, about the last request of this socket.
    Note(ConnId, Note),
    Replay(FilePart),
    /// For the host, of a match with an agent in it.
    Ended(Box<Ending>),
}

/// How a match ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ending {
    pub room: RoomNumber,
    pub map: String,
    pub names: [String; 2],
    pub tally: Tally,
    /// The reason, if it was aborted.
    pub abort: Option<String>,
}

/// One line of commentary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    pub topic: Topic,
    /// Of its room, counted through all rounds.
    pub tick: u64,
    /// The robot that the line is about.
    pub robot: Option<RobotId>,
    pub text: String,
}

/// What a line is about, which decides how the page marks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Topic {
    Presence,
    Kill,
    Item,
    Results,
    /// Input that was ignored, or the reason for an abort.
    Fault,
}
