//! The debugger of either game. It shows the live game, or the page's own review of a timeline.

mod actions;
mod drawings;
mod game;
mod handle;
mod history;
mod marks;
mod panels;
mod race;
mod review;
mod tag;
mod telemetry;

use botyard_core::console::{ConsoleFeed, WireReport};
use botyard_core::link::{self, ConnId};
use botyard_core::pace::Pace;
use botyard_core::replay::file::Replay;
use botyard_core::replay::{Player, Timeline};
use js_sys::Function;

pub use self::drawings::{Shown, draw_layers};
pub use self::game::{Debuggable, FeedLine, Mark, Moment};
pub use self::handle::Shared;
pub use self::history::{History, Step};
pub use self::race::{CarReading, Reading};
use self::review::Review;
use crate::playhead::Playhead;

/// Of the history after a seek, in each frame.
const REFILL_TICKS: u64 = 150;

/// The live game's timeline, and the moment of it that the page shows.
pub struct Debugger<G: Debuggable> {
    send: Function,
    pub page: Option<ConnId>,
    pub may_control: bool,
    /// Of the live game.
    pub pace: Pace,
    /// One that the command line gave and the menu lacks.
    odd_speed: Option<f64>,
    pub playhead: Playhead<G::Frame>,
    live: Option<Timeline<G>>,
    live_history: History<G>,
    /// The timeline under review, if that is not the live one.
    held: Option<Held<G>>,
    review: Option<Review<G>>,
    played_at_ms: f64,
    /// The player that the page is about, which the game's view sets.
    pub focus: Option<Player>,
    /// A moment that a person has asked to see, for the view to take.
    pub cue: Option<Moment>,
    pub drawings: Shown,
    wire: WireReport,
}

struct Held<G: Debuggable> {
    timeline: Timeline<G>,
    /// The file's name, and what to know about it.
    file: Option<(String, String)>,
}

impl<G: Debuggable> Debugger<G> {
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
            live_history: History::default(),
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
                    Some(pace.speed).filter(|it| !actions::SPEEDS.contains(it)).or(self.odd_speed);
                self.pace = pace;
            }
            ConsoleFeed::Tape(start) => {
                let timeline = start.map(|bytes| link::decode(&bytes)).transpose()?.map(Timeline::new);
                let earlier = std::mem::replace(&mut self.live, timeline);
                if self.review.is_some() && self.held.is_none() {
                    self.held = earlier.map(|timeline| Held { timeline, file: None });
                }
                self.live_history = History::default();
            }
            ConsoleFeed::Entries(entries) => {
                if let Some(timeline) = &mut self.live {
                    timeline.follow(&entries).map_err(|fault| format!("The timeline has failed: {fault}"))?;
                    self.live_history.see(timeline.head().state());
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
        let (timeline, fault) = Timeline::from_replay(&replay)?;
        let caveat = fault.map(|fault| format!("It stops early, because {fault}."));
        let caveat = caveat.or(replay.caveat().map(Into::into)).unwrap_or_default();
        self.review.insert(Review::at(&timeline, 0, false, 1.0)).refill_history(&timeline, 1);
        self.held = Some(Held { timeline, file: Some((name.into(), caveat)) });
        Ok(())
    }

    /// Keeps a line of the live game that playing it again would not give.
    pub fn add_remark(&mut self, line: G::Line) {
        let tick = G::describe(&line).cue.tick;
        self.live.iter_mut().for_each(|timeline| timeline.add_remark(tick, line.clone()));
    }

    /// Takes the live timeline, unless it is under review. The next feed must start another.
    pub fn take_timeline(&mut self) -> Option<Timeline<G>> {
        let is_free = self.is_live() || self.held.is_some();
        self.live.take_if(|_| is_free)
    }

    /// Gives a game that has ended its `whole` timeline, in place of one that began later.
    pub fn replace_timeline(&mut self, mut whole: Timeline<G>) {
        if self.is_live() && whole.head().tick() == self.span().1 && whole.first_tick() < self.span().0 {
            let remarks = self.live.iter().flat_map(|timeline| timeline.remarks().clone());
            remarks.for_each(|(tick, line)| whole.add_remark(tick, line));
            self.live = Some(whole);
        }
    }

    pub fn reset(&mut self) {
        (self.playhead, self.live, self.live_history, self.wire) = Default::default();
        self.go_live();
    }

    pub fn go_live(&mut self) {
        (self.review, self.held) = (None, None);
    }

    /// Lets the picture's time pass.
    pub fn advance(&mut self, now_ms: f64) {
        self.playhead.advance(now_ms);
        let elapsed_ms = now_ms - std::mem::replace(&mut self.played_at_ms, now_ms);
        self.move_review(|review, timeline| {
            review.refill_history(timeline, REFILL_TICKS);
            review.play(timeline, elapsed_ms)
        });
    }

    /// The one on show.
    pub fn timeline(&self) -> Option<&Timeline<G>> {
        self.held.as_ref().map(|held| &held.timeline).or(self.live.as_ref())
    }

    pub fn is_live(&self) -> bool {
        self.review.is_none()
    }

    pub fn is_branch(&self) -> bool {
        self.review.as_ref().is_some_and(|review| review.open_branch.is_some())
    }

    /// `None` where the live game is too fast for a timeline.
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

    pub fn history(&self) -> &History<G> {
        self.review.as_ref().and_then(|review| review.history.as_ref()).unwrap_or(&self.live_history)
    }

    /// Changes the branch, if there is one. `input` says that a person has touched the controls.
    pub fn in_branch<T>(&mut self, input: bool, change: impl FnOnce(&mut G::Branch) -> T) -> Option<T> {
        let review = self.review.as_mut()?;
        let open_branch = review.open_branch.as_mut()?;
        review.paused &= !(input && open_branch.awaits_input);
        let outcome = change(&mut open_branch.branch);
        if review.paused {
            review.reframe();
        }
        Some(outcome)
    }

    /// `go` returns `false` where the timeline ends, or has forgotten the review's place.
    fn move_review(&mut self, go: impl FnOnce(&mut Review<G>, &Timeline<G>) -> bool) {
        let timeline = self.held.as_ref().map(|held| &held.timeline).or(self.live.as_ref());
        let (Some(review), Some(timeline)) = (&mut self.review, timeline) else { return };
        if go(review, timeline) {
            return;
        }
        if review.tick() < timeline.head().tick() {
            *review = Review::at(timeline, review.tick() + 1, review.paused, review.speed);
        } else if self.held.is_some() || review.paused && !self.pace.paused {
            // Had a step gone live, the next one would pause the live game.
            review.paused = true;
        } else {
            self.go_live();
        }
    }
}
