//! The native half of the Python package. `botyard/_native.pyi` describes it, and the defaults are in Python.

mod arguments;
mod files;
mod race;
mod tag;
mod workers;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::files::game_of_replay;
    #[pymodule_export]
    use crate::race::{
        Observer, Race, Races, Track, controls, golden_hash_with_grip, racing_line, step_cars,
    };
    #[pymodule_export]
    use crate::tag::{Round, Rounds, robot_command, robot_state, zone_state};
}

/// One of an episode's random choices, as a whole number below `count`.
fn choose(seed: u64, episode: u64, choice: u64, count: u64) -> u64 {
    (botyard_core::math::uniform([seed, episode, choice, 0]) * count as f64) as u64 % count
}
