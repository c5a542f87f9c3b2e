//! The ways in which a bot drops out of its game.

use std::fmt;

/// Why a bot is out of its game.
#[derive(Clone, Debug, PartialEq)]
pub enum Dropout {
    Absent { limit_ms: f64 },
    Mute,
    Exited,
    Strayed(String),
    Refused(String),
    Expelled(String),
    Left,
    Silent { limit_ms: f64 },
    Slow { limit_ms: f64 },
}

impl Dropout {
    /// Whether the bot never got its seat.
    pub(crate) fn is_no_show(&self) -> bool {
        matches!(self, Self::Absent { .. } | Self::Mute | Self::Exited | Self::Strayed(_) | Self::Refused(_))
    }

    /// In words, with the `moment` of the game unless the bot never got there.
    pub(crate) fn told(&self, moment: &str) -> String {
        if self.is_no_show() { self.to_string() } else { format!("{self} ({moment})") }
    }
}

/// Completes the word "It".
impl fmt::Display for Dropout {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Absent { limit_ms } => write!(out, "did not connect within {} s", limit_ms / 1000.0),
            Self::Mute => write!(out, "connected, but sent no first message in time"),
            Self::Exited => write!(out, "quit before its first message"),
            Self::Strayed(path) => write!(out, "asked for the path {path}, which is not the one in --server"),
            Self::Refused(cause) => write!(out, "sent a first message that was refused: {cause}"),
            Self::Expelled(reason) => write!(out, "was disconnected: {reason}"),
            Self::Left => write!(out, "dropped its connection"),
            Self::Silent { limit_ms } => write!(out, "gave no answer within {} s", limit_ms / 1000.0),
            Self::Slow { limit_ms } => write!(out, "took over {limit_ms} ms a tick on average"),
        }
    }
}
