//! Finds what an assignment or a tournament file names, from the file's own folder.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use botyard_core::race::track::Track;
use botyard_core::tag::map::Map;
use botyard_import::{Message, Options};
use botyard_referee::handins::{Code, Handins};
use botyard_referee::tournament::{Files, Program};
use xxhash_rust::xxh3::Xxh3;

use crate::entrants::Launch;
use crate::tracks::KeptTracks;
use crate::{bot_file, files, site, terminal, tracks};

/// Reads the tracks, maps, lessons, hand-ins and venue files that a file names.
pub struct NamedFiles<'a> {
    folder: PathBuf,
    kept: Option<&'a KeptTracks>,
    /// The file itself, and then what has been read.
    private: Mutex<Vec<PathBuf>>,
}

impl<'a> NamedFiles<'a> {
    pub fn new(file: &Path, kept: Option<&'a KeptTracks>) -> Self {
        let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        Self { folder: folder.into(), kept, private: Mutex::new(vec![file.into()]) }
    }

    /// What no isolated bot may see.
    pub fn private(&self) -> Vec<PathBuf> {
        self.private.lock().expect("no holder panics").clone()
    }

    /// `path` is from the current folder.
    pub fn handins_at(&self, path: &Path) -> anyhow::Result<Handins> {
        self.private.lock().expect("no holder panics").push(path.into());
        super::handins::read(path)
    }

    pub fn launch(&self, name: &str, program: &Program) -> Launch {
        let words = program.words.iter().map(Into::into).collect();
        Launch::new(words, self.folder.join(&program.folder), name)
    }
}

impl Files for NamedFiles<'_> {
    fn text(&self, path: &str) -> Result<String, String> {
        files::read_text(&self.folder.join(path)).map_err(|error| format!("{path} {error:#}"))
    }

    fn track(&self, name: &str) -> Result<Track, String> {
        let opened =
            tracks::open_in(&self.folder, name.trim().as_ref(), None, &Options::default(), self.kept);
        for warning in opened.iter().flat_map(|(import, _)| &import.report.warnings) {
            terminal::say(&format!("Warning for the track {name}: {warning}"));
        }
        opened.map(|(import, _)| import.track).map_err(|error| {
            match error.downcast_ref::<Message>().and_then(|cause| cause.flags().next()) {
                Some(_) => format!("{error:#}; botyard track import takes such options"),
                None => format!("{error:#}"),
            }
        })
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        files::read_map(&self.folder, name.trim().as_ref()).map_err(|error| format!("{error:#}"))
    }

    fn check_folder(&self, folder: &str) -> Result<(), String> {
        let path = self.folder.join(folder);
        path.is_dir().then_some(()).ok_or(format!("there is no folder {}", path.display()))
    }

    fn check_program(&self, program: &Program) -> Result<(), String> {
        self.launch("", program).check().map_err(|error| format!("{error:#}"))
    }

    fn code_hash(&self, program: &Program) -> Result<Option<u64>, String> {
        let (mut hash, folder) = (Xxh3::new(), self.folder.join(&program.folder));
        for path in program.words.iter().map(|word| folder.join(word)).filter(|path| path.is_file()) {
            let size = File::open(&path).and_then(|file| io::copy(&mut BufReader::new(file), &mut hash));
            hash.update(
                &size.map_err(|error| format!("{} cannot be read: {error}", path.display()))?.to_le_bytes(),
            );
        }
        Ok(Some(hash.digest()))
    }

    fn lesson(&self, name: &str) -> Result<String, String> {
        let built_in =
            site::file(&format!("lessons/{}.md", name.to_lowercase())).and_then(|it| it.contents_utf8());
        match built_in {
            Some(text) => Ok(text.into()),
            None => self.text(name).map_err(|why| {
                format!("{why}; give a lesson's file, or a built-in lesson's name such as pd")
            }),
        }
    }

    fn handins(&self, path: &str) -> Result<Handins, String> {
        self.handins_at(&self.folder.join(path.trim())).map_err(|error| format!("{error:#}"))
    }

    fn check_code(&self, code: &Code) -> Result<(), String> {
        let interpreter = code.runner.language().map(bot_file::interpreter).transpose();
        interpreter.map(drop).map_err(|error| error.to_string())
    }
}
