//! What each trial does to a driver, as a list of steps.

use botyard_core::race::{TICK_RATE_HZ, Tick};

use super::causes::{self, ERROR, GREEN_FLAG, PENALTY, UNKNOWN_EVENT, UNKNOWN_TYPE};
use crate::exam::LikelyCause;

/// The kind of session that a trial puts a driver through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    FirstLap,
    Lap,
    SkippedTicks,
    Race,
    Sprint,
    Strange,
}

/// Each lasts until what its name says is done. A [`LikelyCause`] takes the blame if the car crashes or stops.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Lap,
    /// Nothing is asked of the car.
    Idle(Tick),
    Countdown,
    DriveMetres(f64, LikelyCause),
    /// The examiner takes the wheel, since no driver can be made to earn a penalty.
    BrushWall,
    LeaveWall,
    DriveToFlag(LikelyCause),
    Send(&'static str, LikelyCause),
    AddUnknownFields,
    RivalLeaves,
}

impl Script {
    pub fn steps(self) -> Vec<Step> {
        use Step::*;
        match self {
            Self::FirstLap | Self::Lap | Self::SkippedTicks => vec![Lap],
            Self::Race => vec![
                Idle(5 * TICK_RATE_HZ),
                Countdown,
                DriveMetres(80.0, GREEN_FLAG),
                BrushWall,
                LeaveWall,
                DriveToFlag(PENALTY),
                Idle(2 * TICK_RATE_HZ),
                Countdown,
                DriveMetres(
                    40.0,
                    LikelyCause { when: "after the green flag of a second race", ..causes::FINISH },
                ),
            ],
            Self::Sprint => vec![
                Countdown,
                DriveMetres(120.0, causes::RIVALS),
                RivalLeaves,
                DriveMetres(120.0, causes::RIVAL_LEFT),
            ],
            Self::Strange => vec![
                Idle(20),
                Send(r#"{"type":"weather","rain":0.2,"wind":[3,-1]}"#, UNKNOWN_TYPE),
                Idle(20),
                Send(r#"{"type":"event","tick":190,"event":"safety_car","laps":2}"#, UNKNOWN_EVENT),
                Idle(20),
                Send(r#"{"type":"error","message":"This error is a test. Drive on."}"#, ERROR),
                Idle(20),
                AddUnknownFields,
                Idle(20),
                DriveMetres(40.0, LikelyCause { when: "after unknown messages and an error", ..ERROR }),
            ],
        }
    }
}
