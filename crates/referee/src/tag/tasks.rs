//! The tasks of laser tag: a match against the house, or a lesson.

use botyard_core::tag::config::Objective;
use botyard_core::tag::host::TagLesson;
use botyard_core::tag::house::Level;
use botyard_core::tag::map::Map;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::conditions::Conditions;
use super::seats::{TagSeats, house_player};
use super::tournament_match::TournamentMatch;
use crate::handins::Code;
use crate::html::count;
use crate::marking::{Attempt, BOT_NAME, Lesson, LessonGame, Task, Verdict, share_between, student_with};
use crate::schedule::{Participant, Runs};
use crate::seating::Player;
use crate::tournament::{Files, Mistake, Placing, Section, TournamentGame};

pub struct HouseMatch {
    conditions: Conditions,
    map: Map,
    house: Level,
    /// In rounds won, where a draw counts as half.
    full_at: f64,
    zero_at: f64,
}

impl HouseMatch {
    pub fn read(section: &mut Section, files: &dyn Files) -> Result<Self, Mistake> {
        let conditions = Conditions::read(section, files)?;
        let map = section
            .text("map", |name| conditions.map(name, files))?
            .unwrap_or_else(|| Map::built_in().swap_remove(0));
        let house = section.text("house", str::parse)?.unwrap_or_default();
        let rounds = f64::from(conditions.config.rounds_per_match);
        let full_at = section.decimal("full_at", 0.5..=rounds)?.unwrap_or((rounds + 1.0) / 2.0);
        let zero_at = section.decimal("zero_at", 0.0..=full_at - 0.5)?.unwrap_or(0.0);
        Ok(Self { conditions, map, house, full_at, zero_at })
    }

    fn rounds(&self) -> usize {
        self.conditions.config.rounds_per_match as usize
    }
}

impl Task for HouseMatch {
    fn name(&self) -> String {
        let for_zones = if self.conditions.config.objective == Objective::Zones { " for zones" } else { "" };
        format!(
            "{}{for_zones} against the {} on {}",
            count(self.rounds(), "round"),
            self.house.name(),
            self.map.id()
        )
    }

    fn scoring(&self) -> String {
        let Self { full_at, zero_at, .. } = self;
        format!(
            "Full points for winning {full_at} of the rounds, falling to none at {zero_at}. A drawn round counts as half."
        )
    }

    fn terms(&self) -> Value {
        let terms = self.conditions.terms(&self.map);
        if self.house == Level::default() { terms } else { json!([terms, self.house]) }
    }

    fn participants<'a>(&'a self, code: &'a Code) -> Vec<Participant<'a>> {
        vec![student_with(code), Participant { name: self.house.title(), runs: Runs::House }]
    }

    fn begin(&self) -> Box<dyn TournamentGame> {
        let players = [Player { name: BOT_NAME, house: None }, house_player(self.house)];
        Box::new(TournamentMatch::new(TagSeats::new(self.conditions.config, self.map.clone(), players, 0)))
    }

    fn share(&self, placing: &Placing) -> f64 {
        share_between(placing.figure("score").unwrap_or(0.0) / 2.0, self.full_at, self.zero_at)
    }

    fn feedback(&self, placing: &Placing) -> Markup {
        let [won, drawn] = ["roundWins", "roundDraws"].map(|name| placing.figure(name).unwrap_or(0.0));
        html! { p { "Rounds won: " (won) ". Drawn: " (drawn) ". Lost: " (self.rounds() as f64 - won - drawn) "." } }
    }
}

pub fn open_lesson(lesson: &Lesson) -> Result<LessonGame, String> {
    let (tag, bots, hidden) =
        (TagLesson::read(&lesson.setup)?, lesson.setup.bots.clone(), lesson.hidden.clone());
    let house = 2_usize.checked_sub(bots.len()).ok_or("a match takes two teams at most")?;
    let student = lesson.setup.pupil;
    tag.tracker(student).ok_or(LessonGame::NO_GOAL)?;
    let begin = move || -> Box<dyn TournamentGame> {
        let players = [0, 1]
            .map(|seat| bots.get(seat).map_or(house_player(tag.house), |name| Player { name, house: None }));
        let map = tag.map.clone().unwrap_or_else(|| Map::built_in().swap_remove(0));
        let mut tracker = tag.tracker(student).expect("it has a goal");
        let judge = move |game: &TournamentMatch| Verdict::of_grade(tracker.grade(game.room()));
        Box::new(Attempt::new(
            TournamentMatch::new(TagSeats::new(tag.config, map, players, 0)),
            student,
            hidden.clone(),
            judge,
        ))
    };
    Ok(LessonGame { house_seats: [0, house], begin: Box::new(begin) })
}
