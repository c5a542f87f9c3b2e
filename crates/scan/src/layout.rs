//! A track's cells, laid out in the order in which rays read them.

use botyard_core::math::{Vec2, seen_from};
use botyard_core::race::track::Scanner;
use botyard_core::race::track::shape::at;

/// A walk tests this many gates between two branches.
pub const GATES_AT_ONCE: usize = 4;
/// No ray passes between these posts, since every comparison with them is false.
const SHUT: Gate = Gate { left: Vec2::NAN, right: Vec2::NAN };

#[derive(Debug)]
pub struct Layout {
    /// Every point is relative to this one, so that map coordinates lose no digits.
    pub centre: Vec2,
    /// Each cell's way out in the direction of travel, and then the first few again.
    pub onward: Vec<Gate>,
    /// The same against the direction of travel, from the last cell.
    pub backward: Vec<Gate>,
    pub legs: Vec<Leg>,
}

/// As a ray that passes it sees it.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub left: Vec2,
    pub right: Vec2,
}

/// A cell's segment of the centerline.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub direction: Vec2,
    /// Along `direction`, and to the left of it.
    pub start: Vec2,
    /// 0 for a cell that is not plain. Its gates are shut, and a ray that stops there is cast again on its own.
    pub length: f64,
}

impl Layout {
    pub fn of(scanner: &Scanner) -> Self {
        let (cells, points) = (scanner.cells(), &scanner.track().file().centerline);
        let (centre, count) = (points[0], cells.len());
        let gate = |cell: usize, [left, right]: [Vec2; 2]| match cells[cell].is_plain() {
            true => Gate { left: left - centre, right: right - centre },
            false => SHUT,
        };
        let onward = |cell: usize| gate(cell, at(cells, cell, 1).entry_posts());
        let backward = |cell: usize| {
            let [left, right] = cells[cell].entry_posts();
            gate(cell, [right, left])
        };
        let leg = |cell: usize| {
            let step = at(points, cell, 1) - points[cell];
            let (direction, length) =
                (step / step.length(), if cells[cell].is_plain() { step.length() } else { 0.0 });
            Leg { direction, start: seen_from(direction, points[cell] - centre), length }
        };
        Self {
            centre,
            onward: (0..count).cycle().take(count + GATES_AT_ONCE).map(onward).collect(),
            backward: (0..count).rev().cycle().take(count + GATES_AT_ONCE).map(backward).collect(),
            legs: (0..count).map(leg).collect(),
        }
    }
}
