//! Botyard's simulation. It has no clock, socket, file or entropy: a host supplies them.

pub mod console;
mod deprecated;
pub mod draw;
mod encoding;
mod hosting;
pub mod json;
pub mod lesson;
pub mod link;
pub mod math;
pub mod names;
pub mod pace;
pub mod race;
pub mod replay;
pub mod script;
pub mod sheet;
pub mod sorting;
pub mod tag;

#[allow(deprecated)]
pub use self::deprecated::scene;
