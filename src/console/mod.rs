//! What either game's host offers a page's debugger: the time controls, its history and its bots' messages.

mod message_log;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub(crate) use self::message_log::MessageLog;
pub use self::message_log::{Finding, Message, Note, Verdict, WireReport};
use crate::link::ConnId;
use crate::pace::Pace;

/// What a page's debugger asks of the host.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ConsoleCommand {
    Pause(bool),
    /// Pauses, and plays one tick.
    Step,
    Speed(f64),
    /// Asks once for the messages of this bot, or else of the newest, in the game that the page watches.
    Inspect(Option<ConnId>),
    /// Asks for all that a page is sent when it opens, since it has been showing something else.
    ShowAgain,
}

/// What the host sends to a page's debugger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ConsoleFeed {
    Pace(Pace),
    /// The encoded playback from which a new timeline starts; `None` where the game is too fast to follow.
    Tape(Option<ByteBuf>),
    /// What the game has done since, for that timeline.
    Entries(ByteBuf),
    Wire(WireReport),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Console {
    pub pace: Pace,
    /// How many single steps pages have asked for.
    pub steps: u64,
    pub log: MessageLog,
}

impl Console {
    pub fn new(pace: Pace) -> Self {
        Self { pace, steps: 0, log: MessageLog::default() }
    }
}
