//! Hosts a venue for a bridge, or for a page alone: link messages and the time go in, and batches come
//! out. The page's worker and the headless bridge both run this.

mod game;

use serde::{Deserialize, Serialize};

use self::game::{Game, Input};
use super::settings::Settings;
use super::venue::Venue;
pub use super::wire::error_message;
use super::{DT_S, Tick};
use crate::link::{self, Batch, Checkpoint, Hosting, Inbound};
use crate::pace::{Metronome, Pace};

/// A snapshot goes out after this many batches or bytes of inputs, which bounds what the bridge keeps.
const SNAPSHOT_EVERY_BATCHES: u64 = 250;
const SNAPSHOT_EVERY_BYTES: usize = 2 << 20;
/// Inputs that pile up while lockstep waits go out in a batch of their own.
const MAX_UNSENT_INPUTS: usize = 256;
/// Above real time, pages get no more frames than a display shows.
const FRAME_INTERVAL_MS: f64 = 16.0;

#[derive(Debug)]
pub struct Host {
    saved: Saved,
    batch: Batch,
    /// What changed the game since the last batch; `None` if no other host will ever take over.
    journal: Option<Vec<Input>>,
    journal_bytes: usize,
    metronome: Metronome,
    stepped_at_ms: f64,
    framed: (Tick, f64),
}

#[derive(Debug, Serialize, Deserialize)]
struct Saved {
    game: Game,
    batches: u64,
}

impl Hosting for Host {
    fn default_opening() -> Checkpoint {
        Self::opening(Settings::default(), Pace::default()).expect("the defaults are valid")
    }

    fn resume(checkpoint: &Checkpoint, journal: bool, now_ms: f64) -> Result<Self, String> {
        let mut saved: Saved = link::decode(checkpoint.snapshot())?;
        for inputs in checkpoint.inputs() {
            // The bridge has already delivered what these caused.
            let mut delivered = Batch::default();
            link::decode::<Vec<Input>>(inputs)?
                .iter()
                .for_each(|input| saved.game.apply(input, &mut delivered));
            saved.batches += 1;
        }
        Ok(Self {
            saved,
            batch: Batch::default(),
            journal: journal.then(Vec::new),
            journal_bytes: 0,
            metronome: Metronome::new(DT_S * 1000.0, now_ms),
            stepped_at_ms: now_ms,
            framed: (0, f64::NEG_INFINITY),
        })
    }

    fn handle(&mut self, inbound: Inbound) {
        self.batch.acknowledged += 1;
        self.handle_local(inbound);
    }

    fn handle_local(&mut self, inbound: Inbound) {
        self.apply(Input::Inbound(inbound));
    }

    fn poll(&mut self, now_ms: f64) -> Option<Batch> {
        self.time_out_silent_drivers(now_ms);
        let stepped = !self.is_waiting() && self.metronome.take(now_ms, self.speed());
        if stepped {
            self.apply(Input::Step);
            self.stepped_at_ms = now_ms;
        }
        if self.frame_due_ms().is_some_and(|due| due <= now_ms) {
            self.saved.game.show_frame(&mut self.batch);
            self.framed = (self.tick(), now_ms);
        }
        let backlog = self.batch.acknowledged >= MAX_UNSENT_INPUTS;
        (stepped || backlog || !self.batch.items.is_empty()).then(|| self.seal_batch())
    }

    fn deadline_ms(&self) -> Option<f64> {
        let step_ms = if self.is_waiting() {
            self.timeout_at_ms()
        } else {
            Some(self.metronome.deadline_ms(self.speed()))
        };
        step_ms.into_iter().chain(self.frame_due_ms()).reduce(f64::min)
    }
}

impl Host {
    /// The checkpoint from which a new game starts.
    pub fn opening(settings: Settings, pace: Pace) -> Result<Checkpoint, String> {
        Ok(Checkpoint::new(link::encode(&Saved { game: Game::new(settings, pace)?, batches: 0 })))
    }

    pub fn venue(&self) -> &Venue {
        &self.saved.game.venue
    }

    pub fn tick(&self) -> Tick {
        self.venue().tick()
    }

    fn apply(&mut self, input: Input) {
        self.saved.game.apply(&input, &mut self.batch);
        if let Some(journal) = &mut self.journal {
            journal.push(input);
        }
    }

    fn seal_batch(&mut self) -> Batch {
        self.saved.batches += 1;
        let mut batch = Batch { number: self.saved.batches, ..std::mem::take(&mut self.batch) };
        if let Some(journal) = &mut self.journal {
            batch.inputs = link::encode(&std::mem::take(journal)).into();
            self.journal_bytes += batch.inputs.len();
            if batch.number.is_multiple_of(SNAPSHOT_EVERY_BATCHES)
                || self.journal_bytes > SNAPSHOT_EVERY_BYTES
            {
                batch.snapshot = Some(link::encode(&self.saved).into());
                self.journal_bytes = 0;
            }
        }
        batch
    }

    fn is_waiting(&self) -> bool {
        self.saved.game.pace.lockstep && self.saved.game.venue.awaited().next().is_some()
    }

    /// With nobody to wait for, lockstep would race through the time in which drivers connect.
    fn speed(&self) -> f64 {
        let Game { pace, venue, .. } = &self.saved.game;
        if pace.lockstep && venue.views().next().is_none() { pace.speed.min(1.0) } else { pace.speed }
    }

    fn frame_due_ms(&self) -> Option<f64> {
        let interval_ms = if self.speed() > 1.0 { FRAME_INTERVAL_MS } else { 0.0 };
        (self.framed.0 != self.tick()).then_some(self.framed.1 + interval_ms)
    }

    fn timeout_at_ms(&self) -> Option<f64> {
        self.saved.game.pace.timeout_ms.map(|timeout| self.stepped_at_ms + timeout)
    }

    fn time_out_silent_drivers(&mut self, now_ms: f64) {
        if self.is_waiting() && self.timeout_at_ms().is_some_and(|limit| now_ms >= limit) {
            self.apply(Input::TimeOut);
        }
    }
}
