//! Makes a smooth loop of a stroke by hand.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, at, path_length};

/// How closely the road follows the smoothed stroke.
pub const TOLERANCE_PIXELS: f64 = 2.5;
const MIN_LOOP_PIXELS: f64 = 120.0;
const STEP_PIXELS: f64 = 4.0;
const MAX_STEPS: f64 = 10_000.0;
const SMOOTHING_PASSES: usize = 16;
/// The end is cut back this far from the start, which leaves room to join the two without a kink.
const JOIN_PIXELS: f64 = 36.0;

/// `None` for a click or a slip. `pixel` is the size of one in the stroke's unit.
pub fn tidy(stroke: &[Vec2], pixel: f64) -> Option<Vec<Vec2>> {
    let pixels = Some(path_length(stroke) / pixel).filter(|pixels| *pixels >= MIN_LOOP_PIXELS)?;
    let mut path = shape::divide(stroke, (pixels / STEP_PIXELS).min(MAX_STEPS) as usize);
    // A hand runs on past the place where it began.
    let (start, last_third) = (path[0], path.len() * 2 / 3);
    let closest = last_third + shape::nearest(&path[last_third..], start)?;
    if path[closest].distance(start) < 2.0 * JOIN_PIXELS * pixel {
        path.truncate(closest + 1);
    }
    while path.len() > last_third && shape::gap(&path) < JOIN_PIXELS * pixel {
        path.pop();
    }
    let mut path = shape::spread(
        &path,
        (shape::loop_length(&path) / pixel / STEP_PIXELS).clamp(8.0, MAX_STEPS) as usize,
    );
    for _ in 0..SMOOTHING_PASSES {
        path = (0..path.len()).map(|n| (at(&path, n, -1) + path[n] * 2.0 + at(&path, n, 1)) / 4.0).collect();
    }
    Some(path)
}
