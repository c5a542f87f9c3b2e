//! The ways to name a track on the command line, for its help and its errors.

use botyard_core::race::track::circuits;

pub fn built_in() -> String {
    let circuits = circuits::ALL.iter().map(|circuit| circuit.name);
    Vec::from_iter(circuits.chain(["random:SEED[:easy|medium|hard]"])).join(", ")
}

pub fn help() -> String {
    format!("A track in JSON, a table, GeoJSON, GPX, SVG or npy; a kept track's name; or {}", built_in())
}
