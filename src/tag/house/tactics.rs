//! One robot's choices in the usual house team: whom to shoot, where to go, and when to use its item.

use super::memory::{Contact, Memory};
use super::navigator::Navigator;
use crate::math::{Vec2, angle_of, uniform, unit_vector, wrap_angle};
use crate::tag::map::{Cell, Distances, MIDDLE, Zone, all_cells, cell_of, centre_of};
use crate::tag::round::{Command, Deploy, FULL_HEALTH};
use crate::tag::sensors::{Reading, Seen, Sensors};
use crate::tag::shop::Item;
use crate::tag::zones::Zones;
use crate::tag::{Arena, DT_S, TEAM_SIZE, Team, Tick};

/// A contact is still worth a shot this long after it went out of sight.
const WARM_TICKS: Tick = 20;
/// One that our own smoke covers cannot see to leave, so it stays worth one for longer.
const SMOKED_TICKS: Tick = 200;
const RETHINK_TICKS: Tick = 30;
/// From nearer than this, a robot stands and fights.
const FIGHTING_RANGE: f64 = 9.0;
/// In cells. It varies which zone the team goes for first.
const ZONE_WHIM: f64 = 12.0;

/// A first goal for each robot: two groups, each to a point of the line half-way to the enemy.
pub fn opening(Arena { map, .. }: &Arena, sensors: &Sensors, seed: u64) -> [Option<Cell>; TEAM_SIZE] {
    let home = sensors.robots.iter().map(|robot| robot.pos).sum::<Vec2>() / TEAM_SIZE as f64;
    let across = (MIDDLE - home).normalize_or(Vec2::X).perp();
    let (centre, spread) = (26.0 * uniform([seed, 0, 0, 0]) - 13.0, 8.0 * uniform([seed, 1, 0, 0]));
    let walks = Distances::to(cell_of(sensors.robots[0].pos), map);
    sensors.robots.each_ref().map(|robot| {
        let point = MIDDLE + across * (centre + spread.copysign((robot.pos - home).dot(across)));
        let reachable = all_cells().filter(|&cell| walks.from(cell).is_some());
        reachable.min_by(|&a, &b| centre_of(a).distance(point).total_cmp(&centre_of(b).distance(point)))
    })
}

/// All that one robot knows when it chooses.
pub struct Situation<'a> {
    pub arena: &'a Arena,
    pub sensors: &'a Sensors,
    pub zones: Option<&'a Zones>,
    pub robot: &'a Reading,
    pub seed: u64,
}

impl Situation<'_> {
    pub fn decide(&self, memory: &mut Memory, navigator: &mut Navigator) -> Command {
        let (robot, tick) = (self.robot, self.sensors.tick);
        if tick % RETHINK_TICKS == 0 {
            navigator.goal = self.goal(memory, navigator.goal);
        }
        let nearest = self.nearest(memory).map(|contact| centre_of(contact.cell));
        let Some(target) = self.target(memory) else {
            let (drive, turn) = navigator.steer(self.arena, robot, tick);
            let watched = nearest.or(navigator.goal.map(centre_of));
            return Command {
                drive,
                turn,
                aim: watched.map(|point| angle_of(point - robot.pos)),
                ..Command::default()
            };
        };

        let line = self.aim_point(target) - robot.pos;
        let off_target = wrap_angle(angle_of(line) - robot.turret_yaw).abs();
        let shoot = robot.cooldown == 0 && off_target <= self.arena.config.turret_slew_rate * DT_S;
        target.shots += u32::from(shoot);
        // Laser Track hits from anywhere, and an invisible robot has nothing to fear from closing in.
        let range = match robot.item {
            Some(Item::LaserTrack) => f64::MAX,
            Some(Item::Invisibility) => FIGHTING_RANGE / 2.0,
            _ => FIGHTING_RANGE,
        };
        // A foe that is far away must not keep it from a zone.
        let range = if self.zones.is_some() { range.min(FIGHTING_RANGE) } else { range };
        let (drive, turn) = if line.length() < range {
            navigator.halt(robot, tick)
        } else {
            navigator.steer(self.arena, robot, tick)
        };
        Command { drive, turn, aim: Some(angle_of(line)), shoot, deploy: self.deploy(line) }
    }

    /// Of the contacts in its line of fire, the one that the team is already killing, or can all reach.
    fn target<'m>(&self, memory: &'m mut Memory) -> Option<&'m mut Contact> {
        let open = memory.contacts.iter_mut().filter(|it| self.is_warm(it) && self.can_hit(self.robot, it));
        let worth = |contact: &Contact| {
            let guns =
                self.sensors.robots.iter().filter(|mate| mate.alive() && self.can_hit(mate, contact)).count();
            let slew =
                wrap_angle(angle_of(centre_of(contact.cell) - self.robot.pos) - self.robot.turret_yaw).abs();
            let in_sight = if contact.seen_at == self.sensors.tick { 4.0 } else { 0.0 };
            in_sight + guns as f64 + f64::from(contact.shots.min(3)) - 2.0 * slew
        };
        open.map(|contact| (worth(contact), contact))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, contact)| contact)
    }

    fn is_warm(&self, contact: &Contact) -> bool {
        let smoked = || {
            self.sensors
                .robots
                .iter()
                .any(|mate| mate.cells_with(Seen::Smoke).any(|cell| cell.distance_squared(contact.cell) <= 9))
        };
        let age = self.sensors.tick - contact.seen_at;
        age <= WARM_TICKS || (age <= SMOKED_TICKS && smoked())
    }

    /// Thin walls and smoke are no cover from what a team-mate can see.
    fn can_hit(&self, robot: &Reading, contact: &Contact) -> bool {
        let (direction, distance) =
            (contact.likely_pos(self.sensors.tick) - robot.pos).normalize_and_length();
        self.arena.map.laser_reach(robot.pos, direction).min(self.arena.config.laser_range.into())
            > distance - 0.4
    }

    /// A foe in the corner of its cell survives shots at the centre, so later ones search the cell.
    fn aim_point(&self, contact: &Contact) -> Vec2 {
        let search = if contact.shots > 3 { 0.35 } else { 0.0 };
        contact.likely_pos(self.sensors.tick) + unit_vector(2.4 * f64::from(contact.shots)) * search
    }

    /// A decoy goes in the line of fire, and smoke on a foe that is close or has hurt us.
    fn deploy(&self, line: Vec2) -> Option<Deploy> {
        let item = self.robot.item?;
        let at = match item {
            Item::Decoy => self.robot.pos + line.clamp_length_max(4.0) / 2.0,
            Item::Smoke if self.robot.health < FULL_HEALTH || line.length() < FIGHTING_RANGE => {
                self.robot.pos + line
            }
            _ => return None,
        };
        self.arena.map.is_free(cell_of(at)).then_some(Deploy { item, at })
    }

    fn nearest<'m>(&self, memory: &'m Memory) -> Option<&'m Contact> {
        let contacts = memory.contacts.iter().filter(|contact| self.arena.map.is_free(contact.cell));
        contacts.min_by_key(|contact| contact.cell.distance_squared(cell_of(self.robot.pos)))
    }

    /// The nearest contact, or else the goal in hand, or else a place to search.
    fn goal(&self, memory: &Memory, in_hand: Option<Cell>) -> Option<Cell> {
        if let Some(zones) = self.zones {
            return self.zone_goal(zones);
        }
        let contact = self.nearest(memory).map(|contact| contact.cell);
        contact.or(in_hand).or_else(|| memory.least_searched(&self.arena.map, self.sensors, self.seed))
    }

    /// The first robot in each zone stays there. The others go to the nearest zone that the team does not hold.
    fn zone_goal(&self, zones: &Zones) -> Option<Cell> {
        let (all, robot) = (self.arena.map.zones().iter().zip(zones.holders()), self.robot);
        let living = || self.sensors.robots.iter().filter(|mate| mate.alive());
        let keeper = |zone: &Zone| living().find(|mate| zone.contains(cell_of(mate.pos))).map(|mate| mate.id);
        let from = living().map(|mate| mate.pos).sum::<Vec2>() / living().count() as f64;
        let cost = |&(zone, &holder): &(&Zone, &Option<Team>)| match keeper(zone) {
            Some(keeper) if keeper == robot.id => 0.0,
            _ if holder == Some(self.sensors.team) => 1000.0 + zone.middle().distance(robot.pos),
            _ => zone.middle().distance(from) + ZONE_WHIM * uniform([self.seed, zone.id.into(), 2, 0]),
        };
        let (zone, _) = all.min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        // Its robots spread over the zone, and change places now and then to find a foe that shares it.
        let draw = uniform([self.seed, robot.id as u64, (self.sensors.tick / 600).into(), 3]);
        Some(zone.cells[(draw * zone.cells.len() as f64) as usize % zone.cells.len()])
    }
}
