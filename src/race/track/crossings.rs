//! Finds where the centerline crosses itself.

use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

use super::{Segment, Track};
use crate::sorting::SharedSort;

const MAX_CROSSINGS: usize = 1000;

/// An overpass. The stretch that comes later in the lap is the upper one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub lower_s: f64,
    pub upper_s: f64,
    /// The sine of the angle between the two roads.
    pub sine: f64,
}

/// Each segment, with its index.
pub(super) type SegmentTree = RTree<GeomWithData<Line<[f64; 2]>, usize>>;

impl Track {
    /// In the order of the lap. A scribble gives only some of its thousands.
    pub fn crossings(&self) -> Vec<Crossing> {
        self.crossings_in(&self.segment_tree())
    }

    pub(super) fn segment_tree(&self) -> SegmentTree {
        let entry = |(index, it): (usize, &Segment)| {
            GeomWithData::new(Line::new(it.start.into(), it.end.into()), index)
        };
        RTree::bulk_load(self.segments.iter().enumerate().map(entry).collect())
    }

    pub(super) fn crossings_in(&self, tree: &SegmentTree) -> Vec<Crossing> {
        let near = |a: f64, b: f64| self.ahead(a, b).abs() < 0.01;
        let pairs = tree.intersection_candidates_with_other_tree(tree).filter(|(a, b)| a.data < b.data);
        let meetings = pairs.filter_map(|(a, b)| self.segments[a.data].crossing(&self.segments[b.data]));
        let mut found: Vec<Crossing> = Vec::new();
        // Neighbours meet at their vertex, and a crossing on a vertex shows up several times.
        for crossing in meetings.filter(|it| !near(it.lower_s, it.upper_s)).take(MAX_CROSSINGS) {
            let at = |lower, upper| near(lower, crossing.lower_s) && near(upper, crossing.upper_s);
            if !found.iter().any(|it| at(it.lower_s, it.upper_s) || at(it.upper_s, it.lower_s)) {
                found.push(crossing);
            }
        }
        found.shared_sort_by(|a, b| a.lower_s.total_cmp(&b.lower_s));
        found
    }
}

impl Segment {
    fn crossing(&self, other: &Self) -> Option<Crossing> {
        let sine = self.direction.perp_dot(other.direction);
        let between = other.start - self.start;
        let s_on = |segment: &Self, along: f64| {
            (-1e-9..=segment.length + 1e-9).contains(&along).then_some(segment.s + along)
        };
        let a = s_on(self, between.perp_dot(other.direction) / sine)?;
        let b = s_on(other, between.perp_dot(self.direction) / sine)?;
        (sine.abs() > 1e-6).then_some(Crossing { lower_s: a.min(b), upper_s: a.max(b), sine: sine.abs() })
    }
}
