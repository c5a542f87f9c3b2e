//! A tournament of any game: its file, its schedule, its outcomes and its standings.

mod entrants;
mod outcome;
mod plan;
mod report;
mod section;
mod show;
mod standings;
pub(crate) mod swiss;

use botyard_core::race::track::Track;
use botyard_core::tag::map::Map;
use serde_json::Value;

pub use self::entrants::{Bot, Entrant, Program};
pub use self::outcome::{Outcome, Placing, REPLAY_FILE, output_file};
pub use self::plan::{Plan, ScheduledGame};
pub(crate) use self::plan::{read_limits, read_sport};
pub use self::section::{Mistake, toml_as_json};
pub(crate) use self::section::{Section, read_decimal};
pub use self::show::SHOW_FILE;
pub(crate) use self::standings::ratings_after;
pub use self::standings::{Row, Standings};
#[allow(deprecated)]
pub use crate::deprecated::{Booking, Fixture};
use crate::handins::{Code, Handins};
use crate::marking::{Lesson, LessonGame, Task};
use crate::seating::Player;
use crate::turn_clock::RefereedGame;

/// Of heats on a track, or of meetings on a map.
pub(crate) const MAX_REPEATS: usize = 1000;

/// What a tournament file or an assignment names. Each path is from the file's own folder, and an error says what to do.
pub trait Files {
    fn text(&self, path: &str) -> Result<String, String>;
    fn track(&self, name: &str) -> Result<Track, String>;
    fn map(&self, name: &str) -> Result<Map, String>;
    fn check_folder(&self, folder: &str) -> Result<(), String>;
    fn check_program(&self, program: &Program) -> Result<(), String>;

    /// Of the files that a program's command names. Without it, a stored game outlives any change of the code.
    fn code_hash(&self, _program: &Program) -> Result<Option<u64>, String> {
        Ok(None)
    }

    /// The text of a built-in lesson, or of a lesson's file.
    fn lesson(&self, name: &str) -> Result<String, String> {
        self.text(name)
    }

    fn handins(&self, path: &str) -> Result<Handins, String> {
        Err(format!("{path} cannot be read here"))
    }

    /// Whether such code can be run here. An error follows the name of the code's file.
    fn check_code(&self, _code: &Code) -> Result<(), String> {
        Ok(())
    }
}

/// A game that tournaments can be held in, and tasks set in.
pub struct Sport {
    /// As `game` in the file.
    pub name: &'static str,
    pub(crate) seat_word: &'static str,
    /// The number that people know seat 0 by.
    pub(crate) first_seat: usize,
    pub(crate) house_bots: fn() -> Vec<&'static str>,
    pub(crate) read: ReadFormat,
    pub(crate) read_task: ReadTask,
    pub(crate) open_lesson: fn(&Lesson) -> Result<LessonGame, String>,
    pub(crate) rules_version: u32,
    /// The function that a bot of this game has, in JavaScript and in Python.
    pub(crate) handlers: [&'static str; 2],
}

/// Takes the game's own keys from a `[[task]]`.
type ReadTask = fn(&mut Section, &dyn Files) -> Result<Box<dyn Task>, Mistake>;

/// Takes the game's own keys from the top of the file.
type ReadFormat = fn(&mut Section, &dyn Files) -> Result<Box<dyn Format>, Mistake>;

pub(crate) trait Format: Sync {
    /// The games that are known before any is played.
    fn schedule(&self, entrants: usize) -> Box<dyn Iterator<Item = Pairing> + '_>;

    /// How many games there are in all, if that is more.
    fn games_in_all(&self, _entrants: usize) -> Option<usize> {
        None
    }

    /// The games that follow on these, given the entrants in rank order.
    fn next_round(&self, _played: &[ScheduledGame], _ranked: &[usize]) -> Vec<Pairing> {
        Vec::new()
    }

    /// Whether an entrant that sits a round out is counted as the winner of its games.
    fn has_byes(&self) -> bool {
        false
    }

    /// The figure of a placing by which all games of one round and place are ranked together, the least first.
    fn common_measure(&self) -> Option<&'static str> {
        None
    }

    fn place_name(&self, place: usize) -> &str;

    /// What sets these games apart from the usual ones, such as "grip car, mu 0.7".
    fn conditions(&self) -> Option<String> {
        None
    }

    /// All that the file says about a game in this place. Stored results are found by its hash.
    fn terms(&self, place: usize) -> Value;

    fn begin(&self, pairing: &Pairing, players: &[Player]) -> Box<dyn TournamentGame>;
}

/// Who plays one game, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// Indexes the tracks or the maps.
    pub place: usize,
    pub round: usize,
    /// By seat.
    pub entrants: Vec<usize>,
}

/// One game of a tournament or of an assignment, in progress.
pub trait TournamentGame: RefereedGame {
    /// By seat, once it is over.
    fn placings(&self) -> Vec<Placing>;

    fn take_replay(&mut self) -> Vec<u8>;
}

/// Each place in turn, round after round.
pub(crate) fn rounds_and_places(rounds: usize, places: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rounds).flat_map(move |round| (0..places).map(move |place| (round, place)))
}
