//! The core's workloads. House bots play first, so that only the simulation is timed when their inputs are replayed.

mod race;
mod tag;

use botyard_core::race::model::CarModel;

/// Does a few milliseconds of work, and returns how many car-steps or ticks that was.
pub type Workload = Box<dyn FnMut() -> usize>;

pub fn workload(name: &str) -> Option<Workload> {
    Some(match name {
        "bare" => race::bare_equations(),
        "car" => race::all_rules(race::default_track(), 1, CarModel::Kinematic),
        "car-20-km" => race::all_rules(race::long_track(), 1, CarModel::Kinematic),
        "32-cars" => race::all_rules(race::default_track(), 32, CarModel::Kinematic),
        "grip" => race::all_rules(race::default_track(), 1, CarModel::Grip(Default::default())),
        "tag" => tag::ticks_with_grids(),
        _ => return None,
    })
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn run_one_car() -> usize {
    use std::cell::RefCell;
    thread_local!(static CAR: RefCell<Workload> = workload("car").expect("it is listed").into());
    CAR.with_borrow_mut(|work| work())
}
