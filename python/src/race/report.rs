//! What a step tells Python of one car besides its observation, and which of that an environment's `info` has.

use botyard_core::race::conditions::Ranges;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

#[rustfmt::skip]
const FLOATS: [&str; 12] = [
    "reward", "time", "x", "y", "distance",
    "reward_progress", "reward_contact", "reward_walls", "reward_places", "reward_smooth_steering",
    "mu", "ray_noise",
];
const WHOLES: [&str; 4] = ["lap", "position", "crashes", "latency"];
const FLAGS: [&str; 4] = ["terminated", "truncated", "finished", "driving"];

/// In the order of their names.
pub struct Report {
    pub floats: [f64; FLOATS.len()],
    pub wholes: [i64; WHOLES.len()],
    pub flags: [bool; FLAGS.len()],
}

/// The index and the name of each value in use, of each type. The reward, `terminated` and `truncated` come first.
pub struct Layout {
    pub floats: Vec<(usize, Py<PyString>)>,
    pub wholes: Vec<(usize, Py<PyString>)>,
    pub flags: Vec<(usize, Py<PyString>)>,
}

impl Layout {
    /// Only the options that need a value add it.
    pub fn new(py: Python, has_weights: bool, ranges: &Ranges, cars_wait: bool) -> Self {
        let is_used = |name: &str| match name {
            "mu" => ranges.mu.is_some(),
            "ray_noise" => ranges.ray_noise.is_some(),
            "latency" => ranges.latency.is_some(),
            "driving" => cars_wait,
            _ => has_weights || !name.starts_with("reward_"),
        };
        let used = |names: &[&str]| {
            let used = names.iter().enumerate().filter(|(_, name)| is_used(name));
            used.map(|(index, name)| (index, PyString::intern(py, name).unbind())).collect()
        };
        Self { floats: used(&FLOATS), wholes: used(&WHOLES), flags: used(&FLAGS) }
    }

    pub fn info<'py>(&self, py: Python<'py>, report: &Report) -> PyResult<Bound<'py, PyDict>> {
        let info = PyDict::new(py);
        self.floats[1..].iter().try_for_each(|(index, name)| info.set_item(name, report.floats[*index]))?;
        self.wholes.iter().try_for_each(|(index, name)| info.set_item(name, report.wholes[*index]))?;
        self.flags[2..].iter().try_for_each(|(index, name)| info.set_item(name, report.flags[*index]))?;
        Ok(info)
    }
}
