//! A CSV file with a row for each tick of one player.

use std::collections::{BTreeMap, BTreeSet};

use super::file::Replay;
use super::{Playback, Player, Timeline};
use crate::sheet::Sheet;

const MAX_PLOT_COLUMNS: usize = 32;
const TICKS_PER_PIECE: u64 = 500;

impl<G: Playback> Timeline<G> {
    /// Everyone who is in the game at some tick, each with a name.
    pub fn players(&self) -> BTreeMap<Player, String> {
        let mut players = BTreeMap::new();
        self.walk(0, u64::MAX, |state| players.extend(state.players()));
        players
    }

    /// The game's own columns come first, and then the values that the player's bot plotted.
    pub fn telemetry_csv(&self, player: Player) -> String {
        telemetry_csv(player, |visit| _ = self.walk(0, u64::MAX, visit), [])
    }
}

/// A file of the ticks that `walk` shows its argument, and then of `later_rows`, which have no plotted values.
pub fn telemetry_csv<G: Playback>(
    player: Player,
    walk: impl Fn(&mut dyn FnMut(&G)),
    later_rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut text = String::new();
    write_csv(player, walk, later_rows, |rows| text += rows);
    text
}

impl Replay<'_> {
    /// As [`Timeline::telemetry_csv`], but handed to `write` a piece at a time. It ends where the file has a fault.
    pub fn write_telemetry_csv<G: Playback>(&self, player: Player, write: impl FnMut(&str)) {
        write_csv::<G>(player, |visit| _ = self.walk(visit), [], write);
    }
}

/// `walk` shows its argument every tick. It runs twice, since the headings depend on all of them.
fn write_csv<G: Playback>(
    player: Player,
    walk: impl Fn(&mut dyn FnMut(&G)),
    later_rows: impl IntoIterator<Item = Vec<String>>,
    mut write: impl FnMut(&str),
) {
    let (mut names, mut columns) = (BTreeSet::<String>::new(), None);
    walk(&mut |state| {
        columns.get_or_insert_with(|| state.columns());
        for (name, _) in plots(state, player) {
            if names.len() < MAX_PLOT_COLUMNS && !names.contains(name) {
                names.insert(name.clone());
            }
        }
    });
    let headings = Vec::from_iter(names.iter().map(|name| format!("plot: {name}")));
    let mut sheet = Sheet::new(
        columns.unwrap_or(G::COLUMNS.into()).into_iter().chain(headings.iter().map(String::as_str)),
    );
    walk(&mut |state| {
        let Some(row) = state.telemetry(player) else { return };
        let value = |name: &String| Some(plots(state, player).find(|plot| plot.0 == *name)?.1.to_string());
        sheet.add_row(row.into_iter().chain(names.iter().map(|name| value(name).unwrap_or_default())));
        if state.tick().is_multiple_of(TICKS_PER_PIECE) {
            write(&sheet.take_text());
        }
    });
    for row in later_rows {
        sheet.add_row(row.into_iter().chain(names.iter().map(|_| String::new())));
    }
    write(&sheet.finish());
}

fn plots<G: Playback>(state: &G, player: Player) -> impl Iterator<Item = &(String, f32)> {
    state.layers(player).into_iter().flat_map(|layers| layers.plots())
}
