//! Racing: a driver's exam, the heats of a tournament, and the tasks of an assignment.

mod conditions;
mod exam;
mod format;
mod heat;
mod lesson;
mod losses;
mod rotation;
mod seats;
mod timed;

pub use self::exam::{EXAM, EXAM_WITH_GRIP};
pub use self::format::SPORT;
