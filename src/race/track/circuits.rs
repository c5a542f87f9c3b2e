//! The built-in circuits.

use std::sync::Arc;

use super::Track;

/// A built-in track, and the words that describe it in the picker.
#[derive(Clone, Copy, Debug)]
pub struct Circuit {
    pub name: &'static str,
    pub character: &'static str,
    json: &'static str,
}

macro_rules! circuit {
    ($name:literal, $character:literal) => {
        Circuit {
            name: $name,
            character: $character,
            json: include_str!(concat!("../../../tracks/", $name, ".json")),
        }
    };
}

/// The first is the default.
pub const ALL: &[Circuit] = &[
    circuit!("sweeper", "Fast, with long open bends"),
    circuit!("oval", "Wide and forgiving: start here"),
    circuit!("switchback", "Technical: hairpin after hairpin"),
    circuit!("harbour", "Narrow streets and right angles"),
    circuit!("highlands", "A long lap with a bit of everything"),
    circuit!("figure-eight", "Turns both ways, over a bridge"),
];

/// Finds a circuit however its name is capitalised or joined.
pub fn named(name: &str) -> Option<&'static Circuit> {
    ALL.iter().find(|circuit| circuit.name.eq_ignore_ascii_case(&name.replace([' ', '_'], "-")))
}

impl Circuit {
    pub fn track(&self) -> Arc<Track> {
        Arc::new(Track::from_json(self.json).expect("built-in circuits are valid"))
    }
}
