//! Seats the bots of one game, waits for their answers within the limits, and lets the game go on.

mod bot;
mod dropout;

use botyard_core::link::{Class, close_code};

use self::bot::{AwaitedAnswer, Bot};
pub use self::dropout::Dropout;

/// A bot's place in one game: its grid slot, or its team's slot.
pub type Seat = usize;

pub(crate) const EXIT_PATIENCE_MS: f64 = 1000.0;
const LONGEST_SILENCE_MS: f64 = 500.0;

/// In wall time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub connect_ms: f64,
    pub answer_ms: f64,
    pub mean_answer_ms: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { connect_ms: 30_000.0, answer_ms: 5000.0, mean_answer_ms: 250.0 }
    }
}

/// What a bot's socket or its program did.
#[derive(Clone, Debug, PartialEq)]
pub enum BotEvent {
    Connected,
    /// `None` is a binary frame.
    Sent(Option<String>),
    Left,
    /// Its first message did not come within the protocol's limit.
    TimedOut,
    /// The bridge closed the socket, for this reason.
    Expelled(String),
    /// It asked for this path, which the game does not serve.
    Strayed(String),
    Exited,
}

/// How a program ended after its close.
#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    Clean,
    /// With its exit code or its signal, in words.
    Failed(String),
    /// It had to be ended.
    Lingered,
}

/// A message or a close for the bot in one seat.
#[derive(Clone, Debug, PartialEq)]
pub struct SeatMessage {
    pub seat: Seat,
    pub class: Class,
    pub bytes: Vec<u8>,
}

/// A game whose turns a [`TurnClock`] times. A `frame` is `None` if it was binary.
pub trait RefereedGame {
    /// Takes a bot's first frame, or refuses it.
    fn greet(&mut self, seat: Seat, frame: Option<&str>, clock: &mut TurnClock) -> Result<(), String>;

    fn hear(&mut self, seat: Seat, frame: Option<&str>, clock: &mut TurnClock);

    /// Goes on, now that every bot has answered or dropped out.
    fn advance(&mut self, clock: &mut TurnClock);

    fn is_over(&self) -> bool;

    /// How long a program has to end by itself, after its close.
    fn exit_patience_ms(&self) -> f64 {
        EXIT_PATIENCE_MS
    }
}

/// Times each bot's answers, and lets a game take its next turn once every bot has answered or dropped out.
#[derive(Debug)]
pub struct TurnClock {
    limits: Limits,
    /// `None` for the house.
    bots: Vec<Option<Bot>>,
    /// Since the programs started.
    now_ms: f64,
    messages: Vec<SeatMessage>,
    /// A harmless message for bots that wait for another, lest they take the silence for a dead server.
    pub(crate) sign_of_life: Option<Vec<u8>>,
    silent_since_ms: f64,
}

impl TurnClock {
    /// `is_bot` tells, for each seat, whether a program comes to take it.
    pub fn new(is_bot: impl IntoIterator<Item = bool>, limits: Limits) -> Self {
        let bots = is_bot.into_iter().map(|is_bot| is_bot.then(Bot::default)).collect();
        Self { limits, bots, now_ms: 0.0, messages: Vec::new(), sign_of_life: None, silent_since_ms: 0.0 }
    }

    pub fn handle(&mut self, game: &mut dyn RefereedGame, seat: Seat, event: BotEvent, now_ms: f64) {
        self.now_ms = now_ms;
        let Some(bot) = self.bots[seat].as_mut().filter(|bot| bot.dropout.is_none() && !bot.dismissed) else {
            return;
        };
        match event {
            BotEvent::Connected => bot.connected = true,
            BotEvent::Sent(frame) if bot.greeted => {
                bot.warm_up(now_ms);
                game.hear(seat, frame.as_deref(), self);
            }
            BotEvent::Sent(frame) => match game.greet(seat, frame.as_deref(), self) {
                Ok(()) => self.with_bot(seat, |bot| bot.greeted = true),
                Err(cause) => self.with_bot(seat, |bot| bot.dropout = Some(Dropout::Refused(cause))),
            },
            BotEvent::Left => bot.dropout = Some(Dropout::Left),
            BotEvent::TimedOut => bot.dropout = Some(Dropout::Mute),
            BotEvent::Expelled(reason) => bot.dropout = Some(Dropout::Expelled(reason)),
            BotEvent::Strayed(path) => bot.strayed_to = Some(path),
            // Once it is seated, its socket tells what matters.
            BotEvent::Exited if bot.greeted => {}
            BotEvent::Exited => {
                bot.dropout = Some(bot.strayed_to.take().map_or(Dropout::Exited, Dropout::Strayed))
            }
        }
    }

    /// Lets the game go on once if nobody is awaited, and tells whether it did.
    pub fn poll(&mut self, game: &mut dyn RefereedGame, now_ms: f64) -> bool {
        self.now_ms = now_ms;
        self.bots.iter_mut().flatten().for_each(|bot| bot.run_out(now_ms, &self.limits));
        let ready = self.deadline_ms().is_none() && !game.is_over();
        if ready {
            self.silent_since_ms = now_ms;
            game.advance(self);
        } else if self.sign_of_life_due_ms().is_some_and(|due_ms| due_ms <= now_ms) {
            self.give_signs_of_life();
        }
        if game.is_over() {
            (0..self.bots.len()).for_each(|seat| self.dismiss(seat, "the game is over"));
        }
        ready
    }

    /// When to poll next, unless something happens first; `None` is now.
    pub fn deadline_ms(&self) -> Option<f64> {
        let limit_ms =
            self.bots.iter().flatten().filter_map(|bot| bot.deadline_ms(&self.limits)).reduce(f64::min)?;
        Some(self.sign_of_life_due_ms().map_or(limit_ms, |due_ms| due_ms.min(limit_ms)))
    }

    /// Each bot's last message is a close, also if it never connected.
    pub fn take_messages(&mut self) -> Vec<SeatMessage> {
        std::mem::take(&mut self.messages)
    }

    pub(crate) fn unsent_messages(&mut self) -> &mut [SeatMessage] {
        &mut self.messages
    }

    pub(crate) fn has_messages(&self) -> bool {
        !self.messages.is_empty()
    }

    pub(crate) fn send(&mut self, message: SeatMessage) {
        if let Some(bot) = self.bots[message.seat].as_mut().filter(|bot| !bot.dismissed) {
            bot.dismissed = matches!(message.class, Class::Close(_));
            self.messages.push(message);
        }
    }

    pub(crate) fn dismiss(&mut self, seat: Seat, reason: &str) {
        self.send(SeatMessage { seat, class: Class::Close(close_code::NORMAL), bytes: reason.into() });
    }

    /// The game waits for this bot's answer, and it drops out without one.
    pub(crate) fn ask(&mut self, seat: Seat) {
        let question = AwaitedAnswer::Required { since_ms: self.now_ms };
        self.with_bot(seat, |bot| bot.question = Some(question));
    }

    /// The game waits this long at most, and then goes on without an answer.
    pub(crate) fn invite(&mut self, seat: Seat, for_ms: f64) {
        let question = AwaitedAnswer::Optional { until_ms: self.now_ms + for_ms };
        self.with_bot(seat, |bot| bot.question = Some(question));
    }

    /// Ends the wait for a bot, and tells whether there was one.
    pub(crate) fn take_answer(&mut self, seat: Seat) -> bool {
        let Some(bot) = &mut self.bots[seat] else { return false };
        let question = bot.question.take();
        if let Some(AwaitedAnswer::Required { since_ms }) = question {
            (bot.answers, bot.thought_ms) = (bot.answers + 1, bot.thought_ms + self.now_ms - since_ms);
        }
        question.is_some()
    }

    /// A bot that has crashed is out only when the game next needs its answer, so that falls on the same tick in
    /// every run, however soon the crash is noticed.
    pub(crate) fn dropout(&self, seat: Seat) -> Option<Dropout> {
        let bot = self.bots[seat].as_ref().filter(|bot| !bot.dismissed)?;
        bot.dropout.clone().filter(|_| !bot.greeted || bot.question.is_some())
    }

    pub(crate) fn mean_answer_ms(&self, seat: Seat) -> f64 {
        self.bots[seat].as_ref().map_or(0.0, |bot| bot.thought_ms / bot.answers.max(1) as f64)
    }

    fn sign_of_life_due_ms(&self) -> Option<f64> {
        self.sign_of_life.as_ref().map(|_| self.silent_since_ms + LONGEST_SILENCE_MS)
    }

    fn give_signs_of_life(&mut self) {
        self.silent_since_ms = self.now_ms;
        for (seat, bot) in self.bots.iter().enumerate() {
            let bytes = self.sign_of_life.clone().filter(|_| bot.as_ref().is_some_and(Bot::is_kept_waiting));
            self.messages.extend(bytes.map(|bytes| SeatMessage { seat, class: Class::Reliable, bytes }));
        }
    }

    fn with_bot(&mut self, seat: Seat, change: impl FnOnce(&mut Bot)) {
        if let Some(bot) = &mut self.bots[seat] {
            change(bot);
        }
    }
}
