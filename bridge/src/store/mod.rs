//! Keeps lap records on disk, from a thread of its own, whatever state the disk is in.

mod database;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;
use botyard_core::link::{MAX_BOARD_ENTRIES, Record};

use self::database::Database;
use crate::relay::{Relay, SaveWarning};

const FILE_NAME: &str = "records.sqlite3";
/// How often it looks for another bridge's records, and tries again after a fault.
const POLL: Duration = Duration::from_secs(1);

/// Writes a host's new records to the database, and hands it those that it lacks.
pub struct Store {
    records: Receiver<Record>,
    folder: PathBuf,
    database: Option<Database>,
    unsaved: Vec<Record>,
    /// All that this bridge has loaded or saved, for a file that goes missing.
    known: BTreeMap<(String, String), u32>,
    warning: SaveWarning,
    relay: Arc<Relay>,
}

impl Store {
    pub fn new(folder: PathBuf, records: Receiver<Record>, relay: Arc<Relay>) -> Self {
        let (database, unsaved, known) = Default::default();
        let warning = SaveWarning::new("Lap records", relay.clone());
        Self { records, folder, database, unsaved, known, warning, relay }
    }

    /// Loads the stored records before it returns. The thread ends once `records` has closed.
    pub fn start(mut self) -> JoinHandle<()> {
        self.sync();
        thread::spawn(move || {
            loop {
                let next = self.records.recv_timeout(POLL);
                let closed = next == Err(RecvTimeoutError::Disconnected);
                let fresh = Vec::from_iter(next.into_iter().chain(self.records.try_iter()));
                fresh.into_iter().for_each(|record| self.hold(record));
                self.sync();
                if closed {
                    return;
                }
            }
        })
    }

    fn hold(&mut self, record: Record) {
        self.unsaved.retain(|held| (&held.board, &held.name) != (&record.board, &record.name));
        self.unsaved.push(record);
    }

    fn remember(&mut self, records: Vec<Record>) {
        self.known.extend(records.into_iter().map(|Record { board, name, ticks }| ((board, name), ticks)));
    }

    fn sync(&mut self) {
        let remedy = "Move or repair the file, or choose another folder with --data-dir.";
        match self.try_sync() {
            Ok(()) => self.warning.clear(),
            Err(error) => self.warning.raise(&self.folder.join(FILE_NAME), &error, remedy),
        }
    }

    /// After an error the file is opened and checked afresh.
    fn try_sync(&mut self) -> Result<()> {
        let path = self.folder.join(FILE_NAME);
        let mut database = match self.database.take() {
            Some(database) if path.exists() => database,
            _ => {
                std::fs::create_dir_all(&self.folder)?;
                let mut database = Database::open(&path)?;
                let known = self.known.clone().into_iter();
                database.save(&Vec::from_iter(known.map(|((board, name), ticks)| Record {
                    board,
                    name,
                    ticks,
                })))?;
                database
            }
        };
        if let Some(records) = database.load_if_changed(MAX_BOARD_ENTRIES)? {
            self.remember(records.clone());
            self.relay.load_records(records);
        }
        database.save(&self.unsaved)?;
        let saved = std::mem::take(&mut self.unsaved);
        self.remember(saved);
        self.database = Some(database);
        Ok(())
    }
}
