//! What the rules measured when a collision began, so that its verdict can be explained.

use crate::math::Vec2;
use crate::race::CarId;
use crate::race::car::Body;

/// The bodies are as they met, before the bump moved or slowed them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Incident {
    Contact {
        cars: [CarId; 2],
        bodies: [Body; 2],
        /// From the first car to the second.
        normal: Vec2,
        /// Each car's speed toward the other, along the normal.
        approach: [f64; 2],
        /// Whether those speeds put the car at fault.
        at_fault: [bool; 2],
        /// Whether the cap had just slowed the other car.
        excused: [bool; 2],
    },
    Wall {
        car: CarId,
        body: Body,
        outward: Vec2,
    },
}
