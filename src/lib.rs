//! Botyard's simulation. It has no clock, socket, file or entropy: a host supplies them.

pub mod console;
pub mod draw;
mod journal;
pub mod json;
pub mod link;
pub mod math;
pub mod names;
pub mod pace;
pub mod race;
pub mod replay;
pub mod scene;
pub mod sheet;
pub mod tag;
