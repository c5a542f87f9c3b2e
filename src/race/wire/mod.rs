//! Protocol 0 as JSON: the only place where the game meets text.

mod read;
mod write;

pub use self::read::read_request;
pub use self::write::write_outgoing;

const PROTOCOL: u32 = 0;
