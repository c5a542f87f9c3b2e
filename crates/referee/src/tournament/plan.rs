//! A tournament file that has been checked, and its schedule.

use std::collections::BTreeMap;

use botyard_core::names::file_stem;
use serde_json::json;
use xxhash_rust::xxh64::xxh64;

use super::entrants::{Class, MAX_ENTRANTS};
use super::{
    Bot, Entrant, Files, Format, Mistake, Outcome, Pairing, Section, Sport, Standings, TournamentGame,
    entrants,
};
use crate::SPORTS;
use crate::handins::Wanted;
use crate::html::count;
use crate::schedule::{Participant, Runs, Schedule, game_file};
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
    pub(super) class: Class,
    isolates: bool,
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
        game_file(&self.id, file)
    }
}

impl Plan {
    /// `title` is for a file that has none.
    pub fn read(file: &str, title: &str, files: &dyn Files) -> Result<Self, Mistake> {
        let mut top = Section::parse(file)?;
        let (title, sport) = (top.version_and_title(VERSION, title)?, read_sport(&mut top)?);
        let format = (sport.read)(&mut top, files)?;
        let limits = read_limits(&mut top)?;
        let handins = top.text("handins", |path| files.handins(path))?;
        let file = top.text("file", |name| Ok(name.trim().to_owned()))?;
        let isolates = top.truth("isolate")?.unwrap_or(handins.is_some());
        let sections = top.sections("entrant")?;
        top.finish("")?;
        let mut entrants = entrants::read(sections, sport, files)?;
        let wanted = Wanted { sport, file: file.as_deref(), lesson: None, lessons: &[] };
        let class = handins.as_ref().map(|it| entrants::enter(it, &wanted, files, &mut entrants));
        let class = class.unwrap_or_default();
        if handins.is_some() && !(2..=MAX_ENTRANTS).contains(&entrants.len()) {
            let first = class.not_entered.first().map(|(name, why)| format!(" ({name}: {why})"));
            let (found, first) = (class.code.len(), first.unwrap_or_default());
            let what = format!(
                "a tournament has 2 to {MAX_ENTRANTS} entrants, and {found} hand-ins have a bot{first}"
            );
            return Err(top.mistake_at("handins", what));
        } else if entrants.len() < 2 {
            let what = "a tournament needs two entrants, each after a line [[entrant]], or the key handins";
            return Err(top.mistake_at("entrant", what));
        }
        let pairings = Vec::from_iter(format.schedule(entrants.len()).take(MAX_GAMES + 1));
        let games_in_all = format.games_in_all(entrants.len()).unwrap_or(pairings.len());
        if games_in_all > MAX_GAMES {
            return Err(
                top.mistake_at("game", format!("this makes over {MAX_GAMES} games, which is the limit"))
            );
        }
        let code_hash = |(index, entrant): (usize, &Entrant)| match (class.code.get(&index), &entrant.bot) {
            (Some(code), _) => Ok(Some(code.hash())),
            (_, Bot::Program(program)) => {
                files.code_hash(program).map_err(|what| top.mistake_at("entrant", what))
            }
            (_, Bot::House(_)) => Ok(None),
        };
        let code_hashes = entrants.iter().enumerate().map(code_hash).collect::<Result<_, _>>()?;
        let (schedule, unhashed_ids) = Default::default();
        let mut plan = Self {
            title,
            sport,
            entrants,
            limits,
            schedule,
            format,
            class,
            isolates,
            games_in_all,
            code_hashes,
            unhashed_ids,
        };
        plan.book(pairings);
        Ok(plan)
    }

    /// Whether each program is to be kept from all but its own files and its own game.
    pub fn isolates(&self) -> bool {
        self.isolates
    }

    /// Calls the isolation off, before any game is played. The games get other ids.
    pub fn trust(&mut self) {
        let pairings = std::mem::take(&mut self.schedule).into_iter().map(|game| game.pairing);
        (self.isolates, self.unhashed_ids) = (false, Vec::new());
        self.book(pairings.collect());
    }

    /// The students whose hand-in has no bot, each with the reason.
    pub fn not_entered(&self) -> &[(String, String)] {
        &self.class.not_entered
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
        format!("{} entrants, {}", self.entrants.len(), count(self.games_in_all, "game"))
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
            let with_code = if codes.is_empty() { game } else { hash(json!([game, codes, self.isolates])) };
            let [id, unhashed] =
                [with_code, game].map(|it| format!("{stem}-{:016x}", it.wrapping_add(repeat)));
            (ScheduledGame { id, pairing }, unhashed)
        };
        let (games, unhashed): (Vec<_>, Vec<_>) = pairings.into_iter().map(book).unzip();
        self.schedule.extend(games);
        self.unhashed_ids.extend(unhashed);
    }
}

impl Schedule for Plan {
    fn sport(&self) -> &'static Sport {
        self.sport
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn game_id(&self, game: usize) -> &str {
        &self.schedule[game].id
    }

    fn participants(&self, game: usize) -> Vec<Participant<'_>> {
        let participant = |index: &usize| {
            let Entrant { name, bot } = &self.entrants[*index];
            let runs = match (self.class.code.get(index), bot) {
                (Some(code), _) => Runs::Code { code, has_library: true },
                (_, Bot::Program(program)) => Runs::Program(program),
                (_, Bot::House(_)) => Runs::House,
            };
            Participant { name, runs }
        };
        self.schedule[game].pairing.entrants.iter().map(participant).collect()
    }

    fn start(&self, game: usize) -> Box<dyn TournamentGame> {
        self.begin(&self.schedule[game].pairing)
    }
}

pub fn read_sport(top: &mut Section) -> Result<&'static Sport, Mistake> {
    let sport = top.choice("game", SPORTS.map(|sport| (sport.name, sport)))?;
    let lines = SPORTS.map(|sport| format!("game = {:?}", sport.name)).join(" or ");
    sport.ok_or_else(|| top.mistake_at("game", format!("the file must start with {lines}")))
}

pub fn read_limits(top: &mut Section) -> Result<Limits, Mistake> {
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
