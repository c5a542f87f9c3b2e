//! What an agent is put through, and the likely cause if it crashes or hangs just then.

use crate::exam::Duty::{Answers, Handshake, Play, Sessions, Tolerance};
use crate::exam::LikelyCause;

pub const WELCOME: LikelyCause = LikelyCause {
    duty: Handshake,
    when: "just after the welcome",
    cause: "It cannot read the welcome, whose config may have more fields than the protocol lists.",
};
pub const FIRST_TICK: LikelyCause = LikelyCause {
    duty: Answers,
    when: "at its first tick",
    cause: "It sends no commands, or fails on the sensors. Each tick needs one commands message, even an empty one.",
};
pub const SILENCE: LikelyCause = LikelyCause {
    duty: Answers,
    when: "after answering earlier ticks",
    cause: "It leaves some ticks out, or hangs. Each tick needs one commands message, even an empty one.",
};
pub const CRASH: LikelyCause = LikelyCause {
    duty: Play,
    when: "in the middle of a round",
    cause: "Its own code fails, perhaps when it first sees a foe, or at the edge of the map.",
};
pub const SECOND_SLOT: LikelyCause = LikelyCause {
    duty: Play,
    when: "as it started in slot 1, on another map",
    cause: "It assumes slot 0 or one map. Slot 1 has the robots 5 to 9, so a robotId is no index into the robots.",
};
pub const BUY_PHASE: LikelyCause = LikelyCause {
    duty: Sessions,
    when: "in a buy phase",
    cause: "It does not handle round_start or buy_phase, or the round_end before them, whose winner is null in a draw.",
};
pub const NEXT_ROUND: LikelyCause = LikelyCause {
    duty: Sessions,
    when: "at the start of a later round",
    cause: "It keeps something from the last round. The tick starts from 0 again, and all robots are back.",
};
pub const LOST_ROBOT: LikelyCause = LikelyCause {
    duty: Sessions,
    when: "just after it lost a robot",
    cause: "It does not handle a dead robot, which stays listed with alive false and a grid of zeros.",
};
pub const UNKNOWN_TYPE: LikelyCause = LikelyCause {
    duty: Tolerance,
    when: "after a message of an unknown type",
    cause: "It treats an unknown type as an error, or as a tick. Ignore every type that it does not know.",
};
pub const UNKNOWN_FIELDS: LikelyCause = LikelyCause {
    duty: Tolerance,
    when: "after a message with unknown fields",
    cause: "Its parser is strict. Ignore every field that it does not know, at any depth.",
};
