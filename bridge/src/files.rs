//! Reads the files that the command line names.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use botyard_core::race::track::{Track, circuits};
use botyard_core::tag::map::Map;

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
    read("track", path, &remedy, Track::from_json).map(Arc::new)
}

/// The built-in maps, with the one that `path` names, or the map in that file, first.
pub fn read_maps(path: &Path) -> Result<Vec<Map>> {
    let mut maps = Map::built_in();
    let remedy =
        format!("give --map a valid file, or one of {}", Vec::from_iter(maps.iter().map(Map::id)).join(", "));
    let id = path.file_stem().unwrap_or_default().to_string_lossy();
    let first = match maps.iter().find(|map| path.as_os_str().eq_ignore_ascii_case(map.id())) {
        Some(map) => map.clone(),
        None => read("map", path, &remedy, |text| Map::from_text(&id, text))?,
    };
    maps.retain(|map| map.id() != first.id());
    Ok([vec![first], maps].concat())
}

pub fn read_venue<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T> {
    read("venue", path, "correct the file, or leave out --venue", parse)
}

/// An error names the file, the cause and the remedy.
pub fn read<T>(
    kind: &str,
    path: &Path,
    remedy: &str,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T> {
    let parsed = read_text(path).and_then(|text| parse(&text).map_err(anyhow::Error::msg));
    parsed.map_err(|error| anyhow!("{kind} {}: {error:#}; {remedy}", path.display()))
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
