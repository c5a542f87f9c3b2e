//! The separating-axis test between two car bodies.

use crate::math::Vec2;
use crate::race::car::{Body, CAR};

/// Bodies that were just pushed apart touch, give or take rounding, and do not overlap.
const TOUCH_M: f64 = 1e-7;
const DIAGONAL_SQUARED: f64 = CAR.length * CAR.length + CAR.width * CAR.width;

fn axes(a: &Body, b: &Body) -> [Vec2; 4] {
    [a.forward(), a.forward().perp(), b.forward(), b.forward().perp()]
}

/// The clear space from `a` to `b` along a unit axis that points that way; negative where they overlap.
pub fn gap(a: &Body, b: &Body, axis: Vec2) -> f64 {
    (b.pos - a.pos).dot(axis) - a.extent(axis) - b.extent(axis)
}

/// 1 if `axis` points from `a` to `b`, else -1.
fn sense(a: &Body, b: &Body, axis: Vec2) -> f64 {
    (b.pos - a.pos).dot(axis).signum()
}

/// Whether cars with these centres could overlap at any angle.
#[inline(always)]
pub fn within_reach(a: Vec2, b: Vec2) -> bool {
    a.distance_squared(b) < DIAGONAL_SQUARED
}

pub fn overlap(a: &Body, b: &Body) -> bool {
    within_reach(a.pos, b.pos)
        && axes(a, b).into_iter().all(|axis| gap(a, b, axis * sense(a, b, axis)) < -TOUCH_M)
}

/// The normal from `a` to `b` at their first touch within a step that ends in overlap: the axis whose
/// gap closed last. The axis of least penetration would point sideways in many head-on hits.
pub fn normal_at_first_touch([a0, b0]: [&Body; 2], [a, b]: [&Body; 2]) -> Vec2 {
    let candidates = axes(a0, b0).into_iter().zip(axes(a, b)).map(|(axis0, axis)| {
        let sense = sense(a0, b0, axis0);
        let (before, after) = (gap(a0, b0, axis0 * sense), gap(a, b, axis * sense));
        // An axis that overlapped all along scores below zero, so the shallowest wins if all did.
        let closed_at = if before > 0.0 { before / (before - after) } else { before };
        (closed_at, axis * sense)
    });
    candidates.reduce(|best, next| if next.0 > best.0 { next } else { best }).expect("there are four axes").1
}
