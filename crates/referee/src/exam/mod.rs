//! A bot's exam: trials that each start its program afresh, and differ from an earlier one in one way.
//! So a failure points to its cause.

mod examiner;
mod frames;
mod marks;

pub(crate) use self::examiner::{Examiner, LikelyCause};
pub(crate) use self::frames::{Flaw, quote, to_candidate, with_unknown_fields};
pub use self::marks::{Mark, Marks, Verdict};
#[allow(deprecated)]
pub use crate::deprecated::Sitting;
use crate::turn_clock::{Limits, RefereedGame};

/// One of the six things that a conforming bot must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    Handshake,
    Answers,
    Play,
    Sessions,
    Tolerance,
    Exit,
}

/// A game's duties, and the trials that test them.
pub struct Exam {
    /// What the game calls a bot.
    pub bot: &'static str,
    /// In the order of [`Duty`].
    pub duties: [&'static str; 6],
    /// The others are pointless if the first is cut short.
    pub trials: &'static [Trial],
    /// The mean time for an answer above which the game suffers outside lockstep, if it does.
    pub real_time_ms: Option<f64>,
}

/// One run of a bot's program, and the duties that it tests.
pub struct Trial {
    pub name: &'static str,
    /// What it is there to test. Any duty can fail in any trial.
    pub duties: &'static [Duty],
    pub begin: fn(&Marks) -> Box<dyn RunningTrial>,
}

/// A trial in progress, with the bot in seat 0.
pub trait RunningTrial: RefereedGame {
    fn finish(self: Box<Self>) -> Findings;
}

/// A duty that a bot failed: what was seen, and the likely cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub duty: Duty,
    pub evidence: String,
    pub cause: String,
}

/// All that one trial found.
#[derive(Debug, Default)]
pub struct Findings {
    pub replay: Vec<u8>,
    failures: Vec<Failure>,
    /// What is allowed, but seldom meant.
    notes: Vec<String>,
    cut_short: bool,
    exit: Option<ExitRule>,
    mean_answer_ms: f64,
}

/// What it means if the program does not end with code 0.
#[derive(Debug)]
pub(crate) struct ExitRule {
    pub patience_ms: f64,
    pub if_failed: Option<Failure>,
    pub if_lingered: Option<Failure>,
}

/// The name that the bot is given with `--name`.
pub const CANDIDATE: &str = "Candidate";
/// So that a crash on the welcome can be told from one on the next message.
pub(crate) const WELCOME_PAUSE_MS: f64 = 300.0;
const MAX_NOTES: usize = 8;

impl Exam {
    /// A slow bot passes, with a note.
    pub fn limits(&self) -> Limits {
        Limits { mean_answer_ms: Limits::default().answer_ms, ..Limits::default() }
    }
}

impl Failure {
    pub(crate) fn new(duty: Duty, evidence: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { duty, evidence: evidence.into(), cause: cause.into() }
    }
}

/// Notes that differ only in their numbers count as one.
fn add_note(notes: &mut Vec<String>, note: String) {
    let gist = |text: &str| String::from_iter(text.chars().filter(|c| c.is_alphabetic()));
    if notes.len() < MAX_NOTES && notes.iter().all(|known| gist(known) != gist(&note)) {
        notes.push(note);
    }
}
