//! Racing, tested through the core's public interface on a virtual clock.

#[path = "../common/mod.rs"]
mod common;
mod connections;
mod debugging;
mod files;
mod golden;
mod host;
mod house;
mod lifecycle;
mod properties;
mod recorded;
mod replays;
mod rules;
mod scanning;
mod scenes;
mod sensors;
mod support;
mod tracks;
mod wire;
