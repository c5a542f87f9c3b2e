//! A page's private place on a timeline, or on a branch from it, and its own clock.

use botyard_core::link::ConnId;
use botyard_core::replay::{Cursor, Player, Timeline};

use super::Debuggable;
use super::history::{self, History};

/// A longer gap between two pictures is not made up for.
const MAX_ELAPSED_MS: f64 = 100.0;
const MAX_BRANCH_LINES: usize = 100;

/// The moment that a page is looking back at, and how it is being played.
pub struct Review<G: Debuggable> {
    pub cursor: Cursor<G>,
    pub open_branch: Option<OpenBranch<G>>,
    pub history: History<G>,
    pub paused: bool,
    pub speed: f64,
    /// The last two ticks, and the picture's share of the way between them.
    frames: (G::Frame, G::Frame, f64),
}

/// A branch, and the tick and the player that it took over.
pub struct OpenBranch<G: Debuggable> {
    pub branch: G::Branch,
    pub tick: u64,
    pub player: Player,
    /// The page that drives, unless the house does.
    pub page: Option<ConnId>,
    /// A person needs time to find the keys, so the first input starts the branch.
    pub awaits_input: bool,
    pub lines: Vec<G::Line>,
}

impl<G: Debuggable> Review<G> {
    pub fn at(timeline: &Timeline<G>, tick: u64, paused: bool, speed: f64) -> Self {
        let (mut history, tick) = (History::default(), tick.min(timeline.head().tick()));
        let cursor =
            timeline.walk(tick.saturating_sub(history::window::<G>()), tick, |it| history.see(it.state()));
        let frames = (cursor.state.frame(), cursor.state.frame(), 1.0);
        Self { cursor, open_branch: None, history, paused, speed, frames }
    }

    pub fn open_branch(&mut self, player: Player, page: Option<ConnId>) -> Result<(), String> {
        let (branch, tick) = (self.cursor.state.branch(player, page)?, self.cursor.state.tick());
        self.frames = (G::branch_frame(&branch), G::branch_frame(&branch), 1.0);
        self.open_branch =
            Some(OpenBranch { branch, tick, player, page, awaits_input: page.is_some(), lines: Vec::new() });
        self.paused = page.is_some();
        Ok(())
    }

    pub fn state(&self) -> &G::State {
        self.open_branch
            .as_ref()
            .map_or(self.cursor.state.state(), |open_branch| G::branch_state(&open_branch.branch))
    }

    pub fn tick(&self) -> u64 {
        G::tick_in(self.state())
    }

    pub fn frames(&self) -> (&G::Frame, &G::Frame, f64) {
        (&self.frames.0, &self.frames.1, if self.paused { 1.0 } else { self.frames.2 })
    }

    /// Shows a change to the branch that came between two ticks.
    pub fn reframe(&mut self) {
        self.frames.1 = self.frame();
    }

    /// Returns `false` at the timeline's end.
    pub fn play(&mut self, timeline: &Timeline<G>, elapsed_ms: f64) -> bool {
        if self.paused {
            self.frames.2 = 1.0;
            return true;
        }
        let ticks = self.frames.2
            + elapsed_ms.clamp(0.0, MAX_ELAPSED_MS) / 1000.0 * self.speed * G::TICK_RATE_HZ as f64;
        self.frames.2 = ticks.fract();
        (0..ticks as u64).rev().all(|left| self.step(timeline, left < 2))
    }

    /// Plays one tick. A frame is made only for one that may be `shown`.
    pub fn step(&mut self, timeline: &Timeline<G>, shown: bool) -> bool {
        let recorded = timeline.advance(&mut self.cursor);
        match &mut self.open_branch {
            Some(OpenBranch { branch, lines, awaits_input, .. }) => {
                G::step_branch(branch, recorded.then_some(&self.cursor.state), lines);
                lines.drain(..lines.len().saturating_sub(MAX_BRANCH_LINES));
                *awaits_input = false;
                self.history.see(G::branch_state(branch));
            }
            None if recorded => self.history.see(self.cursor.state.state()),
            None => {
                self.reframe();
                return false;
            }
        }
        if shown {
            let frame = self.frame();
            self.frames.0 = std::mem::replace(&mut self.frames.1, frame);
        }
        true
    }

    fn frame(&self) -> G::Frame {
        self.open_branch
            .as_ref()
            .map_or_else(|| self.cursor.state.frame(), |open_branch| G::branch_frame(&open_branch.branch))
    }
}
