//! A racing tournament: its keys in the file, and its heats.

use std::sync::Arc;

use botyard_core::race::house::driver_names;
use botyard_core::race::settings::{Mode, Settings};
use botyard_core::race::track::Track;
use botyard_core::race::venue::RacePlayback;
use botyard_core::replay::Playback;
use serde_json::{Value, json};
use xxhash_rust::xxh64::xxh64;

use super::conditions::Conditions;
use super::heat::Heat;
use super::rotation::Rotation;
use super::timed::TimedLaps;
use crate::seating::Player;
use crate::tournament::{
    Files, Format, MAX_REPEATS, Mistake, Pairing, Section, Sport, TournamentGame, rounds_and_places,
};

const HEAT_SIZE: usize = 8;

pub const SPORT: Sport = Sport {
    name: "race",
    seat_word: "Grid",
    first_seat: 1,
    house_bots: driver_names,
    read: |section, files| Ok(Box::new(Heats::read(section, files)?)),
    read_task: |section, files| Ok(Box::new(TimedLaps::read(section, files)?)),
    open_lesson: super::lesson::open,
    rules_version: RacePlayback::RULES_VERSION,
    handlers: ["onState", "on_state"],
};

struct Heats {
    settings: Settings,
    venue_terms: Value,
    tracks: Vec<Arc<Track>>,
    heat_size: usize,
    /// For each entrant on each track; `None` is one from every grid slot.
    heats: Option<usize>,
}

impl Heats {
    fn read(section: &mut Section, files: &dyn Files) -> Result<Self, Mistake> {
        let Conditions { mut settings, venue_terms } =
            Conditions::read(section, files, Settings::default().setup.laps)?;
        let tracks = section.list("tracks", |name| files.track(name).map(Arc::new))?;
        let (setup, capacity) = (&mut settings.setup, settings.rules.capacity);
        setup.mode = section.choice("mode", Mode::NAMED)?.unwrap_or(setup.mode);
        let heat_size = section.number("heat_size", 2..=capacity)?.unwrap_or(HEAT_SIZE.min(capacity));
        let heats = section.number("heats", 1..=MAX_REPEATS)?;
        let tracks = tracks.unwrap_or_else(|| vec![settings.setup.track.clone()]);
        if capacity < 3 {
            return Err(section.mistake_at("venue", "a tournament needs a rules.capacity of 3 or more"));
        }
        Ok(Self { settings, venue_terms, tracks, heat_size, heats })
    }
}

impl Format for Heats {
    fn schedule(&self, entrants: usize) -> Box<dyn Iterator<Item = Pairing> + '_> {
        // No car races alone, so with an odd field in heats of two, one heat has three.
        let rotation =
            Rotation::new(entrants, entrants.div_ceil(self.heat_size).min(entrants / 2), self.heats);
        let seeds = Vec::from_iter(self.tracks.iter().map(|track| xxh64(track.fingerprint().as_bytes(), 0)));
        Box::new(rounds_and_places(rotation.rounds, seeds.len()).flat_map(move |(round, place)| {
            rotation.heats(round, seeds[place]).into_iter().map(move |entrants| Pairing {
                place,
                round,
                entrants,
            })
        }))
    }

    fn place_name(&self, place: usize) -> &str {
        self.tracks[place].name()
    }

    fn common_measure(&self) -> Option<&'static str> {
        (self.settings.setup.mode == Mode::Sprint).then_some("bestLap")
    }

    fn conditions(&self) -> Option<String> {
        Some(self.settings.setup.car).filter(|car| !car.is_kinematic()).map(|car| car.describe())
    }

    fn terms(&self, place: usize) -> Value {
        let (setup, track) = (&self.settings.setup, &self.tracks[place]);
        json!([setup.car.board(track), track.file().grid_slots, setup.laps, setup.mode, self.venue_terms])
    }

    fn begin(&self, pairing: &Pairing, players: &[Player]) -> Box<dyn TournamentGame> {
        let mut settings = self.settings.clone();
        settings.setup.track = self.tracks[pairing.place].clone();
        Box::new(Heat::new(settings, players))
    }
}
