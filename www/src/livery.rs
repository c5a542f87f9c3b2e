//! Each car's or team's colours: the Okabe–Ito palette, which stays distinct with any colour vision.

use botyard_core::tag::{RobotId, team_of};
use serde::Serialize;
use tsify::Tsify;

const DARK: &str = "#0d1117";
const LIGHT: &str = "#ffffff";
/// With the ink that reads on each.
const PAINTS: [(&str, &str); 8] = [
    ("#e69f00", DARK),
    ("#56b4e9", DARK),
    ("#f0e442", DARK),
    ("#cc79a7", DARK),
    ("#009e73", DARK),
    ("#d55e00", DARK),
    ("#0072b2", LIGHT),
    ("#e6e8eb", DARK),
];

/// The number and colours of one car or robot.
#[derive(Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct Livery {
    pub number: usize,
    pub paint: &'static str,
    pub ink: &'static str,
    /// Of the wings. It tells apart cars of one paint.
    pub trim: &'static str,
}

impl Livery {
    pub fn of(index: usize) -> Self {
        let (paint, ink) = PAINTS[index % PAINTS.len()];
        let (trim, _) = PAINTS[(index + 3 * (index / PAINTS.len())) % PAINTS.len()];
        Self { number: index + 1, paint, ink, trim }
    }

    /// Sky blue and orange.
    pub fn of_robot(robot: RobotId) -> Self {
        Self { number: robot, ..Self::of(1 - team_of(robot)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_cars_of_the_largest_venue_look_alike() {
        let liveries = (0..botyard_core::race::settings::MAX_CAPACITY).map(Livery::of);
        assert_eq!(std::collections::BTreeSet::from_iter(liveries.map(|it| (it.paint, it.trim))).len(), 64);
    }
}
