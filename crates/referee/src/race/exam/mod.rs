//! A driver's exam: the six duties of the protocol's first section, and the trials that test them.

mod causes;
mod controls;
mod courses;
mod diagnosis;
mod script;
mod trial;

use botyard_core::race::model::CarModel;

use self::courses::Course;
use self::script::Script;
use self::trial::DriverTrial;
use crate::exam::Duty::{Answers, Exit, Handshake, Play, Sessions, Tolerance};
use crate::exam::{Exam, Trial};

macro_rules! trial {
    ($name:literal, $duties:expr, $course:ident, $script:ident, $car:expr) => {
        Trial {
            name: $name,
            duties: &$duties,
            begin: |marks| Box::new(DriverTrial::new(Course::$course, Script::$script, $car, marks)),
        }
    };
}

macro_rules! trials {
    ($car:expr) => {
        &[
            trial!("first lap", [Handshake, Answers, Play, Exit], Plain, FirstLap, $car),
            trial!("clockwise", [Play], Clockwise, Lap, $car),
            trial!("moved timing line", [Play], MovedLine, Lap, $car),
            trial!("uneven points", [Play], Uneven, Lap, $car),
            trial!("narrow road", [Play], Narrow, Lap, $car),
            trial!("crossing", [Play], Crossing, Lap, $car),
            trial!("skipped ticks", [Answers], Plain, SkippedTicks, $car),
            trial!("race with a penalty", [Sessions], Plain, Race, $car),
            trial!("sprint among rivals", [Sessions], Plain, Sprint, $car),
            trial!("strange messages", [Tolerance], Plain, Strange, $car),
        ]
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
    trials: trials!(CarModel::Kinematic),
    real_time_ms: Some(1000.0 * botyard_core::race::DT_S),
};

/// The same trials, in the car with grip.
pub const EXAM_WITH_GRIP: Exam = Exam { trials: trials!(CarModel::Grip(Default::default())), ..EXAM };
