//! A laser tag tournament: its keys in the file, and a round robin with sides swapped.

use botyard_core::tag::config::Config;
use botyard_core::tag::map::Map;
use serde_json::{Value, json};

use super::seats::TagSeats;
use super::tournament_match::TournamentMatch;
use crate::seating::Player;
use crate::tournament::{
    Files, Format, MAX_REPEATS, Mistake, Pairing, Section, Sport, TournamentGame, rounds_and_places,
};

pub const SPORT: Sport = Sport {
    name: "tag",
    seat_word: "Slot",
    first_seat: 0,
    house_bots: || vec!["House"],
    read: |section, files| Ok(Box::new(RoundRobin::read(section, files)?)),
};

type Field = fn(&mut Config) -> &mut u32;

/// As the options of `botyard tag`.
const NUMBERS: [(&str, Field); 4] = [
    ("rounds", |config| &mut config.rounds_per_match),
    ("round_ticks", |config| &mut config.round_duration_ticks),
    ("start_money", |config| &mut config.starting_money),
    ("buy_timeout", |config| &mut config.buy_timeout_ms),
];

struct RoundRobin {
    config: Config,
    venue_file: Option<String>,
    maps: Vec<Map>,
    /// How often each pair meets on each map, from both sides.
    meetings: usize,
}

impl RoundRobin {
    fn read(section: &mut Section, files: &dyn Files) -> Result<Self, Mistake> {
        let mut config = Config::default();
        let venue_file = section.text("venue", |name| {
            let text = files.text(name)?;
            config = Config::from_venue_file(&text).map_err(|cause| format!("{name}: {cause}"))?;
            Ok(text)
        })?;
        let maps = section.list("maps", |name| files.map(name))?;
        for (key, field) in NUMBERS {
            let given = section.number(key, 0..=u32::MAX)?;
            *field(&mut config) = given.unwrap_or(*field(&mut config));
            config.check().map_err(|what| section.mistake_at(key, what))?;
        }
        let meetings = section.number("meetings", 1..=MAX_REPEATS)?.unwrap_or(1);
        Ok(Self { config, venue_file, maps: maps.unwrap_or_else(|| Map::built_in()[..1].into()), meetings })
    }
}

impl Format for RoundRobin {
    /// By the circle method, so that everyone has played about as often at any time. Ratings need that.
    fn schedule(&self, entrants: usize) -> Box<dyn Iterator<Item = Pairing> + '_> {
        let (mut circle, mut pairs) = (Vec::from_iter(0..entrants.next_multiple_of(2)), Vec::new());
        for _ in 1..circle.len() {
            let opposite = circle.iter().zip(circle.iter().rev()).take(circle.len() / 2);
            pairs.extend(opposite.map(|(&a, &b)| [a.min(b), a.max(b)]).filter(|pair| pair[1] < entrants));
            circle[1..].rotate_right(1);
        }
        let swapped = Vec::from_iter(pairs.iter().map(|&[a, b]| [b, a]));
        pairs.extend(swapped);
        Box::new(rounds_and_places(self.meetings, self.maps.len()).flat_map(move |(round, place)| {
            pairs.clone().into_iter().map(move |sides| Pairing { place, round, entrants: sides.into() })
        }))
    }

    fn place_name(&self, place: usize) -> &str {
        self.maps[place].id()
    }

    fn terms(&self, place: usize) -> Value {
        let Config { rounds_per_match, round_duration_ticks, starting_money, .. } = self.config;
        json!([
            self.maps[place].to_rows(),
            rounds_per_match,
            round_duration_ticks,
            starting_money,
            self.venue_file
        ])
    }

    fn begin(&self, pairing: &Pairing, players: &[Player]) -> Box<dyn TournamentGame> {
        let (map, seed) = (self.maps[pairing.place].clone(), pairing.round as u64);
        Box::new(TournamentMatch::new(TagSeats::new(self.config, map, [players[0], players[1]], seed)))
    }
}
