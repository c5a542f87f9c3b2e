//! Hosts a venue for a bridge, or for a page alone. The page's worker and the headless bridge both run this.

mod lesson;
mod script;
mod state;

pub use self::lesson::{RaceLesson, describe};
use self::state::{Due, HostedRace};
use super::event::Phase;
use super::settings::Settings;
use super::venue::Venue;
use super::{DT_S, Tick};
use crate::hosting::Journal;
use crate::link::{Batch, Checkpoint, Hosting, Inbound};
use crate::pace::{self, GameClock, Pace, Stepper, TickTimer};

/// After this long, lockstep says whom it is waiting for.
const REMINDER_MS: f64 = 1500.0;
const HURRIED_SPEED: f64 = 6.0;

/// A racing venue, and the clock that decides when it steps.
#[derive(Debug)]
pub struct Host {
    journal: Journal<HostedRace>,
    clock: GameClock,
    stepper: Stepper,
    /// This and the next two keep the game clock's time.
    timer: TickTimer,
    stepped_at_ms: f64,
    remind_at_ms: Option<f64>,
    /// The speed that the timer has been keeping.
    kept_speed: f64,
    /// The tick that pages last saw, unless it has changed since, and when.
    framed: (Option<Tick>, f64),
    /// In a lesson, which is run again and again.
    hurries_countdown: bool,
    /// Before a scripted run's first tick.
    waits_for_quorum: bool,
}

impl Hosting for Host {
    fn default_opening() -> Checkpoint {
        Self::opening(Settings::default(), Pace::default()).expect("the defaults are valid")
    }

    fn resume(checkpoint: &Checkpoint, journal: bool, now_ms: f64) -> Result<Self, String> {
        let journal = Journal::<HostedRace>::resume(checkpoint, journal)?;
        Ok(Self {
            clock: GameClock::default(),
            stepper: Stepper::new(journal.steps_asked()),
            timer: TickTimer::new(DT_S * 1000.0, now_ms),
            stepped_at_ms: now_ms,
            remind_at_ms: None,
            kept_speed: journal.pace().speed,
            framed: (Some(0), f64::NEG_INFINITY),
            hurries_countdown: false,
            waits_for_quorum: false,
            journal,
        })
    }

    fn handle(&mut self, inbound: Inbound) {
        self.journal.acknowledge();
        self.handle_local(inbound);
    }

    fn handle_local(&mut self, inbound: Inbound) {
        self.journal.handle(inbound);
        if self.pace().paused {
            self.framed.0 = None;
        }
    }

    fn poll(&mut self, now_ms: f64) -> Option<Batch> {
        let game_ms = self.clock.read(now_ms, self.pace().paused);
        if self.is_waiting() && self.timeout_at_ms().is_some_and(|limit| game_ms >= limit) {
            self.journal.run_due(Due::TimeOut { limit_ms: self.pace().timeout_ms.unwrap_or_default() });
        }
        if self.is_waiting() && self.remind_at_ms.take_if(|due| game_ms >= *due).is_some() {
            self.journal.run_due(Due::Remind);
        }
        if self.waits_for_quorum {
            self.timer.restart(game_ms);
            self.waits_for_quorum = !self.venue().has_quorum();
        }
        let stepped = !self.waits_for_quorum && !self.is_waiting() && self.take_tick(now_ms, game_ms);
        if stepped {
            self.journal.run_due(Due::Step);
            (self.stepped_at_ms, self.remind_at_ms) = (game_ms, Some(game_ms + REMINDER_MS));
        }
        if self.frame_due_ms().is_some_and(|due| due <= now_ms) {
            self.journal.run_due(Due::Frame);
            self.framed = (Some(self.tick()), now_ms);
        }
        self.journal.seal(stepped)
    }

    fn deadline_ms(&self) -> Option<f64> {
        let step_ms = if self.waits_for_quorum && !self.venue().has_quorum() {
            None
        } else if self.is_waiting() {
            let limit_ms = self.timeout_at_ms().into_iter().chain(self.remind_at_ms).reduce(f64::min);
            limit_ms.and_then(|game_ms| self.clock.wall_ms(game_ms))
        } else if self.pace().paused {
            self.stepper.due_ms(self.journal.steps_asked())
        } else {
            self.clock.wall_ms(self.timer.deadline_ms(self.speed()))
        };
        step_ms.into_iter().chain(self.frame_due_ms()).reduce(f64::min)
    }
}

impl Host {
    /// The checkpoint from which a new game starts.
    pub fn opening(settings: Settings, pace: Pace) -> Result<Checkpoint, String> {
        Ok(Journal::opening(HostedRace::new(settings, pace)?, pace))
    }

    pub fn venue(&self) -> &Venue {
        &self.journal.game().venue
    }

    pub fn tick(&self) -> Tick {
        self.venue().tick()
    }

    fn pace(&self) -> Pace {
        self.journal.pace()
    }

    fn take_tick(&mut self, wall_ms: f64, game_ms: f64) -> bool {
        let (pace, asked) = (self.pace(), self.journal.steps_asked());
        if pace.paused {
            // The first tick after the pause is a whole tick away, so that bots have time to answer.
            self.timer.restart(game_ms);
            return self.stepper.take(asked, wall_ms);
        }
        self.stepper = Stepper::new(asked);
        if std::mem::replace(&mut self.kept_speed, pace.speed) != pace.speed {
            self.timer.restart(game_ms);
        }
        self.timer.take(game_ms, self.speed())
    }

    fn is_waiting(&self) -> bool {
        self.pace().lockstep && self.venue().awaited().next().is_some()
    }

    /// With nobody to wait for, lockstep would race through the time in which drivers connect. With no car at all,
    /// more speed would only keep a processor busy.
    fn speed(&self) -> f64 {
        let alone = || self.venue().seats().iter().all(|seat| seat.conn().is_none());
        match self.pace() {
            Pace { lockstep, speed, .. } if lockstep && alone() || self.venue().seats().is_empty() => {
                speed.min(1.0)
            }
            Pace { speed, .. } if self.hurries_countdown && self.venue().phase() == Phase::Countdown => {
                speed.max(HURRIED_SPEED)
            }
            Pace { speed, .. } => speed,
        }
    }

    fn frame_due_ms(&self) -> Option<f64> {
        (self.journal.game().is_watched() && self.framed.0 != Some(self.tick()))
            .then(|| self.framed.1 + pace::frame_interval_ms(self.speed(), self.pace().paused))
    }

    fn timeout_at_ms(&self) -> Option<f64> {
        self.pace().timeout_ms.map(|timeout| self.stepped_at_ms + timeout)
    }
}
