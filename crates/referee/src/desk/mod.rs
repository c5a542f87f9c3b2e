//! Seats the bots of one game, waits for their answers within the limits, and lets the game go on.

mod bot;
mod lapse;

use botyard_core::link::{Class, close_code};

use self::bot::{Bot, Question};
pub use self::lapse::Lapse;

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
pub enum Happening {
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

#[derive(Clone, Debug, PartialEq)]
pub struct Letter {
    pub seat: Seat,
    pub class: Class,
    pub bytes: Vec<u8>,
}

/// One game's side of the desk. A `frame` is `None` if it was binary.
pub trait Game {
    /// Takes a bot's first frame, or refuses it.
    fn greet(&mut self, seat: Seat, frame: Option<&str>, desk: &mut Desk) -> Result<(), String>;

    fn hear(&mut self, seat: Seat, frame: Option<&str>, desk: &mut Desk);

    /// Goes on, now that every bot has answered or lapsed.
    fn advance(&mut self, desk: &mut Desk);

    fn is_over(&self) -> bool;

    /// How long a program has to end by itself, after its close.
    fn exit_patience_ms(&self) -> f64 {
        EXIT_PATIENCE_MS
    }
}

#[derive(Debug)]
pub struct Desk {
    limits: Limits,
    /// `None` for the house.
    bots: Vec<Option<Bot>>,
    /// Since the programs started.
    now_ms: f64,
    letters: Vec<Letter>,
    /// A harmless message for bots that wait for another, lest they take the silence for a dead server.
    pub(crate) sign_of_life: Option<Vec<u8>>,
    silent_since_ms: f64,
}

impl Desk {
    /// `is_bot` tells, for each seat, whether a program comes to take it.
    pub fn new(is_bot: impl IntoIterator<Item = bool>, limits: Limits) -> Self {
        let bots = is_bot.into_iter().map(|is_bot| is_bot.then(Bot::default)).collect();
        Self { limits, bots, now_ms: 0.0, letters: Vec::new(), sign_of_life: None, silent_since_ms: 0.0 }
    }

    pub fn handle(&mut self, game: &mut dyn Game, seat: Seat, happening: Happening, now_ms: f64) {
        self.now_ms = now_ms;
        let Some(bot) = self.bots[seat].as_mut().filter(|bot| bot.lapse.is_none() && !bot.dismissed) else {
            return;
        };
        match happening {
            Happening::Connected => bot.connected = true,
            Happening::Sent(frame) if bot.greeted => {
                bot.warm_up(now_ms);
                game.hear(seat, frame.as_deref(), self);
            }
            Happening::Sent(frame) => match game.greet(seat, frame.as_deref(), self) {
                Ok(()) => self.with_bot(seat, |bot| bot.greeted = true),
                Err(cause) => self.with_bot(seat, |bot| bot.lapse = Some(Lapse::Refused(cause))),
            },
            Happening::Left => bot.lapse = Some(Lapse::Left),
            Happening::TimedOut => bot.lapse = Some(Lapse::Mute),
            Happening::Expelled(reason) => bot.lapse = Some(Lapse::Expelled(reason)),
            Happening::Strayed(path) => bot.strayed_to = Some(path),
            // Once it is seated, its socket tells what matters.
            Happening::Exited if bot.greeted => {}
            Happening::Exited => {
                bot.lapse = Some(bot.strayed_to.take().map_or(Lapse::Exited, Lapse::Strayed))
            }
        }
    }

    /// Lets the game go on once if nobody is awaited, and tells whether it did.
    pub fn poll(&mut self, game: &mut dyn Game, now_ms: f64) -> bool {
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

    /// Each bot's last letter is a close, also if it never connected.
    pub fn take_letters(&mut self) -> Vec<Letter> {
        std::mem::take(&mut self.letters)
    }

    pub(crate) fn has_letters(&self) -> bool {
        !self.letters.is_empty()
    }

    pub(crate) fn send(&mut self, letter: Letter) {
        if let Some(bot) = self.bots[letter.seat].as_mut().filter(|bot| !bot.dismissed) {
            bot.dismissed = matches!(letter.class, Class::Close(_));
            self.letters.push(letter);
        }
    }

    pub(crate) fn dismiss(&mut self, seat: Seat, reason: &str) {
        self.send(Letter { seat, class: Class::Close(close_code::NORMAL), bytes: reason.into() });
    }

    /// The game waits for this bot's answer, and it lapses without one.
    pub(crate) fn ask(&mut self, seat: Seat) {
        let question = Question::Required { since_ms: self.now_ms };
        self.with_bot(seat, |bot| bot.question = Some(question));
    }

    /// The game waits this long at most, and then goes on without an answer.
    pub(crate) fn invite(&mut self, seat: Seat, for_ms: f64) {
        let question = Question::Optional { until_ms: self.now_ms + for_ms };
        self.with_bot(seat, |bot| bot.question = Some(question));
    }

    /// Ends the wait for a bot, and tells whether there was one.
    pub(crate) fn take_answer(&mut self, seat: Seat) -> bool {
        let Some(bot) = &mut self.bots[seat] else { return false };
        let question = bot.question.take();
        if let Some(Question::Required { since_ms }) = question {
            (bot.answers, bot.thought_ms) = (bot.answers + 1, bot.thought_ms + self.now_ms - since_ms);
        }
        question.is_some()
    }

    /// A lapse counts only once it holds the game up. So a bot that answers and then dies is out at the same
    /// tick in every run, however soon its death is noticed.
    pub(crate) fn lapse(&self, seat: Seat) -> Option<Lapse> {
        let bot = self.bots[seat].as_ref().filter(|bot| !bot.dismissed)?;
        bot.lapse.clone().filter(|_| !bot.greeted || bot.question.is_some())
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
            self.letters.extend(bytes.map(|bytes| Letter { seat, class: Class::Reliable, bytes }));
        }
    }

    fn with_bot(&mut self, seat: Seat, change: impl FnOnce(&mut Bot)) {
        if let Some(bot) = &mut self.bots[seat] {
            change(bot);
        }
    }
}
