//! Writes one game's replay files as they are played, from a thread of its own.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::thread::{self, JoinHandle};

use anyhow::Result;
use botyard_core::replay::FilePart;
use botyard_core::replay::file::Label;

use super::Folder;
use crate::relay::{Relay, SaveWarning};
use crate::terminal;

/// Appends the parts that a host sends to their replay files.
pub struct Writer {
    parts: Receiver<FilePart>,
    folder: Folder,
    /// By source, each with its name.
    open: BTreeMap<u32, (String, File)>,
    /// Counted down, so that the folder is not measured for each file.
    room: u64,
    warning: SaveWarning,
}

impl Writer {
    pub fn new(folder: Folder, parts: Receiver<FilePart>, relay: Arc<Relay>) -> Self {
        Self { parts, folder, open: BTreeMap::new(), room: 0, warning: SaveWarning::new("Replays", relay) }
    }

    /// The thread ends once `parts` has closed.
    pub fn start(mut self) -> JoinHandle<()> {
        thread::spawn(move || {
            while let Ok(part) = self.parts.recv() {
                match self.write(&part) {
                    Ok(()) if part.first => self.warning.clear(),
                    Ok(()) => {}
                    Err(error) => {
                        let remedy = "Make room there, or choose another folder with --data-dir.";
                        self.warning.raise(&self.folder.path, &error, remedy);
                    }
                }
            }
        })
    }

    /// After an error the rest of that file is left out, so that it still plays as far as it goes.
    fn write(&mut self, part: &FilePart) -> Result<()> {
        let open = self.open.remove(&part.source);
        let Some((name, mut file)) = (if part.first { Some(self.create(&part.bytes)?) } else { open }) else {
            return Ok(());
        };
        file.write_all(&part.bytes)?;
        self.room = self.room.saturating_sub(part.bytes.len() as u64);
        if part.last {
            terminal::say(&format!("Replay: {}", self.folder.path.join(name).display()));
        } else {
            self.open.insert(part.source, (name, file));
        }
        Ok(())
    }

    fn create(&mut self, start: &[u8]) -> Result<(String, File)> {
        if self.room == 0 {
            self.room = self.folder.room()?;
        }
        self.folder.create(&Label::read(start).map_err(anyhow::Error::msg)?)
    }
}
