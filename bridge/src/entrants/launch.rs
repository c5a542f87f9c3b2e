//! The command that starts an entrant, and what can be seen to be wrong with it beforehand.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, ensure};
use botyard_referee::handins::Language;

use crate::bot_file::{BotFile, NO_LIBRARY_VARIABLE, interpreter_for};
use crate::isolation::Isolated;

/// An interpreter's first argument that ends in one of these must be a file.
const SCRIPTS: [&str; 9] = ["py", "js", "mjs", "cjs", "ts", "sh", "rb", "jl", "lua"];

/// An entrant's command, and the folder that it runs in.
pub struct Launch {
    /// Never empty.
    pub words: Vec<OsString>,
    pub folder: PathBuf,
    pub name: String,
    pub start: Start,
    pub isolated: Option<Isolated>,
}

/// What the first word of a launch is.
pub enum Start {
    /// A program or a file of handlers, whichever it turns out to be.
    AsTyped,
    Handlers {
        has_library: bool,
    },
    Interpreted(Language),
    Executable,
}

impl Launch {
    pub fn new(words: Vec<OsString>, folder: PathBuf, name: &str) -> Self {
        Self { words, folder, name: name.into(), start: Start::AsTyped, isolated: None }
    }

    pub fn check(&self) -> Result<()> {
        self.command()?;
        if let Some(script) = self.script() {
            ensure!(script.exists(), "there is no file {}", script.display());
        }
        Ok(())
    }

    fn script(&self) -> Option<PathBuf> {
        let first = self.words[1..].iter().find(|word| !word.as_encoded_bytes().starts_with(b"-"))?;
        let ending = Path::new(first).extension()?.to_str()?;
        // With a space, it may be a shell's command line.
        let is_script = SCRIPTS.contains(&ending) && !first.as_encoded_bytes().contains(&b' ');
        is_script.then(|| self.folder.join(first))
    }

    pub fn command(&self) -> Result<Command> {
        let file = Path::new(&self.words[0]);
        let mut command = match self.start {
            Start::AsTyped => self.typed_command()?,
            Start::Handlers { .. } => BotFile::open(file)?.command()?,
            Start::Interpreted(language) => interpreter_for(file, language)?,
            Start::Executable => Command::new(file),
        };
        let is_argument = matches!(self.start, Start::Interpreted(_));
        let lacks_library = matches!(self.start, Start::Handlers { has_library: false });
        command
            .args(&self.words[usize::from(!is_argument)..])
            .envs(lacks_library.then_some((NO_LIBRARY_VARIABLE, "1")));
        Ok(command)
    }

    /// A program that can be run as it is, or else a file of handlers.
    fn typed_command(&self) -> Result<Command> {
        let (program, file) = (self.find_program(), std::path::absolute(self.folder.join(&self.words[0]))?);
        // On some disks every file counts as executable, so a script that is a program also needs a `#!` line.
        let is_program = || program.is_ok() && std::fs::read(&file).is_ok_and(|text| text.starts_with(b"#!"));
        let is_handlers = BotFile::has_ending(&file) && file.exists() && !is_program();
        if is_handlers { BotFile::open(&file)?.command() } else { program.map(Command::new) }
    }

    pub fn find_program(&self) -> Result<PathBuf> {
        let (program, folder) = (&self.words[0], std::path::absolute(&self.folder)?);
        which::which_in(program, std::env::var_os("PATH"), &folder).map_err(|_| match program.to_string_lossy() {
            word if folder.join(program).is_file() => anyhow!(
                "{word} cannot be run as it is: put its interpreter first, or make it executable and write its path with a slash"
            ),
            word if BotFile::has_ending(program.as_ref()) && !word.contains(' ') => anyhow!("there is no file {word}"),
            word if word.contains(' ') => anyhow!("there is no program {word:?}: give each argument as a word of its own"),
            word => anyhow!("there is no program {word}: check its spelling, or give its whole path"),
        })
    }
}
