//! The kept tracks: a folder of ordinary track files.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use botyard_core::race::track::Track;
use botyard_core::race::track::keeping::{self, KeptTrack};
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

    /// Adds a track, unless the same one is there already. It never takes the place of another.
    pub fn keep(&self, track: &Track, recipe: Option<&Recipe>) -> Result<KeptTrack> {
        let placing = keeping::place(track, None, &self.all()?);
        if !placing.is_known {
            self.write(&placing.kept, recipe)?;
        }
        Ok(placing.kept)
    }

    /// Adds a track under its id, or changes the one that has that id.
    pub fn write(&self, KeptTrack { id, track }: &KeptTrack, recipe: Option<&Recipe>) -> Result<()> {
        let ids = self.ids()?;
        if !ids.contains(id) {
            ensure!(ids.len() < MAX_TRACKS, "{MAX_TRACKS} tracks are kept already: remove some");
            let is_plain = !id.is_empty() && id.chars().all(|char| char.is_alphanumeric() || char == '-');
            ensure!(is_plain, "a track's id has only letters, digits and hyphens");
        }
        fs::create_dir_all(&self.folder)
            .and_then(|()| files::write(&self.path(id), track.to_json(recipe)))
            .with_context(|| format!("{} cannot be written", self.folder.display()))
    }

    pub fn remove(&self, id: &str) -> Result<()> {
        Ok(fs::remove_file(self.listed(id)?)?)
    }

    /// The file of the track with this id or name. Letter case counts only where it tells two tracks apart.
    pub fn find(&self, name: &str) -> Result<Option<String>> {
        if let Ok(json) = self.read(name) {
            return Ok(Some(json));
        }
        let mut named = self.all().unwrap_or_default();
        named.retain(|kept| kept.track.name().to_lowercase() == name.to_lowercase());
        if named.iter().any(|kept| kept.track.name() == name) {
            named.retain(|kept| kept.track.name() == name);
        }
        let ids = Vec::from_iter(named.iter().map(|kept| kept.id.as_str()));
        ensure!(
            named.iter().all(|kept| kept.track.fingerprint() == named[0].track.fingerprint()),
            "more than one kept track has this name; give one of {}",
            ids.join(", ")
        );
        ids.first().map(|id| self.read(id)).transpose()
    }

    /// Without the files that do not open.
    fn all(&self) -> Result<Vec<KeptTrack>> {
        let open = |id: String| Some(KeptTrack { track: Track::from_json(&self.read(&id).ok()?).ok()?, id });
        Ok(self.ids()?.into_iter().filter_map(open).collect())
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
