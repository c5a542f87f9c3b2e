//! A game that is watched tick by tick, and ends as soon as the student's result is certain.

use botyard_core::link::Class;
use serde_json::Value;

use crate::tournament::{Placing, TournamentGame};
use crate::turn_clock::{RefereedGame, Seat, TurnClock};

/// A game that can be looked into while it runs.
pub trait Watched: TournamentGame {
    /// By seat, with the reason for a forfeit so far.
    fn seats(&self) -> Vec<(String, Option<String>)>;
}

/// The student's result, in words and in figures.
pub struct Verdict {
    pub summary: String,
    pub figures: Value,
}

/// Looks at the game after each turn. It must give a verdict once the game is over.
type Judge<G> = Box<dyn FnMut(&G) -> Option<Verdict>>;

pub struct Attempt<G> {
    game: G,
    student: Seat,
    /// The fields that the student's bot is not shown.
    hidden: Vec<String>,
    judge: Judge<G>,
    verdict: Option<Verdict>,
    has_forfeit: bool,
}

impl<G: Watched> Attempt<G> {
    pub fn new(
        game: G,
        student: Seat,
        hidden: Vec<String>,
        judge: impl FnMut(&G) -> Option<Verdict> + 'static,
    ) -> Self {
        Self { game, student, hidden, judge: Box::new(judge), verdict: None, has_forfeit: false }
    }

    fn hide_fields(&self, clock: &mut TurnClock) {
        let is_censored = |seat, class| {
            seat == self.student && !self.hidden.is_empty() && !matches!(class, Class::Close(_))
        };
        for message in clock.unsent_messages().iter_mut().filter(|it| is_censored(it.seat, it.class)) {
            let mut value = serde_json::from_slice(&message.bytes).expect("a game sends JSON");
            remove_fields(&mut value, &self.hidden);
            message.bytes = value.to_string().into();
        }
    }
}

fn remove_fields(value: &mut Value, names: &[String]) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| remove_fields(item, names)),
        Value::Object(fields) => {
            fields.retain(|name, _| !names.contains(name));
            fields.values_mut().for_each(|field| remove_fields(field, names));
        }
        _ => {}
    }
}

impl<G: Watched> RefereedGame for Attempt<G> {
    fn greet(&mut self, seat: Seat, frame: Option<&str>, clock: &mut TurnClock) -> Result<(), String> {
        self.game.greet(seat, frame, clock).map(|()| self.hide_fields(clock))
    }

    fn hear(&mut self, seat: Seat, frame: Option<&str>, clock: &mut TurnClock) {
        if !self.is_over() {
            self.game.hear(seat, frame, clock);
            self.hide_fields(clock);
        }
    }

    fn advance(&mut self, clock: &mut TurnClock) {
        self.game.advance(clock);
        self.hide_fields(clock);
        self.has_forfeit = self.game.seats().iter().any(|(_, forfeit)| forfeit.is_some());
        if !self.has_forfeit {
            self.verdict = (self.judge)(&self.game);
        }
    }

    fn is_over(&self) -> bool {
        self.has_forfeit || self.verdict.is_some() || self.game.is_over()
    }
}

impl<G: Watched> TournamentGame for Attempt<G> {
    fn placings(&self) -> Vec<Placing> {
        let placing = |(seat, (name, forfeit)): (Seat, (String, _))| match (forfeit, &self.verdict) {
            (Some(reason), _) => Placing::forfeited(&name, 2, reason),
            (_, Some(Verdict { summary, figures })) if seat == self.student => {
                Placing::played(&name, 1, summary.clone(), figures.clone())
            }
            _ => Placing::played(&name, 1, String::new(), Value::Null),
        };
        self.game.seats().into_iter().enumerate().map(placing).collect()
    }

    fn take_replay(&mut self) -> Vec<u8> {
        self.game.take_replay()
    }
}
