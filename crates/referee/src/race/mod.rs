//! Racing: a driver's exam, and the heats of a tournament.

mod exam;
mod format;
mod heat;
mod rotation;
mod seats;

pub use self::exam::{EXAM, EXAM_WITH_GRIP};
pub use self::format::SPORT;
