//! Reads the track and venue files that the command line names.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use botyard_core::race::settings::Settings;
use botyard_core::race::track::{Track, circuits};

const MAX_FILE_MIB: u64 = 32;

pub fn circuit_names() -> String {
    circuits::ALL.iter().map(|circuit| circuit.name).collect::<Vec<_>>().join(", ")
}

/// A built-in circuit by name, or else a track file.
pub fn read_track(path: &Path) -> Result<Arc<Track>> {
    if let Some(circuit) = path.to_str().and_then(circuits::named) {
        return Ok(circuit.track());
    }
    let remedy = format!("give --track a valid file, or one of {}", circuit_names());
    let track = read_text(path).and_then(|text| Track::from_json(&text).map_err(anyhow::Error::msg));
    track.map(Arc::new).map_err(|error| anyhow!("track {}: {error:#}; {remedy}", path.display()))
}

pub fn read_venue(path: &Path, settings: &mut Settings) -> Result<()> {
    let read = read_text(path).and_then(|text| settings.read_venue_file(&text).map_err(anyhow::Error::msg));
    read.map_err(|error| {
        anyhow!("venue {}: {error:#}; correct the file, or leave out --venue", path.display())
    })
}

fn read_text(path: &Path) -> Result<String> {
    let (mut bytes, limit) = (Vec::new(), MAX_FILE_MIB << 20);
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .context("cannot be read")?;
    ensure!(bytes.len() as u64 <= limit, "is larger than {MAX_FILE_MIB} MiB");
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "is not Unicode text (save it as UTF-8)");
    Ok(text.into_owned())
}
