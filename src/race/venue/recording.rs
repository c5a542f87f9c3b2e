//! What a venue writes down, and when.

pub use super::entries::{Entry, Input, Kind};
use super::opening::{Opening, Starter, hash};
use super::{DriverKind, RacePlayback, Seat, Venue};
use crate::race::rays::RayOptions;
use crate::race::settings::SensorFields;
use crate::race::start::StartPoint;
use crate::race::world::Car;
use crate::replay::Saving;
use crate::replay::file::{End, Label};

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

    pub(super) fn record_line_up(&mut self, start: Option<StartPoint>) {
        self.recorder.end_file(End::Unfinished);
        self.recorder.log(|| Entry::LinedUp);
        if self.recorder.saving != Saving::Nothing {
            let opening = serde_json::to_string(&self.opening(start)).expect("an opening is plain data");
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
        // A dropped car may yet resume, and join the race.
        let demonstration = self.seats.iter().all(|seat| seat.kind() == DriverKind::House);
        let label = Label::of::<RacePlayback>(self.world.track().name(), &names);
        self.recorder.confirm_file(&Label { rules: self.rules_version.0, ..label }, demonstration);
    }

    /// It has what was drawn for this race, and not the ranges.
    fn opening(&self, start: Option<StartPoint>) -> Opening {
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
            rules_version: self.rules_version,
            tick: self.tick(),
            laps: setup.laps,
            mode: setup.mode,
            rules: self.settings.rules,
            sensors: SensorFields::of(
                &setup.sensors,
                RayOptions { noise: self.ray_noise(), ..setup.ray_options },
            ),
            seed: self.settings.seed,
            car: *self.world.model(),
            start,
            cars: self.seats.iter().zip(self.world.cars()).map(starter).collect(),
            next_car_id: self.world.next_id(),
            track: setup.track.clone(),
        }
    }
}
