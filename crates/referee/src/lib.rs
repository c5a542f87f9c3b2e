//! Lockstep games among known bots: a bot's [`exam`], the [`marking`] of a class's [`handins`], and the games of a
//! [`tournament`], which add up to a [`season`]. A [`turn_clock`] seats the bots and keeps their time. The bridge or
//! the page supplies the clock, the sockets, the files and the processes.

mod deprecated;
pub mod exam;
pub mod handins;
mod html;
pub mod marking;
pub mod race;
pub mod schedule;
pub mod season;
mod seating;
pub mod tag;
pub mod tournament;
pub mod turn_clock;

#[allow(deprecated)]
pub use self::deprecated::desk;

/// The games that a tournament file or an assignment can name.
const SPORTS: [&tournament::Sport; 2] = [&race::SPORT, &tag::SPORT];

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}
use pattern;
