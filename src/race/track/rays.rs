//! The distance to the wall along a ray.

use super::{Place, Segment, Track};
use crate::math::Vec2;

/// How far past one segment's road we look for the next one's.
const PROBE_M: f64 = 1e-6;

impl Track {
    /// Metres from `origin`, which projects on `place`, to the wall along a unit vector; at most `range`.
    /// The ray stays on the car's own level at a crossing.
    pub fn ray(&self, origin: Vec2, mut place: Place, direction: Vec2, range: f64) -> f64 {
        let mut reach = 0.0;
        while reach < range {
            let probe = origin + direction * (reach + PROBE_M);
            place = self.project(probe, place);
            let segment = &self.segments[place.segment];
            if segment.distance_squared(probe) > self.half_width() * self.half_width() {
                return reach;
            }
            reach += PROBE_M + segment.exit(probe, direction, self.half_width());
        }
        range
    }
}

impl Segment {
    /// How far along a ray it is last within `radius` of this segment.
    pub(super) fn exit(&self, origin: Vec2, direction: Vec2, radius: f64) -> f64 {
        let offset = origin - self.start;
        let drift = self.direction.perp_dot(direction);
        let to_side = (radius.copysign(drift) - self.direction.perp_dot(offset)) / drift;
        if (0.0..=self.length).contains(&(offset + direction * to_side).dot(self.direction)) {
            return to_side.max(0.0);
        }
        let through_cap = |centre: Vec2| {
            let miss = direction.perp_dot(centre - origin);
            direction.dot(centre - origin) + (radius * radius - miss * miss).sqrt()
        };
        // A cap that the ray misses gives NaN, which `max` passes over.
        through_cap(self.start).max(through_cap(self.end)).max(0.0)
    }
}
