//! The bridge's binary, tested over real sockets on loopback.

mod command_line;
mod interruptions;
mod libraries;
mod limits;
mod matchmaking;
mod origins;
mod records;
mod relaying;
mod replays;
mod scripts;
mod site;
mod support;
mod tracks;
