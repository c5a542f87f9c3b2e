//! Whether two cars overlap.

use crate::math::Vec2;
use crate::race::car::{Body, CAR};
use crate::race::rectangle::Rectangle;

const DIAGONAL_SQUARED: f64 = CAR.length * CAR.length + CAR.width * CAR.width;

/// Whether cars with these centres could overlap at any angle.
#[inline(always)]
pub fn within_reach(a: Vec2, b: Vec2) -> bool {
    a.distance_squared(b) < DIAGONAL_SQUARED
}

pub fn overlap(a: &Body, b: &Body) -> bool {
    within_reach(a.pos, b.pos) && Rectangle::from(a).overlaps(&b.into())
}
