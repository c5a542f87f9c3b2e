//! What a scripted run needs of a host: its settings, and how each race or match ended.

use serde_json::Value;

use crate::link::Hosting;

/// One race or match that has ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Its entry in a results file, which is an object.
    pub entry: Value,
    /// Its replay, if it has one, is the file of this source that ends in the same batch.
    pub source: u32,
}

/// A host that no other will take over.
pub trait Scripted: Hosting {
    /// As a results file names the game, and the list of its outcomes.
    const GAME: &str;
    const OUTCOMES: &str;

    /// Keeps the outcomes from now on. Call it before the first poll.
    fn start_script(&mut self);

    fn seed(&self) -> u64;

    /// All else that the outcomes depend on, as an object.
    fn describe_settings(&self) -> Value;

    /// Those of the batches so far that have not been taken.
    fn take_outcomes(&mut self) -> Vec<Outcome>;
}
