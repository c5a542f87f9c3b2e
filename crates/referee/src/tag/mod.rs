//! Laser tag: an agent's exam, and the matches of a tournament.

mod exam;
mod format;
mod seats;
mod tournament_match;

pub use self::exam::EXAM;
pub use self::format::SPORT;
