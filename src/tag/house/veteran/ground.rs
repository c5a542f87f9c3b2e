//! The map as the veteran judges it: which cells the foes can see, the safest ways, and where to fire from unseen.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;
use std::iter::successors;

use super::foes::Foe;
use crate::math::{Vec2, unit_vector};
use crate::tag::Arena;
use crate::tag::map::{CELLS, Cell, Distances, Map, cell_of, centre_of, index_of};
use crate::tag::sensors::{Seen, grid_index, grid_offsets, surroundings};

/// Of a step along an axis, of a diagonal one, and of one more in a foe's sight.
pub const STEP_COST: u32 = 10;
const DIAGONAL_COST: u32 = 14;
const EXPOSED_COST: u32 = 150;
/// A way in that is five cells longer counts half as much.
const DETOUR_COST: f64 = 0.2;
const POST_RAYS: u32 = 360;
const POST_STEP: f64 = 0.5;
/// A post is at least this far inside its cell, so that a robot which stops a little off is still hidden.
const POST_MARGIN: f64 = 0.12;
const BODY_CLEARANCE: f64 = 0.45;

/// The cells that some foe can see.
pub struct Exposure(Vec<bool>);

impl Exposure {
    pub fn to(arena: &Arena, foes: &[Foe], clouds: &[Option<Vec2>]) -> Self {
        let mut exposed = vec![false; CELLS];
        for foe in foes {
            let seen =
                grid_offsets().zip(surroundings(arena, clouds, foe.cell)).filter(|it| it.1 == Seen::Empty);
            seen.filter_map(|(offset, _)| index_of(foe.cell + offset))
                .for_each(|index| exposed[index] = true);
        }
        Self(exposed)
    }

    pub fn at(&self, cell: Cell) -> bool {
        index_of(cell).is_some_and(|index| self.0[index])
    }

    /// The unseen places from which a laser reaches a target. Sight runs between the centres of cells and ends at a thin
    /// wall, but a laser does neither.
    pub fn posts(&self, Arena { config, map }: &Arena, target: Vec2) -> Vec<Vec2> {
        let way = |ray: u32| unit_vector(TAU * f64::from(ray % POST_RAYS) / f64::from(POST_RAYS));
        let reaches = Vec::from_iter((0..POST_RAYS).map(|ray| map.laser_reach(target, way(ray))));
        let along = |ray: u32| {
            // A ray that grazes a corner leaves no room for error.
            let beside = [POST_RAYS - 1, 0, 1].map(|offset| reaches[((ray + offset) % POST_RAYS) as usize]);
            let (reach, way) = (beside.into_iter().fold(config.laser_range.into(), f64::min), way(ray));
            (4..(reach / POST_STEP) as u32).map(move |step| target + way * f64::from(step) * POST_STEP)
        };
        let around = |point: Vec2, by: f64| {
            let (min, max) = (cell_of(point - by), cell_of(point + by));
            [min, max, min.with_x(max.x), min.with_y(max.y)].into_iter()
        };
        let is_post = |&point: &Vec2| {
            !self.at(point.as_ivec2())
                && around(point, POST_MARGIN).all(|cell| !self.at(cell))
                && around(point, BODY_CLEARANCE).all(|cell| map.is_free(cell))
        };
        (0..POST_RAYS).flat_map(along).filter(is_post).collect()
    }
}

/// The cheapest ways from one cell to all others.
pub struct Ways {
    costs: Vec<u32>,
    came_from: Vec<Option<Cell>>,
}

impl Ways {
    /// `side` is 1 or -1. It settles ties, so that the two slots settle them as mirror images.
    pub fn from(start: Cell, map: &Map, exposure: &Exposure, side: i32) -> Self {
        let mut ways = Self { costs: vec![u32::MAX; CELLS], came_from: vec![None; CELLS] };
        let mut edge = BinaryHeap::from([Reverse((0, (start * side).to_array()))]);
        index_of(start).into_iter().for_each(|index| ways.costs[index] = 0);
        while let Some(Reverse((cost, mirrored))) = edge.pop() {
            let cell = Cell::from(mirrored) * side;
            if ways.cost(cell) != Some(cost) {
                continue;
            }
            for step in (0..9).map(|n| Cell::new(n % 3 - 1, n / 3 - 1)) {
                let (next, corners) = (cell + step, [cell + step.with_x(0), cell + step.with_y(0)]);
                let Some(index) =
                    index_of(next).filter(|_| map.is_free(next) && corners.iter().all(|&it| map.is_free(it)))
                else {
                    continue;
                };
                let is_exposed = exposure.at(next) || corners.iter().any(|&it| it != cell && exposure.at(it));
                let cost = cost
                    + if step.x * step.y == 0 { STEP_COST } else { DIAGONAL_COST }
                    + u32::from(is_exposed) * EXPOSED_COST;
                if cost < ways.costs[index] {
                    (ways.costs[index], ways.came_from[index]) = (cost, Some(cell));
                    edge.push(Reverse((cost, (next * side).to_array())));
                }
            }
        }
        ways
    }

    /// `None` if there is no way.
    pub fn cost(&self, cell: Cell) -> Option<u32> {
        Some(self.costs[index_of(cell)?]).filter(|cost| *cost != u32::MAX)
    }

    /// The points to drive through, the last first. It is empty if there is no way.
    pub fn route(&self, to: Vec2) -> Vec<Vec2> {
        let before = |cell: &Cell| self.came_from[index_of(*cell)?];
        let between = successors(before(&cell_of(to)), before).filter(|cell| before(cell).is_some());
        self.cost(cell_of(to)).map(|_| to).into_iter().chain(between.map(centre_of)).collect()
    }
}

/// The ways in to what a cell can see, for foes that walk from the goal of `walks`: the sum of their directions, and
/// their number.
pub fn ways_in(arena: &Arena, from: Cell, walks: &Distances) -> (Vec2, f64) {
    let grid = surroundings(arena, &[], from);
    let is_seen = |cell: Cell| grid_index(cell - from).is_some_and(|index| grid[index] == Seen::Empty);
    let is_way_in = |&cell: &Cell| is_seen(cell) && walks.next(cell).is_some_and(|before| !is_seen(before));
    let own = f64::from(walks.from(from).unwrap_or(0));
    // Foes seldom go a long way round.
    let weighed = grid_offsets().map(|offset| from + offset).filter(is_way_in).map(|cell| {
        let (way, distance) = (cell - from).as_dvec2().normalize_and_length();
        let detour = f64::from(walks.from(cell).unwrap_or(0)) + distance - own;
        (way, 1.0 / (1.0 + detour.max(0.0) * DETOUR_COST))
    });
    weighed.fold((Vec2::ZERO, 0.0), |(sum, count), (way, weight)| (sum + way * weight, count + weight))
}
