//! Racing: a driver's exam, and the heats of a tournament.

mod exam;
mod format;
mod heat;
mod paddock;
mod rotation;

pub use self::exam::EXAM;
pub use self::format::SPORT;
