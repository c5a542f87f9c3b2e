//! A page's private place on a timeline, or on a branch from it, and its own clock.

use botyard_core::link::ConnId;
use botyard_core::replay::{Cursor, Player, Timeline};

use super::Debuggable;
use super::history::{self, History};

/// A longer gap between two pictures is not made up for.
const MAX_ELAPSED_MS: f64 = 100.0;
const MAX_BRANCH_LINES: usize = 100;
/// An hour of racing.
const MAX_BRANCH_ROWS: usize = 180_000;

/// The moment that a page is looking back at, and how it is being played.
pub struct Review<G: Debuggable> {
    pub cursor: Cursor<G>,
    pub open_branch: Option<OpenBranch<G>>,
    /// Until the refill is done, this is still what the plots showed before the seek. `None` is the live game's.
    pub history: Option<History<G>>,
    refill: Option<Refill<G>>,
    pub paused: bool,
    pub speed: f64,
    /// The last two ticks, and the picture's share of the way between them.
    frames: (G::Frame, G::Frame, f64),
}

/// A branch, and the tick and the player that it took over.
pub struct OpenBranch<G: Debuggable> {
    pub branch: G::Branch,
    /// The recording where the branch left it.
    pub start: G,
    pub tick: u64,
    pub player: Player,
    /// The page that drives, unless the house does.
    pub page: Option<ConnId>,
    /// A person needs time to find the keys, so the first input starts the branch.
    pub awaits_input: bool,
    pub lines: Vec<G::Line>,
    /// That player's telemetry, with commas between the cells, which is far smaller than a list of them.
    pub rows: Vec<String>,
}

/// The history of the seconds before a seek's tick. It is played a slice at a time, so that no seek holds up the page.
struct Refill<G: Debuggable> {
    cursor: Option<Cursor<G>>,
    history: History<G>,
}

impl<G: Debuggable> Review<G> {
    pub fn at(timeline: &Timeline<G>, tick: u64, paused: bool, speed: f64) -> Self {
        let (cursor, refill) =
            (timeline.seek(tick), Some(Refill { cursor: None, history: History::default() }));
        let frames = (cursor.state.frame(), cursor.state.frame(), 1.0);
        Self { cursor, open_branch: None, history: None, refill, paused, speed, frames }
    }

    /// Plays this many more ticks of the history, if it is not whole yet.
    pub fn refill_history(&mut self, timeline: &Timeline<G>, ticks: u64) {
        let (Some(Refill { cursor, history }), last) = (&mut self.refill, self.cursor.state.tick()) else {
            return;
        };
        let cursor = cursor.get_or_insert_with(|| timeline.seek(last.saturating_sub(history::window::<G>())));
        for _ in 0..ticks {
            history.see(cursor.state.state());
            if cursor.state.tick() >= last || !timeline.advance(cursor) {
                self.history = self.refill.take().map(|refill| refill.history);
                return;
            }
        }
    }

    pub fn open_branch(&mut self, player: Player, page: Option<ConnId>) -> Result<(), String> {
        let (branch, tick) = (self.cursor.state.branch(player, page)?, self.cursor.state.tick());
        self.frames = (G::branch_frame(&branch), G::branch_frame(&branch), 1.0);
        let (awaits_input, (lines, rows)) = (page.is_some(), Default::default());
        self.open_branch = Some(OpenBranch {
            branch,
            start: self.cursor.state.clone(),
            tick,
            player,
            page,
            awaits_input,
            lines,
            rows,
        });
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
        let history = self.history.as_mut().filter(|_| self.refill.is_none());
        match &mut self.open_branch {
            Some(OpenBranch { branch, lines, awaits_input, player, rows, .. }) => {
                let before = G::tick_in(G::branch_state(branch));
                G::step_branch(branch, recorded.then_some(&self.cursor.state), lines);
                lines.drain(..lines.len().saturating_sub(MAX_BRANCH_LINES));
                *awaits_input = false;
                let state = G::branch_state(branch);
                if G::tick_in(state) > before && rows.len() < MAX_BRANCH_ROWS {
                    rows.extend(G::telemetry_in(state, *player).map(|row| row.join(",")));
                }
                history.into_iter().for_each(|history| history.see(state));
            }
            None if recorded => {
                history.into_iter().for_each(|history| history.see(self.cursor.state.state()))
            }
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
