//! Finds the quickest path through a corridor.
//!
//! A path's cost is its curvature squared and its length, each weighted station by station. The first rounds weigh
//! all stations alike, which gives a smooth path. Later rounds take their weights from what the lap time depends on.
//! Each step is one of Newton's method, with a barrier at the edges.

use super::corridor::{Corridor, blurred};
use super::cyclic_band::CyclicBand;
use super::path::{Path, around};
use super::speeds::{Costs, Profile};
use crate::math::Vec2;

const EVEN_ROUNDS: i32 = 16;
const TIMED_ROUNDS: i32 = 40;
/// The seconds for a metre of length, in the even rounds.
const EVEN_LENGTH_COST: f64 = 1.0 / 30.0;
/// In the even rounds, a bend of this radius in metres costs as much again as its length.
const EVEN_RADIUS_M: f64 = 32.0;
/// In every round, one of this radius does. That keeps a path wider than the car's turning circle.
const TIGHT_RADIUS_M: f64 = 4.0;
/// By how much the share of a step that is taken may differ between neighbours.
const SHARE_SLOPE: f64 = 0.002;

/// For each station of the corridor. `grip` is in m/s², and may be infinite.
pub fn quickest_offsets(corridor: &Corridor, grip: f64) -> Vec<f64> {
    let bending_cost = |radius: f64| radius * radius * EVEN_LENGTH_COST * corridor.spacing;
    let (even, floor) = (if grip.is_finite() { EVEN_RADIUS_M } else { 0.0 }, bending_cost(TIGHT_RADIUS_M));
    let [bending, length] = [bending_cost(even), EVEN_LENGTH_COST].map(|cost| vec![cost; corridor.len()]);
    let (mut costs, mut search, mut barrier) = (Costs { bending, length }, Search::new(corridor), 1e-2);
    for _ in 0..EVEN_ROUNDS {
        search.step(&costs, floor, barrier);
        barrier = (barrier * 0.6).max(1e-4);
    }
    let mut best = (f64::INFINITY, search.offsets.clone());
    for round in 0..TIMED_ROUNDS {
        let path = Path::through(corridor, &search.offsets);
        let profile = Profile::of(&path, grip);
        let (time, Costs { bending, length }) = (profile.lap_time(), profile.costs());
        if time < best.0 {
            best = (time, search.offsets.clone());
        }
        // One lap's costs peak at its tightest points, so the weights are an average over the rounds.
        let rate = 2.0 / f64::from(round + 8);
        for (old, new) in [(&mut costs.bending, bending), (&mut costs.length, length)] {
            old.iter_mut().zip(blurred(new, 4)).for_each(|(old, new)| *old += (new - *old) * rate);
        }
        barrier *= 0.9;
        search.step(&costs, floor, barrier);
    }
    best.1
}

/// A path that is strictly inside its corridor, and how hard each edge pushes on it.
struct Search<'a> {
    corridor: &'a Corridor,
    offsets: Vec<f64>,
    pushes: Vec<[f64; 2]>,
}

impl<'a> Search<'a> {
    fn new(corridor: &'a Corridor) -> Self {
        let offsets = corridor.room.iter().map(|[least, greatest]| least.midpoint(*greatest)).collect();
        Self { corridor, offsets, pushes: vec![[1e-2; 2]; corridor.len()] }
    }

    /// The metres from a station's offset to the right edge and to the left.
    fn gaps(&self, station: usize) -> [f64; 2] {
        let ([least, greatest], offset) = (self.corridor.room[station], self.offsets[station]);
        [offset - least, greatest - offset]
    }

    /// `barrier` is the product of each gap and its push that the step aims for.
    fn step(&mut self, costs: &Costs, floor: f64, barrier: f64) {
        let (mut matrix, mut moves) = self.downhill(costs, floor);
        for (i, force) in moves.iter_mut().enumerate() {
            let ([right, left], [from_right, from_left]) = (self.gaps(i), self.pushes[i]);
            matrix.add_square([i], [1.0], from_right / right + from_left / left + 1e-7);
            *force += barrier / right - barrier / left;
        }
        matrix.solve(&mut moves);

        // No station may reach an edge. Only its own stretch of road is held back for it, however long the track is.
        let allowed =
            |(i, step): (usize, &f64)| (0.95 * self.gaps(i)[usize::from(*step > 0.0)] / step.abs()).min(1.0);
        let shares = smooth_lower_bound(moves.iter().enumerate().map(allowed).collect());
        for (i, (step, share)) in moves.into_iter().zip(shares).enumerate() {
            let gaps = self.gaps(i);
            for (side, widening) in [(0, step), (1, -step)] {
                let push = &mut self.pushes[i][side];
                let wanted = (barrier - *push * widening) / gaps[side];
                *push = (*push + (wanted - *push) * share).max(*push * 0.05);
            }
            self.offsets[i] += step * share;
        }
    }

    /// The cost's second derivatives by the offsets, as Gauss and Newton estimate them, and minus its first.
    fn downhill(&self, costs: &Costs, floor: f64) -> (CyclicBand, Vec<f64>) {
        let (path, count) = (Path::through(self.corridor, &self.offsets), self.corridor.len());
        let (mut matrix, mut forces) = (CyclicBand::zeros(count), vec![0.0; count]);
        for i in 0..count {
            let near = around(i, count);
            let ([before, here, after], left) =
                (near.map(|i| path.points[i]), near.map(|i| self.corridor.left[i]));
            let (curvature, weight) = (path.curvatures[i], 2.0 * (costs.bending[i] + floor));
            let [by_first, by_second] = curvature_slopes(here - before, after - here, curvature);
            let slopes =
                [-by_first.dot(left[0]), (by_first - by_second).dot(left[1]), by_second.dot(left[2])];
            matrix.add_square(near, slopes, weight);
            (0..3).for_each(|k| forces[near[k]] -= weight * curvature * slopes[k]);

            let (way, weight) = ((after - here) / path.steps[i], costs.length[i]);
            let across = [-way.perp_dot(left[1]), way.perp_dot(left[2])];
            matrix.add_square([i, near[2]], across, weight.max(EVEN_LENGTH_COST / 4.0) / path.steps[i]);
            forces[i] += weight * way.dot(left[1]);
            forces[near[2]] -= weight * way.dot(left[2]);
        }
        (matrix, forces)
    }
}

/// How the curvature between two legs of a path changes with each leg.
fn curvature_slopes(first: Vec2, second: Vec2, curvature: f64) -> [Vec2; 2] {
    let squares = [first, second, first + second].map(|leg| leg.length_squared().max(1e-12));
    let (scale, chord) = (2.0 / (squares[0] * squares[1] * squares[2]).sqrt(), (first + second) / squares[2]);
    [
        -second.perp() * scale - (first / squares[0] + chord) * curvature,
        first.perp() * scale - (second / squares[1] + chord) * curvature,
    ]
}

/// Values of a loop that are nowhere above these, and change slowly.
fn smooth_lower_bound(mut values: Vec<f64>) -> Vec<f64> {
    let count = values.len();
    for side in [0, 2] {
        for n in (0..count).chain(0..count) {
            let i = if side == 0 { n } else { count - 1 - n };
            values[i] = values[i].min(values[around(i, count)[side]] + SHARE_SLOPE);
        }
    }
    values
}
