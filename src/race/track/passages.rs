//! The way through a track's obstacles: on which side of each one a path goes.

use super::{Solid, Track};
use crate::race::car::CAR;
use crate::sorting::SharedSort;

/// A gap that is narrower than this is no way past.
const MIN_GAP_M: f64 = CAR.width + 0.6;
/// Obstacles with less road than this between them stand abreast: no car can weave between the two.
const ABREAST_M: f64 = CAR.length + 3.0;
/// Before and after an obstacle, the room opens by this much for each metre of road.
const OPENING_SLOPE: f64 = 0.4;

/// The gap beside one obstacle.
#[derive(Clone, Copy, Debug)]
struct Passage {
    s: f64,
    /// Along the road, each way from `s`.
    reach: f64,
    /// The offsets of its right and its left side.
    sides: [f64; 2],
}

/// A passage beside each obstacle that leaves one, chosen so that a path weaves as little as it can.
#[derive(Debug)]
pub(crate) struct Passages<'a> {
    track: &'a Track,
    chosen: Vec<Passage>,
}

impl Track {
    pub(crate) fn passages(&self) -> Passages<'_> {
        let mut choices = Vec::from_iter(self.solids.iter().map(|solid| self.gaps_beside(solid)));
        choices.retain(|gaps| !gaps.is_empty());
        choices.shared_sort_by(|a, b| a[0].s.total_cmp(&b[0].s));

        // For each gap of the latest obstacle, the cheapest way to it and its cost.
        let mut ways: Vec<(f64, Vec<Passage>)> = vec![(0.0, Vec::new())];
        for gaps in choices {
            let way_to = |&gap: &Passage| {
                let cost = |(so_far, way): &(f64, Vec<Passage>)| so_far + gap.cost_after(way.last());
                let cheapest =
                    ways.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("there is a way");
                (cost(cheapest), [&cheapest.1[..], &[gap]].concat())
            };
            ways = gaps.iter().map(way_to).collect();
        }
        let cheapest = ways.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        Passages { track: self, chosen: cheapest.expect("there is a way").1 }
    }

    /// The arc lengths of the obstacles that no car can pass.
    pub(super) fn closures(&self) -> impl Iterator<Item = f64> {
        self.solids.iter().filter(|solid| self.gaps_beside(solid).is_empty()).map(|solid| solid.place.s)
    }

    /// From right to left.
    fn gaps_beside(&self, solid: &Solid) -> Vec<Passage> {
        let along = |solid: &Solid| solid.outline.extent(self.direction(solid.place));
        let (s, reach) = (solid.place.s, along(solid));
        let abreast = |other: &&Solid| self.ahead(s, other.place.s).abs() < reach + along(other) + ABREAST_M;
        let blocked = |other: &Solid| {
            let across = other.outline.extent(self.direction(other.place).perp());
            [other.place.d - across, other.place.d + across]
        };
        let mut blocked = Vec::from_iter(self.solids.iter().filter(abreast).map(blocked));
        blocked.shared_sort_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut gaps, mut free_from) = (Vec::new(), -self.half_width());
        for [right, left] in blocked.into_iter().chain([[self.half_width(); 2]]) {
            gaps.extend((right - free_from >= MIN_GAP_M).then_some(Passage {
                s,
                reach,
                sides: [free_from, right],
            }));
            free_from = free_from.max(left);
        }
        gaps
    }
}

impl Passage {
    /// A narrow gap costs a little, and a sharp swerve a lot.
    fn cost_after(&self, last: Option<&Self>) -> f64 {
        let swerve = last.map_or(0.0, |last| {
            let shared = self.sides[1].min(last.sides[1]) - self.sides[0].max(last.sides[0]);
            let apart = (self.s - last.s).max(1.0);
            (2.0 * CAR.width - shared).max(0.0) / (apart * apart)
        });
        1.0 / (self.sides[1] - self.sides[0] - CAR.width) + 200.0 * swerve
    }
}

impl Passages<'_> {
    /// The least and the greatest offset that obstacles allow at arc length `s`, which may be infinite. A path keeps
    /// `gap` metres to the side of each one, from `lead` metres before it until as far after it.
    pub fn room(&self, s: f64, gap: f64, lead: f64) -> [f64; 2] {
        let (mut least, mut greatest) = (f64::NEG_INFINITY, f64::INFINITY);
        for &Passage { s: at, reach, sides: [right, left] } in &self.chosen {
            let opening = OPENING_SLOPE * (self.track.ahead(at, s).abs() - reach - lead).max(0.0);
            let (gap, wall) = (gap.min((left - right) / 2.0), self.track.half_width());
            least = if right > -wall { least.max(right + gap - opening) } else { least };
            greatest = if left < wall { greatest.min(left - gap + opening) } else { greatest };
        }
        [least, greatest]
    }
}

/// The part of `road` that is within `room`, or else the offset between the two limits that conflict.
pub(crate) fn within_both(road: [f64; 2], room: [f64; 2]) -> [f64; 2] {
    let (least, greatest) = (road[0].max(room[0]), road[1].min(room[1]));
    if least <= greatest { [least, greatest] } else { [least.midpoint(greatest); 2] }
}
