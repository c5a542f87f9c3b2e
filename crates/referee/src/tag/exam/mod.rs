//! An agent's exam. Laser tag's protocol lists no duties, so these are racing's six in its terms.

mod causes;
mod commands;
mod trial;

use self::trial::{AgentTrial, Script};
use crate::exam::Duty::{Answers, Exit, Handshake, Play, Sessions, Tolerance};
use crate::exam::{Exam, Trial};

macro_rules! trial {
    ($name:literal, $duties:expr, $script:ident) => {
        Trial {
            name: $name,
            duties: &$duties,
            begin: |marks| Box::new(AgentTrial::new(Script::$script, marks)),
        }
    };
}

pub const EXAM: Exam = Exam {
    bot: "agent",
    duties: [
        "Connects and registers",
        "Sends one valid commands message for each tick",
        "Plays its own robots, from either slot and on any map",
        "Handles buying, lost robots and the next round",
        "Tolerates unknown messages and unknown fields",
        "Exits when the match ends or is aborted",
    ],
    trials: &[
        trial!("first round", [Handshake, Answers, Exit], FirstRound),
        trial!("match in slot 0", [Play, Sessions], FirstSlot),
        trial!("match in slot 1", [Play, Sessions], SecondSlot),
        trial!("strange messages and an abort", [Tolerance, Exit], Strange),
    ],
    real_time_ms: None,
};
