//! Cars and obstacles as rectangles, and the separating-axis test between two.

use super::car::{Body, CAR};
use crate::math::Vec2;

/// Rectangles that were just pushed apart touch, give or take rounding, and do not overlap.
const TOUCH_M: f64 = 1e-7;

/// The outline of something solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub centre: Vec2,
    /// The unit vector along its length.
    pub forward: Vec2,
    /// Half of its length, and half of its width.
    pub half: Vec2,
}

impl From<&Body> for Rectangle {
    fn from(body: &Body) -> Self {
        Self::of_car(body.pos, body.forward())
    }
}

impl Rectangle {
    pub fn of_car(centre: Vec2, forward: Vec2) -> Self {
        Self { centre, forward, half: Vec2::new(CAR.length, CAR.width) / 2.0 }
    }

    /// How far it reaches from its centre along a unit axis.
    #[inline]
    pub fn extent(&self, axis: Vec2) -> f64 {
        self.half.x * self.forward.dot(axis).abs() + self.half.y * self.forward.perp_dot(axis).abs()
    }

    /// The clear space to `other` along a unit axis that points that way; negative where they overlap.
    pub(crate) fn gap(&self, other: &Self, axis: Vec2) -> f64 {
        (other.centre - self.centre).dot(axis) - self.extent(axis) - other.extent(axis)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.axes(other).into_iter().all(|axis| self.gap(other, axis * self.sense(other, axis)) < -TOUCH_M)
    }

    /// The normal from `a` to `b` at their first touch within a step that ends in overlap: the axis whose
    /// gap closed last. The axis of least penetration would point sideways in many head-on hits.
    pub(crate) fn normal_at_first_touch([a0, b0]: [Self; 2], [a, b]: [Self; 2]) -> Vec2 {
        let candidates = a0.axes(&b0).into_iter().zip(a.axes(&b)).map(|(axis0, axis)| {
            let sense = a0.sense(&b0, axis0);
            let (before, after) = (a0.gap(&b0, axis0 * sense), a.gap(&b, axis * sense));
            // An axis that overlapped all along scores below zero, so the shallowest wins if all did.
            let closed_at = if before > 0.0 { before / (before - after) } else { before };
            (closed_at, axis * sense)
        });
        candidates
            .reduce(|best, next| if next.0 > best.0 { next } else { best })
            .expect("there are four axes")
            .1
    }

    fn axes(&self, other: &Self) -> [Vec2; 4] {
        [self.forward, self.forward.perp(), other.forward, other.forward.perp()]
    }

    /// 1 if `axis` points toward `other`, else -1.
    fn sense(&self, other: &Self, axis: Vec2) -> f64 {
        (other.centre - self.centre).dot(axis).signum()
    }
}
