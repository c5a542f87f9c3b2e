//! The kept tracks: a folder of ordinary track files.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use botyard_core::race::track::Track;
use botyard_core::race::track::recipe::Recipe;

use crate::files;

const MAX_TRACKS: usize = 500;

/// The folder of tracks in the data folder.
#[derive(Clone)]
pub struct KeptTracks {
    folder: PathBuf,
}

impl KeptTracks {
    pub fn in_data_dir(data_dir: &Path) -> Self {
        Self { folder: data_dir.join("tracks") }
    }

    /// The files' names without `.json`, in order.
    pub fn ids(&self) -> Result<Vec<String>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(|| format!("{} cannot be read", self.folder.display()))?,
        };
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let mut ids: Vec<String> =
            names.filter_map(|name| Some(name.strip_suffix(".json")?.into())).collect();
        ids.sort();
        Ok(ids)
    }

    pub fn read(&self, id: &str) -> Result<String> {
        files::read_text(&self.listed(id)?)
    }

    /// Returns its id.
    pub fn keep(&self, track: &Track, recipe: Option<&Recipe>) -> Result<String> {
        let (id, ids) = (track.id(), self.ids()?);
        ensure!(
            ids.len() < MAX_TRACKS || ids.contains(&id),
            "{MAX_TRACKS} tracks are kept already: remove some"
        );
        let written = fs::create_dir_all(&self.folder)
            .and_then(|()| files::write(&self.path(&id), track.to_json(recipe)));
        written.map(|()| id).with_context(|| format!("{} cannot be written", self.folder.display()))
    }

    pub fn remove(&self, id: &str) -> Result<()> {
        Ok(fs::remove_file(self.listed(id)?)?)
    }

    /// The file of the track with this id or name.
    pub fn find(&self, name: &str) -> Option<String> {
        let is_named = |json: &String| {
            Track::from_json(json).is_ok_and(|it| it.name().to_lowercase() == name.to_lowercase())
        };
        self.read(name)
            .ok()
            .or_else(|| self.ids().ok()?.iter().filter_map(|id| self.read(id).ok()).find(is_named))
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }

    /// Only an id that the folder lists becomes a path, so none can lead out of it.
    fn listed(&self, id: &str) -> Result<PathBuf> {
        ensure!(self.ids()?.iter().any(|it| it == id), "no such track is kept");
        Ok(self.path(id))
    }
}
