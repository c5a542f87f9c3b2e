//! The walls: how far a body is past one, and the clamp that holds it in.

use super::{Place, Track};
use crate::math::Vec2;
use crate::race::car::Body;

/// A car that the clamp left on the wall, give or take rounding, is not touching it.
const TOUCH_M: f64 = 1e-7;
const MAX_CLAMPS: usize = 32;
const MAX_BLEED: f64 = 0.8;

impl Track {
    /// Projects a body and holds it on the road. If it hit a wall, returns it as it hit, and the wall's outward normal.
    #[inline]
    pub(crate) fn confine(&self, body: &mut Body, place: &mut Place) -> Option<(Body, Vec2)> {
        *place = self.search(body.pos, place.segment);
        let mut touched = None;
        for _ in 0..MAX_CLAMPS {
            let Some((outward, depth)) = self.overhang(body, *place) else { break };
            if touched.is_none() {
                touched = Some((*body, outward));
                body.speed *= 1.0 - body.course().dot(outward).abs().min(MAX_BLEED);
            }
            body.pos -= outward * depth;
            *place = self.project(body.pos, *place);
        }
        touched
    }

    /// The wall's outward normal and the metres by which the body is past it, if it is.
    #[inline(always)]
    pub fn overhang(&self, body: &Body, place: Place) -> Option<(Vec2, f64)> {
        let segment = &self.segments[place.segment];
        let left = segment.direction.perp();
        let depth = place.d.abs() + body.extent(left) - self.half_width();
        if depth > TOUCH_M {
            return Some((left * place.d.signum(), depth));
        }
        // Straight on past a right angle `d` stays small for ever, so the corner itself holds the car.
        let offset = body.pos - segment.foot(body.pos).0;
        if offset.length_squared() <= self.half_width() * self.half_width() {
            return None;
        }
        let depth = offset.length() - self.half_width();
        (depth > TOUCH_M).then(|| (offset.normalize(), depth))
    }
}
