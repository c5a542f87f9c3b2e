//! The walls and the obstacles: how far a body is past one, and the clamp that holds it back.

use super::{Place, Track};
use crate::math::Vec2;
use crate::race::car::Body;
use crate::race::rectangle::Rectangle;

/// A car that the clamp left on the wall, give or take rounding, is not touching it.
const TOUCH_M: f64 = 1e-7;
const MAX_CLAMPS: usize = 32;
const MAX_BLEED: f64 = 0.8;
/// A body that this many pushes do not free is wedged.
const MAX_PUSHES: usize = 4;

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
                bleed(body, outward);
            }
            body.pos -= outward * depth;
            *place = self.project(body.pos, *place);
        }
        touched
    }

    /// As [`Self::confine`], and off the obstacles too. `before` is the body and its place at the start of the step.
    #[inline]
    pub(crate) fn hold_back(
        &self,
        before: &(Body, Place),
        body: &mut Body,
        place: &mut Place,
    ) -> Option<(Body, Vec2)> {
        let touched = self.confine(body, place);
        if self.solids.is_empty() { touched } else { self.hold_off_obstacles(before, body, place, touched) }
    }

    fn hold_off_obstacles(
        &self,
        (from, from_place): &(Body, Place),
        body: &mut Body,
        place: &mut Place,
        mut touched: Option<(Body, Vec2)>,
    ) -> Option<(Body, Vec2)> {
        for _ in 0..MAX_PUSHES {
            let outline = Rectangle::from(&*body);
            let Some(index) = self.obstacle_under(&outline, *place) else { return touched };
            let obstacle = self.solids[index].outline;
            let toward = Rectangle::normal_at_first_touch([from.into(), obstacle], [outline, obstacle]);
            if touched.is_none() {
                touched = Some((*body, toward));
                bleed(body, toward);
            }
            body.pos += toward * outline.gap(&obstacle, toward);
            self.confine(body, place);
        }
        // Pushed to and fro, a car would in time be squeezed through a gap that is narrower than itself.
        if self.obstacle_under(&(&*body).into(), *place).is_some() {
            (*body, *place) = (Body::at_rest(from.pos, from.heading()), *from_place);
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

fn bleed(body: &mut Body, toward: Vec2) {
    body.speed *= 1.0 - body.course().dot(toward).abs().min(MAX_BLEED);
}
