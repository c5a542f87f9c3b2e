//! Racing, tested through the core's public interface on a virtual clock.

mod connections;
mod files;
mod golden;
mod harness;
mod host;
mod house;
mod lifecycle;
mod properties;
mod rules;
mod sensors;
mod support;
mod wire;
