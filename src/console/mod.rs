//! What either game's host offers a page's debugger: the time controls, its history and its bots' messages.

mod message_log;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub(crate) use self::message_log::MessageLog;
pub use self::message_log::{Finding, Message, Note, Verdict, WireReport};
use crate::link::ConnId;
use crate::pace::{MIN_SPEED, Pace};

/// What a page's debugger asks of the host.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ConsoleCommand {
    Pause(bool),
    /// Pauses, and plays one tick.
    Step,
    Speed(f64),
    /// Asks once for the messages of this bot, or else of the newest.
    Inspect(Option<ConnId>),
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
    #[serde(skip)]
    pub log: MessageLog,
}

/// Who is told the outcome of a command.
pub(crate) enum Answer {
    Everyone(ConsoleFeed),
    Asker(ConsoleFeed),
}

impl Console {
    pub fn new(pace: Pace) -> Self {
        Self { pace, steps: 0, log: MessageLog::default() }
    }

    pub fn obey(&mut self, command: ConsoleCommand) -> Result<Answer, String> {
        match command {
            ConsoleCommand::Pause(paused) => self.pace.paused = paused,
            ConsoleCommand::Step => (self.pace.paused, self.steps) = (true, self.steps + 1),
            ConsoleCommand::Speed(speed) if speed >= MIN_SPEED => self.pace.speed = speed,
            ConsoleCommand::Speed(_) => return Err(format!("The speed must be {MIN_SPEED} or more.")),
            ConsoleCommand::Inspect(bot) => {
                return Ok(Answer::Asker(ConsoleFeed::Wire(self.log.report(bot))));
            }
        }
        Ok(Answer::Everyone(ConsoleFeed::Pace(self.pace)))
    }
}
