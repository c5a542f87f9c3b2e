//! Writes one game's replay files as they are played, from a thread of its own.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, Write};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use botyard_core::replay::FilePart;
use botyard_core::replay::file::Label;

use super::folder::{Folder, Recording};
use crate::relay::{Relay, SaveWarning};
use crate::terminal;

/// Appends the parts that a host sends to their replay files.
pub struct Writer {
    parts: Receiver<FilePart>,
    folder: Folder,
    /// By source.
    open: BTreeMap<u32, OpenReplay>,
    /// Counted down, so that the folder is not measured for each file.
    room: u64,
    warning: SaveWarning,
    ended: Option<EndedFiles>,
}

/// In the order in which they ended, each file's name, or `None` if it could not be saved.
#[derive(Clone, Default)]
pub struct EndedFiles(Arc<Mutex<Vec<Option<String>>>>);

impl EndedFiles {
    pub fn name(&self, number: usize) -> Option<String> {
        self.0.lock().expect("no holder panics").get(number)?.clone()
    }
}

struct OpenReplay {
    label: Label,
    name: String,
    file: File,
}

impl Writer {
    pub fn new(
        folder: Folder,
        parts: Receiver<FilePart>,
        relay: Arc<Relay>,
        ended: Option<EndedFiles>,
    ) -> Self {
        Self {
            parts,
            folder,
            open: BTreeMap::new(),
            room: 0,
            warning: SaveWarning::new("Replays", relay),
            ended,
        }
    }

    /// The thread ends once `parts` has closed.
    pub fn start(mut self) -> JoinHandle<()> {
        thread::spawn(move || {
            while let Ok(part) = self.parts.recv() {
                let written = self.write(&part);
                if let Some(EndedFiles(names)) = self.ended.as_ref().filter(|_| part.last) {
                    names.lock().expect("no holder panics").push(written.as_ref().ok().cloned().flatten());
                }
                match written {
                    Ok(_) if part.first => self.warning.clear(),
                    Ok(_) => {}
                    Err(error) => {
                        let remedy = "Make room there, or choose another folder with --data-dir.";
                        self.warning.raise(&self.folder.path, &error, remedy);
                    }
                }
            }
        })
    }

    /// Returns the file's name. After an error the rest of that file is left out, so that it still plays as far as it goes.
    fn write(&mut self, part: &FilePart) -> Result<Option<String>> {
        let mut replay = match self.open.remove(&part.source) {
            _ if part.first => self.create(&part.bytes)?,
            Some(replay) => replay,
            None => return Ok(None),
        };
        self.room = self.room.saturating_sub(part.bytes.len() as u64);
        let written = self.append(&mut replay, part);
        let is_open = written.is_ok() && !part.last;
        let recording = Recording { game: replay.label.game.clone(), source: part.source, is_open };
        self.folder.note_recording(&replay.name, recording);
        let name = replay.name.clone();
        if is_open {
            self.open.insert(part.source, replay);
        }
        written.map(|()| Some(name))
    }

    fn append(&self, OpenReplay { label, name, file }: &mut OpenReplay, part: &FilePart) -> Result<()> {
        if !part.first {
            file.write_all(&part.bytes)?;
        }
        if part.last {
            // A file that was deleted while it was open can still be read, so it is written again.
            if !self.folder.path.join(&name).exists() {
                file.rewind()?;
                (*name, _) = self.folder.create(label, file)?;
            }
            terminal::say(&format!("Replay: {}", self.folder.path.join(name).display()));
        }
        Ok(())
    }

    fn create(&mut self, start: &[u8]) -> Result<OpenReplay> {
        if self.room == 0 {
            self.room = self.folder.room()?;
        }
        let label = Label::read(start).map_err(anyhow::Error::msg)?;
        let (name, file) = self.folder.create(&label, start)?;
        Ok(OpenReplay { label, name, file })
    }
}
