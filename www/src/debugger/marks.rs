//! The timeline's marks. Each kind has a shape of its own, as well as a colour.

use std::collections::BTreeSet;

use botyard_core::math::Vec2;

use super::{Debuggable, Debugger, FeedLine, Mark, Moment};
use crate::livery::Livery;
use crate::surface::{Surface, pose, svg_path};
use crate::theme::{MUTED, TEXT, Themed};

/// How near a pointer must come, in rem.
const REACH_REM: f64 = 0.5;

impl Mark {
    /// Its path, in a box from -1 to 1, and its colour.
    fn look(self) -> (&'static str, &'static str) {
        match self {
            Self::Lap => ("M-.12 0h.24v1h-.24z", MUTED.get()),
            Self::Boundary => ("M-.15 -1H1v1H.15v1h-.3z", TEXT.get()),
            Self::Contact => ("M0 -.4L.6 .3L0 1L-.6 .3z", Themed("#ffc233", "#a86b00").get()),
            Self::Kill(team) => ("M0 -.3a.6 .6 0 1 0 .01 0z", Livery::of(1 - team).paint),
            Self::Penalty => ("M-.8 -.6H.8L0 1z", "#ff6b57"),
        }
    }
}

impl<G: Debuggable> Debugger<G> {
    /// Oldest first.
    fn marks(&self) -> impl DoubleEndedIterator<Item = (u64, Mark, &G::Line)> {
        let lines = self.timeline().into_iter().flat_map(|timeline| timeline.lines());
        lines.filter_map(|(tick, line)| Some((*tick, G::mark(line)?, line)))
    }

    pub(super) fn mark_after(&self, tick: u64) -> Option<Moment> {
        self.chief_mark(self.marks().find(|mark| mark.0 > tick)?.0)
    }

    pub(super) fn mark_before(&self, tick: u64) -> Option<Moment> {
        self.chief_mark(self.marks().rfind(|mark| mark.0 < tick)?.0)
    }

    fn chief_mark(&self, tick: u64) -> Option<Moment> {
        Some(G::describe(self.marks().filter(|mark| mark.0 == tick).max_by_key(|mark| mark.1)?.2).cue)
    }

    pub fn mark_at(&self, surface: &Surface, x: f64, rem: f64) -> Option<FeedLine> {
        let distance = |tick| (self.place(surface, tick, rem) - x).abs();
        let near = self.marks().filter(|mark| distance(mark.0) < REACH_REM * rem);
        // Laps are many, and must not hide the rest.
        let rank = |&(tick, mark, _): &(u64, Mark, _)| (mark != Mark::Lap, -(distance(tick) as i64), mark);
        near.max_by_key(rank).map(|mark| G::describe(mark.2))
    }

    pub fn draw_marks(&self, surface: &Surface, rem: f64) {
        let pixel = |tick| self.place(surface, tick, rem).round() as i64;
        let marks = BTreeSet::from_iter(self.marks().map(|(tick, mark, _)| (mark, pixel(tick))));
        surface.clear();
        for run in Vec::from_iter(marks).chunk_by(|a, b| a.0 == b.0) {
            let (path, colour) = run[0].0.look();
            let (path, half) = (svg_path(path), surface.size.y / 2.0);
            for &(_, x) in run {
                surface.place(pose(Vec2::new(x as f64, half), 0.0, half * 0.9));
                surface.paint(&path, colour);
            }
        }
    }

    /// The slider's thumb is a rem wide, so its middle stops half of one short of each end.
    fn place(&self, surface: &Surface, tick: u64, rem: f64) -> f64 {
        let (first, last) = self.span();
        rem / 2.0 + (surface.size.x - rem) * (tick - first) as f64 / (last - first).max(1) as f64
    }
}
