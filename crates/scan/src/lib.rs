//! Casts a car's rays several at a time. The core's [`Scanner`] cuts the road into cells, and says how a ray walks
//! through them.
//!
//! Each ray has a lane of its own, and only ever meets additions, multiplications, divisions, square roots and
//! comparisons. Those round alike everywhere, so every instruction set gives the same bits.

mod layout;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use botyard_core::math::Vec2;
use botyard_core::race::track::{Place, Scanner, Track};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use self::layout::{GATES_AT_ONCE, Gate, Layout};

/// Of the widest vectors.
const MOST_LANES: usize = 8;

/// The directions of a car's rays, for a car that faces +x.
#[derive(Clone, Debug)]
pub struct Directions {
    units: Vec<Vec2>,
    /// The last direction is repeated to fill a vector.
    xs: Vec<f64>,
    ys: Vec<f64>,
}

/// Where the rays come from.
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    pub pos: Vec2,
    pub place: Place,
    /// A unit vector.
    pub forward: Vec2,
}

/// A track, ready for casting rays.
#[derive(Debug)]
pub struct BatchScanner {
    scanner: Scanner,
    layout: Layout,
    level: Level,
}

impl Directions {
    pub fn new(units: Vec<Vec2>) -> Self {
        let padded =
            (0..units.len().next_multiple_of(MOST_LANES)).map(|index| units[index.min(units.len() - 1)]);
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
        Self { layout: Layout::of(&scanner), scanner, level: Level::new() }
    }

    pub fn track(&self) -> &Arc<Track> {
        self.scanner.track()
    }

    /// Gives the metres to the wall along each ray, up to `range`. They are [`Track::ray`]'s to within rounding.
    /// `room` is where it keeps them, and may hold anything.
    #[inline]
    pub fn scan<'a>(
        &self,
        eye: &Eye,
        directions: &Directions,
        range: f64,
        room: &'a mut Vec<f64>,
    ) -> &'a mut [f64] {
        room.resize(directions.xs.len(), 0.0);
        dispatch!(self.level, simd => self.scan_with(simd, eye, directions, range, room));
        &mut room[..directions.units.len()]
    }

    /// The walks branch unpredictably, and the distances are long chains of slow instructions. In a loop of their
    /// own, the processor overlaps those chains.
    #[inline(always)]
    fn scan_with<S: Simd>(
        &self,
        simd: S,
        eye: &Eye,
        directions: &Directions,
        range: f64,
        readings: &mut [f64],
    ) {
        let (layout, lanes, half_width) = (&self.layout, S::f64s::LEN, self.track().half_width());
        let (first, origin) = (self.scanner.cell_of(eye.pos, eye.place), eye.pos - layout.centre);
        // No gate is longer than this margin.
        let horizon = (range + 3.0 * half_width) * (range + 3.0 * half_width);
        let readings = &mut readings[..directions.units.len().next_multiple_of(lanes)];
        let vectors = directions.xs.chunks_exact(lanes).zip(directions.ys.chunks_exact(lanes));

        for (cells, local) in readings.chunks_exact_mut(lanes).zip(vectors.clone()) {
            let rays = Rays::new(simd, origin, eye.forward, local);
            let last = rays.last_cells(layout, first, horizon);
            S::f64s::from_bits(last.cast_unsigned()).store_slice(cells);
        }
        let mut all_plain = S::mask64s::splat(simd, true);
        for (readings, local) in readings.chunks_exact_mut(lanes).zip(vectors) {
            let (metres, is_plain) =
                Rays::new(simd, origin, eye.forward, local).exits(layout, readings, half_width);
            let metres = metres.simd_lt(range).select(metres, S::f64s::splat(simd, range));
            is_plain.select(metres, S::f64s::splat(simd, f64::NAN)).store_slice(readings);
            all_plain &= is_plain;
        }
        if all_plain.any_false() {
            for (reading, &direction) in
                readings.iter_mut().zip(&directions.units).filter(|(it, _)| it.is_nan())
            {
                *reading = self.track().ray(eye.pos, eye.place, eye.forward.rotate(direction), range);
            }
        }
    }
}

/// One vector of rays.
struct Rays<S: Simd> {
    simd: S,
    origin: Vec2,
    x: S::f64s,
    y: S::f64s,
}

impl<S: Simd> Rays<S> {
    #[inline(always)]
    fn new(simd: S, origin: Vec2, forward: Vec2, (xs, ys): (&[f64], &[f64])) -> Self {
        let (x, y) = (S::f64s::from_slice(simd, xs), S::f64s::from_slice(simd, ys));
        Self { simd, origin, x: x * forward.x - y * forward.y, y: x * forward.y + y * forward.x }
    }

    /// The cell in which each ray ends, or one that is past the square `horizon`.
    #[inline(always)]
    fn last_cells(&self, layout: &Layout, first: usize, horizon: f64) -> S::i64s {
        let (count, zero) = (layout.legs.len(), S::i64s::splat(self.simd, 0));
        let mut moved = self.gates_passed(&layout.onward, first, horizon);
        if moved.simd_eq(0).any_true() {
            let back = self.gates_passed(&layout.backward, count - 1 - first, horizon);
            moved = moved.simd_eq(0).select(zero - back, moved);
        }
        let (cell, lap) = (moved + first as i64, S::i64s::splat(self.simd, count as i64));
        cell + cell.simd_lt(0).select(lap, zero) - cell.simd_ge(lap).select(lap, zero)
    }

    #[inline(always)]
    fn gates_passed(&self, gates: &[Gate], mut next: usize, horizon: f64) -> S::i64s {
        let (mut passed, mut going) = (S::i64s::splat(self.simd, 0), S::mask64s::splat(self.simd, true));
        let (count, own_side) = (gates.len() - GATES_AT_ONCE, self.side_of(self.origin));
        loop {
            let block: &[Gate; GATES_AT_ONCE] =
                gates[next..].first_chunk().expect("the first gates come again at the end");
            for gate in block {
                going &=
                    self.side_of(gate.left).simd_gt(own_side) & self.side_of(gate.right).simd_lt(own_side);
                passed -= going.to_vector();
            }
            if !going.any_true() || block[GATES_AT_ONCE - 1].left.distance_squared(self.origin) > horizon {
                return passed;
            }
            next += GATES_AT_ONCE;
            next -= if next >= count { count } else { 0 };
        }
    }

    /// How far a point lies to the left of each ray's parallel through the layout's centre.
    #[inline(always)]
    fn side_of(&self, point: Vec2) -> S::f64s {
        self.x * point.y - self.y * point.x
    }

    /// How far each ray is last within `radius` of its cell's leg, and whether that cell is plain. The bits of `cells`
    /// are their indices.
    #[inline(always)]
    fn exits(&self, layout: &Layout, cells: &[f64], radius: f64) -> (S::f64s, S::mask64s) {
        let (simd, zero) = (self.simd, S::f64s::splat(self.simd, 0.0));
        let leg = |lane: usize| &layout.legs[cells[lane].to_bits() as usize];
        let way_x = S::f64s::from_fn(simd, |lane| leg(lane).direction.x);
        let way_y = S::f64s::from_fn(simd, |lane| leg(lane).direction.y);
        let length = S::f64s::from_fn(simd, |lane| leg(lane).length);

        // From here on the leg lies along the first axis, and the rays begin at the origin.
        let Vec2 { x, y } = self.origin;
        let start = S::f64s::from_fn(simd, |lane| leg(lane).start.x) - (way_x * x + way_y * y);
        let centerline = S::f64s::from_fn(simd, |lane| leg(lane).start.y) - (way_x * y - way_y * x);
        let (pace, drift) = (way_x * self.x + way_y * self.y, way_x * self.y - way_y * self.x);
        let to_side = (S::f64s::splat(simd, radius).copysign(drift) + centerline) / drift;
        let along = to_side * pace - start;
        let mut metres = to_side;
        let is_beside = along.simd_ge(0.0) & along.simd_le(length);
        if is_beside.any_false() {
            let cap = start + along.simd_gt(0.0).select(length, zero);
            let miss = pace * centerline - drift * cap;
            let to_cap = pace * cap + drift * centerline + (-(miss * miss) + radius * radius).sqrt();
            metres = is_beside.select(to_side, to_cap);
        }
        // This also turns the NaN of a cap that is missed by rounding into 0.
        (metres.simd_gt(0.0).select(metres, zero), length.simd_gt(0.0))
    }
}
