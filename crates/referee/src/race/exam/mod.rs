//! A driver's exam: the six duties of the protocol's first section, and the trials that test them.

mod causes;
mod controls;
mod courses;
mod diagnosis;
mod script;
mod trial;

use self::courses::Course;
use self::script::Script;
use self::trial::DriverTrial;
use crate::exam::Duty::{Answers, Exit, Handshake, Play, Sessions, Tolerance};
use crate::exam::{Exam, Trial};

macro_rules! trial {
    ($name:literal, $duties:expr, $course:ident, $script:ident) => {
        Trial {
            name: $name,
            duties: &$duties,
            begin: |marks| Box::new(DriverTrial::new(Course::$course, Script::$script, marks)),
        }
    };
}

pub const EXAM: Exam = Exam {
    bot: "driver",
    duties: [
        "Connects and completes the handshake",
        "Sends a valid control for each state",
        "Completes laps on any valid track without leaving it",
        "Handles the countdown, the green flag and penalties",
        "Tolerates unknown messages, unknown fields and errors",
        "Exits cleanly when the connection closes",
    ],
    trials: &[
        trial!("first lap", [Handshake, Answers, Play, Exit], Plain, FirstLap),
        trial!("clockwise", [Play], Clockwise, Lap),
        trial!("moved timing line", [Play], MovedLine, Lap),
        trial!("uneven points", [Play], Uneven, Lap),
        trial!("narrow road", [Play], Narrow, Lap),
        trial!("crossing", [Play], Crossing, Lap),
        trial!("skipped ticks", [Answers], Plain, SkippedTicks),
        trial!("race with a penalty", [Sessions], Plain, Race),
        trial!("sprint among rivals", [Sessions], Plain, Sprint),
        trial!("strange messages", [Tolerance], Plain, Strange),
    ],
    real_time_ms: Some(1000.0 * botyard_core::race::DT_S),
};
