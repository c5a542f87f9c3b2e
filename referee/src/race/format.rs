//! A racing tournament: its keys in the file, and heats with rotated grids.

use std::sync::Arc;

use botyard_core::math::uniform;
use botyard_core::race::house::style_names;
use botyard_core::race::settings::{LAPS, Mode, Settings};
use botyard_core::race::track::Track;
use serde_json::{Value, json};

use super::heat::Heat;
use crate::post::Player;
use crate::tournament::{
    Files, Fixture, Format, MAX_REPEATS, Mistake, Pairing, Section, Sport, rounds_and_places,
};

const HEAT_SIZE: usize = 8;

pub const SPORT: Sport = Sport {
    name: "race",
    seat_word: "Grid",
    first_seat: 1,
    house_bots: || style_names().into(),
    read: |section, files| Ok(Box::new(Heats::read(section, files)?)),
};

struct Heats {
    settings: Settings,
    venue_file: Option<String>,
    tracks: Vec<Arc<Track>>,
    heat_size: usize,
    /// For each entrant on each track; `None` is one from every grid slot.
    heats: Option<usize>,
}

impl Heats {
    fn read(section: &mut Section, files: &dyn Files) -> Result<Self, Mistake> {
        let mut settings = Settings::default();
        let venue_file = section.text("venue", |name| {
            files.text(name).and_then(|text| settings.read_venue_file(&text).map(|()| text))
        })?;
        let tracks = section.list("tracks", |name| files.track(name).map(Arc::new))?;
        let (setup, capacity) = (&mut settings.setup, settings.rules.capacity);
        setup.laps = section.number("laps", LAPS)?.unwrap_or(setup.laps);
        let modes = [("race", Mode::Race), ("sprint", Mode::Sprint)];
        setup.mode = section.choice("mode", modes)?.unwrap_or(setup.mode);
        let heat_size = section.number("heat_size", 2..=capacity)?.unwrap_or(HEAT_SIZE.min(capacity));
        let heats = section.number("heats", 1..=MAX_REPEATS)?;
        let tracks = tracks.unwrap_or_else(|| vec![settings.setup.track.clone()]);
        if capacity < 3 {
            return Err(section.mistake_at("venue", "a tournament needs a rules.capacity of 3 or more"));
        }
        Ok(Self { settings, venue_file, tracks, heat_size, heats })
    }
}

impl Format for Heats {
    /// The entrants stand in rows, one for each grid slot, and a heat takes one from each row. From round to
    /// round the rows move up the grid, and each is shuffled so that rivals change.
    fn schedule(&self, entrants: usize) -> Box<dyn Iterator<Item = Pairing> + '_> {
        // No car races alone, so with an odd field in heats of two, one heat has three.
        let groups = entrants.div_ceil(self.heat_size).min(entrants / 2);
        let slots = entrants.div_ceil(groups);
        let rounds = self.heats.unwrap_or(slots);
        Box::new(rounds_and_places(rounds, self.tracks.len()).flat_map(move |(round, place)| {
            let field = shuffled(entrants, [place, 0, 0]);
            let mut rows = Vec::from_iter(field.chunks(groups).enumerate());
            rows.rotate_left((round * slots / rounds.min(slots)) % slots);
            let mut heats = vec![Vec::new(); groups];
            for (number, row) in rows {
                let draw = shuffled(groups, [place, round + 1, number]);
                row.iter().zip(draw).for_each(|(&entrant, heat)| heats[heat].push(entrant));
            }
            heats.into_iter().map(move |entrants| Pairing { place, round, entrants })
        }))
    }

    fn place_name(&self, place: usize) -> &str {
        self.tracks[place].name()
    }

    fn terms(&self, place: usize) -> Value {
        let (setup, track) = (&self.settings.setup, &self.tracks[place]);
        json!([track.fingerprint(), track.file().grid_slots, setup.laps, setup.mode, self.venue_file])
    }

    fn begin(&self, pairing: &Pairing, players: &[Player]) -> Box<dyn Fixture> {
        let mut settings = self.settings.clone();
        settings.setup.track = self.tracks[pairing.place].clone();
        Box::new(Heat::new(settings, players))
    }
}

/// The numbers below `count`, in an order that depends on the key alone. Stored results depend on it.
fn shuffled(count: usize, key: [usize; 3]) -> Vec<usize> {
    let mut numbers = Vec::from_iter(0..count);
    numbers.sort_by_key(|&n| uniform([key[0], key[1], key[2], n].map(|part| part as u64)).to_bits());
    numbers
}
