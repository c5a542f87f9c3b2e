//! Runs a game on its inputs, and fills batches from which another host can go on.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::link::{self, Batch, Checkpoint};

/// A snapshot goes out after this many batches or bytes of inputs, which bounds what the bridge keeps.
const SNAPSHOT_EVERY_BATCHES: u64 = 250;
const SNAPSHOT_EVERY_BYTES: usize = 2 << 20;
/// Inputs that pile up while lockstep waits go out in a batch of their own.
const MAX_UNSENT_INPUTS: usize = 256;

/// The part of a host that depends on its inputs alone.
pub(crate) trait Replayable: Serialize + DeserializeOwned {
    type Input: Serialize + DeserializeOwned;

    fn apply(&mut self, input: &Self::Input, batch: &mut Batch);
}

#[derive(Debug)]
pub(crate) struct Journal<G: Replayable> {
    pub game: G,
    /// What is to go out next.
    pub batch: Batch,
    batches: u64,
    /// What changed the game since the last batch; `None` if no other host will ever take over.
    inputs: Option<Vec<G::Input>>,
    bytes_since_snapshot: usize,
}

impl<G: Replayable> Journal<G> {
    pub fn opening(game: &G) -> Checkpoint {
        Checkpoint::new(link::encode(&(game, 0_u64)))
    }

    pub fn resume(checkpoint: &Checkpoint, keep_inputs: bool) -> Result<Self, String> {
        let (mut game, batches): (G, u64) = link::decode(checkpoint.snapshot())?;
        for inputs in checkpoint.inputs() {
            // The bridge has already delivered what these caused.
            let mut delivered = Batch::default();
            link::decode::<Vec<G::Input>>(inputs)?.iter().for_each(|input| game.apply(input, &mut delivered));
        }
        Ok(Self {
            game,
            batch: Batch::default(),
            batches: batches + checkpoint.inputs().len() as u64,
            inputs: keep_inputs.then(Vec::new),
            bytes_since_snapshot: 0,
        })
    }

    pub fn apply(&mut self, input: G::Input) {
        self.game.apply(&input, &mut self.batch);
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
                batch.snapshot = Some(link::encode(&(&self.game, self.batches)).into());
                self.bytes_since_snapshot = 0;
            }
        }
        Some(batch)
    }
}
