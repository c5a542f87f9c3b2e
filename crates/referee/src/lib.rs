//! Lockstep games among known bots: a bot's [`exam`], and the games of a [`tournament`]. A [`turn_clock`] seats
//! the bots and keeps their time. The bridge supplies the clock, the sockets, the files and the processes.

mod deprecated;
pub mod exam;
pub mod race;
mod seating;
pub mod tag;
pub mod tournament;
pub mod turn_clock;

#[allow(deprecated)]
pub use self::deprecated::desk;

/// The games that a tournament file can name.
const SPORTS: [&tournament::Sport; 2] = [&race::SPORT, &tag::SPORT];
