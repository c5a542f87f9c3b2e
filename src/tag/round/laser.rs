//! Shots. All are aimed before any does damage, so two robots can kill each other.

use super::{Commands, Robot, Round, Shot, Target};
use crate::tag::map::MIDDLE;
use crate::tag::shop::Item;
use crate::tag::{Arena, ROBOTS, RobotId, team_of};

impl Round {
    /// What the last step's shots hit, each with its shooter.
    pub fn hits(&self) -> impl Iterator<Item = (RobotId, Target)> + use<> {
        let hit =
            |robot: &Robot| Some((robot.id, robot.last_shot.filter(|shot| shot.tick == self.tick)?.hit?));
        self.robots.each_ref().map(hit).into_iter().flatten()
    }

    pub(super) fn fire(&mut self, arena: &Arena, commands: &Commands) {
        for id in (0..ROBOTS).filter(|&id| commands[id].shoot) {
            if self.robots[id].alive() && self.robots[id].cooldown == 0 {
                self.robots[id].last_shot = Some(self.trace(arena, &self.robots[id]));
                self.robots[id].cooldown = arena.config.laser_cooldown_ticks;
            }
        }
    }

    pub(super) fn take_damage(&mut self, arena: &Arena) {
        for (_, target) in self.hits() {
            match target {
                Target::Decoy(owner) => self.props[owner] = None,
                Target::Robot(id) => {
                    let robot = &mut self.robots[id];
                    robot.health = robot.health.saturating_sub(arena.config.laser_damage);
                    robot.hurt_at = Some(self.tick);
                }
            }
        }
    }

    fn trace(&self, Arena { config, map }: &Arena, shooter: &Robot) -> Shot {
        let (from, direction) = (shooter.pos(), shooter.direction(shooter.own_turret_yaw));
        let tracked = shooter.item == Some(Item::LaserTrack);
        let radius = if tracked { config.laser_track_hit_radius } else { config.robot_hit_radius };
        let reach = map.laser_reach(from, direction).min(config.laser_range.into());

        let foes = self.team(1 - shooter.team()).iter().filter(|foe| foe.alive());
        let decoys = self.props_of(Item::Decoy).filter(|&(owner, _)| team_of(owner) != shooter.team());
        let targets = (foes.map(|foe| (Target::Robot(foe.id), foe.offset)))
            .chain(decoys.map(|(owner, decoy)| (Target::Decoy(owner), decoy.at - MIDDLE)));
        let struck = targets.filter_map(|(target, offset)| {
            let (along, aside) =
                (direction.dot(offset - shooter.offset), direction.perp_dot(offset - shooter.offset));
            let entry = along - (radius * radius - aside * aside).sqrt();
            (along >= 0.0 && entry < reach).then_some((entry, target))
        });
        let first = struck.min_by(|a, b| a.0.total_cmp(&b.0));
        let length = first.map_or(reach, |(entry, _)| entry.max(0.0));
        Shot { tick: self.tick, from, to: from + direction * length, hit: first.map(|(_, target)| target) }
    }
}
