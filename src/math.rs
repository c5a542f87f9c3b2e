//! Arithmetic that gives the same bits on every platform.

use std::f64::consts::{PI, TAU};

pub use glam::DVec2 as Vec2;
use xxhash_rust::xxh64::xxh64;

/// The equivalent angle in (-pi, pi].
pub fn wrap_angle(radians: f64) -> f64 {
    if radians > -PI && radians <= PI {
        return radians;
    }
    let wrapped = libm::remainder(radians, TAU);
    if wrapped <= -PI { PI } else { wrapped }
}

pub fn unit_vector(radians: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(radians);
    Vec2::new(cos, sin)
}

pub fn angle_of(vector: Vec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}

/// Ahead and to the left, for someone who faces along a unit vector.
pub fn seen_from(facing: Vec2, vector: Vec2) -> Vec2 {
    Vec2::new(facing.dot(vector), facing.perp_dot(vector))
}

/// A uniform draw from (0, 1] that depends on its key alone, so there is no generator to rewind.
pub fn uniform(key: [u64; 4]) -> f64 {
    let bits = xxh64(key.map(u64::to_le_bytes).as_flattened(), 0) >> 11;
    (bits + 1) as f64 / (1u64 << 53) as f64
}

/// Two independent standard normal draws that depend on their key alone.
pub fn normal_pair([a, b, c, stream]: [u64; 4]) -> Vec2 {
    let radius = (-2.0 * libm::log(uniform([a, b, c, 2 * stream]))).sqrt();
    unit_vector(TAU * uniform([a, b, c, 2 * stream + 1])) * radius
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_wrap_into_the_half_open_turn() {
        assert_eq!(wrap_angle(PI), PI);
        assert_eq!(wrap_angle(-PI), PI);
        assert!((wrap_angle(7.0 * PI + 0.5) - (0.5 - PI)).abs() < 1e-12);
    }

    #[test]
    fn normal_draws_have_mean_zero_and_deviation_one() {
        let draws: Vec<Vec2> = (0..20_000).map(|n| normal_pair([1, n, 2, 0])).collect();
        let mean = draws.iter().sum::<Vec2>() / 20_000.0;
        let variance = draws.iter().map(|draw| draw * draw).sum::<Vec2>() / 20_000.0;
        assert!(mean.abs_diff_eq(Vec2::ZERO, 0.03), "{mean}");
        assert!(variance.abs_diff_eq(Vec2::ONE, 0.04), "{variance}");
    }
}
