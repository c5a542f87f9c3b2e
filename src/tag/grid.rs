//! The shape of a robot's sensor grid: its size, the order of its cells, and which of them are in range.

use super::map::Cell;

pub const SENSOR_RANGE: i32 = 20;
pub const GRID_SIZE: usize = 2 * SENSOR_RANGE as usize + 1;
pub const GRID_CELLS: usize = GRID_SIZE * GRID_SIZE;

/// Each grid cell's offset from the robot's, in the order of a grid.
pub fn grid_offsets() -> impl Iterator<Item = Cell> {
    (-SENSOR_RANGE..=SENSOR_RANGE).flat_map(|z| (-SENSOR_RANGE..=SENSOR_RANGE).map(move |x| Cell::new(x, z)))
}

pub fn grid_index(offset: Cell) -> Option<usize> {
    let [col, row] = (offset + SENSOR_RANGE).to_array().map(|index| index as usize);
    (col < GRID_SIZE && row < GRID_SIZE).then(|| row * GRID_SIZE + col)
}

pub fn in_range(offset: Cell) -> bool {
    offset.length_squared() <= SENSOR_RANGE * SENSOR_RANGE
}
