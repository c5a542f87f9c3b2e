//! Tells a bot's author what a shot hit, or why it missed. It knows the whole truth, so no agent is sent it.

use std::fmt;

use super::{Robot, Round, Target};
use crate::math::{Vec2, angle_of, unit_vector, wrap_angle};
use crate::tag::map::{Cell, cell_of};
use crate::tag::shop::Item;
use crate::tag::{Arena, RobotId};

/// A foe within this many radians of the beam is taken for its target, and so is one within this many cells.
const TARGET_ANGLE: f64 = 0.35;
const TARGET_CELLS: f64 = 1.5;
/// A turret that is nearer its aim than this has arrived.
const ARRIVED: f64 = 0.005;

/// What became of one shot. Lengths are in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShotOutcome {
    /// `health` is what the foe has left.
    Hit {
        foe: RobotId,
        health: u32,
    },
    HitDecoy,
    /// The turret was still `short` radians from the aim that it was given.
    Early {
        short: f64,
    },
    /// A solid wall stood between the shooter and the foe.
    Blocked {
        foe: RobotId,
        wall: Cell,
    },
    OutOfRange {
        foe: RobotId,
        distance: f64,
        range: u32,
    },
    /// `aside` is positive if the beam passed on the shooter's right of the foe.
    Wide {
        foe: RobotId,
        aside: f64,
        radius: f64,
        through_its_cell: bool,
    },
    AlreadyOut {
        foe: RobotId,
    },
    NoFoe,
}

impl Round {
    /// Of a robot's shot in the last step, if it fired. `aim` is what it was told in that step.
    pub fn shot_outcome(&self, arena: &Arena, shooter: RobotId, aim: Option<f64>) -> Option<ShotOutcome> {
        let robot = &self.robots[shooter];
        Some(match robot.last_shot.filter(|shot| shot.tick == self.tick)?.hit {
            Some(Target::Robot(foe)) => ShotOutcome::Hit { foe, health: self.robots[foe].health },
            Some(Target::Decoy(_)) => ShotOutcome::HitDecoy,
            None => self.why_missed(arena, robot, aim),
        })
    }

    fn why_missed(&self, Arena { config, map }: &Arena, robot: &Robot, aim: Option<f64>) -> ShotOutcome {
        let short = aim.map_or(0.0, |aim| wrap_angle(aim - robot.turret_yaw()).abs());
        if short > ARRIVED {
            return ShotOutcome::Early { short };
        }
        let (from, beam) = (robot.pos(), unit_vector(robot.turret_yaw()));
        let Some(target) = self.likely_target(robot, beam) else { return ShotOutcome::NoFoe };
        let (foe, line) = (target.id, target.pos() - from);
        let tracked = robot.item == Some(Item::LaserTrack);
        let radius = if tracked { config.laser_track_hit_radius } else { config.robot_hit_radius };
        let (along, aside, reach) = (beam.dot(line), line.perp_dot(beam), map.laser_reach(from, beam));
        if !self.stood_in_last_step(target) {
            ShotOutcome::AlreadyOut { foe }
        } else if reach < along.min(config.laser_range.into()) {
            ShotOutcome::Blocked { foe, wall: cell_of(from + beam * (reach + 1e-6)) }
        } else if along > f64::from(config.laser_range) {
            ShotOutcome::OutOfRange { foe, distance: line.length(), range: config.laser_range }
        } else {
            let crosses =
                |tenth: i32| cell_of(from + beam * (along + f64::from(tenth) / 10.0)) == target.cell();
            ShotOutcome::Wide { foe, aside, radius, through_its_cell: (-14..=14).any(crosses) }
        }
    }

    /// It may have died in the same step.
    fn stood_in_last_step(&self, robot: &Robot) -> bool {
        robot.alive() || robot.hurt_at == Some(self.tick)
    }

    /// The foe that is nearest the beam by angle. A wreck counts only if the beam passes close to it.
    fn likely_target(&self, shooter: &Robot, beam: Vec2) -> Option<&Robot> {
        let off_beam = |foe: &Robot| wrap_angle(angle_of(foe.pos() - shooter.pos()) - angle_of(beam)).abs();
        let is_near = |foe: &&Robot| {
            let line = foe.pos() - shooter.pos();
            beam.dot(line) > 0.0 && beam.perp_dot(line).abs() < TARGET_CELLS
                || self.stood_in_last_step(foe) && off_beam(foe) < TARGET_ANGLE
        };
        self.team(1 - shooter.team())
            .iter()
            .filter(is_near)
            .min_by(|a, b| off_beam(a).total_cmp(&off_beam(b)))
    }
}

impl ShotOutcome {
    pub fn is_hit(self) -> bool {
        matches!(self, Self::Hit { .. })
    }
}

impl fmt::Display for ShotOutcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Hit { foe, health: 0 } => write!(out, "Hit robot {foe}, and took it out"),
            Self::Hit { foe, health } => write!(out, "Hit robot {foe}, which has {health} health left"),
            Self::HitDecoy => write!(out, "Hit a decoy"),
            Self::Early { short } => {
                write!(
                    out,
                    "Missed: it fired while its turret was {:.1}° short of its aim",
                    short.to_degrees()
                )
            }
            Self::Blocked { foe, wall } => {
                write!(out, "Missed: the solid wall at ({}, {}) is in front of robot {foe}", wall.x, wall.y)
            }
            Self::OutOfRange { foe, distance, range } => {
                write!(out, "Missed: robot {foe} is {distance:.1} cells away, and a laser reaches {range}")
            }
            Self::Wide { foe, aside, radius, through_its_cell } => {
                let side = if aside > 0.0 { "right" } else { "left" };
                write!(
                    out,
                    "Missed: it passed {:.2} cells {side} of robot {foe}, and a hit needs {radius}",
                    aside.abs()
                )?;
                out.write_str(if through_its_cell {
                    ". It crossed the foe's cell, but the foe was not in the middle"
                } else {
                    ""
                })
            }
            Self::AlreadyOut { foe } => write!(out, "Missed: robot {foe} was already out"),
            Self::NoFoe => write!(out, "Missed: no foe was in that direction"),
        }
    }
}
