//! One player's every tick on a timeline, as CSV.

use std::collections::{BTreeMap, BTreeSet};

use super::{Playback, Player, Timeline};
use crate::sheet::Sheet;

const MAX_PLOT_COLUMNS: usize = 32;

impl<G: Playback> Timeline<G> {
    /// Everyone who is in the game at some tick, each with a name.
    pub fn players(&self) -> BTreeMap<Player, String> {
        let mut players = BTreeMap::new();
        self.walk(0, u64::MAX, |state| players.extend(state.players()));
        players
    }

    /// The game's own columns come first, and then the values that the player's bot plotted.
    pub fn telemetry_csv(&self, player: Player) -> String {
        let mut names = BTreeSet::<String>::new();
        self.walk(0, u64::MAX, |state| {
            for (name, _) in plots(state, player) {
                if names.len() < MAX_PLOT_COLUMNS && !names.contains(name) {
                    names.insert(name.clone());
                }
            }
        });
        let headings = Vec::from_iter(names.iter().map(|name| format!("plot: {name}")));
        let mut sheet = Sheet::new(G::COLUMNS.iter().copied().chain(headings.iter().map(String::as_str)));
        self.walk(0, u64::MAX, |state| {
            let Some(row) = state.telemetry(player) else { return };
            let value =
                |name: &String| Some(plots(state, player).find(|plot| plot.0 == *name)?.1.to_string());
            sheet.add_row(row.into_iter().chain(names.iter().map(|name| value(name).unwrap_or_default())));
        });
        sheet.finish()
    }
}

fn plots<G: Playback>(state: &G, player: Player) -> impl Iterator<Item = &(String, f32)> {
    state.layers(player).into_iter().flat_map(|layers| layers.plots())
}
