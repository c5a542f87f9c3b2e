//! Reads and writes the files that people name.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use atomic_write_file::AtomicWriteFile;
use botyard_core::race::track::MAX_FILE_BYTES;
use botyard_core::tag::map::Map;

/// The built-in maps, with the one that `name` gives first.
pub fn read_maps(name: &Path) -> Result<Vec<Map>> {
    let (first, mut maps) = (read_map(Path::new(""), name)?, Map::built_in());
    maps.retain(|map| map.id() != first.id());
    Ok([vec![first], maps].concat())
}

/// A built-in map, or else a file from `folder`.
pub fn read_map(folder: &Path, name: &Path) -> Result<Map> {
    name.to_str().and_then(Map::named).map(Ok).unwrap_or_else(|| {
        let names = Vec::from_iter(Map::built_in().iter().map(|map| map.id().to_owned())).join(", ");
        let (id, remedy) =
            (name.file_stem().unwrap_or_default(), format!("give a valid file, or one of {names}"));
        read("map", &folder.join(name), &remedy, |text| Map::from_text(&id.to_string_lossy(), text))
    })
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

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_start(path, MAX_FILE_BYTES + 1)?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "is larger than {} MB", MAX_FILE_BYTES / 1_000_000);
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "is not Unicode text (save it as UTF-8)");
    Ok(text.into_owned())
}

pub fn read_start(path: &Path, most_bytes: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes as u64).read_to_end(&mut bytes))
        .context("cannot be read")?;
    Ok(bytes)
}

/// Writes what was made of `source`, but never over it.
pub fn write_from(
    source: &Path,
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    check_not_source(source, path)?;
    write_with(path, fill).with_context(|| format!("{} cannot be written", path.display()))
}

pub fn check_not_source(source: &Path, output: &Path) -> Result<()> {
    let same =
        source.canonicalize().is_ok_and(|source| output.canonicalize().is_ok_and(|path| path == source));
    ensure!(!same, "{} is the file that was read: give -o another name", output.display());
    Ok(())
}

/// Writes all of it or nothing.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    write_with(path, |file| file.write_all(content.as_ref()))
}

/// It changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match (path.is_dir(), path.exists() && !path.is_file()) {
        (true, _) => Err(io::ErrorKind::IsADirectory.into()),
        (_, true) => Ok(()),
        _ => AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?.discard(),
    }
}

fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A device or a pipe must not be replaced by a file, nor a link by what it points to.
    if path.exists() && !path.is_file() {
        return fill(&mut File::create(path)?);
    }
    let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
    fill(&mut file)?;
    file.commit()
}
