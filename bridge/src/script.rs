//! A scripted run: so many races or matches, and a file of their results.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use botyard_core::link::Batch;
use botyard_core::script::{Outcome, Scripted};
use serde_json::{Value, json};

use crate::replays::EndedFiles;
use crate::{files, terminal};

const VERSION: u32 = 1;

/// The host fills it, and `main` writes it once the replays are on the disk.
#[derive(Clone)]
pub struct Script(Rc<RefCell<Progress>>);

struct Progress {
    wanted: usize,
    file: Option<PathBuf>,
    /// The file but for its outcomes, and the key that they go under.
    heading: (Value, &'static str),
    /// Each with the number of its replay among the files that have ended.
    outcomes: Vec<(Value, Option<usize>)>,
    files_ended: usize,
}

impl Script {
    /// A file that cannot be written is refused now, and not after the run.
    pub fn new(wanted: u32, file: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = &file {
            files::check_writable(path)
                .with_context(|| format!("--results {} cannot be written", path.display()))?;
        }
        let (heading, outcomes) = Default::default();
        Ok(Self(Rc::new(
            Progress { wanted: wanted as usize, file, heading, outcomes, files_ended: 0 }.into(),
        )))
    }

    pub fn start<H: Scripted>(&self, host: &mut H) {
        host.start_script();
        let heading = json!({ "version": VERSION, "game": H::GAME, "seed": host.seed(), "settings": host.describe_settings() });
        self.0.borrow_mut().heading = (heading, H::OUTCOMES);
    }

    /// Takes the outcomes that came with a batch, and returns whether the run is complete.
    pub fn note(&self, outcomes: Vec<Outcome>, batch: &Batch) -> bool {
        let progress = &mut *self.0.borrow_mut();
        let ended = || batch.replays.iter().filter(|part| part.last);
        for Outcome { entry, source, .. } in
            outcomes.into_iter().take(progress.wanted - progress.outcomes.len())
        {
            let replay = ended().position(|part| part.source == source).map(|n| progress.files_ended + n);
            progress.outcomes.push((entry, replay));
        }
        progress.files_ended += ended().count();
        progress.outcomes.len() == progress.wanted
    }

    /// A run that was stopped early writes what it has, and then fails.
    pub fn finish(&self, replays: &EndedFiles) -> Result<()> {
        let Progress { wanted, file, heading: (heading, key), outcomes, .. } = &*self.0.borrow();
        if let Some(path) = file {
            let with_replay = |(entry, replay): &(Value, Option<usize>)| {
                let mut entry = entry.clone();
                entry["replay"] = json!(replay.and_then(|number| replays.name(number)));
                entry
            };
            let mut results = heading.clone();
            results["complete"] = (outcomes.len() == *wanted).into();
            results[key] = outcomes.iter().map(with_replay).collect();
            files::write(path, format!("{results:#}\n"))
                .with_context(|| format!("{} cannot be written", path.display()))?;
            terminal::say(&format!("Results: {}", path.display()));
        }
        ensure!(outcomes.len() == *wanted, "stopped after {} of {wanted} {key}", outcomes.len());
        Ok(())
    }
}
