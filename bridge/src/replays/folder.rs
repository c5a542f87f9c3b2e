//! The saved replays: a folder of files, which only a person ever removes.

use std::collections::BTreeMap;
use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use botyard_core::replay::file::{self, END_BYTES, EXTENSION, LABEL_BYTES, Label, Replay};
use serde::Serialize;
use time::UtcDateTime;

use crate::files;

const MAX_LISTED: usize = 200;
const MAX_FOLDER_BYTES: u64 = 2_000_000_000;

/// The folder of replays in the data folder.
#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    /// By name, the file that each source of each game wrote last while this bridge has run. Clones share it.
    recordings: Arc<Mutex<BTreeMap<String, Recording>>>,
}

/// Which of a bridge's races or rooms a file is of.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recording {
    pub game: String,
    pub source: u32,
    /// Whether it is still being written.
    pub is_open: bool,
}

/// One replay, as the page's list shows it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    name: String,
    bytes: u64,
    /// Unix time, in milliseconds.
    saved_at: u64,
    /// `None` if the file is damaged.
    label: Option<Label>,
    /// Whether it goes on to the end of its race or match.
    finished: bool,
    recording: Option<Recording>,
}

impl Folder {
    pub fn in_data_dir(data_dir: &Path) -> Self {
        Self { path: data_dir.join("replays"), recordings: Arc::default() }
    }

    /// The newest, and those first.
    pub fn list(&self) -> Result<Vec<Listed>> {
        let mut listed = self.files()?;
        listed.sort_by(|a, b| (b.saved_at, &b.name).cmp(&(a.saved_at, &a.name)));
        listed.truncate(MAX_LISTED);
        for file in &mut listed {
            let start = files::read_start(&self.path.join(&file.name), LABEL_BYTES);
            file.label = start.ok().and_then(|start| Label::read(&start).ok());
            file.finished = read_end(&self.path.join(&file.name)).is_ok_and(|end| file::is_finished(&end));
            file.recording = self.recordings().get(&file.name).cloned();
        }
        Ok(listed)
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        files::read_start(&self.listed(name)?, file::MAX_BYTES + 1)
    }

    /// Returns its name.
    pub fn keep(&self, bytes: &[u8]) -> Result<String> {
        let replay = Replay::read(bytes).map_err(anyhow::Error::msg)?;
        self.room()?;
        Ok(self.create(&replay.label, bytes)?.0)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let is_open = self.recordings().get(name).is_some_and(|recording| recording.is_open);
        ensure!(!is_open, "that replay is still being recorded");
        Ok(fs::remove_file(self.listed(name)?)?)
    }

    pub fn note_recording(&self, name: &str, recording: Recording) {
        let mut recordings = self.recordings();
        recordings.retain(|_, old| (&old.game, old.source) != (&recording.game, recording.source));
        if recordings.len() >= MAX_LISTED
            && let Some(oldest) =
                recordings.iter().find(|(_, old)| !old.is_open).map(|(name, _)| name.clone())
        {
            recordings.remove(&oldest);
        }
        recordings.insert(name.into(), recording);
    }

    fn recordings(&self) -> MutexGuard<'_, BTreeMap<String, Recording>> {
        self.recordings.lock().expect("no holder panics")
    }

    /// The bytes that it may still take, or an error if there are none.
    pub fn room(&self) -> Result<u64> {
        let used: u64 = self.files()?.iter().map(|file| file.bytes).sum();
        ensure!(
            used < MAX_FOLDER_BYTES,
            "it holds {} GB, which is the limit",
            MAX_FOLDER_BYTES / 1_000_000_000
        );
        Ok(MAX_FOLDER_BYTES - used)
    }

    /// A file that begins with `start`, with a name that no other has. If that cannot be written, no file is left.
    pub fn create(&self, label: &Label, mut start: impl Read) -> Result<(String, File)> {
        let (name, mut file) = self.create_empty(label)?;
        io::copy(&mut start, &mut file).inspect_err(|_| _ = fs::remove_file(self.path.join(&name)))?;
        Ok((name, file))
    }

    fn create_empty(&self, label: &Label) -> Result<(String, File)> {
        fs::create_dir_all(&self.path)?;
        let now = UtcDateTime::now();
        let (hour, minute, second) = now.as_hms();
        let stem = format!("{}T{hour:02}{minute:02}{second:02}Z-{}", now.date(), label.file_stem());
        let mut name = format!("{stem}.{EXTENSION}");
        for number in 2.. {
            match File::create_new(self.path.join(&name)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    name = format!("{stem}-{number}.{EXTENSION}");
                }
                created => return Ok((name, created?)),
            }
        }
        unreachable!("a folder has fewer files than there are numbers")
    }

    fn files(&self) -> Result<Vec<Listed>> {
        let entries = match fs::read_dir(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.context("the folder of replays cannot be read")?,
        };
        let describe = |entry: DirEntry| {
            let (name, metadata) = (entry.file_name().into_string().ok()?, entry.metadata().ok()?);
            let age = metadata.modified().unwrap_or(UNIX_EPOCH).duration_since(UNIX_EPOCH);
            let saved_at = age.unwrap_or_default().as_millis() as u64;
            let is_replay =
                metadata.is_file() && Path::new(&name).extension()?.eq_ignore_ascii_case(EXTENSION);
            is_replay.then_some(Listed {
                name,
                bytes: metadata.len(),
                saved_at,
                label: None,
                finished: false,
                recording: None,
            })
        };
        Ok(entries.filter_map(|entry| describe(entry.ok()?)).collect())
    }

    /// Only a name that the folder lists becomes a path, so none can lead out of it.
    fn listed(&self, name: &str) -> Result<PathBuf> {
        ensure!(self.files()?.iter().any(|file| file.name == name), "no such replay is saved");
        Ok(self.path.join(name))
    }
}

fn read_end(path: &Path) -> io::Result<[u8; END_BYTES]> {
    let (mut file, mut end) = (File::open(path)?, [0; END_BYTES]);
    file.seek(SeekFrom::End(-(END_BYTES as i64)))?;
    file.read_exact(&mut end).map(|()| end)
}
