//! Laser tag: an agent's exam, and the matches of a tournament.

mod bout;
mod exam;
mod format;
mod ring;

pub use self::exam::EXAM;
pub use self::format::SPORT;
