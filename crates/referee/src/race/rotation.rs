//! Draws each round's heats, so that every entrant starts once from each grid slot and its rivals keep changing.
//! Stored results depend on the exact draw.

use botyard_core::math::uniform;

/// The entrants stand in rings, one for each heat, with a place for each grid slot. A round turns each ring by
/// a different amount, and then deals the entrants of each slot out to the heats.
#[derive(Clone, Copy, Debug)]
pub struct Rotation {
    pub rounds: usize,
    entrants: usize,
    rings: usize,
    slots: usize,
}

impl Rotation {
    /// Without `rounds`, there is one for each slot.
    pub fn new(entrants: usize, heats_a_round: usize, rounds: Option<usize>) -> Self {
        let slots = entrants.div_ceil(heats_a_round);
        Self { rounds: rounds.unwrap_or(slots), entrants, rings: heats_a_round, slots }
    }

    /// Each in the order of its grid.
    pub fn heats(&self, round: usize, seed: u64) -> Vec<Vec<usize>> {
        // Fewer rounds than slots are spread evenly over the grid.
        let (turns, cycle) = (self.rounds.min(self.slots), round / self.slots);
        let field = shuffled(self.entrants, seed, [0, cycle, 0]);
        let turn_of = |ring| shuffled(turns, seed, [1, cycle, ring])[round % turns] * self.slots / turns;
        let turned = Vec::from_iter((0..self.rings).map(turn_of));
        let mut heats = vec![Vec::new(); self.rings];
        for slot in 0..self.slots {
            let from = |ring: usize| field.get((slot + turned[ring]) % self.slots * self.rings + ring);
            // A ring's gap falls to the heat of its own number, so that no heat is two short.
            let open =
                shuffled(self.rings, seed, [2, round, slot]).into_iter().filter(|&heat| from(heat).is_some());
            (0..self.rings).filter_map(from).zip(open).for_each(|(&entrant, heat)| heats[heat].push(entrant));
        }
        heats
    }
}

/// The numbers below `count`, in an order that depends on the seed and the key alone.
fn shuffled(count: usize, seed: u64, [purpose, when, which]: [usize; 3]) -> Vec<usize> {
    let mut numbers = Vec::from_iter(0..count);
    let seed = seed.wrapping_add(purpose as u64);
    numbers.sort_by_cached_key(|&n| uniform([seed, when as u64, which as u64, n as u64]).to_bits());
    numbers
}
