//! What the rules measured when a collision began, so that its verdict can be explained.

use super::World;
use crate::math::Vec2;
use crate::race::CarId;
use crate::race::car::Body;
use crate::race::track::ObstacleKind;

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
    /// An obstacle counts as a wall.
    Wall { car: CarId, body: Body, outward: Vec2 },
}

impl World {
    /// The obstacle that a car began to touch in the last step, if it did.
    pub fn obstacle_hit_by(&self, id: CarId) -> Option<ObstacleKind> {
        let body = self.incidents.iter().find_map(|incident| match incident {
            Incident::Wall { car, body, .. } if *car == id => Some(body),
            _ => None,
        })?;
        let index = self.track.obstacle_under(&body.into(), self.car(id)?.place)?;
        Some(self.track.obstacles()[index].kind)
    }

    /// In words, for a car that the last step judged to have hit a wall.
    pub(crate) fn what_stopped(&self, id: CarId) -> String {
        self.obstacle_hit_by(id).map_or("the wall".into(), |kind| format!("a {}", kind.name()))
    }
}
