//! How large to make a circuit, so that it suits the car.

use botyard_core::race::track::shape::{self, loop_length};

use super::Circuit;
use crate::message::{Flag, message};
use crate::report::figure;
use crate::trace::{LikelyScale, Unit};
use crate::{Notes, Options};

/// A model is narrower than this, or shorter, or fairly short with bends that no car could take.
const MODEL_HALF_WIDTH_M: f64 = 2.0;
const MODEL_LENGTH_M: f64 = 120.0;
const TIGHT_MODEL_LENGTH_M: f64 = 800.0;
const TIGHT_MODEL_RADIUS_M: f64 = 6.0;
/// A model gets the least round scale that makes it this large.
const SCALED_HALF_WIDTH_M: f64 = 6.0;
const SCALED_LENGTH_M: f64 = 300.0;
const SCALED_RADIUS_M: f64 = 8.0;
const MAX_SCALED_LENGTH_M: f64 = 6000.0;
/// F1TENTH's, which is the usual one.
const USUAL_SCALE: f64 = 10.0;
/// A drawing with more bends gets a longer lap.
const METRES_PER_RADIAN: f64 = 100.0;
const DRAWN_LENGTH_M: (f64, f64) = (800.0, 6000.0);
/// The Nürburgring's longest layout is just under this.
const LONGEST_CIRCUIT_M: f64 = 26_000.0;
const STATIONS: usize = 200;

/// Metres for each of the lap's units.
pub fn factor(circuit: &Circuit, options: &Options, notes: &mut Notes) -> f64 {
    let Circuit { ref lap, half_width, unit, .. } = *circuit;
    let length = loop_length(lap);
    if let Some(scale) = options.scale.or(options.length.map(|wanted| wanted / length)) {
        notes.changed(format!("Scaled by {}.", figure(scale)));
        return scale;
    }
    let remedy = message![Flag::Scale, " or ", Flag::Length, " sets another size."];
    if let Some(LikelyScale { factor, reason }) = &circuit.likely_scale {
        notes.assumed(message![format!("{reason} "), remedy]);
        notes.changed(format!("Scaled by {}.", figure(*factor)));
        return *factor;
    }
    let turns: Vec<f64> = shape::turns(&shape::spread(lap, STATIONS)).into_iter().map(f64::abs).collect();
    if unit == Unit::Drawing {
        let wanted = (turns.iter().sum::<f64>() * METRES_PER_RADIAN / 100.0).round() * 100.0;
        let wanted = wanted.clamp(DRAWN_LENGTH_M.0, DRAWN_LENGTH_M.1);
        notes.assumed(message![
            format!("A drawing has no scale, so the lap is about {wanted} m. "),
            Flag::Length,
            " sets another."
        ]);
        return wanted / length;
    }

    // A polygon's corners are sharp at any size.
    let is_polygon = shape::turns(lap).iter().any(|turn| turn.abs() > 1.0);
    let sharpest = turns.iter().copied().fold(0.0, f64::max);
    let radius = if is_polygon { f64::INFINITY } else { length / STATIONS as f64 / sharpest };
    let is_tight = unit != Unit::Degrees && length < TIGHT_MODEL_LENGTH_M && radius < TIGHT_MODEL_RADIUS_M;
    let sign = match half_width {
        Some(half_width) if half_width < MODEL_HALF_WIDTH_M && length < TIGHT_MODEL_LENGTH_M => {
            format!("{} m wide", figure(2.0 * half_width))
        }
        None if length < MODEL_LENGTH_M => format!("{} m long", figure(length)),
        None if is_tight => format!("{} m long, with a bend of radius {} m", figure(length), figure(radius)),
        _ => {
            notes.assumed(match unit {
                Unit::Unnamed => message!["The numbers are metres, at full size. ", remedy],
                _ => message!["The circuit is full size. ", remedy],
            });
            if unit == Unit::Unnamed && length > LONGEST_CIRCUIT_M {
                notes.warn(message![
                    format!("A lap of {} km is longer than any permanent circuit. ", figure(length / 1000.0)),
                    "If the numbers are tenths of a metre, as in Formula 1's telemetry, give ",
                    Flag::Scale,
                    " 0.1."
                ]);
            }
            return 1.0;
        }
    };
    let suited =
        half_width.map_or(USUAL_SCALE.max(SCALED_RADIUS_M / radius), |half| SCALED_HALF_WIDTH_M / half);
    let least = suited.min(MAX_SCALED_LENGTH_M / length).max(SCALED_LENGTH_M / length);
    let decade = libm::exp10(libm::log10(least).floor());
    let scale = [1.0, 2.0, 5.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|it| *it >= least)
        .unwrap_or(10.0 * decade);
    notes.assumed(message![format!("It is a model, being {sign}. "), remedy]);
    notes.changed(format!("Scaled by {} to suit the car.", figure(scale)));
    scale
}
