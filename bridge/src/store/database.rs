//! The records' SQLite file.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use botyard_core::link::Record;
use rusqlite::{Connection, TransactionBehavior, params};

/// "BYRD", which tells our file from another program's.
const APPLICATION_ID: i32 = 0x4259_5244;
const VERSION: i32 = 1;
const SCHEMA: &str = "CREATE TABLE records (
    board TEXT NOT NULL,
    name TEXT NOT NULL,
    ticks INTEGER NOT NULL CHECK (ticks > 0),
    set_at REAL NOT NULL DEFAULT (unixepoch('subsec')),
    PRIMARY KEY (board, name)
) STRICT";

/// An open connection to the records' file.
pub struct Database {
    connection: Connection,
    /// SQLite's count of other processes' changes, as of the last load.
    loaded_version: Option<i64>,
}

impl Database {
    /// Writes to the file only if it is new.
    pub fn open(path: &Path) -> Result<Self> {
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(2))?;
        let health: String = connection.pragma_query_value(None, "quick_check", |row| row.get(0))?;
        ensure!(health == "ok", "it is damaged");
        if is_new(&connection)? {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            // Another bridge may have been quicker.
            if is_new(&transaction)? {
                transaction.execute(SCHEMA, [])?;
                transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
                transaction.pragma_update(None, "user_version", VERSION)?;
            }
            transaction.commit()?;
        }
        Ok(Self { connection, loaded_version: None })
    }

    /// The best `per_board` of each board, unless no other process has changed them since the last call.
    pub fn load_if_changed(&mut self, per_board: usize) -> Result<Option<Vec<Record>>> {
        let version = Some(self.connection.pragma_query_value(None, "data_version", |row| row.get(0))?);
        if version == self.loaded_version {
            return Ok(None);
        }
        let mut query = self.connection.prepare(
            "SELECT board, name, ticks FROM (
                SELECT *, row_number() OVER (PARTITION BY board ORDER BY ticks, set_at, rowid) AS rank FROM records
            ) WHERE rank <= ? ORDER BY board, rank",
        )?;
        let record =
            |row: &rusqlite::Row| Ok(Record { board: row.get(0)?, name: row.get(1)?, ticks: row.get(2)? });
        let records = query.query_map([per_board as i64], record)?.collect::<Result<_, _>>()?;
        self.loaded_version = version;
        Ok(Some(records))
    }

    /// Keeps the better of each record and the stored one.
    pub fn save(&mut self, records: &[Record]) -> Result<()> {
        ensure!(!self.connection.is_readonly(rusqlite::MAIN_DB)?, "it is read-only");
        if records.is_empty() {
            return Ok(());
        }
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for Record { board, name, ticks } in records {
            transaction.execute(
                "INSERT INTO records (board, name, ticks) VALUES (?, ?, ?)
                 ON CONFLICT DO UPDATE SET ticks = excluded.ticks, set_at = excluded.set_at
                 WHERE excluded.ticks < ticks",
                params![board, name, ticks],
            )?;
        }
        Ok(transaction.commit()?)
    }
}

fn is_new(connection: &Connection) -> Result<bool> {
    let identity = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
        FROM pragma_application_id, pragma_user_version";
    match connection.query_row(identity, [], |row| <(i32, i32, i64)>::try_from(row))? {
        (0, 0, 0) => Ok(true),
        (APPLICATION_ID, VERSION, _) => Ok(false),
        (APPLICATION_ID, version, _) => bail!("its format is version {version}, from a newer Botyard"),
        _ => bail!("it is another program's database"),
    }
}
