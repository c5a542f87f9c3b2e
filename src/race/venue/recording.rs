//! What a venue writes down. Replay files store the opening, so it may only gain a field with a default.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use super::entries::{Entry, Input, Kind};
use super::{DriverKind, RacePlayback, Seat, Venue};
use crate::race::settings::{Mode, Rules, Sensors};
use crate::race::track::Track;
use crate::race::world::{Car, Status, World};
use crate::race::{CarId, Tick};
use crate::replay::file::{End, Label};
use crate::replay::{Saving, StateHash, state_hash};

/// All that a race starts from.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Opening {
    pub tick: Tick,
    pub laps: u32,
    pub mode: Mode,
    pub rules: Rules,
    pub sensors: Sensors,
    pub seed: u64,
    /// In the order of the grid.
    pub cars: Vec<Starter>,
    pub next_car_id: CarId,
    pub track: Arc<Track>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Starter {
    pub car_id: CarId,
    pub name: String,
    pub livery: usize,
    pub kind: Kind,
    pub dropped_at: Option<Tick>,
    pub absent: bool,
}

impl Venue {
    pub(super) fn record_tick(&mut self) {
        let Self { recorder, seats, world, .. } = self;
        let input = |(seat, car): (&Seat, &Car)| Input {
            throttle: car.register().throttle.into(),
            brake: car.register().brake.into(),
            steer: car.register().steer.into(),
            latency: seat.latency(world.tick()).unwrap_or(0),
        };
        recorder.log_tick(|| Entry::Tick(seats.iter().zip(world.cars()).map(input).collect(), hash(world)));
    }

    pub(super) fn record_line_up(&mut self) {
        self.recorder.end_file(End::Unfinished);
        self.recorder.log(|| Entry::LinedUp);
        if self.recorder.saving != Saving::Nothing {
            let opening = serde_json::to_string(&self.opening()).expect("an opening is plain data");
            let drawn = (self.seats.iter()).flat_map(|seat| {
                seat.layers().drawings().map(|drawing| Entry::Drew(seat.car, drawing.clone()))
            });
            self.recorder.begin_file(opening, drawn);
        }
    }

    /// Drivers can join until now, so only now is it known whether the race is a demonstration.
    pub(super) fn record_green_flag(&mut self) {
        let takes_part =
            |seat: &&Seat| matches!(seat.kind(), DriverKind::Connected | DriverKind::Person { .. });
        let (guests, others): (Vec<&Seat>, Vec<&Seat>) = self.seats.iter().partition(takes_part);
        let names = Vec::from_iter(guests.iter().chain(&others).map(|seat| &*seat.name));
        self.recorder
            .confirm_file(&Label::of::<RacePlayback>(self.world.track().name(), &names), guests.is_empty());
    }

    fn opening(&self) -> Opening {
        let starter = |(seat, car): (&Seat, &Car)| Starter {
            car_id: seat.car,
            name: seat.name.to_string(),
            livery: seat.livery,
            kind: Kind::of(&seat.driver),
            dropped_at: seat.dropped_at(),
            absent: car.is_absent(),
        };
        let setup = &self.settings.setup;
        Opening {
            tick: self.tick(),
            laps: setup.laps,
            mode: setup.mode,
            rules: self.settings.rules,
            sensors: setup.sensors.clone(),
            seed: self.settings.seed,
            cars: self.seats.iter().zip(self.world.cars()).map(starter).collect(),
            next_car_id: self.world.next_id(),
            track: setup.track.clone(),
        }
    }
}

pub(super) fn hash(world: &World) -> StateHash {
    state_hash(world.cars().iter().map(|Car { body, laps, penalties, ghosted, status, .. }| {
        let [x, y, heading, speed] = [body.pos.x, body.pos.y, body.heading(), body.speed].map(f64::to_bits);
        let standing = u64::from(*ghosted) + 2 * u64::from(*status == Status::Racing);
        [x, y, heading, speed, laps.completed() as u64, 4 * penalties.owed + standing]
    }))
}
