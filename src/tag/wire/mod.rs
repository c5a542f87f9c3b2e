//! The protocol as JSON: the only place where the game meets text.

mod casts;
mod notes;
mod read;
mod write;

pub use self::notes::command_notes;
pub use self::read::{binary_request, read_request};
pub(crate) use self::write::match_result;
pub use self::write::{class_of, write_message};
