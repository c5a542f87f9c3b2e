//! Lines of sight within a sensor grid. A line runs between two cells' centres, and is blocked by each
//! cell whose inside it crosses, or by two that meet at a corner that it passes through.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::grid::{GRID_CELLS, grid_index, grid_offsets, in_range};
use super::map::Cell;

/// A set of grid cells, by index.
#[derive(Clone, Copy)]
pub struct CellSet([u64; GRID_CELLS.div_ceil(64)]);

impl CellSet {
    const EMPTY: Self = Self([0; GRID_CELLS.div_ceil(64)]);

    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }
}

/// What each cell hides, and each pair that meets at a corner.
struct Shadows {
    out_of_range: CellSet,
    of_cells: Vec<CellSet>,
    of_corners: Vec<([usize; 2], CellSet)>,
}

static SHADOWS: LazyLock<Shadows> = LazyLock::new(|| {
    let (mut out_of_range, mut of_cells) = (CellSet::EMPTY, vec![CellSet::EMPTY; GRID_CELLS]);
    let mut of_corners = BTreeMap::new();
    for (target, offset) in grid_offsets().enumerate() {
        if !in_range(offset) {
            out_of_range.insert(target);
            continue;
        }
        let index = |steps: Cell| grid_index(steps * offset.signum()).expect("a line stays within the grid");
        let (size, mut steps) = (offset.abs(), Cell::ZERO);
        while steps != size {
            // Which edge the line reaches first, in whole numbers.
            steps += match ((2 * steps.x + 1) * size.y).cmp(&((2 * steps.y + 1) * size.x)) {
                Ordering::Less => Cell::X,
                Ordering::Greater => Cell::Y,
                Ordering::Equal => {
                    let pair = [index(steps + Cell::X), index(steps + Cell::Y)];
                    of_corners.entry(pair).or_insert(CellSet::EMPTY).insert(target);
                    Cell::ONE
                }
            };
            if steps != size {
                of_cells[index(steps)].insert(target);
            }
        }
    }
    Shadows { out_of_range, of_cells, of_corners: of_corners.into_iter().collect() }
});

/// The cells that cannot be seen from the grid's centre.
pub fn hidden(is_opaque: impl Fn(usize) -> bool) -> CellSet {
    let mut hidden = SHADOWS.out_of_range;
    let cells = SHADOWS.of_cells.iter().enumerate().filter(|&(index, _)| is_opaque(index));
    cells.for_each(|(_, shadow)| hidden.add(shadow));
    let corners = SHADOWS.of_corners.iter().filter(|(pair, _)| pair.iter().all(|&index| is_opaque(index)));
    corners.for_each(|(_, shadow)| hidden.add(shadow));
    hidden
}
