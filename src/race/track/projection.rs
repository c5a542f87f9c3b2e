//! Finds `s` and `d` for a point, along one stretch of road.

use serde::{Deserialize, Serialize};

use super::{Segment, Track};
use crate::math::Vec2;

/// The search goes on while segments lie within this multiple of the best distance, which carries it
/// across the inside of a corner as sharp as 40 degrees.
const SEARCH_RATIO: f64 = 3.0;
/// It stops where the road has turned by 135 degrees: that is the next leg of a hairpin or a loop.
const MIN_ALIGNMENT: f64 = -std::f64::consts::FRAC_1_SQRT_2;
/// A step may take a car's centre this far past the edge, before the wall holds it back.
const NEAR_ROAD_M: f64 = 1.0;
/// Rounding must not leave a point on a vertex just short of it, which at the line would be a lap away.
const VERTEX_M: f64 = 1e-9;

/// A point's projection on the centerline.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Metres from the timing line, in [0, length).
    pub s: f64,
    /// Metres to the left of the segment.
    pub d: f64,
    pub(super) segment: usize,
}

impl Segment {
    /// The nearest point, and how far along it lies. The ends are exact, so that neighbours can tie.
    #[inline(always)]
    pub(super) fn foot(&self, point: Vec2) -> (Vec2, f64) {
        let along = (point - self.start).dot(self.direction);
        if along <= VERTEX_M {
            (self.start, 0.0)
        } else if along >= self.length - VERTEX_M {
            (self.end, self.length)
        } else {
            (self.start + self.direction * along, along)
        }
    }

    #[inline(always)]
    pub(super) fn distance_squared(&self, point: Vec2) -> f64 {
        self.foot(point).0.distance_squared(point)
    }
}

/// Marks the segments from which no search could reach a bend that is tight for the road's width. Along such a stretch,
/// the distance from a point on the road has one minimum.
pub(super) fn mark_gentle(segments: &mut [Segment], half_width: f64) {
    let (count, reach) = (segments.len(), (SEARCH_RATIO + 1.0) * (half_width + NEAR_ROAD_M));
    let is_tight = |index: usize| {
        let (before, after) = (&segments[(index + count - 1) % count], &segments[index]);
        before.direction.distance(after.direction) * reach > before.length.min(after.length)
    };
    let is_tight = Vec::from_iter((0..count).map(|index| is_tight(index) || is_tight((index + 1) % count)));
    segments.iter_mut().for_each(|segment| segment.is_gentle = true);
    // Twice round each way, so that a bend's reach crosses the first point.
    let (twice, mut since_bend) = (|| (0..count).chain(0..count), f64::INFINITY);
    for index in twice().chain(twice().rev()) {
        segments[index].is_gentle &= !is_tight[index] && since_bend > 2.0 * reach;
        since_bend = if is_tight[index] { 0.0 } else { since_bend + segments[index].length };
    }
}

impl Track {
    /// Projects a point on the stretch of road that `from` is on. That is the nearest segment overall
    /// unless the road overlaps itself, where a car keeps its branch.
    pub fn project(&self, point: Vec2, from: Place) -> Place {
        self.project_near(point, from.segment)
    }

    /// Projects a point with no history, if it is on the road. Where roads overlap it takes the one
    /// that reaches the line soonest, as suits a grid slot.
    pub fn locate(&self, point: Vec2) -> Option<Place> {
        let limit = self.half_width() * self.half_width();
        let covering = self.segments.iter().enumerate().filter(|(_, it)| it.distance_squared(point) <= limit);
        let (latest, _) = covering.max_by(|(_, a), (_, b)| a.s.total_cmp(&b.s))?;
        Some(self.project_near(point, latest))
    }

    /// Whether two nearby points are on one stretch of road, and not one above the other.
    pub fn same_level(&self, a: (Vec2, Place), b: (Vec2, Place)) -> bool {
        let leads_to = |from: Place, (point, place): (Vec2, Place)| {
            self.ahead(self.project(point, from).s, place.s).abs() < 1e-6
        };
        leads_to(a.1, b) || leads_to(b.1, a)
    }

    pub(super) fn project_near(&self, point: Vec2, origin: usize) -> Place {
        self.search(point, origin)
    }

    /// Inlined for a step, which would stall on reading the result back from memory.
    #[inline(always)]
    pub(super) fn search(&self, point: Vec2, origin: usize) -> Place {
        let mut best = (self.segments[origin].distance_squared(point), origin);
        let near = self.half_width() + NEAR_ROAD_M;
        let ratio = if self.segments[origin].is_gentle && best.0 < near * near { 1.0 } else { SEARCH_RATIO };
        self.walk::<true>(point, origin, ratio, &mut best);
        self.walk::<false>(point, origin, ratio, &mut best);
        let segment = &self.segments[best.1];
        let s = segment.s + segment.foot(point).1;
        Place {
            s: if s >= self.length { 0.0 } else { s },
            d: segment.direction.perp_dot(point - segment.start),
            segment: best.1,
        }
    }

    /// Looks one way along the road for a nearer segment than `best`, a squared distance and an index.
    #[inline(always)]
    fn walk<const ONWARD: bool>(&self, point: Vec2, origin: usize, ratio: f64, best: &mut (f64, usize)) {
        let (count, heading) = (self.segments.len(), self.segments[origin].direction);
        let (mut index, mut walked) = (origin, 0);
        while walked < count / 2 {
            index = match ONWARD {
                true if index + 1 == count => 0,
                true => index + 1,
                false if index == 0 => count - 1,
                false => index - 1,
            };
            let segment = &self.segments[index];
            let distance = segment.distance_squared(point);
            if distance > best.0 * ratio * ratio
                || (walked > 0 && segment.direction.dot(heading) < MIN_ALIGNMENT)
            {
                return;
            }
            if distance < best.0 || (distance == best.0 && index < best.1) {
                *best = (distance, index);
            }
            walked += 1;
        }
    }
}
