//! Stores an input to the bit, in few bytes if it is a round number.

use serde::{Deserialize, Serialize};

const STEPS: f64 = 4096.0;

/// One number as a replay stores it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exact {
    Zero,
    One,
    MinusOne,
    /// In 4096ths.
    Steps(i16),
    Bits(f64),
}

/// The nearest number that is short to store, for the inputs of house bots and people.
pub fn coarse(value: f64) -> f64 {
    f64::from((value * STEPS + 0.5_f64.copysign(value)) as i32) / STEPS
}

impl From<f64> for Exact {
    fn from(value: f64) -> Self {
        let steps = (value * STEPS) as i16;
        match steps {
            _ if (f64::from(steps) / STEPS).to_bits() != value.to_bits() => Self::Bits(value),
            0 => Self::Zero,
            4096 => Self::One,
            -4096 => Self::MinusOne,
            _ => Self::Steps(steps),
        }
    }
}

impl From<Exact> for f64 {
    fn from(exact: Exact) -> Self {
        match exact {
            Exact::Zero => 0.0,
            Exact::One => 1.0,
            Exact::MinusOne => -1.0,
            Exact::Steps(steps) => f64::from(steps) / STEPS,
            Exact::Bits(value) => value,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_comes_back_and_coarse_ones_are_short() {
        for value in [0.0, -0.0, 1.0, -1.0, 0.25, 0.1, -3.1, 8.0, -8.0, 1e300, 5e-324, f64::NAN] {
            assert_eq!(f64::from(Exact::from(value)).to_bits(), value.to_bits());
        }
        for value in [0.1, -0.7, 3.1, -1e-9] {
            assert!((coarse(value) - value).abs() <= 0.5 / STEPS);
            assert!(crate::encoding::encode(&Exact::from(coarse(value))).len() <= 4);
        }
    }
}
