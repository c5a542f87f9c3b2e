//! Racing for Python: one race, many at once, and the observations that both share with the wire.

mod batch;
mod episode;
mod game;
mod observer;
mod options;
mod physics;
mod report;
mod reward;
mod single;
mod tables;
mod told;
mod track;
mod track_choice;

use botyard_core::race::car::Controls;
use pyo3::prelude::*;

pub use self::batch::Races;
pub use self::observer::Observer;
pub use self::physics::{golden_hash_with_grip, racing_line, step_cars};
pub use self::single::Race;
pub use self::track::Track;
use crate::arguments;

const ACTION: [&str; 3] = ["throttle", "brake", "steer"];

fn controls_of([throttle, brake, steer]: [f64; 3]) -> Controls {
    Controls { throttle, brake, steer }
}

/// Checks an action as an environment would.
#[pyfunction]
pub fn controls(action: &Bound<PyAny>) -> PyResult<[f64; 3]> {
    arguments::action(action, ACTION, || "the action".into())
}
