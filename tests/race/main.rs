//! Racing, tested through the core's public interface on a virtual clock.

mod absence;
mod bare_race;
#[path = "../common/mod.rs"]
mod common;
mod conditions;
mod connections;
mod debugging;
mod files;
mod golden;
mod grip;
mod grip_settings;
mod host;
mod house;
mod house_among_obstacles;
mod house_with_grip;
mod keeping;
mod lessons;
mod lifecycle;
mod line;
mod obstacles;
mod pages;
mod properties;
mod recorded;
mod released_names;
mod replays;
mod rules;
mod scanning;
mod sensors;
mod starts;
mod support;
mod tracks;
mod wire;
