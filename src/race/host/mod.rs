//! Hosts a venue for a bridge, or for a page alone. The page's worker and the headless bridge both run this.

mod game;

use self::game::{Game, Input};
use super::settings::Settings;
use super::venue::Venue;
use super::{DT_S, Tick};
use crate::journal::Journal;
use crate::link::{Batch, Checkpoint, Hosting, Inbound};
use crate::pace::{self, Metronome, Pace};

/// After this long, lockstep says whom it is waiting for.
const REMINDER_MS: f64 = 1500.0;

#[derive(Debug)]
pub struct Host {
    journal: Journal<Game>,
    metronome: Metronome,
    stepped_at_ms: f64,
    remind_at_ms: Option<f64>,
    /// The tick that pages last saw, and when.
    framed: (Tick, f64),
}

impl Hosting for Host {
    fn default_opening() -> Checkpoint {
        Self::opening(Settings::default(), Pace::default()).expect("the defaults are valid")
    }

    fn resume(checkpoint: &Checkpoint, journal: bool, now_ms: f64) -> Result<Self, String> {
        Ok(Self {
            journal: Journal::resume(checkpoint, journal)?,
            metronome: Metronome::new(DT_S * 1000.0, now_ms),
            stepped_at_ms: now_ms,
            remind_at_ms: None,
            framed: (0, f64::NEG_INFINITY),
        })
    }

    fn handle(&mut self, inbound: Inbound) {
        self.journal.batch.acknowledged += 1;
        self.handle_local(inbound);
    }

    fn handle_local(&mut self, inbound: Inbound) {
        self.journal.apply(Input::Inbound(inbound));
    }

    fn poll(&mut self, now_ms: f64) -> Option<Batch> {
        if self.is_waiting() && self.timeout_at_ms().is_some_and(|limit| now_ms >= limit) {
            self.journal.apply(Input::TimeOut);
        }
        if self.is_waiting() && self.remind_at_ms.take_if(|due| now_ms >= *due).is_some() {
            self.journal.apply(Input::Remind);
        }
        let stepped = !self.is_waiting() && self.metronome.take(now_ms, self.speed());
        if stepped {
            self.journal.apply(Input::Step);
            (self.stepped_at_ms, self.remind_at_ms) = (now_ms, Some(now_ms + REMINDER_MS));
        }
        if self.frame_due_ms().is_some_and(|due| due <= now_ms) {
            self.journal.game.show_frame(&mut self.journal.batch);
            self.framed = (self.tick(), now_ms);
        }
        self.journal.seal(stepped)
    }

    fn deadline_ms(&self) -> Option<f64> {
        let step_ms = if self.is_waiting() {
            self.timeout_at_ms().into_iter().chain(self.remind_at_ms).reduce(f64::min)
        } else {
            Some(self.metronome.deadline_ms(self.speed()))
        };
        step_ms.into_iter().chain(self.frame_due_ms()).reduce(f64::min)
    }
}

impl Host {
    /// The checkpoint from which a new game starts.
    pub fn opening(settings: Settings, pace: Pace) -> Result<Checkpoint, String> {
        Ok(Journal::opening(&Game::new(settings, pace)?))
    }

    pub fn venue(&self) -> &Venue {
        &self.journal.game.venue
    }

    pub fn tick(&self) -> Tick {
        self.venue().tick()
    }

    fn is_waiting(&self) -> bool {
        self.journal.game.pace.lockstep && self.venue().awaited().next().is_some()
    }

    /// With nobody to wait for, lockstep would race through the time in which drivers connect.
    fn speed(&self) -> f64 {
        let Game { pace, venue, .. } = &self.journal.game;
        if pace.lockstep && venue.views().next().is_none() { pace.speed.min(1.0) } else { pace.speed }
    }

    fn frame_due_ms(&self) -> Option<f64> {
        (self.framed.0 != self.tick()).then(|| self.framed.1 + pace::frame_interval_ms(self.speed()))
    }

    fn timeout_at_ms(&self) -> Option<f64> {
        self.journal.game.pace.timeout_ms.map(|timeout| self.stepped_at_ms + timeout)
    }
}
