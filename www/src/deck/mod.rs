//! The debugger of either game. A deck shows the live game, or the page's own review of a tape.

mod drawings;
mod game;
mod handle;
mod marks;
mod orders;
mod panels;
mod race;
mod review;
mod tag;
mod trail;

use botyard_core::console::{ConsoleFeed, WireReport};
use botyard_core::link::{self, ConnId};
use botyard_core::pace::Pace;
use botyard_core::replay::file::Replay;
use botyard_core::replay::{Player, Tape};
use js_sys::Function;

pub use self::drawings::{Shown, draw_easel};
pub use self::game::{Cue, FeedLine, Game, Mark};
pub use self::handle::Shared;
pub use self::race::Reading;
use self::review::Review;
pub use self::trail::{Step, Trail};
use crate::playhead::Playhead;

pub struct Deck<G: Game> {
    send: Function,
    pub page: Option<ConnId>,
    pub may_control: bool,
    /// Of the live game.
    pub pace: Pace,
    /// One that the command line gave and the menu lacks.
    odd_speed: Option<f64>,
    pub playhead: Playhead<G::Frame>,
    live: Option<Tape<G>>,
    live_trail: Trail<G>,
    /// The tape under review, if that is not the live one.
    held: Option<Held<G>>,
    review: Option<Review<G>>,
    played_at_ms: f64,
    /// The player that the page is about, which the game's view sets.
    pub focus: Option<Player>,
    /// A moment that a person has asked to see, for the view to take.
    pub cue: Option<Cue>,
    pub drawings: Shown,
    wire: WireReport,
}

struct Held<G: Game> {
    tape: Tape<G>,
    /// The file's name, and what to know about it.
    file: Option<(String, String)>,
}

impl<G: Game> Deck<G> {
    /// `send` takes commands to the worker.
    pub fn new(send: Function) -> Self {
        Self {
            send,
            page: None,
            may_control: false,
            pace: Pace::default(),
            odd_speed: None,
            playhead: Playhead::default(),
            live: None,
            live_trail: Trail::default(),
            held: None,
            review: None,
            played_at_ms: 0.0,
            focus: None,
            cue: None,
            drawings: Shown::default(),
            wire: WireReport::default(),
        }
    }

    pub fn send(&self, command: &[u8]) {
        let bytes = js_sys::Uint8Array::from(command);
        self.send.call1(&wasm_bindgen::JsValue::NULL, &bytes).expect("posting to a worker does not throw");
    }

    pub fn receive(&mut self, feed: ConsoleFeed) -> Result<(), String> {
        match feed {
            ConsoleFeed::Pace(pace) => {
                self.odd_speed =
                    Some(pace.speed).filter(|it| !orders::SPEEDS.contains(it)).or(self.odd_speed);
                self.pace = pace;
            }
            ConsoleFeed::Tape(start) => {
                let tape = start.map(|bytes| link::decode(&bytes)).transpose()?.map(Tape::new);
                let earlier = std::mem::replace(&mut self.live, tape);
                if self.review.is_some() && self.held.is_none() {
                    self.held = earlier.map(|tape| Held { tape, file: None });
                }
                self.live_trail = Trail::default();
            }
            ConsoleFeed::Entries(entries) => {
                if let Some(tape) = &mut self.live {
                    tape.follow(&entries).map_err(|fault| format!("The timeline has failed: {fault}"))?;
                    self.live_trail.see(tape.head().state());
                }
            }
            ConsoleFeed::Wire(report) => self.wire = report,
            _ => {}
        }
        Ok(())
    }

    /// Plays a file from its start. An error is a clause about "it".
    pub fn open(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        let replay = Replay::read(bytes)?;
        let (tape, fault) = Tape::from_replay(&replay)?;
        let caveat = fault.map(|fault| format!("It stops early, because {fault}."));
        let caveat = caveat.or(replay.caveat().map(Into::into)).unwrap_or_default();
        self.review = Some(Review::at(&tape, 0, false, 1.0));
        self.held = Some(Held { tape, file: Some((name.into(), caveat)) });
        Ok(())
    }

    pub fn reset(&mut self) {
        (self.playhead, self.live, self.live_trail, self.wire) = Default::default();
        self.go_live();
    }

    pub fn go_live(&mut self) {
        (self.review, self.held) = (None, None);
    }

    /// Lets the picture's time pass.
    pub fn advance(&mut self, now_ms: f64) {
        self.playhead.advance(now_ms);
        let elapsed_ms = now_ms - std::mem::replace(&mut self.played_at_ms, now_ms);
        self.move_review(|review, tape| review.play(tape, elapsed_ms));
    }

    /// The one on show.
    pub fn tape(&self) -> Option<&Tape<G>> {
        self.held.as_ref().map(|held| &held.tape).or(self.live.as_ref())
    }

    pub fn is_live(&self) -> bool {
        self.review.is_none()
    }

    pub fn is_branch(&self) -> bool {
        self.review.as_ref().is_some_and(|review| review.fork.is_some())
    }

    /// `None` where the live game is too fast for a tape.
    pub fn state(&self) -> Option<&G::State> {
        self.review.as_ref().map(Review::state).or_else(|| Some(self.live.as_ref()?.head().state()))
    }

    /// The frames on either side of the picture, and its share of the way between them.
    pub fn frames(&self) -> Option<(&G::Frame, &G::Frame, f64)> {
        self.review.as_ref().map(Review::frames).or_else(|| self.playhead.between())
    }

    pub fn newest_frame(&self) -> Option<&G::Frame> {
        self.review.as_ref().map(|review| review.frames().1).or(self.playhead.newest())
    }

    pub fn trail(&self) -> &Trail<G> {
        self.review.as_ref().map_or(&self.live_trail, |review| &review.trail)
    }

    /// Changes the branch, if there is one. `input` says that a person has touched the controls.
    pub fn in_branch<T>(&mut self, input: bool, change: impl FnOnce(&mut G::Branch) -> T) -> Option<T> {
        let review = self.review.as_mut()?;
        let fork = review.fork.as_mut()?;
        review.paused &= !(input && fork.awaits_input);
        let outcome = change(&mut fork.branch);
        if review.paused {
            review.reframe();
        }
        Some(outcome)
    }

    /// `go` returns `false` where the tape ends, or has forgotten the review's place.
    fn move_review(&mut self, go: impl FnOnce(&mut Review<G>, &Tape<G>) -> bool) {
        let tape = self.held.as_ref().map(|held| &held.tape).or(self.live.as_ref());
        let (Some(review), Some(tape)) = (&mut self.review, tape) else { return };
        if go(review, tape) {
            return;
        }
        if review.tick() < tape.head().tick() {
            *review = Review::at(tape, review.tick() + 1, review.paused, review.speed);
        } else if self.held.is_some() {
            review.paused = true;
        } else {
            self.go_live();
        }
    }
}
