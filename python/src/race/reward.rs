//! The parts of a reward, and their weights.

use std::collections::BTreeMap;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arguments::{option, within};

/// As the `reward` option names them.
pub const PARTS: [&str; 5] = ["progress", "contact", "walls", "places", "smooth_steering"];

/// What one action led to.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub metres: f64,
    /// How many began.
    pub contacts: u32,
    pub walls: u32,
    pub places_gained: i32,
    pub change_of_steer: f64,
}

/// One for each of [`PARTS`].
#[derive(Clone, Copy)]
pub struct Weights([f64; PARTS.len()]);

impl Weights {
    pub const PROGRESS_ALONE: Self = Self([1.0, 0.0, 0.0, 0.0, 0.0]);

    /// `None` if the option is. A part that it does not name keeps its usual weight.
    pub fn read(options: &Bound<PyAny>) -> PyResult<Option<Self>> {
        let given: Option<BTreeMap<String, f64>> =
            option(options, "reward", r#"a dict of weights, such as {"walls": 10}"#)?;
        let Some(given) = given else { return Ok(None) };
        let mut weights = Self::PROGRESS_ALONE;
        for (part, weight) in given {
            let unknown = || {
                PyValueError::new_err(format!(
                    "reward has no part '{part}': its parts are {}",
                    PARTS.join(", ")
                ))
            };
            let index = PARTS.iter().position(|known| *known == part).ok_or_else(unknown)?;
            if weight < 0.0 {
                let why = "contact, walls and smooth_steering already count against the car";
                return Err(PyValueError::new_err(format!(
                    "the weight of {part} must not be negative: {why}"
                )));
            }
            weights.0[index] = within(&format!("the weight of {part}"), weight, 0.0..=1e9)?;
        }
        Ok(Some(weights))
    }

    /// They add up to the reward.
    #[inline]
    pub fn parts(&self, outcome: &Outcome) -> [f64; PARTS.len()] {
        let Outcome { metres, contacts, walls, places_gained, change_of_steer } = *outcome;
        let parts = [
            metres,
            -f64::from(contacts),
            -f64::from(walls),
            places_gained.into(),
            -change_of_steer * change_of_steer,
        ];
        // Adding zero turns -0 into 0.
        std::array::from_fn(|part| self.0[part] * parts[part] + 0.0)
    }
}
