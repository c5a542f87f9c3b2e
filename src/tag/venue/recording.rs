//! What a room writes down, and when.

pub use super::entries::{Entry, Input};
use super::entries::{Opening, hash};
use super::{Room, TagPlayback};
use crate::replay::Saving;
use crate::replay::file::Label;
use crate::tag::round::Command;

impl Room {
    pub(super) fn record_tick(&mut self) {
        let inputs = || self.applied.map(|command| (command != Command::default()).then(|| command.into()));
        self.recorder.log_tick(|| Entry::Tick(inputs().into(), hash(&self.contest)));
    }

    pub(super) fn record_round_start(&mut self) {
        if self.ticks == 0 && self.recorder.saving != Saving::Nothing {
            let (arena, names) = (self.contest.arena(), self.names());
            let label = Label::of::<TagPlayback>(arena.map.id(), &[&names[0], &names[1]]);
            let (house, map_id) = ([0, 1].map(|team| self.is_house(team)), arena.map.id().into());
            let opening = Opening { config: arena.config, names, house, map_id, map: arena.map_rows() };
            let drawn = (self.seats.iter().enumerate()).flat_map(|(team, seat)| {
                seat.layers.drawings().map(move |drawing| Entry::Drew(team, drawing.clone()))
            });
            self.recorder
                .begin_file(serde_json::to_string(&opening).expect("an opening is plain data"), drawn);
            self.recorder.confirm_file(&label, house == [true; 2]);
        }
        self.recorder.log(|| Entry::RoundStarted(self.contest.bought()));
    }
}
