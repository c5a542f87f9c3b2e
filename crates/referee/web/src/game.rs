//! One game in play, with its turn clock.

use botyard_core::link::Class;
use botyard_referee::schedule::{Runs, Schedule};
use botyard_referee::tournament::TournamentGame;
use botyard_referee::turn_clock::{BotEvent, TurnClock};
use js_sys::Array;
use wasm_bindgen::prelude::*;

/// Times are in milliseconds since its start.
#[wasm_bindgen]
pub struct Game {
    pub(crate) game: Box<dyn TournamentGame>,
    clock: TurnClock,
}

impl Game {
    pub(crate) fn start(schedule: &dyn Schedule, game: usize) -> Self {
        let is_bot = schedule.participants(game).into_iter().map(|it| !matches!(it.runs, Runs::House));
        Self { game: schedule.start(game), clock: TurnClock::new(is_bot, schedule.limits()) }
    }
}

#[wasm_bindgen]
impl Game {
    pub fn hear(&mut self, seat: usize, frame: String, now_ms: f64) {
        self.clock.handle(&mut *self.game, seat, BotEvent::Sent(Some(frame)), now_ms);
    }

    /// A bot has stopped, or has been stopped for this reason.
    pub fn lose(&mut self, seat: usize, reason: Option<String>, now_ms: f64) {
        self.clock.handle(&mut *self.game, seat, reason.map_or(BotEvent::Left, BotEvent::Expelled), now_ms);
    }

    /// Goes on once if nobody is awaited, and tells whether it did.
    pub fn poll(&mut self, now_ms: f64) -> bool {
        self.clock.poll(&mut *self.game, now_ms)
    }

    /// Each seat, with a message for it, or with none if its game is over.
    #[wasm_bindgen(js_name = takeMessages, unchecked_return_type = "[number, string | undefined][]")]
    pub fn take_messages(&mut self) -> Array {
        let pairs = self.clock.take_messages().into_iter().map(|message| {
            let text =
                (!matches!(message.class, Class::Close(_))).then(|| String::from_utf8_lossy(&message.bytes));
            Array::of2(&message.seat.into(), &text.as_deref().into())
        });
        pairs.collect()
    }

    #[wasm_bindgen(js_name = isOver)]
    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }
}
