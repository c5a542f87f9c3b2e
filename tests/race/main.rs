//! Racing, tested through the core's public interface on a virtual clock.

mod absence;
#[path = "../common/mod.rs"]
mod common;
mod connections;
mod debugging;
mod files;
mod golden;
mod grip;
mod grip_settings;
mod host;
mod house;
mod house_with_grip;
mod keeping;
mod lessons;
mod lifecycle;
mod line;
mod pages;
mod properties;
mod recorded;
mod released_names;
mod replays;
mod rules;
mod scanning;
mod sensors;
mod support;
mod tracks;
mod wire;
