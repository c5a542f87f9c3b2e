//! drAIver racing, in layers: the [`world`] steps cars, the [`venue`] runs sessions for connected
//! drivers, the wire turns both into JSON, and the [`host`] paces them and fills the link's batches.

pub mod car;
pub mod conditions;
pub mod event;
pub mod feed;
pub mod ghost;
mod goal;
pub mod golden;
pub mod grip;
pub mod host;
pub mod house;
pub mod line;
pub mod model;
pub mod rays;
pub mod rectangle;
mod sensors;
pub mod settings;
pub mod start;
pub mod track;
pub mod venue;
pub mod view;
pub mod wheel;
pub mod wire;
pub mod world;

pub use self::goal::GoalTracker;

/// A count of steps since the venue opened, or a span of them.
pub type Tick = u64;

/// A car's id, which is never reused.
pub type CarId = u32;

pub const TICK_RATE_HZ: Tick = 50;
pub const DT_S: f64 = 1.0 / TICK_RATE_HZ as f64;

pub fn seconds(ticks: Tick) -> f64 {
    ticks as f64 / TICK_RATE_HZ as f64
}

/// The nearest whole number of ticks.
pub fn ticks(seconds: f64) -> Tick {
    (seconds * TICK_RATE_HZ as f64).round() as Tick
}
