//! Many rays from one car, quickly.
//!
//! A gate across the road at each vertex cuts it into convex cells, one for each segment. A ray passes gates, at two
//! cross products each, until it leaves a cell by a wall. Where bends are too tight for cells, [`Track::ray`] answers.
//! A ray that fits through all the gates of the one before it starts in that one's last cell.

use std::sync::Arc;

use super::{Place, Segment, Track};
use crate::math::Vec2;

/// The legs of a tight bend cover each other's walls for less than this many half-widths.
const TIGHT_BEND_REACH: f64 = 8.0;

/// Gives [`Track::ray`]'s distances to within rounding, though not to the bit.
#[derive(Debug)]
pub struct Scanner {
    track: Arc<Track>,
    /// By segment.
    cells: Vec<Cell>,
}

/// The road beside one segment of the centerline.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    entry: Gate,
    exit: Gate,
    is_plain: bool,
}

#[derive(Clone, Copy, Debug)]
struct Gate {
    left: Vec2,
    right: Vec2,
    /// How much shorter it makes the inner wall of each of its two cells; infinite past a right angle.
    bite: f64,
}

impl Gate {
    /// From where the inner walls meet to the middle of the outer wall's arc.
    fn between(before: &Segment, after: &Segment, half_width: f64) -> Self {
        let (cosine, sine) =
            (before.direction.dot(after.direction), before.direction.perp_dot(after.direction));
        let across = (before.direction + after.direction).normalize_or_zero().perp() * half_width;
        let mitre = (2.0 / (1.0 + cosine)).sqrt();
        let (left, right) = if sine > 0.0 { (mitre, 1.0) } else { (1.0, mitre) };
        let bite = if cosine < 0.0 { f64::INFINITY } else { half_width * sine.abs() / (1.0 + cosine) };
        Self { left: after.start + across * left, right: after.start - across * right, bite }
    }

    fn is_behind(&self, point: Vec2) -> bool {
        (self.right - self.left).perp_dot(point - self.left) > 0.0
    }
}

/// The directions between two posts, which are relative to the rays' origin.
#[derive(Clone, Copy, Default)]
struct Window {
    left: Vec2,
    right: Vec2,
}

impl Window {
    fn admits(self, direction: Vec2) -> bool {
        direction.perp_dot(self.left).min(self.right.perp_dot(direction)) > 0.0
    }

    /// For two windows that overlap.
    fn within(self, other: Self) -> Self {
        let left = if other.left.perp_dot(self.left) > 0.0 { other.left } else { self.left };
        let right = if self.right.perp_dot(other.right) > 0.0 { other.right } else { self.right };
        Self { left, right }
    }
}

/// Every ray through `window` gets as far as `cell`.
#[derive(Clone, Copy, Default)]
struct Reach {
    cell: usize,
    /// In the direction of travel.
    onward: bool,
    window: Window,
}

impl Cell {
    /// The left and the right post of the gate by which the road enters it.
    pub fn entry_posts(&self) -> [Vec2; 2] {
        [self.entry.left, self.entry.right]
    }

    /// Whether its two gates and its segment are all that a ray through it must know.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    fn way_out(&self, origin: Vec2, onward: bool) -> Window {
        let (left, right) =
            if onward { (self.exit.left, self.exit.right) } else { (self.entry.right, self.entry.left) };
        Window { left: left - origin, right: right - origin }
    }
}

impl Scanner {
    pub fn new(track: Arc<Track>) -> Self {
        let (segments, half_width) = (&track.segments, track.half_width());
        let gate = |index: usize| {
            let [before, after] =
                [index + segments.len() - 1, index].map(|it| &segments[it % segments.len()]);
            Gate::between(before, after, half_width)
        };
        let cell = |index| Cell { entry: gate(index), exit: gate(index + 1), is_plain: true };
        let mut cells = Vec::from_iter((0..segments.len()).map(cell));

        // Twice round each way, so that a bend's reach crosses the first point.
        let twice = || (0..segments.len()).chain(0..segments.len());
        let mut since_bend = f64::INFINITY;
        for index in twice().chain(twice().rev()) {
            let (cell, length) = (&mut cells[index], segments[index].length);
            let is_tight = cell.entry.bite + cell.exit.bite > length;
            cell.is_plain &= !is_tight && since_bend > TIGHT_BEND_REACH * half_width;
            since_bend = if is_tight { 0.0 } else { since_bend + length };
        }
        Self { track, cells }
    }

    pub fn track(&self) -> &Arc<Track> {
        &self.track
    }

    /// One for each point of the centerline, from which its segment leads to the next.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The index of the cell that holds a point, which is on the road at `place`.
    #[inline]
    pub fn cell_of(&self, point: Vec2, place: Place) -> usize {
        // Outside a bend, a point that is as near to two segments can be in the cell of either.
        match &self.cells[place.segment] {
            cell if cell.exit.is_behind(point) => self.next(place.segment),
            cell if !cell.entry.is_behind(point) => self.previous(place.segment),
            _ => place.segment,
        }
    }

    /// Metres from `origin`, which is on the road at `place`, to the wall along each unit vector; at most `range`.
    pub fn scan(
        &self,
        origin: Vec2,
        place: Place,
        directions: impl Iterator<Item = Vec2>,
        range: f64,
    ) -> impl Iterator<Item = f64> {
        let (first, mut reach) = (self.cell_of(origin, place), Reach::default());
        directions.map(move |direction| {
            if !reach.window.admits(direction) {
                let onward = self.cells[first].way_out(origin, true).admits(direction);
                reach = Reach { cell: first, onward, window: self.cells[first].way_out(origin, onward) };
            }
            let through_cells = self.through_cells(&mut reach, origin, direction, range);
            through_cells.unwrap_or_else(|| self.track.ray(origin, place, direction, range))
        })
    }

    /// `None` if the ray meets a cell that is not plain.
    #[inline]
    fn through_cells(&self, reach: &mut Reach, origin: Vec2, direction: Vec2, range: f64) -> Option<f64> {
        let half_width = self.track.half_width();
        // No gate is longer than this margin.
        let horizon = range + 3.0 * half_width;
        loop {
            let cell = Some(&self.cells[reach.cell]).filter(|cell| cell.is_plain)?;
            let gate = cell.way_out(origin, reach.onward);
            if !gate.admits(direction) {
                return Some(self.track.segments[reach.cell].exit(origin, direction, half_width).min(range));
            } else if gate.left.dot(direction) > horizon {
                return Some(range);
            }
            reach.window = reach.window.within(gate);
            reach.cell = if reach.onward { self.next(reach.cell) } else { self.previous(reach.cell) };
        }
    }

    fn next(&self, index: usize) -> usize {
        if index + 1 == self.cells.len() { 0 } else { index + 1 }
    }

    fn previous(&self, index: usize) -> usize {
        index.checked_sub(1).unwrap_or(self.cells.len() - 1)
    }
}
