//! A laser tag tournament: its keys in the file, and a round robin or a Swiss system, with sides swapped.

use std::collections::BTreeSet;

use botyard_core::tag::config::Config;
use botyard_core::tag::map::Map;
use serde_json::{Value, json};

use super::seats::TagSeats;
use super::tournament_match::TournamentMatch;
use crate::seating::Player;
use crate::tournament::{
    Files, Format, MAX_REPEATS, Mistake, Pairing, ScheduledGame, Section, Sport, TournamentGame,
    rounds_and_places, swiss,
};

pub const SPORT: Sport = Sport {
    name: "tag",
    seat_word: "Slot",
    first_seat: 0,
    house_bots: || vec!["House"],
    read: |section, files| Ok(Box::new(Matches::read(section, files)?)),
};

type Field = fn(&mut Config) -> &mut u32;

/// As the options of `botyard tag`.
const NUMBERS: [(&str, Field); 4] = [
    ("rounds", |config| &mut config.rounds_per_match),
    ("round_ticks", |config| &mut config.round_duration_ticks),
    ("start_money", |config| &mut config.starting_money),
    ("buy_timeout", |config| &mut config.buy_timeout_ms),
];

struct Matches {
    config: Config,
    venue_file: Option<String>,
    maps: Vec<Map>,
    /// How often each pair meets on each map, from both sides.
    meetings: usize,
    is_swiss: bool,
    swiss_rounds: Option<usize>,
}

impl Matches {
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
        let is_swiss = section.choice("pairing", [("round robin", false), ("swiss", true)])?.unwrap_or(false);
        let swiss_rounds = section.number("swiss_rounds", 1..=swiss::MAX_ROUNDS)?;
        if swiss_rounds.is_some() && !is_swiss {
            return Err(section.mistake_at("swiss_rounds", r#"swiss_rounds needs pairing = "swiss""#));
        }
        let maps = maps.unwrap_or_else(|| Map::built_in()[..1].into());
        Ok(Self { config, venue_file, maps, meetings, is_swiss, swiss_rounds })
    }

    /// Each pair's meetings on each map, from both sides.
    fn matches(
        &self,
        mut pairs: Vec<[usize; 2]>,
        first_round: usize,
    ) -> impl Iterator<Item = Pairing> + use<> {
        pairs.extend(pairs.clone().into_iter().map(|[a, b]| [b, a]));
        rounds_and_places(self.meetings, self.maps.len()).flat_map(move |(meeting, place)| {
            let round = first_round + meeting;
            pairs.clone().into_iter().map(move |sides| Pairing { place, round, entrants: sides.into() })
        })
    }
}

impl Format for Matches {
    /// By the circle method, so that everyone has played about as often at any time. Ratings need that.
    /// A Swiss system starts with the first round of it.
    fn schedule(&self, entrants: usize) -> Box<dyn Iterator<Item = Pairing> + '_> {
        let (mut circle, mut pairs) = (Vec::from_iter(0..entrants.next_multiple_of(2)), Vec::new());
        for _ in 1..circle.len() {
            let opposite = circle.iter().zip(circle.iter().rev()).take(circle.len() / 2);
            pairs.extend(opposite.map(|(&a, &b)| [a.min(b), a.max(b)]).filter(|pair| pair[1] < entrants));
            circle[1..].rotate_right(1);
        }
        if self.is_swiss {
            pairs.truncate(entrants / 2);
        }
        Box::new(self.matches(pairs, 0))
    }

    fn games_in_all(&self, entrants: usize) -> Option<usize> {
        let in_a_round = entrants / 2 * 2 * self.meetings * self.maps.len();
        self.is_swiss.then(|| swiss::rounds(entrants, self.swiss_rounds) * in_a_round)
    }

    fn next_round(&self, played: &[ScheduledGame], ranked: &[usize]) -> Vec<Pairing> {
        let next = played.last().map_or(0, |game| game.pairing.round + 1);
        let pairs = played.iter().map(|game| [game.pairing.entrants[0], game.pairing.entrants[1]]);
        let met = BTreeSet::from_iter(pairs.filter(|[a, b]| a < b));
        self.matches(swiss::pair(ranked, &met, next / self.meetings), next).collect()
    }

    fn has_byes(&self) -> bool {
        self.is_swiss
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
