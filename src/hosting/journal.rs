//! Runs a game on its inputs, and fills batches from which another host can go on.

use super::HostedGame;
use super::dispatch::{Dispatcher, Input};
use crate::console::Console;
use crate::link::{self, Batch, Checkpoint, Inbound};
use crate::pace::Pace;

/// A snapshot goes out after this many batches or bytes of inputs, which bounds what the bridge keeps.
const SNAPSHOT_EVERY_BATCHES: u64 = 250;
const SNAPSHOT_EVERY_BYTES: usize = 2 << 20;
/// Inputs that pile up while lockstep waits go out in a batch of their own.
const MAX_UNSENT_INPUTS: usize = 256;

/// A game, and the inputs that have changed it since the last batch.
#[derive(Debug)]
pub struct Journal<G: HostedGame> {
    state: Dispatcher<G>,
    /// What is to go out next.
    batch: Batch,
    batches: u64,
    /// What changed the game since the last batch; `None` if no other host will ever take over.
    inputs: Option<Vec<Input<G::Due>>>,
    bytes_since_snapshot: usize,
}

impl<G: HostedGame> Journal<G> {
    pub fn opening(game: G, pace: Pace) -> Checkpoint {
        Checkpoint::new(link::encode(&(Dispatcher { game, console: Console::new(pace) }, 0_u64)))
    }

    pub fn resume(checkpoint: &Checkpoint, keep_inputs: bool) -> Result<Self, String> {
        let (mut state, batches): (Dispatcher<G>, u64) = link::decode(checkpoint.snapshot())?;
        for inputs in checkpoint.inputs() {
            // The bridge has already delivered what these caused.
            let mut delivered = Batch::default();
            link::decode::<Vec<Input<G::Due>>>(inputs)?
                .iter()
                .for_each(|input| state.apply(input, &mut delivered));
        }
        Ok(Self {
            state,
            batch: Batch::default(),
            batches: batches + checkpoint.inputs().len() as u64,
            inputs: keep_inputs.then(Vec::new),
            bytes_since_snapshot: 0,
        })
    }

    pub fn game(&self) -> &G {
        &self.state.game
    }

    /// For a game that no other host will take over, since such a change is not among its inputs.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.state.game
    }

    pub fn pace(&self) -> Pace {
        self.state.console.pace
    }

    /// How many single steps pages have asked for.
    pub fn steps_asked(&self) -> u64 {
        self.state.console.steps
    }

    /// Counts one more of the bridge's messages as taken in.
    pub fn acknowledge(&mut self) {
        self.batch.acknowledged += 1;
    }

    pub fn handle(&mut self, inbound: Inbound) {
        self.apply(Input::Inbound(inbound));
    }

    pub fn run_due(&mut self, due: G::Due) {
        self.apply(Input::Due(due));
    }

    fn apply(&mut self, input: Input<G::Due>) {
        self.state.apply(&input, &mut self.batch);
        if let Some(inputs) = &mut self.inputs {
            inputs.push(input);
        }
    }

    /// The next batch, if the game `stepped` or has something to send.
    pub fn seal(&mut self, stepped: bool) -> Option<Batch> {
        let Batch { acknowledged, items, replays, log, .. } = &self.batch;
        let quiet = items.is_empty() && replays.is_empty() && log.is_empty();
        if !stepped && quiet && *acknowledged < MAX_UNSENT_INPUTS {
            return None;
        }
        self.batches += 1;
        let mut batch = Batch { number: self.batches, ..std::mem::take(&mut self.batch) };
        if let Some(inputs) = &mut self.inputs {
            batch.inputs = link::encode(&std::mem::take(inputs)).into();
            self.bytes_since_snapshot += batch.inputs.len();
            if batch.number.is_multiple_of(SNAPSHOT_EVERY_BATCHES)
                || self.bytes_since_snapshot > SNAPSHOT_EVERY_BYTES
            {
                batch.snapshot = Some(link::encode(&(&self.state, self.batches)).into());
                self.bytes_since_snapshot = 0;
            }
        }
        Some(batch)
    }
}
