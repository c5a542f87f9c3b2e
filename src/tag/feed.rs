//! What pages are shown of a venue, and the controls that they send back.

use serde::{Deserialize, Serialize};

use super::RobotId;
use super::config::Objective;
use super::contest::{Phase, Tally};
use super::house::Level;
use super::round::Round;
use super::venue::{Branch, Line, Room, RoomNumber, Steering, Wait};
use super::zones::Zones;
use crate::console::{ConsoleCommand, ConsoleFeed};
use crate::hosting::PageFeed;
use crate::link::ConnId;

/// Shorter than the ids that matchmaking hands out.
const MAX_LABEL_CHARS: usize = 24;

/// A message from the host to a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Feed {
    /// The page now watches another room. Its timeline, frames and lines follow.
    Stage,
    Frame(Box<Frame>),
    Line(Line),
    Rooms(Vec<Summary>),
    /// Why this page's command was refused.
    Refusal(String),
    Console(ConsoleFeed),
    /// How long the buy phase of the frame with this `beat` has lasted so far.
    Waited {
        beat: u64,
        ms: f64,
    },
    /// What the next match is played for, and by which house team.
    Chosen(Objective, Level),
}

/// One room in the list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub number: RoomNumber,
    /// Its id, if an agent chose that. One from matchmaking is a ticket to the room, so it stays secret.
    pub label: Option<String>,
    pub map: String,
    pub names: [String; 2],
    pub house: [bool; 2],
    pub score: [u32; 2],
    pub rounds_played: u32,
    pub ending: Option<String>,
    pub aborted: bool,
}

/// The whole truth of one room, from which a page works out any robot's grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    pub room: Summary,
    pub beat: u64,
    pub wait: Wait,
    pub tally: Tally,
    pub round: Round,
    pub steered: Vec<(ConnId, RobotId)>,
    pub zones: Option<Zones>,
}

/// A message from a page to the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    Watch(RoomNumber),
    /// For all rooms.
    Console(ConsoleCommand),
    /// The rest are for the room that the page watches.
    SeatHouse,
    Take(RobotId),
    Steer(Steering),
    Release,
    /// For all matches that have not begun.
    Choose(Objective, Level),
}

impl Summary {
    pub fn of(room: &Room) -> Self {
        let contest = room.contest();
        Self {
            number: room.number(),
            label: room.id().filter(|id| id.chars().count() <= MAX_LABEL_CHARS).map(Into::into),
            map: contest.arena().map.id().into(),
            names: room.names(),
            house: [0, 1].map(|team| room.is_house(team)),
            score: contest.tally().score(),
            rounds_played: contest.tally().rounds_played(),
            ending: room.ending().map(Into::into),
            aborted: room.ending().is_some() && contest.phase() != Phase::Over,
        }
    }

    /// What every part of the page calls the room.
    pub fn title(&self) -> String {
        match (&self.label, self.number) {
            (Some(label), _) => format!("Room “{label}”"),
            _ if self.house[0] => "Demonstration".into(),
            (None, 0) => "Replay".into(),
            (None, number) => format!("Room {number}"),
        }
    }
}

impl Frame {
    pub fn of(room: &Room) -> Self {
        let (tally, round) = (room.contest().tally().clone(), room.contest().round().clone());
        Self {
            room: Summary::of(room),
            beat: room.wait_number(),
            wait: room.wait(),
            tally,
            round,
            steered: room.steered().collect(),
            zones: room.contest().zones().copied(),
        }
    }
}

impl Branch {
    /// The room keeps its title, although the house now plays for a team.
    pub fn frame(&self) -> Frame {
        let mut frame = Frame::of(self.room());
        frame.room.house = self.was_house;
        frame
    }
}

impl PageFeed for Feed {
    fn console(feed: ConsoleFeed) -> Self {
        Self::Console(feed)
    }

    fn refusal(cause: String) -> Self {
        Self::Refusal(cause)
    }

    fn is_frame(&self) -> bool {
        matches!(self, Self::Frame(_))
    }
}

impl From<ConsoleCommand> for Command {
    fn from(command: ConsoleCommand) -> Self {
        Self::Console(command)
    }
}
