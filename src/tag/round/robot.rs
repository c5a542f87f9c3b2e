//! One robot, and what it can be told.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::{Deploy, Shot};
use crate::math::{Vec2, angle_of, unit_vector, wrap_angle};
use crate::replay::coarse;
use crate::tag::map::{Cell, MIDDLE, cell_of, centre_of};
use crate::tag::shop::Item;
use crate::tag::{Arena, RobotId, Team, Tick, team_of};

pub const FULL_HEALTH: u32 = 100;

/// The default stops the robot and holds its turret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub drive: f64,
    /// Positive turns right.
    pub turn: f64,
    /// The world's angle for the turret to slew to.
    pub aim: Option<f64>,
    pub shoot: bool,
    pub deploy: Option<Deploy>,
}

impl Command {
    /// With the same effect, and each number in its range.
    pub fn clamped(self) -> Self {
        let clamped = |input: f64| if input.is_nan() { 0.0 } else { input.clamp(-1.0, 1.0) };
        Self {
            drive: clamped(self.drive),
            turn: clamped(self.turn),
            aim: self.aim.filter(|aim| aim.is_finite()),
            ..self
        }
    }

    /// Rounded to what is short in a replay, as a house team's and a person's commands are.
    pub fn coarse(self) -> Self {
        Self { drive: coarse(self.drive), turn: coarse(self.turn), aim: self.aim.map(coarse), ..self }
    }
}

/// Its place is kept from the arena's middle, and team 1's angles half a turn round. So mirrored play
/// has mirrored rounding, and neither slot is favoured by even a bit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Robot {
    pub id: RobotId,
    pub health: u32,
    pub cooldown: Tick,
    pub item: Option<Item>,
    pub invisible_for: Tick,
    pub last_shot: Option<Shot>,
    pub hurt_at: Option<Tick>,
    pub(super) offset: Vec2,
    pub(super) own_yaw: f64,
    pub(super) own_turret_yaw: f64,
}

impl Robot {
    /// On its spawn, facing the middle.
    pub(super) fn spawn(id: RobotId, arena: &Arena, item: Option<Item>) -> Self {
        let offset = centre_of(arena.map.spawns()[id]) - MIDDLE;
        let own_yaw = angle_of(-offset * side(team_of(id)));
        Self {
            id,
            health: FULL_HEALTH,
            cooldown: 0,
            item,
            invisible_for: if item == Some(Item::Invisibility) {
                arena.config.invisibility_duration_ticks
            } else {
                0
            },
            last_shot: None,
            hurt_at: None,
            offset,
            own_yaw,
            own_turret_yaw: own_yaw,
        }
    }

    pub fn team(&self) -> Team {
        team_of(self.id)
    }

    pub fn alive(&self) -> bool {
        self.health > 0
    }

    pub fn pos(&self) -> Vec2 {
        self.offset + MIDDLE
    }

    pub fn cell(&self) -> Cell {
        cell_of(self.pos())
    }

    /// In (-pi, pi], as is the turret's.
    pub fn yaw(&self) -> f64 {
        wrap_angle(self.own_yaw + self.half_turn())
    }

    pub fn turret_yaw(&self) -> f64 {
        wrap_angle(self.own_turret_yaw + self.half_turn())
    }

    /// From its own angles to the world's.
    pub(super) fn half_turn(&self) -> f64 {
        PI * self.team() as f64
    }

    pub(super) fn direction(&self, own_angle: f64) -> Vec2 {
        unit_vector(own_angle) * side(self.team())
    }
}

fn side(team: Team) -> f64 {
    if team == 0 { 1.0 } else { -1.0 }
}
