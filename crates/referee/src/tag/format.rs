//! A laser tag tournament: its keys in the file, and a round robin or a Swiss system, with sides swapped.

use std::collections::BTreeSet;

use botyard_core::replay::Playback;
use botyard_core::tag::house::Level;
use botyard_core::tag::map::Map;
use botyard_core::tag::venue::TagPlayback;
use serde_json::Value;

use super::conditions::Conditions;
use super::seats::{HOUSE_TEAMS, TagSeats};
use super::tasks::{HouseMatch, open_lesson};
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
    house_bots: || HOUSE_TEAMS.map(Level::title).into(),
    read: |section, files| Ok(Box::new(Matches::read(section, files)?)),
    read_task: |section, files| Ok(Box::new(HouseMatch::read(section, files)?)),
    open_lesson,
    rules_version: TagPlayback::RULES_VERSION,
    handlers: ["onTick", "on_tick"],
};

struct Matches {
    conditions: Conditions,
    maps: Vec<Map>,
    /// How often each pair meets on each map, from both sides.
    meetings: usize,
    is_swiss: bool,
    swiss_rounds: Option<usize>,
}

impl Matches {
    fn read(section: &mut Section, files: &dyn Files) -> Result<Self, Mistake> {
        let conditions = Conditions::read(section, files)?;
        let maps = section.list("maps", |name| conditions.map(name, files))?;
        let meetings = section.number("meetings", 1..=MAX_REPEATS)?.unwrap_or(1);
        let is_swiss = section.choice("pairing", [("round robin", false), ("swiss", true)])?.unwrap_or(false);
        let swiss_rounds = section.number("swiss_rounds", 1..=swiss::MAX_ROUNDS)?;
        if swiss_rounds.is_some() && !is_swiss {
            return Err(section.mistake_at("swiss_rounds", r#"swiss_rounds needs pairing = "swiss""#));
        }
        let maps = maps.unwrap_or_else(|| Map::built_in()[..1].into());
        Ok(Self { conditions, maps, meetings, is_swiss, swiss_rounds })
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
        self.conditions.terms(&self.maps[place])
    }

    fn begin(&self, pairing: &Pairing, players: &[Player]) -> Box<dyn TournamentGame> {
        let (map, seed) = (self.maps[pairing.place].clone(), pairing.round as u64);
        Box::new(TournamentMatch::new(TagSeats::new(
            self.conditions.config,
            map,
            [players[0], players[1]],
            seed,
        )))
    }
}
