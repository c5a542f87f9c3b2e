//! What a driver is put through, and the likely cause if it crashes, hangs or stops just then.

use botyard_core::race::event::{Event, Phase};
use botyard_core::race::venue::Outgoing;

use crate::exam::Duty::{Answers, Handshake, Play, Sessions, Tolerance};
use crate::exam::LikelyCause;

pub const WELCOME: LikelyCause = LikelyCause {
    duty: Handshake,
    when: "just after the welcome",
    cause: "It cannot read the welcome, which may have more fields than the protocol's example.",
};
pub const FIRST_STATE: LikelyCause = LikelyCause {
    duty: Answers,
    when: "at its first state",
    cause: "It fails on the state: lastLap and bestLap are null at first, and the grid is at the end of the centerline.",
};
pub const FIRST_SILENCE: LikelyCause = LikelyCause {
    cause: "It leaves some states out, or sends no control at all. Lockstep needs one for each state, also in open practice.",
    ..FIRST_STATE
};
pub const SILENCE: LikelyCause = LikelyCause {
    duty: Answers,
    when: "after answering earlier states",
    cause: "It leaves some states out, or hangs. Lockstep waits for a control for each state, with that state's tick.",
};
pub const CRASH: LikelyCause = LikelyCause {
    duty: Play,
    when: "in the middle of a lap",
    cause: "Its own code fails, perhaps on an index past the end of the centerline.",
};
pub const SKIPPED_TICKS: LikelyCause = LikelyCause {
    duty: Answers,
    when: "just after some ticks were skipped",
    cause: "It counts on seeing every tick. Act on the newest state, and take the tick from it.",
};
pub const COUNTDOWN: LikelyCause = LikelyCause {
    duty: Sessions,
    when: "in the countdown",
    cause: "It does not handle the countdown. The grid is frozen for 3 s, and each state still needs its control.",
};
pub const GREEN_FLAG: LikelyCause = LikelyCause {
    duty: Sessions,
    when: "after the green flag",
    cause: "It misses the green flag, or keeps something from before the countdown, which moves the car to the grid. Each state names the session.",
};
pub const PENALTY: LikelyCause = LikelyCause {
    duty: Sessions,
    when: "after a penalty",
    cause: "It does not handle a penalty. The car is capped at 15 m/s while its flags have \"serving\", and must drive on.",
};
pub const FINISH: LikelyCause = LikelyCause {
    duty: Sessions,
    when: "after the finish",
    cause: "It does not handle the results or the next session. bestLap is null without a clean lap, and races repeat.",
};
pub const RIVALS: LikelyCause = LikelyCause {
    duty: Sessions,
    when: "in a sprint that started as it joined",
    cause: "It expects some practice first, or takes the first of cars for its own. In a sprint, all are ghosted.",
};
pub const RIVAL_LEFT: LikelyCause = LikelyCause {
    duty: Sessions,
    when: "after a rival left",
    cause: "It does not handle car_left, or takes a carId for an index into cars. Find a car by its carId.",
};
pub const UNKNOWN_TYPE: LikelyCause = LikelyCause {
    duty: Tolerance,
    when: "after a message of an unknown type",
    cause: "It treats an unknown type as an error, or as a state. Ignore every type that it does not know.",
};
pub const UNKNOWN_EVENT: LikelyCause = LikelyCause {
    duty: Tolerance,
    when: "after an unknown event",
    cause: "It treats an unknown event as an error. Ignore every event that it does not know.",
};
pub const UNKNOWN_FIELDS: LikelyCause = LikelyCause {
    duty: Tolerance,
    when: "after a message with unknown fields",
    cause: "Its parser is strict. Ignore every field that it does not know, at any depth.",
};
pub const ERROR: LikelyCause = LikelyCause {
    duty: Tolerance,
    when: "after an error message",
    cause: "It treats an error as fatal. After the welcome, log it and drive on.",
};

pub fn of(outgoing: &Outgoing) -> Option<LikelyCause> {
    let bystander = |when| LikelyCause { when, ..UNKNOWN_TYPE };
    match outgoing {
        Outgoing::Leaderboard { .. } => Some(bystander("after a leaderboard message")),
        Outgoing::Error { .. } => Some(ERROR),
        Outgoing::Event { event, .. } => Some(match event {
            Event::Countdown { n: 0 } | Event::Session { state: Phase::Racing, .. } => GREEN_FLAG,
            Event::Countdown { .. } | Event::Session { state: Phase::Countdown, .. } => COUNTDOWN,
            Event::Finish { .. } | Event::Session { .. } => FINISH,
            Event::Penalty { .. } | Event::BlackFlag { .. } => PENALTY,
            Event::Collision { .. } => LikelyCause { when: "after a collision event", ..UNKNOWN_EVENT },
            Event::Lap { .. } => LikelyCause { when: "after a lap event", ..UNKNOWN_EVENT },
            Event::CarLeft { .. } => RIVAL_LEFT,
            _ => LikelyCause { when: "after a car_joined event", ..UNKNOWN_EVENT },
        }),
        _ => None,
    }
}
