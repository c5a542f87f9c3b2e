//! What pages are shown of a venue, and the controls that they send back.

mod explanation;
mod frame;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::explanation::{Arrow, Explanation};
pub use self::frame::{CarFrame, Frame, Heard, Standing};
use super::CarId;
use super::event::{Phase, RaceResult};
use super::settings::Setup;
use super::track::Track;
pub use super::venue::commentary::{Line, Topic, lap_time};
use super::venue::{Entry, Lab, Venue};
use super::wheel::WheelInput;
use crate::console::{ConsoleCommand, ConsoleFeed};
#[allow(deprecated)]
pub use crate::deprecated::Stage;
use crate::hosting::PageFeed;
use crate::link::ConnId;

/// A message from the host to a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a released variant keeps its shape")]
pub enum Feed {
    /// Comes first, and again after each change.
    Stage(VenueSetup),
    Frame(Frame),
    Line(Line),
    Board(Vec<Entry>),
    Results(Results),
    /// Why this page's command was refused.
    Refusal(String),
    Console(ConsoleFeed),
    /// The answer to [`Command::ShowBoard`].
    BoardOf(String, Vec<Entry>),
}

/// The setup in force, and the limits within which a page may change it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VenueSetup {
    pub setup: Setup,
    /// The track that the venue opened with, which may be a file that no page has.
    pub opening_track: Arc<Track>,
    pub capacity: usize,
    pub min_drivers: usize,
}

/// The last race's results, each with its car's colours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    pub mode: super::settings::Mode,
    /// Each with its car's livery.
    pub rows: Vec<(RaceResult, usize)>,
}

/// A message from a page to the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a released variant keeps its shape")]
pub enum Command {
    ChangeSetup(Setup),
    /// Starts a countdown, whatever the phase.
    StartRace,
    TakeWheel,
    TurnWheel(WheelInput),
    LeaveWheel,
    Rescue,
    SetLab(CarId, Lab),
    Console(ConsoleCommand),
    /// Takes on the car of a page that has just closed, which is this page before it was reloaded.
    ResumeWheel(ConnId),
    /// Asks once for the records of the board that a setup names.
    ShowBoard(String),
}

impl Results {
    /// Once the race has finished, and until practice begins again.
    pub fn of(venue: &Venue) -> Option<Self> {
        let race = venue.race().filter(|_| venue.phase() == Phase::Finished)?;
        let rows = race.results().into_iter().zip(race.entrants().iter().map(|it| it.livery)).collect();
        Some(Self { mode: venue.settings().setup.mode, rows })
    }
}

impl PageFeed for Feed {
    fn console(feed: ConsoleFeed) -> Self {
        Self::Console(feed)
    }

    fn refusal(cause: String) -> Self {
        Self::Refusal(cause)
    }

    fn is_frame(&self) -> bool {
        matches!(self, Self::Frame(_))
    }
}

impl From<ConsoleCommand> for Command {
    fn from(command: ConsoleCommand) -> Self {
        Self::Console(command)
    }
}
