//! An arena's cells, spawns and zones. Points are `(x, z)`, kept in a vector's `x` and `y`; north is -z.

mod paths;
mod text;

pub use glam::IVec2 as Cell;
use serde::{Deserialize, Serialize};

pub use self::paths::Distances;
use super::ROBOTS;
use crate::math::Vec2;

pub const WORLD_SIZE: i32 = 48;
pub const CELLS: usize = (WORLD_SIZE * WORLD_SIZE) as usize;
/// One for each digit but 0.
pub const MAX_ZONES: usize = 9;
/// The point that a fair map is symmetric about.
pub const MIDDLE: Vec2 = Vec2::splat(WORLD_SIZE as f64 / 2.0);
/// A line that passes this near a corner goes through it, whichever way rounding falls.
const CORNER: f64 = 1e-9;

/// The first is the default.
const BUILT_IN: [(&str, &str); 2] = [
    ("urban", include_str!("../../../tracks/urban.txt")),
    ("industrial", include_str!("../../../tracks/industrial.txt")),
];

/// What one cell of a map is made of. The values are those on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Terrain {
    Free = 0,
    Solid = 1,
    /// Stops robots and sight, but not lasers.
    Thin = 2,
}

/// An arena's walls, and where each robot starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    id: String,
    /// Row by row, from the north-west.
    cells: Vec<Terrain>,
    spawns: [Cell; ROBOTS],
    zones: Vec<Zone>,
}

/// Floor that a team can hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Zone {
    /// Its digit in the map file.
    pub id: u8,
    /// Row by row, from the north-west.
    pub cells: Vec<Cell>,
}

impl Zone {
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.binary_search_by_key(&(cell.y, cell.x), |it| (it.y, it.x)).is_ok()
    }

    /// The mean of its cells, which may be a wall that it goes round.
    pub fn middle(&self) -> Vec2 {
        self.cells.iter().map(|&cell| centre_of(cell)).sum::<Vec2>() / self.cells.len() as f64
    }

    /// The centre of its cell that is nearest its middle, and so a place to drive to.
    pub fn spot(&self) -> Vec2 {
        centre_of(self.nearest_cell(self.middle()))
    }

    /// Its cell that is nearest to a point.
    pub fn nearest_cell(&self, to: Vec2) -> Cell {
        let distance = |cell: &Cell| centre_of(*cell).distance_squared(to);
        self.cells.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
    }
}

pub fn cell_of(point: Vec2) -> Cell {
    point.floor().as_ivec2()
}

pub fn centre_of(cell: Cell) -> Vec2 {
    cell.as_dvec2() + 0.5
}

/// A cell's place in a list of all cells, if it is on the map.
pub fn index_of(cell: Cell) -> Option<usize> {
    (cell.min_element() >= 0 && cell.max_element() < WORLD_SIZE)
        .then(|| (cell.y * WORLD_SIZE + cell.x) as usize)
}

pub fn all_cells() -> impl Iterator<Item = Cell> + Clone {
    (0..CELLS as i32).map(|index| Cell::new(index % WORLD_SIZE, index / WORLD_SIZE))
}

impl Map {
    pub fn built_in() -> Vec<Self> {
        BUILT_IN
            .iter()
            .map(|(id, text)| Self::from_text(id, text).expect("built-in maps are valid"))
            .collect()
    }

    /// Finds a built-in map however its name is capitalised.
    pub fn named(name: &str) -> Option<Self> {
        Self::built_in().into_iter().find(|map| map.id().eq_ignore_ascii_case(name.trim()))
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// Off the map, all is solid.
    pub fn at(&self, cell: Cell) -> Terrain {
        index_of(cell).map_or(Terrain::Solid, |index| self.cells[index])
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.at(cell) == Terrain::Free
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Terrain]> {
        self.cells.chunks(WORLD_SIZE as usize)
    }

    /// By robot id. Agents are not told these.
    pub fn spawns(&self) -> &[Cell; ROBOTS] {
        &self.spawns
    }

    /// In the order of their digits.
    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// How far a laser gets from `origin` along a unit vector before a solid cell.
    pub fn laser_reach(&self, origin: Vec2, direction: Vec2) -> f64 {
        let (mut cell, step) = (cell_of(origin), direction.signum().as_ivec2());
        let solid = |cell| self.at(cell) == Terrain::Solid;
        loop {
            let edges = centre_of(cell) + step.as_dvec2() / 2.0;
            // `min` turns the NaN of a line along an edge into a distance that is never reached.
            let reach = ((edges - origin) / direction).abs().to_array().map(|reach| reach.min(f64::MAX));
            let [across, down] = [reach[0] <= reach[1] + CORNER, reach[1] <= reach[0] + CORNER];
            let pinched = across && down && solid(cell + step.with_y(0)) && solid(cell + step.with_x(0));
            cell += step * Cell::new(across.into(), down.into());
            if pinched || solid(cell) {
                return reach[0].min(reach[1]);
            }
        }
    }
}
