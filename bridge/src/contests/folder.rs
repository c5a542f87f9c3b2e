//! The folder of the results. A game counts as played once its result file is there.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use botyard_referee::schedule::{RESULT_FILE, ResultFile, Schedule, game_file};
use botyard_referee::tournament::Outcome;

use crate::files;

const LOCK_FILE: &str = ".lock";

/// An output folder, locked against a second run. Shards may share it.
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn open(kind: &str, path: PathBuf, is_shared: bool) -> Result<Self> {
        let lock = fs::create_dir_all(&path)
            .and_then(|()| File::options().read(true).append(true).create(true).open(path.join(LOCK_FILE)));
        let lock = lock
            .with_context(|| format!("{} cannot be written: give --output another folder", path.display()))?;
        // Some network drives have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) =
            if is_shared { lock.try_lock_shared() } else { lock.try_lock() }
        {
            bail!(
                "another {kind} is writing to {}: let it end, or give --output another folder",
                path.display()
            );
        }
        Ok(Self { path, _lock: lock })
    }

    /// Whether some run has kept its results there.
    pub fn is_at(path: &Path) -> bool {
        path.join(LOCK_FILE).is_file() && path.join("games").is_dir()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// The outcome of a game of the schedule, if it is stored under this id.
    pub fn load(&self, schedule: &dyn Schedule, game: usize, id: &str) -> Result<Option<Outcome>> {
        let path = self.path(&game_file(id, RESULT_FILE));
        let read = || {
            files::read("result", &path, "delete it to play that game again", |text| {
                schedule.read_outcome(game, text)
            })
        };
        path.exists().then(read).transpose()
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.path(name)).ok()
    }

    /// In their order.
    pub fn write(&self, files: &[ResultFile]) -> Result<()> {
        files.iter().try_for_each(|(name, bytes)| {
            let path = self.path(name);
            let written =
                path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| files::write(&path, bytes));
            written.map_err(|error| anyhow!("{} cannot be written: {error}", path.display()))
        })
    }
}
