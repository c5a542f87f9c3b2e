//! What the page's HTML panels show, worded and formatted, so that its scripts hold no rules.

mod live;
mod news;
mod picker;
mod setup;

pub use self::live::{RacePanels, connected};
pub use self::news::{RaceNews, records_csv};
pub use self::setup::{SetupForm, closing_warning};
