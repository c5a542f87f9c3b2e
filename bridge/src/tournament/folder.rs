//! The folder of a tournament's results. A game counts as played once its result file is there.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use botyard_referee::tournament::{Outcome, Plan, ScheduledGame, Standings};

use crate::files;

const RESULT_FILE: &str = "result.json";

/// A tournament's output folder, locked against a second run. Shards may share it.
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn open(path: PathBuf, is_shared: bool) -> Result<Self> {
        let lock = fs::create_dir_all(&path)
            .and_then(|()| File::options().read(true).append(true).create(true).open(path.join(".lock")));
        let lock = lock
            .with_context(|| format!("{} cannot be written: give --output another folder", path.display()))?;
        // Some network drives have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) =
            if is_shared { lock.try_lock_shared() } else { lock.try_lock() }
        {
            bail!(
                "another tournament is writing to {}: let it end, or give --output another folder",
                path.display()
            );
        }
        Ok(Self { path, _lock: lock })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn load(&self, plan: &Plan, scheduled: &ScheduledGame) -> Result<Option<Outcome>> {
        let (path, field) = (self.path(&scheduled.path(RESULT_FILE)), plan.field(&scheduled.pairing));
        let read = || {
            files::read("result", &path, "delete it to play that game again", |text| {
                Outcome::from_json(text, &field)
            })
        };
        path.exists().then(read).transpose()
    }

    /// The result goes last, so that a stored game always has its other files.
    pub fn store(
        &self,
        scheduled: &ScheduledGame,
        outcome: &Outcome,
        others: &[(String, Vec<u8>)],
    ) -> Result<()> {
        let result = (RESULT_FILE.into(), outcome.to_json().into_bytes());
        others
            .iter()
            .chain([&result])
            .try_for_each(|(name, bytes)| self.write(&scheduled.path(name), bytes).map(drop))
    }

    pub fn write_standings(&self, standings: &Standings) -> Result<Vec<PathBuf>> {
        let files = [
            ("standings.csv", standings.to_csv()),
            ("standings.json", standings.to_json()),
            ("report.html", standings.to_html()),
        ];
        files.iter().map(|(name, text)| self.write(name, text.as_bytes())).collect()
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path(name);
        let written =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| files::write(&path, bytes));
        written.map_err(|error| anyhow!("{} cannot be written: {error}", path.display())).map(|()| path)
    }
}
