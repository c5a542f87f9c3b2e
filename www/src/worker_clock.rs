//! The time by which a page hosts a game. It stands still while the worker or its bridge is not running, since no
//! bot's answer could get through then.

use std::cell::Cell;

use botyard_core::link::HEARTBEAT_MS;
use botyard_core::pace::AwakeClock;
use web_sys::Performance;

const BRIDGE_SILENCE_MS: f64 = 3.0 * HEARTBEAT_MS;

pub struct WorkerClock {
    performance: Performance,
    awake: Cell<AwakeClock>,
    /// In wall time. Infinite without a bridge.
    runs_until_ms: f64,
}

impl WorkerClock {
    pub fn new(performance: Performance) -> Self {
        Self { awake: AwakeClock::new(performance.now()).into(), performance, runs_until_ms: f64::INFINITY }
    }

    pub fn wall_ms(&self) -> f64 {
        self.performance.now()
    }

    /// To be read every [`AwakeClock::BEAT_MS`] while a limit runs.
    pub fn now_ms(&self) -> f64 {
        let mut awake = self.awake.get();
        let now_ms = awake.read(self.wall_ms().min(self.runs_until_ms));
        self.awake.set(awake);
        now_ms
    }

    pub fn heard_bridge(&mut self) {
        self.runs_until_ms = self.wall_ms() + BRIDGE_SILENCE_MS;
    }

    pub fn go_on_without_bridge(&mut self) {
        self.runs_until_ms = f64::INFINITY;
    }
}
