//! Where the veteran goes while it has no foe to fight, and which way it watches.

use super::foes::{Foe, Foes};
use super::ground::ways_in;
use crate::math::{Vec2, uniform};
use crate::tag::map::{Cell, Distances, WORLD_SIZE, Zone, all_cells, cell_of, centre_of};
use crate::tag::sensors::{Reading, Sensors};
use crate::tag::zones::Zones;
use crate::tag::{Arena, Team, Tick};

/// For this long it lies in wait, since a team that walks into five ready guns loses.
const AMBUSH_TICKS: Tick = 900;
/// It lies in wait within this many steps of its start, at the best of this share of the cells there.
const AMBUSH_STEPS: u16 = 18;
const AMBUSH_CHOICE: f64 = 0.3;
/// After this many kills it stops waiting in its zone.
const ENOUGH_KILLS: usize = 3;
/// With fewer ticks than this left before it loses on zones, it stops to fight nobody.
const PRESSED_TICKS: u32 = 600;
/// In cells of walk: how much chance counts in the choice of a zone, and how much it counts to keep to a choice.
const ZONE_WHIM: f64 = 8.0;
const ZONE_HABIT: f64 = 10.0;
const WATCHED_CELLS: f64 = 12.0;

/// All that the team knows when it chooses.
pub struct Outlook<'a> {
    pub arena: &'a Arena,
    pub sensors: &'a Sensors,
    pub zones: Option<&'a Zones>,
    pub foes: &'a [Foe],
    pub seed: u64,
}

impl Outlook<'_> {
    pub fn living(&self) -> impl Iterator<Item = &Reading> {
        self.sensors.robots.iter().filter(|robot| robot.alive())
    }

    fn centre(&self) -> Vec2 {
        self.living().map(|robot| robot.pos).sum::<Vec2>() / self.living().count() as f64
    }

    /// Whether it goes after foes that stand still, wherever they are.
    pub fn besieges(&self) -> bool {
        self.zones.is_none() && self.sensors.tick >= AMBUSH_TICKS
    }

    pub fn holds_more_zones(&self) -> bool {
        self.zones
            .is_some_and(|zones| zones.held_by(self.sensors.team) > zones.held_by(1 - self.sensors.team))
    }

    /// If it keeps the zones that it has now.
    fn ticks_to_win(&self, zones: &Zones, team: Team) -> u32 {
        let missing = self.arena.config.zone_target().saturating_sub(zones.score[team]);
        missing.checked_div(zones.held_by(team) as u32).unwrap_or(u32::MAX)
    }

    /// Whether the foes will win on zones before a careful fight is over.
    pub fn is_pressed(&self) -> bool {
        let Some(zones) = self.zones else { return false };
        let ticks_to_win = |team: Team| self.ticks_to_win(zones, team);
        let (own, other) = (self.sensors.team, 1 - self.sensors.team);
        let left = ticks_to_win(other).min(self.sensors.time_remaining);
        let final_score = |team: Team| zones.score[team] + left * zones.held_by(team) as u32;
        left < PRESSED_TICKS && left < ticks_to_win(own) && final_score(own) <= final_score(other)
    }

    /// A zone, or else at first a place to lie in wait, and then a foe or a place to search.
    pub fn goal(&self, in_hand: Option<Cell>, beliefs: &Foes) -> Option<Cell> {
        let has_arrived = |goal: &Cell| self.living().any(|robot| robot.pos.distance(centre_of(*goal)) < 2.0);
        match (self.zones, self.sensors.tick) {
            (Some(zones), _) => self.zone_goal(zones, in_hand, beliefs.kills),
            (None, 0) => self.ambush(),
            (None, ..AMBUSH_TICKS) => in_hand.or(Some(cell_of(self.living().next()?.pos))),
            _ => (self.first_foe().or(in_hand.filter(|goal| !has_arrived(goal))))
                .or_else(|| beliefs.memory.least_searched(&self.arena.map, self.sensors, self.seed)),
        }
    }

    /// Of those that have been seen.
    pub fn nearest_foe(&self, to: Vec2) -> Option<Vec2> {
        let known = self.foes.iter().filter(|foe| foe.is_known).map(|foe| foe.pos);
        known.min_by(|a, b| a.distance(to).total_cmp(&b.distance(to)))
    }

    fn first_foe(&self) -> Option<Cell> {
        self.foes.iter().map(|foe| foe.cell).find(|&cell| self.arena.map.is_free(cell))
    }

    /// A place with room for all, to which foes can come from one direction only.
    fn ambush(&self) -> Option<Cell> {
        let (map, start) = (&self.arena.map, cell_of(self.sensors.robots[0].pos));
        let (own_walks, foes_walks) = (Distances::to(start, map), Distances::to(WORLD_SIZE - 1 - start, map));
        let is_choice = |&cell: &Cell| {
            own_walks.from(cell).is_some_and(|steps| steps <= AMBUSH_STEPS)
                && (0..9).all(|n| map.is_free(cell + Cell::new(n % 3 - 1, n / 3 - 1)))
                && uniform([self.seed, cell.x as u64, cell.y as u64, 0]) < AMBUSH_CHOICE
        };
        let spread = |cell: Cell| {
            let (sum, count) = ways_in(self.arena, cell, &foes_walks);
            (1.0 - sum.length() / count.max(f64::MIN_POSITIVE) + count / 100.0, cell)
        };
        all_cells().filter(is_choice).map(spread).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cell)| cell)
    }

    /// The team waits in the nearest zone, and stays while that wins. Otherwise it goes for those that the foes hold.
    fn zone_goal(&self, zones: &Zones, in_hand: Option<Cell>, kills: usize) -> Option<Cell> {
        let (own, other, from, tick) =
            (self.sensors.team, 1 - self.sensors.team, self.centre(), self.sensors.tick);
        let standing = |team: Team| (zones.held_by(team), zones.score[team]);
        let is_patient = tick < AMBUSH_TICKS
            && kills < ENOUGH_KILLS
            && self.ticks_to_win(zones, other) > 2 * PRESSED_TICKS;
        let stays = zones.held_by(other) == 0 || standing(own) > standing(other) || is_patient;
        let cost = |&(zone, &holder): &(&Zone, &Option<Team>)| {
            let whim = ZONE_WHIM * uniform([self.seed, zone.id.into(), 0, 1]);
            let habit = ZONE_HABIT * f64::from(in_hand.is_some_and(|goal| zone.contains(goal)));
            (holder != Some(if stays { own } else { other }), zone.middle().distance(from) + whim - habit)
        };
        let all = self.arena.map.zones().iter().zip(zones.holders()).map(|it| (cost(&it), it));
        let (_, (zone, holder)) = all.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        if holder.is_none() && self.living().any(|robot| zone.contains(cell_of(robot.pos))) {
            // A foe that it cannot see shares the zone, so it goes round.
            let draw = uniform([self.seed, (tick / 240).into(), 0, 2]);
            return Some(zone.cells[(draw * zone.cells.len() as f64) as usize % zone.cells.len()]);
        }
        in_hand.filter(|&goal| zone.contains(goal)).or(Some(zone.nearest_cell(from)))
    }

    /// A point in the direction from which foes are likeliest to show.
    pub fn watched(&self, goal: Option<Cell>) -> Option<Vec2> {
        let (map, centre) = (&self.arena.map, self.centre());
        let from = self
            .living()
            .map(|robot| robot.pos)
            .min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)))?;
        let holders = self.zones.map_or(&[][..], Zones::holders);
        let held = map.zones().iter().zip(holders).find(|it| *it.1 == Some(1 - self.sensors.team));
        let far_goal = goal.filter(|&goal| centre_of(goal).distance(from) > 4.0);
        let source = held.map(|(zone, _)| zone.nearest_cell(from)).or(self.first_foe()).or(far_goal)?;
        let (sum, _) = ways_in(self.arena, cell_of(from), &Distances::to(source, map));
        Some(from + sum.try_normalize()? * WATCHED_CELLS)
    }
}
