//! Finds where the centerline crosses itself.

use super::{Segment, Track};

/// An overpass. The stretch that comes later in the lap is the upper one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub lower_s: f64,
    pub upper_s: f64,
    /// The sine of the angle between the two roads.
    pub sine: f64,
}

impl Track {
    pub fn crossings(&self) -> Vec<Crossing> {
        let west = |segment: &Segment| segment.start.x.min(segment.end.x);
        let mut sorted: Vec<&Segment> = self.segments.iter().collect();
        sorted.sort_by(|a, b| west(a).total_cmp(&west(b)));
        let mut found: Vec<Crossing> = Vec::new();
        for (index, a) in sorted.iter().enumerate() {
            let east = a.start.x.max(a.end.x);
            for b in sorted[index + 1..].iter().take_while(|b| west(b) <= east) {
                let Some(crossing) = a.crossing(b) else { continue };
                let near = |a: f64, b: f64| self.ahead(a, b).abs() < 0.01;
                // Neighbours meet at their vertex, and a crossing on a vertex shows up several times.
                let known =
                    |it: &Crossing| near(it.lower_s, crossing.lower_s) && near(it.upper_s, crossing.upper_s);
                if !near(crossing.lower_s, crossing.upper_s) && !found.iter().any(known) {
                    found.push(crossing);
                }
            }
        }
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
