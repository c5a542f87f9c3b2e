//! Keeps lap records on disk, from a thread of its own, whatever state the disk is in.

mod database;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;
use botyard_core::link::{MAX_BOARD_ENTRIES, Record};

use self::database::Database;
use crate::relay::Relay;
use crate::terminal;

const FILE_NAME: &str = "records.sqlite3";
/// How often it looks for another bridge's records, and tries again after a fault.
const POLL: Duration = Duration::from_secs(1);

struct Store {
    folder: PathBuf,
    database: Option<Database>,
    unsaved: Vec<Record>,
    fault: Option<String>,
    relay: Arc<Relay>,
}

/// Loads the stored records before it returns. The thread ends once `records` has closed.
pub fn start(folder: PathBuf, records: Receiver<Record>, relay: Arc<Relay>) -> JoinHandle<()> {
    let mut store = Store { folder, database: None, unsaved: Vec::new(), fault: None, relay };
    store.sync();
    thread::spawn(move || {
        loop {
            let next = records.recv_timeout(POLL);
            let closed = next == Err(RecvTimeoutError::Disconnected);
            next.into_iter().chain(records.try_iter()).for_each(|record| store.hold(record));
            store.sync();
            if closed {
                return;
            }
        }
    })
}

impl Store {
    fn hold(&mut self, record: Record) {
        self.unsaved.retain(|held| (&held.board, &held.name) != (&record.board, &record.name));
        self.unsaved.push(record);
    }

    fn sync(&mut self) {
        let path = self.folder.join(FILE_NAME);
        let fault = self.try_sync().err().map(|error| {
            let remedy = "Move or repair the file, or choose another folder with --data-dir.";
            format!("Lap records are not being saved to {}: {error}. {remedy}", path.display())
        });
        if fault != self.fault {
            terminal::say(fault.as_deref().unwrap_or("Lap records are being saved again."));
            self.relay.warn(fault.clone());
            self.fault = fault;
        }
    }

    /// After an error the file is opened and checked afresh.
    fn try_sync(&mut self) -> Result<()> {
        let path = self.folder.join(FILE_NAME);
        let mut database = match self.database.take() {
            Some(database) if path.exists() => database,
            _ => {
                std::fs::create_dir_all(&self.folder)?;
                Database::open(&path)?
            }
        };
        if let Some(records) = database.load_if_changed(MAX_BOARD_ENTRIES)? {
            self.relay.load_records(records);
        }
        database.save(&self.unsaved)?;
        self.unsaved.clear();
        self.database = Some(database);
        Ok(())
    }
}
