//! A page's private place on a tape, or on a branch from it, and its own clock.

use botyard_core::link::ConnId;
use botyard_core::replay::{Cursor, Player, Tape};

use super::Game;
use super::trail::{self, Trail};

/// A longer gap between two pictures is not made up for.
const MAX_ELAPSED_MS: f64 = 100.0;
const MAX_BRANCH_LINES: usize = 100;

pub struct Review<G: Game> {
    pub cursor: Cursor<G>,
    pub fork: Option<Fork<G>>,
    pub trail: Trail<G>,
    pub paused: bool,
    pub speed: f64,
    /// The last two ticks, and the picture's share of the way between them.
    frames: (G::Frame, G::Frame, f64),
}

pub struct Fork<G: Game> {
    pub branch: G::Branch,
    pub tick: u64,
    pub player: Player,
    /// The page that drives, unless the house does.
    pub page: Option<ConnId>,
    /// A person needs time to find the keys, so the first input starts the branch.
    pub awaits_input: bool,
    pub lines: Vec<G::Line>,
}

impl<G: Game> Review<G> {
    pub fn at(tape: &Tape<G>, tick: u64, paused: bool, speed: f64) -> Self {
        let (mut trail, tick) = (Trail::default(), tick.min(tape.head().tick()));
        let cursor = tape.walk(tick.saturating_sub(trail::window::<G>()), tick, |it| trail.see(it.state()));
        let frames = (cursor.state.frame(), cursor.state.frame(), 1.0);
        Self { cursor, fork: None, trail, paused, speed, frames }
    }

    pub fn fork(&mut self, player: Player, page: Option<ConnId>) -> Result<(), String> {
        let (branch, tick) = (self.cursor.state.branch(player, page)?, self.cursor.state.tick());
        self.frames = (G::branch_frame(&branch), G::branch_frame(&branch), 1.0);
        self.fork =
            Some(Fork { branch, tick, player, page, awaits_input: page.is_some(), lines: Vec::new() });
        self.paused = page.is_some();
        Ok(())
    }

    pub fn state(&self) -> &G::State {
        self.fork.as_ref().map_or(self.cursor.state.state(), |fork| G::branch_state(&fork.branch))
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

    /// Returns `false` at the tape's end.
    pub fn play(&mut self, tape: &Tape<G>, elapsed_ms: f64) -> bool {
        if self.paused {
            self.frames.2 = 1.0;
            return true;
        }
        let ticks = self.frames.2
            + elapsed_ms.clamp(0.0, MAX_ELAPSED_MS) / 1000.0 * self.speed * G::TICK_RATE_HZ as f64;
        self.frames.2 = ticks.fract();
        (0..ticks as u64).rev().all(|left| self.step(tape, left < 2))
    }

    /// Plays one tick. A frame is made only for one that may be `shown`.
    pub fn step(&mut self, tape: &Tape<G>, shown: bool) -> bool {
        let recorded = tape.advance(&mut self.cursor);
        match &mut self.fork {
            Some(Fork { branch, lines, awaits_input, .. }) => {
                G::step_branch(branch, recorded.then_some(&self.cursor.state), lines);
                lines.drain(..lines.len().saturating_sub(MAX_BRANCH_LINES));
                *awaits_input = false;
                self.trail.see(G::branch_state(branch));
            }
            None if recorded => self.trail.see(self.cursor.state.state()),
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
        self.fork.as_ref().map_or_else(|| self.cursor.state.frame(), |fork| G::branch_frame(&fork.branch))
    }
}
