//! The lap-record boards, one for each track geometry and car.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Entry, Outgoing, Venue};
use crate::link::{ConnId, MAX_BOARD_ENTRIES, Record};
use crate::race::seconds;
use crate::race::world::LineCrossing;

/// For each board, its names and ticks, fastest first. Of equal times the earlier stays ahead.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Boards(BTreeMap<String, Vec<(String, u32)>>);

impl Boards {
    /// Returns whether the board changed.
    fn enter(&mut self, record: &Record) -> bool {
        let board = self.0.entry(record.board.clone()).or_default();
        let index = board.partition_point(|&(_, ticks)| ticks <= record.ticks);
        if index >= MAX_BOARD_ENTRIES || board[..index].iter().any(|(name, _)| *name == record.name) {
            return false;
        }
        board.retain(|(name, _)| *name != record.name);
        board.insert(index, (record.name.clone(), record.ticks));
        board.truncate(MAX_BOARD_ENTRIES);
        true
    }
}

impl Venue {
    /// Merges records from the host's store.
    pub fn handle_records(&mut self, records: &[Record]) {
        let board = self.settings.setup.board();
        let changes =
            records.iter().filter(|record| self.boards.enter(record) && record.board == board).count();
        if changes > 0 {
            self.send_leaderboard(self.audience());
        }
    }

    /// The board of the current track and car.
    pub fn leaderboard(&self) -> Vec<Entry> {
        self.leaderboard_of(&self.settings.setup.board())
    }

    /// The board that a setup names. For the kinematic car, that is the track's fingerprint.
    pub fn leaderboard_of(&self, name: &str) -> Vec<Entry> {
        let board = self.boards.0.get(name).into_iter().flatten();
        let entry = |((name, ticks), rank): (&(String, u32), usize)| Entry {
            rank,
            name: name.clone(),
            best_lap: seconds((*ticks).into()),
        };
        board.zip(1..).map(entry).collect()
    }

    /// A lap with another mu than the board's is no record there.
    pub(super) fn enter_records(&mut self) {
        if *self.world.model() != self.settings.setup.car {
            return;
        }
        let mut changed = false;
        for (seat, car) in self.seats.iter().zip(self.world.cars()) {
            let Some(LineCrossing { time: Some(time), clean: true }) = car.crossing else { continue };
            let record = Record {
                board: self.settings.setup.board(),
                name: seat.name.to_string(),
                ticks: time.try_into().unwrap_or(u32::MAX),
            };
            if self.boards.enter(&record) {
                changed = true;
                self.outbox.push_back(Outgoing::Record(record));
            }
        }
        if changed {
            self.send_leaderboard(self.audience());
        }
    }

    pub(super) fn send_leaderboard(&mut self, to: Vec<ConnId>) {
        let track = self.world.track().name().into();
        self.outbox.push_back(Outgoing::Leaderboard { to, track, entries: self.leaderboard() });
    }
}
