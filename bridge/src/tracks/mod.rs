//! Finds the track that the command line names, and runs `botyard track`.

mod kept;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use botyard_core::race::line::RacingLine;
use botyard_core::race::track::random::Seed;
use botyard_core::race::track::{MAX_FILE_BYTES, circuits};
use botyard_import::{File, Import, Message, Options};

pub use self::kept::KeptTracks;
use crate::cli::{Source, TrackCommand, venue_settings};
use crate::{files, terminal, track_names};

const MAX_LISTED_FINDINGS: usize = 40;

/// A built-in or a random circuit, or else a file, or else a kept track. The second is whether it was a file.
pub fn open(path: &Path, options: &Options, kept: Option<&KeptTracks>) -> Result<(Import, bool)> {
    open_in(Path::new(""), path, None, options, kept)
}

/// The same, with a file's path taken from `folder`, and perhaps a second file that belongs with it.
pub fn open_in(
    folder: &Path,
    given: &Path,
    second: Option<&Path>,
    options: &Options,
    kept: Option<&KeptTracks>,
) -> Result<(Import, bool)> {
    let (name, path) = (given.to_str().unwrap_or_default(), &folder.join(given));
    let read = || -> Result<_> {
        let (bytes, is_file) = if let Some(circuit) = circuits::named(name) {
            (circuit.track().to_json(None).into_bytes(), false)
        } else if let Some(seed) = Seed::named(name).filter(|_| !path.exists()) {
            (seed.map_err(anyhow::Error::msg)?.track().to_json(None).into_bytes(), false)
        } else if let Some(kept) = kept.filter(|_| !path.exists())
            && let Some(json) = kept.find(name)?
        {
            (json.into_bytes(), false)
        } else {
            let unread = |error| {
                anyhow!("{error:#}; give a file, a kept track's name, or one of {}", track_names::built_in())
            };
            (files::read_start(path, MAX_FILE_BYTES + 1).map_err(unread)?, true)
        };
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = File { name: &name_of(path), bytes: &bytes };
        let picture =
            || file.picture_names().iter().map(|name| path.with_file_name(name)).find(|it| it.is_file());
        let read_second = |path: PathBuf| -> Result<_> {
            let bytes =
                files::read_start(&path, MAX_FILE_BYTES + 1).with_context(|| path.display().to_string())?;
            Ok((name_of(&path), bytes))
        };
        let second = second.map(Path::to_path_buf).or_else(picture).map(read_second).transpose()?;
        let second = second.as_ref().map(|(name, bytes)| File { name, bytes });
        let files = Vec::from_iter([file].into_iter().chain(second));
        let with_remedy = |cause: Message| {
            if cause.flags().next().is_some() {
                anyhow!(cause)
            } else {
                anyhow!("{cause}; correct the file, or give another")
            }
        };
        Ok((botyard_import::read_together(&files, options).map_err(with_remedy)?, is_file))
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
pub fn announce(import: &Import, kept: Option<&KeptTracks>) {
    describe(import, true).iter().for_each(|line| terminal::say(line));
    match kept.filter(|_| import.converted).map(|kept| kept.keep(&import.track, None)) {
        Some(Ok(kept)) => terminal::say(&format!("The track is kept as “{}”.", kept.track.name())),
        Some(Err(error)) => terminal::say(&format!("The track is not kept: {error:#}")),
        None => {}
    }
}

pub fn run(command: &TrackCommand, kept: Option<&KeptTracks>) -> Result<()> {
    use TrackCommand::{Check, Import, Line};
    let (Import { source, .. } | Check(source) | Line { source, .. }) = command;
    let Source { track, second, flags } = source;
    let (import, is_file) = open_in(Path::new(""), track, second.as_deref(), &flags.options(), kept)?;
    let (mut lines, file) = match command {
        Check(_) => (describe(&import, is_file), None),
        Import { output, .. } => {
            let is_table = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
            let text = match is_table {
                true => import.track.to_tumftm_csv(),
                false => import.track.to_json(import.recipe.as_ref()),
            };
            let mut lines = describe(&import, is_file);
            if is_table && !import.track.obstacles().is_empty() {
                lines.push(
                    "A table has no place for obstacles, so it has the road alone. JSON keeps them.".into(),
                );
            }
            (lines, Some((output, text)))
        }
        Line { car, venue, output, .. } => {
            let usual = venue.is_none().then_some("grip");
            let car = venue_settings(venue.as_deref(), car.as_deref().or(usual))?.setup.car;
            let (line, title) = (
                RacingLine::find(&import.track, &car),
                format!("{}, {}", import.track.name(), car.describe()),
            );
            let findings = line.findings().into_iter().map(|finding| format!("  {finding}"));
            ([title].into_iter().chain(findings).collect(), output.as_ref().map(|it| (it, line.to_csv())))
        }
    };
    if let Some((output, text)) = file {
        second.iter().try_for_each(|second| files::check_not_source(second, output))?;
        files::write_from(track, output, |file| file.write_all(text.as_bytes()))?;
        lines.push(format!("Wrote {}", output.display()));
    }
    lines.iter().for_each(|line| terminal::print(line));
    Ok(())
}
