//! The telemetry of what is on show, from the start of its race or match.

use std::cell::Cell;

use botyard_core::names::file_stem;
use botyard_core::replay::file::Replay;
use botyard_core::replay::{Player, telemetry_csv};
use serde::Serialize;
use tsify::Tsify;

use super::{Debuggable, Debugger};

/// One player's telemetry as a file.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TelemetryFile {
    name: String,
    csv: String,
    /// What it holds, for the person who asked for it.
    summary: String,
}

impl<G: Debuggable> Debugger<G> {
    /// If the timeline begins in the middle of the game on show, the `source` of the replay file that has the rest.
    pub fn source_of_missing_start(&self) -> Option<u32> {
        Some(self.missing_start()?.0)
    }

    /// `recording` is the file from that source. `None` without a timeline.
    pub fn telemetry_file(&self, player: Player, recording: Option<&[u8]>) -> Option<TelemetryFile> {
        let (timeline, start) = (self.timeline()?, self.missing_start().map(|(_, start)| start));
        let recording = recording.and_then(|bytes| Replay::read(bytes).ok());
        let branch = self.review.as_ref().and_then(|review| review.open_branch.as_ref());
        let lacks_start = Cell::new(start.is_some());
        let walk = |visit: &mut dyn FnMut(&G)| {
            // The source's newest file may be of an earlier game.
            let is_missing = |it: &G| {
                it.tick() < timeline.first_tick() && G::recording_of(it.state()).map(|it| it.1) == start
            };
            let visit_missing = |it: &G| {
                if is_missing(it) {
                    lacks_start.set(false);
                    visit(it);
                }
            };
            _ = recording.as_ref().map(|replay| replay.walk(visit_missing));
            timeline.walk(0, branch.map_or(u64::MAX, |branch| branch.tick), visit);
        };
        let branch_rows = branch.filter(|branch| branch.player == player).into_iter().flat_map(|it| &it.rows);
        let csv =
            telemetry_csv(player, walk, branch_rows.map(|row| row.split(',').map(Into::into).collect()));

        let (_, who) = self.players().into_iter().find(|(it, _)| *it == player)?;
        let rows = csv.lines().count().saturating_sub(1);
        let mut summary = format!("Exported {rows} {} of {who}", if rows == 1 { "tick" } else { "ticks" });
        summary += if branch.is_some() { ", going on into your branch." } else { "." };
        if lacks_start.get() {
            summary +=
                " The start is missing: this page did not see it, and can reach no replay that has it.";
        }
        let name = format!(
            "telemetry-{}{}.csv",
            file_stem(&who, &player.to_string()),
            branch.map_or("", |_| "-branch")
        );
        Some(TelemetryFile { name, csv, summary })
    }

    fn missing_start(&self) -> Option<(u32, u64)> {
        let first = G::recording_of(self.timeline()?.seek(0).state.state())?;
        let is_on_show = G::recording_of(self.state()?).is_none_or(|shown| shown == first);
        (is_on_show && first.1 < self.span().0).then_some(first)
    }
}
