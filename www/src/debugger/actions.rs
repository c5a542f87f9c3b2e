//! The time controls. On the live game they go to its host, and in a review they stay in the page.

use botyard_core::console::ConsoleCommand;
use botyard_core::link::ConnId;
use botyard_core::replay::Player;
use serde::Deserialize;
use tsify::Tsify;

use super::review::Review;
use super::{Debuggable, Debugger, Moment, Shown};

pub const SPEEDS: [f64; 8] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const LEAD_UP_S: u64 = 2;
const LEAD_UP_SPEED: f64 = 0.25;

/// One use of the time controls.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum DebuggerAction {
    PlayOrPause,
    Step,
    StepBack,
    Skip(f64),
    Seek(u64),
    Show(Moment),
    /// Plays the seconds before a tick slowly.
    LeadUp(u64),
    NextMark,
    LastMark,
    Speed(f64),
    Faster,
    Slower,
    Live,
    /// Stops on this tick without pausing the live game.
    Hold,
    Drive(#[tsify(type = "number")] Player),
    HandOver(#[tsify(type = "number")] Player),
    /// Starts the branch afresh, or else plays the timeline from its start.
    Again,
    Drawings(Shown),
    Inspect(Option<u64>),
    /// Asks the host for the live game afresh, after the page has shown another.
    ShowAgain,
}

impl<G: Debuggable> Debugger<G> {
    pub fn obey(&mut self, action: DebuggerAction) -> Result<(), String> {
        let (tick, (paused, speed)) = (self.tick(), self.clock());
        let commands_host = self.is_live() && self.may_control;
        match action {
            DebuggerAction::PlayOrPause if commands_host => self.command(ConsoleCommand::Pause(!paused)),
            DebuggerAction::Step if commands_host => self.command(ConsoleCommand::Step),
            DebuggerAction::Speed(speed) if commands_host => self.command(ConsoleCommand::Speed(speed)),
            DebuggerAction::Inspect(bot) => self.command(ConsoleCommand::Inspect(bot.map(ConnId))),
            DebuggerAction::ShowAgain => self.command(ConsoleCommand::ShowAgain),

            DebuggerAction::PlayOrPause if paused && self.is_at_end_of_held_timeline() => {
                self.seek(0, false)?
            }
            DebuggerAction::PlayOrPause => self.reviewing()?.paused = !paused,
            DebuggerAction::Step => {
                self.reviewing()?.paused = true;
                self.move_review(|review, timeline| review.step(timeline, true));
            }
            DebuggerAction::Speed(speed) => self.reviewing()?.speed = speed.clamp(SPEEDS[0], SPEEDS[7]),
            DebuggerAction::Faster => {
                self.obey(DebuggerAction::Speed(SPEEDS.into_iter().find(|&it| it > speed).unwrap_or(speed)))?
            }
            DebuggerAction::Slower => {
                self.obey(DebuggerAction::Speed(SPEEDS.into_iter().rfind(|&it| it < speed).unwrap_or(speed)))?
            }

            DebuggerAction::StepBack => self.seek(tick.saturating_sub(1), true)?,
            DebuggerAction::Skip(seconds) => {
                self.obey(DebuggerAction::Seek((tick as f64 + seconds * G::TICK_RATE_HZ as f64) as u64))?
            }
            DebuggerAction::Seek(tick) if self.held.is_none() && tick >= self.span().1 => self.go_live(),
            DebuggerAction::Seek(tick) => self.seek(tick, paused)?,
            DebuggerAction::Show(cue) => self.show(cue)?,
            DebuggerAction::LeadUp(tick) => {
                self.seek(tick.saturating_sub(LEAD_UP_S * G::TICK_RATE_HZ), false)?;
                self.reviewing()?.speed = LEAD_UP_SPEED;
            }
            DebuggerAction::NextMark => self.show(self.mark_after(tick).ok_or("There is no later mark.")?)?,
            DebuggerAction::LastMark => {
                self.show(self.mark_before(tick).ok_or("There is no earlier mark.")?)?
            }
            DebuggerAction::Live => self.go_live(),
            DebuggerAction::Hold => self.reviewing()?.paused = true,

            DebuggerAction::Drive(player) => self.open_branch(player, self.page)?,
            DebuggerAction::HandOver(player) => self.open_branch(player, None)?,
            DebuggerAction::Again => {
                let open_branch = self.review.as_ref().and_then(|review| review.open_branch.as_ref());
                if let Some((player, page)) =
                    open_branch.map(|open_branch| (open_branch.player, open_branch.page))
                {
                    self.open_branch(player, page)?;
                } else {
                    self.seek(0, false)?;
                }
            }
            DebuggerAction::Drawings(shown) => self.drawings = shown,
        }
        Ok(())
    }

    /// Whether what is on show is paused, and its speed.
    pub(super) fn clock(&self) -> (bool, f64) {
        self.review
            .as_ref()
            .map_or((self.pace.paused, self.pace.speed), |review| (review.paused, review.speed))
    }

    /// The place on the timeline. For a branch, that is where it left the timeline.
    pub fn tick(&self) -> u64 {
        let place = |review: &Review<G>| {
            review.open_branch.as_ref().map_or(review.tick(), |open_branch| open_branch.tick)
        };
        self.review.as_ref().map_or(self.span().1, place)
    }

    /// The timeline's first and last ticks.
    pub(super) fn span(&self) -> (u64, u64) {
        self.timeline().map_or((0, 0), |timeline| (timeline.first_tick(), timeline.head().tick()))
    }

    fn command(&self, command: ConsoleCommand) {
        self.send(&G::encode(command));
    }

    fn is_at_end_of_held_timeline(&self) -> bool {
        self.held.is_some() && !self.is_branch() && self.tick() == self.span().1
    }

    fn seek(&mut self, tick: u64, paused: bool) -> Result<(), String> {
        let timeline = self.timeline().ok_or("The game is too fast for a timeline. Choose a lower speed.")?;
        let speed = self.review.as_ref().map_or(1.0, |review| review.speed);
        let mut review = Review::at(timeline, tick, paused, speed);
        review.history = self.review.take().and_then(|earlier| earlier.history);
        self.review = Some(review);
        Ok(())
    }

    /// The review, which starts here if the page was live.
    fn reviewing(&mut self) -> Result<&mut Review<G>, String> {
        if self.is_live() {
            self.seek(self.tick(), self.pace.paused)?;
        }
        Ok(self.review.as_mut().expect("a seek starts a review"))
    }

    fn show(&mut self, cue: Moment) -> Result<(), String> {
        if cue.tick < self.span().0 {
            return Err("That is from before this timeline began. Replays has each race and match.".into());
        }
        self.cue = Some(cue);
        self.seek(cue.tick, true)
    }

    fn open_branch(&mut self, player: Player, page: Option<ConnId>) -> Result<(), String> {
        self.seek(self.tick(), true)?;
        self.move_review(|review, timeline| {
            review.refill_history(timeline, u64::MAX);
            true
        });
        let review = self.reviewing()?;
        review.speed = review.speed.min(1.0);
        review.open_branch(player, page)?;
        self.cue = Some(Moment { tick: self.tick(), player: Some(player), incident: false });
        Ok(())
    }
}
