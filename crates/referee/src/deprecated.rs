//! The names of earlier releases, which keep working. Each module that had one exports it from here.
//! Traits and enums are exported again under the old name, since an alias could not be implemented or have its
//! variants imported.
#![allow(deprecated)]

#[deprecated = "use `RunningTrial`"]
pub use crate::exam::RunningTrial as Sitting;
use crate::tournament::ScheduledGame;
#[deprecated = "use `TournamentGame`"]
pub use crate::tournament::TournamentGame as Fixture;
use crate::turn_clock::{SeatMessage, TurnClock};

#[deprecated = "use `ScheduledGame`"]
pub type Booking = ScheduledGame;

impl TurnClock {
    #[deprecated = "use `take_messages`"]
    pub fn take_letters(&mut self) -> Vec<SeatMessage> {
        self.take_messages()
    }
}

#[deprecated = "use `turn_clock`"]
pub mod desk {
    pub use crate::turn_clock::{
        BotEvent as Happening, Dropout as Lapse, Exit, Limits, RefereedGame as Game, Seat,
    };

    #[deprecated = "use `turn_clock::TurnClock`"]
    pub type Desk = crate::turn_clock::TurnClock;

    #[deprecated = "use `turn_clock::SeatMessage`"]
    pub type Letter = crate::turn_clock::SeatMessage;
}
