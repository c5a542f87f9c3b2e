//! What the team has seen: where enemies were, and which parts of the map it has looked at.

use serde::{Deserialize, Serialize};

use crate::math::{Vec2, uniform};
use crate::tag::map::{Cell, Distances, Map, WORLD_SIZE, all_cells, cell_of, centre_of};
use crate::tag::sensors::{Seen, Sensors};
use crate::tag::{TICK_RATE_HZ, Tick};

const FORGET_AFTER: Tick = 12 * TICK_RATE_HZ;
/// The ticks in which a robot crosses a cell.
const CROSSING: f64 = 15.0;
const SURVEY_EVERY: Tick = 15;

/// An enemy, or its decoy: a grid does not say which.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contact {
    pub cell: Cell,
    pub seen_at: Tick,
    /// The shots that the team has fired at it.
    pub shots: u32,
    /// The step by which it came into its cell, and when.
    pub entry: (Cell, Tick),
}

impl Contact {
    /// A grid gives only the cell, but a robot that has just come in is still near that edge.
    pub fn likely_pos(&self, tick: Tick) -> Vec2 {
        let crossed = f64::from(tick - self.entry.1) / CROSSING;
        let along = if crossed < 1.5 { crossed.min(0.8) - 0.5 } else { 0.0 };
        centre_of(self.cell) + self.entry.0.as_dvec2() * along
    }
}

/// The house team's sightings in this round.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    pub contacts: Vec<Contact>,
    /// When each of the lookouts was last in sight; 0 for never.
    surveyed_at: Vec<Tick>,
}

/// Every other cell of every other row, which is enough to tell what has been searched.
fn lookouts() -> impl Iterator<Item = Cell> {
    all_cells().filter(|cell| cell.x % 2 == 1 && cell.y % 2 == 1)
}

impl Memory {
    pub fn update(&mut self, Sensors { tick, robots, .. }: &Sensors) {
        let mut foes: Vec<Cell> = robots.iter().flat_map(|robot| robot.cells_with(Seen::Foe)).collect();
        foes.sort_by_key(Cell::to_array);
        foes.dedup();
        // Those that stood still are matched first, so that a neighbour does not take their place.
        for reach in [0, 1] {
            for contact in self.contacts.iter_mut().filter(|contact| contact.seen_at != *tick) {
                let Some(index) =
                    foes.iter().position(|foe| (foe - contact.cell).abs().max_element() == reach)
                else {
                    continue;
                };
                let cell = foes.remove(index);
                if cell != contact.cell {
                    contact.entry = (cell - contact.cell, *tick);
                }
                (contact.cell, contact.seen_at) = (cell, *tick);
            }
        }
        let clear = |cell| robots.iter().any(|robot| matches!(robot.reads(cell), Seen::Empty | Seen::Friend));
        for contact in self.contacts.iter_mut().filter(|it| it.seen_at + 1 == *tick && clear(it.cell)) {
            // It has died, or stepped out of sight the way that it was going.
            contact.cell += contact.entry.0;
        }
        self.contacts
            .retain(|it| it.seen_at == *tick || (tick - it.seen_at < FORGET_AFTER && !clear(it.cell)));
        self.contacts.extend(foes.into_iter().map(|cell| Contact {
            cell,
            seen_at: *tick,
            shots: 0,
            entry: (Cell::ZERO, *tick),
        }));

        self.surveyed_at.resize((WORLD_SIZE * WORLD_SIZE / 4) as usize, 0);
        if tick % SURVEY_EVERY == 0 {
            lookouts()
                .zip(&mut self.surveyed_at)
                .filter(|(cell, _)| clear(*cell))
                .for_each(|(_, at)| *at = tick + 1);
        }
    }

    /// Where to search next: what has gone unseen longest, at a fair walk from the team's first robot. That keeps the
    /// team together.
    pub fn least_searched(&self, map: &Map, sensors: &Sensors, seed: u64) -> Option<Cell> {
        let leader = sensors.robots.iter().find(|mate| mate.alive())?;
        let walks = Distances::to(cell_of(leader.pos), map);
        let cost = |(cell, &seen_at): (Cell, &Tick)| {
            let whim = 200.0 * uniform([seed, (sensors.tick / 600).into(), walks.from(cell)?.into(), 1]);
            Some((f64::from(seen_at) + 4.0 * (f64::from(walks.from(cell)?) - 25.0).abs() + whim, cell))
        };
        lookouts()
            .zip(&self.surveyed_at)
            .filter_map(cost)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, cell)| cell)
    }
}
