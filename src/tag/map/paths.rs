//! Walking distances over a map.

use std::collections::VecDeque;

use super::{CELLS, Cell, Map, index_of};

/// The steps north, south, east or west from each cell to one goal.
#[derive(Clone, Debug)]
pub struct Distances {
    pub goal: Cell,
    steps: Vec<u16>,
}

impl Distances {
    pub fn to(goal: Cell, map: &Map) -> Self {
        let (mut steps, mut edge) = (vec![u16::MAX; CELLS], VecDeque::from([(goal, 0)]));
        while let Some((cell, count)) = edge.pop_front() {
            if let Some(index) = index_of(cell).filter(|&index| map.is_free(cell) && steps[index] == u16::MAX)
            {
                steps[index] = count;
                edge.extend([Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y].map(|way| (cell + way, count + 1)));
            }
        }
        Self { goal, steps }
    }

    /// `None` if there is no way.
    pub fn from(&self, cell: Cell) -> Option<u16> {
        Some(self.steps[index_of(cell)?]).filter(|&steps| steps != u16::MAX)
    }

    /// The neighbour that is nearest the goal, without cutting a corner; `None` at the goal.
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let ways = (-1..=1).flat_map(|x| (-1..=1).map(move |y| Cell::new(x, y)));
        let open = |way: &Cell| {
            [*way, way.with_x(0), way.with_y(0)].iter().all(|side| self.from(cell + side).is_some())
        };
        let nearness = |next: &Cell| (self.from(*next), next.distance_squared(self.goal));
        ways.filter(open).map(|way| cell + way).min_by_key(nearness).filter(|&next| next != cell)
    }
}
