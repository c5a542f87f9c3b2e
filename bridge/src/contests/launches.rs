//! Turns a game's participants into programs that can be started, isolated or not.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use botyard_referee::handins::{Code, Language, Runner};
use botyard_referee::schedule::{Participant, Runs};
use botyard_referee::tournament::{Bot, Entrant};
use tempfile::TempDir;

use super::named_files::NamedFiles;
use crate::bot_file;
use crate::entrants::{Launch, Start};
use crate::isolation::{Isolated, Isolation, OwnFiles};

/// Makes the launches of an assignment's or a tournament's games.
pub struct Launches<'a> {
    named_files: &'a NamedFiles<'a>,
    isolation: Option<Arc<Isolation>>,
    /// Every file that some entrant's command names.
    named_by_any: Vec<PathBuf>,
}

/// A launch, and the copy of a hand-in that it runs on.
pub struct Prepared {
    pub launch: Launch,
    pub copy: Option<TempDir>,
}

impl<'a> Launches<'a> {
    pub fn trusting(named_files: &'a NamedFiles<'a>) -> Self {
        Self { named_files, isolation: None, named_by_any: Vec::new() }
    }

    /// Fails if this machine cannot isolate them.
    pub fn isolating(named_files: &'a NamedFiles<'a>, results: &Path, entrants: &[Entrant]) -> Result<Self> {
        let launch = |it: &Entrant| {
            if let Bot::Program(program) = &it.bot { Some(named_files.launch("", program)) } else { None }
        };
        let launches = Vec::from_iter(entrants.iter().filter_map(launch));
        let private =
            Vec::from_iter(named_files.private().iter().chain([&results.into()]).flat_map(fs::canonicalize));
        // An interpreter is run outside the isolation, to ask where its files are, so none may be an entrant's own.
        let teachers_program = |launch: &Launch| {
            let program = launch.find_program().ok()?;
            let place = program.parent()?.canonicalize().ok()?;
            let is_among_entrants = place.starts_with(private[0].parent()?)
                || place.starts_with(launch.folder.canonicalize().ok()?);
            let is_on_path = Path::new(&launch.words[0]).components().count() == 1;
            (is_on_path || !is_among_entrants).then_some(program)
        };
        let named = launches.iter().filter_map(teachers_program);
        let interpreters = Language::ALL.into_iter().flat_map(bot_file::interpreter).chain(named).collect();
        let isolation = Some(Isolation::new(private, interpreters)?.into());
        Ok(Self { named_files, isolation, named_by_any: launches.iter().flat_map(named_by).collect() })
    }

    /// The house needs none.
    pub fn prepare(&self, Participant { name, runs }: &Participant) -> Result<Option<Prepared>> {
        let Prepared { mut launch, copy } = match *runs {
            Runs::Program(program) => Prepared { launch: self.named_files.launch(name, program), copy: None },
            Runs::Code { code, has_library } => {
                copy_out(name, code, has_library).context("a hand-in cannot be unpacked")?
            }
            _ => return Ok(None),
        };
        launch.isolated = self.isolation.clone().map(|isolation| {
            let own = if copy.is_some() {
                OwnFiles::Copied
            } else {
                OwnFiles::ReadOnly(self.own_files(&launch, &isolation))
            };
            Isolated { isolation, own }
        });
        Ok(Some(Prepared { launch, copy }))
    }

    /// The files that its command names, and its folder and theirs unless something of anyone else's is in there.
    fn own_files(&self, launch: &Launch, isolation: &Isolation) -> Vec<PathBuf> {
        let (named, folder) = (named_by(launch), launch.folder.canonicalize().unwrap_or_default());
        let is_own = |path: &PathBuf| {
            let is_others = |file: &PathBuf| file.starts_with(path) && !named.contains(file);
            !isolation.holds_private(path) && !self.named_by_any.iter().any(is_others)
        };
        let parents = named.iter().filter_map(|file| file.parent()).filter(|it| it.starts_with(&folder));
        [&*folder].into_iter().chain(parents).map(PathBuf::from).chain(named.clone()).filter(is_own).collect()
    }
}

/// A link could lead to a rival's file.
fn named_by(launch: &Launch) -> Vec<PathBuf> {
    let paths = launch.words.iter().map(|word| launch.folder.join(word));
    paths.filter(|path| path.is_file() && !path.is_symlink()).flat_map(fs::canonicalize).collect()
}

/// Each game gets a copy of its own, so that no game depends on what another has left behind.
fn copy_out(name: &str, code: &Code, has_library: bool) -> Result<Prepared> {
    let copy = tempfile::Builder::new().prefix("botyard-").tempdir()?;
    // Node reports the real path, and on Windows that is one which it cannot start from.
    let folder = if cfg!(unix) { copy.path().canonicalize()? } else { copy.path().into() };
    for (path, bytes) in &code.files {
        let is_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let path = folder.join(path);
        let write =
            || path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes));
        match is_inside.then(write) {
            Some(Err(error)) if error.kind() == std::io::ErrorKind::StorageFull => return Err(error.into()),
            // A zip does not say reliably which files are programs.
            #[cfg(unix)]
            Some(Ok(())) => fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?,
            // A name that this system does not take spoils one bot at most.
            _ => {}
        }
    }
    let start = match code.runner {
        Runner::Handlers(_) => Start::Handlers { has_library },
        Runner::Program(language) => Start::Interpreted(language),
        _ => Start::Executable,
    };
    let launch = Launch { start, ..Launch::new(vec![folder.join(&code.entry).into()], folder, name) };
    Ok(Prepared { launch, copy: Some(copy) })
}
