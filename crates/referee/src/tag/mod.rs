//! Laser tag: an agent's exam, the matches of a tournament, and the tasks of an assignment.

mod conditions;
mod exam;
mod format;
mod seats;
mod tasks;
mod tournament_match;

pub use self::exam::EXAM;
pub use self::format::SPORT;
