//! What the page's HTML panels show, worded and formatted, so that its scripts hold no rules.

mod live;
mod news;
mod picker;
mod setup;

pub use self::live::{RacePanels, connected, guests};
pub use self::news::{RaceNews, RecordsPanel, ResultsCard};
pub use self::setup::{SetupForm, Warning};
