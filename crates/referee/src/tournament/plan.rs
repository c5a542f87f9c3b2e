//! A tournament file that has been checked, and its schedule.

use std::collections::BTreeMap;

use botyard_core::names::file_stem;
use serde_json::json;
use xxhash_rust::xxh64::xxh64;

use super::{
    Bot, Entrant, Files, Format, Mistake, Outcome, Pairing, Section, Sport, Standings, TournamentGame,
    entrants,
};
use crate::SPORTS;
use crate::seating::Player;
use crate::turn_clock::Limits;

const VERSION: u32 = 1;
const MAX_GAMES: usize = 100_000;
const MAX_LIMIT_MS: u32 = 3_600_000;

/// A tournament's entrants and limits, and every game that they are to play.
pub struct Plan {
    pub title: String,
    pub sport: &'static Sport,
    pub entrants: Vec<Entrant>,
    pub limits: Limits,
    /// The games that are known so far. Ratings are computed in this order.
    pub schedule: Vec<ScheduledGame>,
    pub(super) format: Box<dyn Format>,
    games_in_all: usize,
    /// By entrant.
    code_hashes: Vec<Option<u64>>,
    /// For each game of the schedule, the id that does not depend on the code.
    unhashed_ids: Vec<String>,
}

/// One game of the schedule. Its id names its files in the output folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScheduledGame {
    /// A folder's name. It ends in a hash of what the game is, so an edit of the file keeps the other results.
    pub id: String,
    pub pairing: Pairing,
}

impl ScheduledGame {
    /// Of one of this game's files, from the folder of the results.
    pub fn path(&self, file: &str) -> String {
        format!("games/{}/{file}", self.id)
    }
}

impl Plan {
    /// `title` is for a file that has none.
    pub fn read(file: &str, title: &str, files: &dyn Files) -> Result<Self, Mistake> {
        let mut top = Section::parse(file)?;
        if top.number("version", 1..=u32::MAX)?.is_some_and(|version| version > VERSION) {
            return Err(top.mistake_at("version", "this version of the file needs a newer Botyard"));
        }
        let title = top.text("title", |title| Ok(title.trim().to_owned()))?.unwrap_or(title.into());
        let sport = top.choice("game", SPORTS.map(|sport| (sport.name, sport)))?;
        let lines = SPORTS.map(|sport| format!("game = {:?}", sport.name)).join(" or ");
        let sport =
            sport.ok_or_else(|| top.mistake_at("game", format!("the file must start with {lines}")))?;
        let format = (sport.read)(&mut top, files)?;
        let limits = read_limits(&mut top)?;
        let sections = top.sections("entrant")?;
        top.finish("")?;
        let entrants = entrants::read(sections, sport, files)?;
        if entrants.len() < 2 {
            return Err(
                top.mistake_at("entrant", "a tournament needs two entrants, each after a line [[entrant]]")
            );
        }
        let pairings = Vec::from_iter(format.schedule(entrants.len()).take(MAX_GAMES + 1));
        let games_in_all = format.games_in_all(entrants.len()).unwrap_or(pairings.len());
        if games_in_all > MAX_GAMES {
            return Err(
                top.mistake_at("game", format!("this makes over {MAX_GAMES} games, which is the limit"))
            );
        }
        let code_hash = |entrant: &Entrant| match &entrant.bot {
            Bot::Program(program) => files.code_hash(program).map_err(|what| top.mistake_at("entrant", what)),
            Bot::House(_) => Ok(None),
        };
        let code_hashes = entrants.iter().map(code_hash).collect::<Result<_, _>>()?;
        let (schedule, unhashed_ids) = Default::default();
        let mut plan = Self {
            title,
            sport,
            entrants,
            limits,
            schedule,
            format,
            games_in_all,
            code_hashes,
            unhashed_ids,
        };
        plan.book(pairings);
        Ok(plan)
    }

    /// Also those whose pairings depend on results that are still to come.
    pub fn games_in_all(&self) -> usize {
        self.games_in_all
    }

    /// Adds the games that follow from an outcome for each game so far, and returns whether there are any.
    pub fn extend(&mut self, outcomes: &[Outcome]) -> bool {
        let goes_on = self.schedule.len() < self.games_in_all;
        if goes_on {
            let ranked = Vec::from_iter(Standings::new(self, outcomes).rows.iter().map(|row| row.entrant));
            self.book(self.format.next_round(&self.schedule, &ranked));
        }
        goes_on
    }

    /// Where the first release stored a game of the schedule, which it did without a hash of the code.
    pub fn unhashed_id(&self, game: usize) -> &str {
        &self.unhashed_ids[game]
    }

    /// In words.
    pub fn size(&self) -> String {
        let games = self.games_in_all;
        format!("{} entrants, {games} game{}", self.entrants.len(), if games == 1 { "" } else { "s" })
    }

    /// By seat.
    pub fn field(&self, pairing: &Pairing) -> Vec<&Entrant> {
        pairing.entrants.iter().map(|&entrant| &self.entrants[entrant]).collect()
    }

    pub fn conditions(&self) -> Option<String> {
        self.format.conditions()
    }

    pub fn place_name(&self, pairing: &Pairing) -> &str {
        self.format.place_name(pairing.place)
    }

    pub fn begin(&self, pairing: &Pairing) -> Box<dyn TournamentGame> {
        let players = self.field(pairing).into_iter().map(|Entrant { name, bot }| Player {
            name,
            house: if let &Bot::House(house) = bot { Some(house) } else { None },
        });
        self.format.begin(pairing, &Vec::from_iter(players))
    }

    fn book(&mut self, pairings: Vec<Pairing>) {
        let hash = |value: serde_json::Value| xxh64(value.to_string().as_bytes(), 0);
        let (mut terms, mut repeats) = (BTreeMap::new(), BTreeMap::new());
        let book = |pairing: Pairing| {
            let terms = *terms.entry(pairing.place).or_insert_with(|| hash(self.format.terms(pairing.place)));
            let (field, place) = (self.field(&pairing), self.place_name(&pairing));
            let game = hash(json!([self.sport.name, terms, pairing.round, field]));
            let repeat = *repeats.entry(game).and_modify(|repeat| *repeat += 1).or_insert(0_u64);
            let stem = file_stem(&format!("{place} {} {}", field[0].name, field[1].name), "game");
            let codes =
                Vec::from_iter(pairing.entrants.iter().filter_map(|&entrant| self.code_hashes[entrant]));
            let with_code = if codes.is_empty() { game } else { hash(json!([game, codes])) };
            let [id, unhashed] =
                [with_code, game].map(|it| format!("{stem}-{:016x}", it.wrapping_add(repeat)));
            (ScheduledGame { id, pairing }, unhashed)
        };
        let (games, unhashed): (Vec<_>, Vec<_>) = pairings.into_iter().map(book).unzip();
        self.schedule.extend(games);
        self.unhashed_ids.extend(unhashed);
    }
}

fn read_limits(top: &mut Section) -> Result<Limits, Mistake> {
    let mut limits = Limits::default();
    for (key, limit_ms) in [
        ("timeout", &mut limits.answer_ms),
        ("mean_timeout", &mut limits.mean_answer_ms),
        ("connect_timeout", &mut limits.connect_ms),
    ] {
        // The floor catches seconds given for milliseconds.
        let least_ms = if key == "mean_timeout" { 1 } else { 100 };
        let given = top.number(key, least_ms..=MAX_LIMIT_MS);
        let in_ms =
            |mistake: Mistake| Mistake { what: format!("{}, in milliseconds", mistake.what), ..mistake };
        *limit_ms = given.map_err(in_ms)?.map_or(*limit_ms, f64::from);
    }
    Ok(limits)
}
