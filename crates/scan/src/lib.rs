//! Casts a car's rays several at a time. The core's [`Scanner`] cuts the road into cells, and says how a ray walks
//! through them.
//!
//! Each ray has a lane of its own, and only ever meets additions, multiplications, divisions, square roots and
//! comparisons. Those round alike everywhere, so every instruction set gives the same bits.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::at;
use botyard_core::race::track::{Place, Scanner, Track};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Of the widest vectors.
const MOST_LANES: usize = 8;
/// No ray passes between these posts, since every comparison with them is false.
const SHUT: Gate = Gate { left: Vec2::NAN, right: Vec2::NAN };

/// The directions of a car's rays, for a car that faces +x.
#[derive(Clone, Debug)]
pub struct Directions {
    units: Vec<Vec2>,
    /// The last direction is repeated to fill a vector.
    xs: Vec<f64>,
    ys: Vec<f64>,
}

/// A track, laid out for casting rays.
#[derive(Debug)]
pub struct BatchScanner {
    scanner: Scanner,
    /// By cell: its way out in the direction of travel, and against it.
    onward: Vec<Gate>,
    backward: Vec<Gate>,
    legs: Vec<Leg>,
    level: Level,
}

/// As a ray that passes it sees it.
#[derive(Clone, Copy, Debug)]
struct Gate {
    left: Vec2,
    right: Vec2,
}

/// A cell's segment of the centerline.
#[derive(Clone, Copy, Debug)]
struct Leg {
    start: Vec2,
    direction: Vec2,
    length: f64,
    is_plain: bool,
}

/// Where the rays come from.
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    pub pos: Vec2,
    pub place: Place,
    /// A unit vector.
    pub forward: Vec2,
}

impl Directions {
    pub fn new(units: Vec<Vec2>) -> Self {
        let padded = (0..units.len().next_multiple_of(MOST_LANES)).map(|index| units[index.min(units.len() - 1)]);
        let (xs, ys) = padded.map(|unit| (unit.x, unit.y)).unzip();
        Self { units, xs, ys }
    }

    pub fn units(&self) -> &[Vec2] {
        &self.units
    }
}

impl BatchScanner {
    pub fn new(track: Arc<Track>) -> Self {
        let scanner = Scanner::new(track);
        let (cells, points) = (scanner.cells(), &scanner.track().file().centerline);
        // A ray stops in a cell that is not plain, and is then cast again on its own.
        let gate = |index: usize, [left, right]: [Vec2; 2]| if cells[index].is_plain() { Gate { left, right } } else { SHUT };
        let onward = (0..cells.len()).map(|index| gate(index, at(cells, index, 1).entry_posts())).collect();
        let backward = |index: usize| {
            let [left, right] = cells[index].entry_posts();
            gate(index, [right, left])
        };
        let leg = |index: usize| {
            let (start, step) = (points[index], at(points, index, 1) - points[index]);
            Leg { start, direction: step / step.length(), length: step.length(), is_plain: cells[index].is_plain() }
        };
        let (backward, legs) = ((0..cells.len()).map(backward).collect(), (0..cells.len()).map(leg).collect());
        Self { scanner, onward, backward, legs, level: Level::new() }
    }

    pub fn track(&self) -> &Arc<Track> {
        self.scanner.track()
    }

    /// Replaces `readings` with the metres to the wall along each ray, up to `range`. They are [`Track::ray`]'s to
    /// within rounding.
    pub fn scan(&self, eye: Eye, directions: &Directions, range: f64, readings: &mut Vec<f64>) {
        readings.resize(directions.xs.len(), 0.0);
        dispatch!(self.level, simd => self.scan_with(simd, eye, directions, range, readings));
        readings.truncate(directions.units.len());
    }

    #[inline(always)]
    fn scan_with<S: Simd>(&self, simd: S, eye: Eye, directions: &Directions, range: f64, readings: &mut [f64]) {
        let (first, half_width) = (self.scanner.cell_of(eye.pos, eye.place), self.track().half_width());
        // No gate is longer than this margin.
        let horizon = (range + 3.0 * half_width) * (range + 3.0 * half_width);
        for lanes in (0..directions.units.len()).step_by(S::f64s::LEN).map(|from| from..from + S::f64s::LEN) {
            let x = S::f64s::from_slice(simd, &directions.xs[lanes.clone()]);
            let y = S::f64s::from_slice(simd, &directions.ys[lanes.clone()]);
            let rays = Rays::<S> {
                simd,
                origin: eye.pos,
                x: x * eye.forward.x - y * eye.forward.y,
                y: x * eye.forward.y + y * eye.forward.x,
            };
            let onward = rays.gates_passed::<true>(&self.onward, first, horizon);
            let mut cells_on = onward;
            if onward.simd_eq(0).any_true() {
                cells_on = onward.simd_eq(0).select(-rays.gates_passed::<false>(&self.backward, first, horizon), onward);
            }
            let mut legs = [&self.legs[first]; MOST_LANES];
            for (leg, &cells_on) in legs.iter_mut().zip(cells_on.as_slice()) {
                *leg = &self.legs[wrapped(first as i64 + cells_on, self.legs.len())];
            }
            let metres = rays.exits(&legs, half_width);
            metres.simd_lt(range).select(metres, S::f64s::splat(simd, range)).store_slice(&mut readings[lanes.clone()]);
            if legs[..S::f64s::LEN].iter().any(|leg| !leg.is_plain) {
                for (lane, ray) in lanes.enumerate().filter(|&(lane, _)| !legs[lane].is_plain) {
                    let direction = Vec2::new(rays.x.as_slice()[lane], rays.y.as_slice()[lane]);
                    readings[ray] = self.track().ray(eye.pos, eye.place, direction, range);
                }
            }
        }
    }
}

/// For an index that is less than a lap off.
#[inline(always)]
fn wrapped(index: i64, count: usize) -> usize {
    let count = count as i64;
    (index + if index < 0 { count } else { 0 } - if index >= count { count } else { 0 }) as usize
}

/// One vector of rays.
struct Rays<S: Simd> {
    simd: S,
    origin: Vec2,
    x: S::f64s,
    y: S::f64s,
}

impl<S: Simd> Rays<S> {
    /// How many gates each ray passes, from that of cell `first` on. It stops at one that is past the square `horizon`.
    #[inline(always)]
    fn gates_passed<const ONWARD: bool>(&self, gates: &[Gate], first: usize, horizon: f64) -> S::i64s {
        let (mut passed, mut going) = (S::i64s::splat(self.simd, 0), S::mask64s::splat(self.simd, true));
        let mut cell = first;
        loop {
            let (left, right) = (gates[cell].left - self.origin, gates[cell].right - self.origin);
            going = going & (self.x * left.y).simd_gt(self.y * left.x) & (self.y * right.x).simd_gt(self.x * right.y);
            passed -= going.to_vector();
            if !going.any_true() || left.length_squared() > horizon {
                return passed;
            }
            cell = match ONWARD {
                true if cell + 1 == gates.len() => 0,
                true => cell + 1,
                false if cell == 0 => gates.len() - 1,
                false => cell - 1,
            };
        }
    }

    /// How far each ray is last within `radius` of its leg.
    #[inline(always)]
    fn exits(&self, legs: &[&Leg; MOST_LANES], radius: f64) -> S::f64s {
        let (simd, zero) = (self.simd, S::f64s::splat(self.simd, 0.0));
        let (way_x, way_y) =
            (S::f64s::from_fn(simd, |lane| legs[lane].direction.x), S::f64s::from_fn(simd, |lane| legs[lane].direction.y));
        let to_start_x = S::f64s::from_fn(simd, |lane| legs[lane].start.x) - self.origin.x;
        let to_start_y = S::f64s::from_fn(simd, |lane| legs[lane].start.y) - self.origin.y;
        let length = S::f64s::from_fn(simd, |lane| legs[lane].length);

        // From here on the leg lies along the first axis, and the rays begin at the origin.
        let (start, centerline) = (way_x * to_start_x + way_y * to_start_y, way_x * to_start_y - way_y * to_start_x);
        let (pace, drift) = (way_x * self.x + way_y * self.y, way_x * self.y - way_y * self.x);
        let to_side = (S::f64s::splat(simd, radius).copysign(drift) + centerline) / drift;
        let along = to_side * pace - start;
        let is_beside = along.simd_ge(0.0) & along.simd_le(length);

        let cap = start + along.simd_gt(0.0).select(length, zero);
        let miss = pace * centerline - drift * cap;
        let to_cap = pace * cap + drift * centerline + (-(miss * miss) + radius * radius).sqrt();
        let metres = is_beside.select(to_side, to_cap);
        // This also turns the NaN of a cap that is missed by rounding into 0.
        metres.simd_gt(0.0).select(metres, zero)
    }
}
