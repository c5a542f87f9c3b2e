//! What the veteran believes of the other team: the foes in sight, and those that seem to stand where it cannot see.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::math::Vec2;
use crate::tag::house::memory::{Contact, Memory};
use crate::tag::map::{Cell, WORLD_SIZE, cell_of, centre_of};
use crate::tag::sensors::{Seen, Sensors};
use crate::tag::shop::KILL_REWARD;
use crate::tag::{Arena, TEAM_SIZE, Tick};

/// A foe that has kept its cell for this long is taken to stay there.
const STILL_TICKS: Tick = 40;
/// A moving foe is worth a shot for this long after it went out of sight, and is feared for longer.
const WARM_TICKS: Tick = 6;
const FEARED_TICKS: Tick = 240;
/// Shots beyond those that should kill, after which nobody can be in a place.
const SPARE_SHOTS: u32 = 2;

/// One foe, as far as the team knows.
#[derive(Clone, Copy, Debug)]
pub struct Foe {
    pub cell: Cell,
    pub pos: Vec2,
    pub shots: u32,
    pub is_seen: bool,
    pub is_still: bool,
    /// Whether it is likely to be just there.
    pub is_target: bool,
    /// Whether it has been seen at all.
    pub is_known: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Foes {
    pub memory: Memory,
    /// Out of sight: where foes stood still, and where they started.
    lurkers: Vec<Lurker>,
    money: u32,
    pub kills: usize,
    /// The cells of the last tick's targets, each with the shots that it has had.
    fired_at: Vec<(Cell, u32)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Lurker {
    cell: Cell,
    shots: u32,
    is_known: bool,
}

impl Foes {
    /// A fair map is symmetric, so the foes start opposite the team's own robots.
    pub fn at_start(arena: &Arena, sensors: &Sensors) -> Self {
        let opposite = sensors.robots.iter().map(|robot| WORLD_SIZE - 1 - cell_of(robot.pos));
        let lurkers = opposite.filter(|&cell| arena.map.is_free(cell)).map(|cell| Lurker {
            cell,
            shots: 0,
            is_known: false,
        });
        Self { lurkers: lurkers.collect(), money: sensors.money, ..Self::default() }
    }

    pub fn update(&mut self, arena: &Arena, sensors: &Sensors) {
        let tick = sensors.tick;
        self.memory.update(sensors);
        let contacts = &mut self.memory.contacts;
        for contact in contacts.iter_mut().filter(|it| it.seen_at == tick) {
            if let Some(index) = self.lurkers.iter().position(|it| it.cell == contact.cell) {
                contact.shots += self.lurkers.swap_remove(index).shots;
                contact.entry = (Cell::ZERO, tick.saturating_sub(STILL_TICKS));
            }
        }
        if contacts.iter().any(|it| it.entry.0 != Cell::ZERO) {
            self.lurkers.retain(|it| it.is_known);
        }
        let gone = contacts.extract_if(.., |it| it.seen_at != tick && is_still(it));
        self.lurkers.extend(gone.map(|it| Lurker { cell: it.cell, shots: it.shots, is_known: true }));

        // A kill pays at once, which tells of it even out of sight.
        let kills = (sensors.money.saturating_sub(self.money) / KILL_REWARD) as usize;
        (self.money, self.kills) = (sensors.money, self.kills + kills);
        let is_clear =
            |cell| sensors.robots.iter().any(|robot| matches!(robot.reads(cell), Seen::Empty | Seen::Friend));
        let is_seen = |cell: Cell| {
            contacts
                .iter()
                .any(|it| it.seen_at == tick && it.cell.distance_squared(cell) <= 1 && it.shots > 0)
        };
        let mut fallen = std::mem::take(&mut self.fired_at);
        fallen.sort_by_key(|&(cell, shots)| (!is_clear(cell), is_seen(cell), Reverse(shots)));
        fallen.dedup_by_key(|(cell, _)| *cell);
        let is_dead = |cell: Cell| fallen.iter().take(kills).any(|(at, _)| at.distance_squared(cell) <= 2);
        self.lurkers.retain(|it| {
            !is_clear(it.cell) && !is_dead(it.cell) && it.shots < hits_to_kill(arena) + SPARE_SHOTS
        });
        contacts.retain(|it| it.seen_at == tick || !is_dead(it.cell));
        self.lurkers.drain(..self.lurkers.len().saturating_sub(2 * TEAM_SIZE));
    }

    pub fn all(&self, tick: Tick) -> Vec<Foe> {
        let fresh = self.memory.contacts.iter().filter(|it| tick - it.seen_at < FEARED_TICKS);
        let contacts = fresh.map(|it| Foe {
            cell: it.cell,
            pos: it.likely_pos(tick),
            shots: it.shots,
            is_seen: it.seen_at == tick,
            is_still: is_still(it),
            is_target: tick - it.seen_at <= WARM_TICKS,
            is_known: true,
        });
        let lurkers = self.lurkers.iter().map(|&Lurker { cell, shots, is_known }| Foe {
            cell,
            pos: centre_of(cell),
            shots,
            is_seen: false,
            is_still: true,
            is_target: true,
            is_known,
        });
        contacts.chain(lurkers).collect()
    }

    pub fn note_shot(&mut self, at: Cell) {
        let contacts = self.memory.contacts.iter_mut().map(|it| (it.cell, &mut it.shots));
        let mut all = contacts.chain(self.lurkers.iter_mut().map(|it| (it.cell, &mut it.shots)));
        if let Some((_, shots)) = all.find(|(cell, _)| *cell == at) {
            *shots += 1;
            self.fired_at.push((at, *shots));
        }
    }
}

fn is_still(contact: &Contact) -> bool {
    contact.seen_at >= contact.entry.1 + STILL_TICKS
}

pub fn hits_to_kill(arena: &Arena) -> u32 {
    crate::tag::round::FULL_HEALTH.div_ceil(arena.config.laser_damage.max(1))
}
