//! Each player's last ten seconds, for plots.

use std::collections::{BTreeMap, VecDeque};

use botyard_core::draw::DrawingLayers;
use botyard_core::replay::Player;

use super::Debuggable;

/// One player's reading and drawings at one tick.
pub struct Step<G: Debuggable> {
    pub tick: u64,
    pub reading: G::Reading,
    /// What its bot had drawn. The field keeps the name that it was released with.
    pub easel: DrawingLayers,
}

/// Each player's latest steps.
pub struct History<G: Debuggable>(BTreeMap<Player, VecDeque<Step<G>>>);

/// In ticks.
pub fn window<G: Debuggable>() -> u64 {
    10 * G::TICK_RATE_HZ
}

impl<G: Debuggable> Default for History<G> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<G: Debuggable> History<G> {
    pub fn see(&mut self, state: &G::State) {
        let tick = G::tick_in(state);
        for (player, reading, layers) in G::readings(state) {
            let steps = self.0.entry(player).or_default();
            steps.drain(..steps.partition_point(|step| step.tick + window::<G>() < tick));
            steps.truncate(steps.partition_point(|step| step.tick < tick));
            steps.push_back(Step { tick, reading, easel: layers.clone() });
        }
        self.0.retain(|_, steps| steps.back().is_some_and(|last| last.tick == tick));
    }

    /// Oldest first.
    pub fn of(&self, player: Option<Player>) -> impl DoubleEndedIterator<Item = &Step<G>> + Clone {
        player.and_then(|player| self.0.get(&player)).into_iter().flatten()
    }

    /// Each value that `read` finds, with its place from 0, ten seconds ago, to 1, now.
    pub fn series(&self, player: Option<Player>, read: impl Fn(&Step<G>) -> Option<f64>) -> Vec<(f64, f64)> {
        let now = self.of(player).next_back().map_or(0, |step| step.tick);
        let place = |step: &Step<G>| 1.0 - (now - step.tick) as f64 / window::<G>() as f64;
        self.of(player).filter_map(|step| Some((place(step), read(step)?))).collect()
    }
}
