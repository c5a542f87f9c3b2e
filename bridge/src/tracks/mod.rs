//! Finds the track that the command line names, and runs `botyard track`.

mod shelf;

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use botyard_core::race::track::random::Seed;
use botyard_core::race::track::{MAX_FILE_BYTES, circuits};
use botyard_import::{Import, Options};

pub use self::shelf::Shelf;
use crate::cli::{Source, TrackCommand};
use crate::{files, terminal};

const MAX_LISTED_FINDINGS: usize = 40;

fn names() -> String {
    let circuits = circuits::ALL.iter().map(|circuit| circuit.name);
    Vec::from_iter(circuits.chain(["random:SEED[:easy|medium|hard]"])).join(", ")
}

pub fn help() -> String {
    format!("A track in JSON, a table, GeoJSON, GPX, SVG or npy; a kept track's name; or {}", names())
}

/// A built-in or a random circuit, or else a file, or else a kept track. The second is whether it was a file.
pub fn open(path: &Path, options: &Options, shelf: Option<&Shelf>) -> Result<(Import, bool)> {
    open_in(Path::new(""), path, options, shelf)
}

/// The same, with a file's path taken from `folder`.
pub fn open_in(
    folder: &Path,
    given: &Path,
    options: &Options,
    shelf: Option<&Shelf>,
) -> Result<(Import, bool)> {
    let (name, path) = (given.to_str().unwrap_or_default(), &folder.join(given));
    let read = || -> Result<_> {
        let (bytes, is_file) = if let Some(circuit) = circuits::named(name) {
            (circuit.track().to_json(None).into_bytes(), false)
        } else if let Some(seed) = Seed::named(name).filter(|_| !path.exists()) {
            (seed.map_err(anyhow::Error::msg)?.track().to_json(None).into_bytes(), false)
        } else if let Some(json) = shelf.filter(|_| !path.exists()).and_then(|shelf| shelf.find(name)) {
            (json.into_bytes(), false)
        } else {
            let unread =
                |error| anyhow!("{error:#}; give a file, a kept track's name, or one of {}", names());
            (files::read_start(path, MAX_FILE_BYTES + 1).map_err(unread)?, true)
        };
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let with_remedy = |cause: String| {
            if cause.contains("--") {
                anyhow!(cause)
            } else {
                anyhow!("{cause}; correct the file, or give another")
            }
        };
        Ok((botyard_import::import(&bytes, &file_name, options).map_err(with_remedy)?, is_file))
    };
    read().with_context(|| format!("track {}", given.display()))
}

/// What the import did, if it was `of_file`, and then what the track is like.
fn describe(import: &Import, of_file: bool) -> Vec<String> {
    let notes = import.report.notes().filter(|_| of_file).map(|(heading, text)| (heading, text.to_string()));
    let findings = import.track.survey().findings();
    let more = findings
        .len()
        .checked_sub(MAX_LISTED_FINDINGS + 1)
        .map(|more| ("", format!("And {} more.", more + 1)));
    let findings = findings.into_iter().take(MAX_LISTED_FINDINGS);
    let findings = findings.map(|it| (if it.is_problem() { "Problem" } else { "Track" }, it.text));
    let lines = notes.chain(findings).chain(more).map(|(heading, text)| format!("  {heading:<8} {text}"));
    std::iter::once(import.track.name().to_string()).chain(lines).collect()
}

/// Describes the file that a race opens with. One that had to be converted joins the kept tracks.
pub fn announce(import: &Import, shelf: Option<&Shelf>) {
    describe(import, true).iter().for_each(|line| terminal::say(line));
    if let Some(Err(error)) = shelf.filter(|_| import.converted).map(|shelf| shelf.keep(&import.track, None))
    {
        terminal::say(&format!("The track is not kept: {error:#}"));
    }
}

pub fn run(command: &TrackCommand, shelf: Option<&Shelf>) -> Result<()> {
    let (TrackCommand::Import { source, .. } | TrackCommand::Check(source)) = command;
    let Source { track, flags } = source;
    let (import, is_file) = open(track, &flags.options(), shelf)?;
    let mut lines = describe(&import, is_file);
    if let TrackCommand::Import { output, .. } = command {
        let is_table = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
        let text = if is_table {
            import.track.to_tumftm_csv()
        } else {
            import.track.to_json(import.recipe.as_ref())
        };
        files::write_from(track, output, &text)?;
        lines.push(format!("Wrote {}", output.display()));
    }
    lines.iter().for_each(|line| terminal::print(line));
    Ok(())
}
