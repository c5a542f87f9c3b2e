//! Small files that hold new records until the database has them.
//!
//! A record is announced at once, but the database may take seconds to commit it. Writing one of these takes
//! microseconds, and it outlives a killed process.

use std::fs;
use std::path::{Path, PathBuf};

use botyard_core::link::Record;
use serde::{Deserialize, Serialize};

use crate::lobby::random_id;

const EXTENSION: &str = "pending-records";
const VERSION: u32 = 1;

/// Records on their way to the database.
pub struct Pending {
    pub records: Vec<Record>,
    /// `None` if it could not be written. The database then fails too, and the store reports that.
    file: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Content {
    version: u32,
    records: Vec<Record>,
}

impl Pending {
    pub fn write(folder: &Path, records: Vec<Record>) -> Self {
        let (path, content) =
            (folder.join(random_id()).with_extension(EXTENSION), Content { version: VERSION, records });
        let written = fs::write(&path, serde_json::to_vec(&content).expect("records are plain data"));
        if written.is_err() {
            _ = fs::remove_file(&path);
        }
        Self { records: content.records, file: written.ok().map(|()| path) }
    }

    /// What other processes have left. A file that is half written, or of a later version, is left alone.
    pub fn left_in(folder: &Path) -> Vec<Self> {
        let read = |path: PathBuf| {
            let Content { version, records } = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
            let is_valid = version == VERSION && records.iter().all(|record| record.ticks > 0);
            is_valid.then_some(Self { records, file: Some(path) })
        };
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION)).filter_map(read).collect()
    }

    /// For when the database has them.
    pub fn remove_file(self) {
        self.file.into_iter().for_each(|path| _ = fs::remove_file(path));
    }
}
