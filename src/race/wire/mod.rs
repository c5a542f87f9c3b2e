//! Protocol 0 as JSON: the only place where the game meets text.

mod notes;
mod read;
mod write;

pub use self::notes::control_notes;
pub use self::read::{binary_request, read_request};
pub use self::write::write_outgoing;

const PROTOCOL: u32 = 0;
