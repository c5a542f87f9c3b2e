//! Keeps lap records on disk, from a thread of its own, whatever state the disk is in.

mod database;
mod pending;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;
use botyard_core::link::{MAX_BOARD_ENTRIES, Record};

use self::database::Database;
use self::pending::Pending;
use crate::relay::{KeepRecords, Relay, SaveWarning};

const FILE_NAME: &str = "records.sqlite3";
/// How often it looks for another bridge's records, and tries again after a fault.
const POLL: Duration = Duration::from_secs(1);

/// Writes a host's new records to the database, and hands it those that it lacks.
pub struct Store {
    records: Receiver<Pending>,
    folder: PathBuf,
    database: Option<Database>,
    unsaved: Vec<Pending>,
    /// All that this bridge has loaded or saved, for a file that goes missing.
    known: BTreeMap<(String, String), u32>,
    warning: SaveWarning,
    relay: Arc<Relay>,
}

/// The relay's way to a store in `folder`, and the store's end of it.
pub fn channel(folder: PathBuf) -> (KeepRecords, Receiver<Pending>) {
    let (sender, receiver) = mpsc::channel();
    (Box::new(move |records| drop(sender.send(Pending::write(&folder, records)))), receiver)
}

impl Store {
    pub fn new(folder: PathBuf, records: Receiver<Pending>, relay: Arc<Relay>) -> Self {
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
                let closed = matches!(next, Err(RecvTimeoutError::Disconnected));
                self.unsaved.extend(next.into_iter().chain(self.records.try_iter()));
                self.sync();
                if closed {
                    return;
                }
            }
        })
    }

    fn remember(&mut self, records: Vec<Record>) {
        self.known.extend(records.into_iter().map(|Record { board, name, ticks }| ((board, name), ticks)));
    }

    fn sync(&mut self) {
        match self.try_sync() {
            Ok(()) => self.warning.clear(),
            Err(error) => self.warning.raise(&self.folder.join(FILE_NAME), &error, remedy(&error)),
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
                for pending in Pending::left_in(&self.folder) {
                    database.save(&pending.records)?;
                    pending.remove_file();
                }
                database
            }
        };
        if let Some(records) = database.load_if_changed(MAX_BOARD_ENTRIES)? {
            self.remember(records.clone());
            self.relay.load_records(records);
        }
        let records = Vec::from_iter(self.unsaved.iter().flat_map(|pending| pending.records.clone()));
        database.save(&records)?;
        self.unsaved.drain(..).for_each(Pending::remove_file);
        self.remember(records);
        self.database = Some(database);
        Ok(())
    }
}

fn remedy(error: &anyhow::Error) -> &'static str {
    use rusqlite::ErrorCode::{CannotOpen, DiskFull, SystemIoFailure};
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    if error.is::<std::io::Error>() || matches!(code, Some(CannotOpen | DiskFull | SystemIoFailure)) {
        "Make sure that the folder can be written and its disk has room, or choose another with --data-dir."
    } else {
        "Move or repair the file, or choose another folder with --data-dir."
    }
}
