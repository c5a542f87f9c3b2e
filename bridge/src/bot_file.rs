//! `botyard run`: plays a bot that is one file of handlers, with the runtime that the page uses.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};
use botyard_referee::handins::Language;

use crate::cli::Run;
use crate::site;

/// Carries the runtime to the interpreter, since it is too long for a command line.
const RUNTIME_VARIABLE: &str = "BOTYARD_RUNTIME";
/// If it is set, the runtime switches `road` and `arena` off, as some lessons do.
pub const NO_LIBRARY_VARIABLE: &str = "BOTYARD_NO_LIBRARY";
const MAX_FILE_BYTES: u64 = 20_000_000;

struct Runtime {
    /// A bot has at least one of these.
    handlers: [&'static str; 2],
    name: &'static str,
    /// The first that is there runs it.
    interpreters: &'static [&'static str],
    /// For any program that connects.
    program_flags: &'static [&'static str],
    /// They make the interpreter run what is in [`RUNTIME_VARIABLE`].
    flags: &'static [&'static str],
    /// The files of the site that make up the runtime, and the code that starts it.
    files: (&'static [&'static str], &'static str),
}

static PYTHON: Runtime = Runtime {
    handlers: ["on_state", "on_tick"],
    name: "Python 3.9",
    // On Windows, `python3` is often a stub that opens the Store.
    interpreters: if cfg!(windows) { &["python", "py"] } else { &["python3", "python"] },
    program_flags: &[],
    // The current folder comes off the path, or a student's `queue.py` there would be imported for Python's.
    flags: &[
        "-c",
        "import sys; sys.path = [it for it in sys.path if it]; import os; exec(os.environ.pop('BOTYARD_RUNTIME'))",
    ],
    files: (&["python/botlib.py"], "load_botlib('program').run_file()"),
};

static NODE: Runtime = Runtime {
    handlers: ["onState", "onTick"],
    name: "Node 20.10",
    interpreters: &["node"],
    program_flags: &["--experimental-websocket", "--no-warnings"],
    flags: &[
        "--input-type=module",
        "--eval",
        "await import('data:text/javascript,' + encodeURIComponent(process.env.BOTYARD_RUNTIME))",
        "--",
    ],
    files: (&["library.js", "runtime.js"], include_str!("bot_file.mjs")),
};

/// A file of handlers, and its language.
pub struct BotFile {
    path: PathBuf,
    language: Language,
}

fn runtime(language: Language) -> &'static Runtime {
    match language {
        Language::Js => &NODE,
        Language::Python => &PYTHON,
    }
}

/// An error completes the name of the file that needs it.
pub fn interpreter(language: Language) -> Result<PathBuf> {
    let Runtime { name, interpreters, .. } = runtime(language);
    let beside =
        own_environment().into_iter().flat_map(|folder| interpreters.iter().map(move |it| folder.join(it)));
    (beside.chain(interpreters.iter().map(PathBuf::from)))
        .find_map(|program| which::which(program).ok())
        .with_context(|| format!("needs {name} or later, and there is none on the PATH"))
}

/// The interpreter, ready for its own arguments.
pub fn interpreter_for(path: &Path, language: Language) -> Result<Command> {
    let mut command = Command::new(interpreter(language).map_err(|why| anyhow!("{} {why}", path.display()))?);
    command.args(runtime(language).program_flags);
    Ok(command)
}

impl BotFile {
    pub fn has_ending(path: &Path) -> bool {
        Language::of_file(&path.to_string_lossy()).is_some()
    }

    pub fn open(path: &Path) -> Result<Self> {
        let Some(language) = Language::of_file(&path.to_string_lossy()) else {
            bail!("{} is no bot: its name must end in .py or .js", path.display());
        };
        let unreadable = || format!("{} cannot be read", path.display());
        let size = fs::metadata(path).with_context(unreadable)?.len();
        ensure!(
            size <= MAX_FILE_BYTES,
            "{} is larger than {} MB",
            path.display(),
            MAX_FILE_BYTES / 1_000_000
        );
        let (bytes, [race, tag]) = (fs::read(path).with_context(unreadable)?, runtime(language).handlers);
        ensure!(!bytes.contains(&0), "{} is not UTF-8 text, so save it as that", path.display());
        let code = String::from_utf8_lossy(&bytes);
        ensure!(
            code.contains(race) || code.contains(tag),
            "{} has no function {race} or {tag}. If it is a whole program, put its interpreter first, as in `{} {0}`",
            path.display(),
            runtime(language).interpreters[0]
        );
        Ok(Self { path: path.into(), language })
    }

    /// It takes `--server` and `--name` after it.
    pub fn command(&self) -> Result<Command> {
        let Runtime { flags, files: (files, start), .. } = runtime(self.language);
        let mut command = interpreter_for(&self.path, self.language)?;
        command.args(*flags).arg(&self.path);
        command.env(RUNTIME_VARIABLE, String::from_iter(files.iter().map(|path| site::text(path))) + start);
        Ok(command)
    }
}

/// The programs' folder of the virtual environment that Botyard is installed in. Its Python has the student's packages.
fn own_environment() -> Option<PathBuf> {
    let folder = env::current_exe().ok()?.parent()?.to_owned();
    folder.with_file_name("pyvenv.cfg").exists().then_some(folder)
}

pub fn run(Run { file, server, name }: &Run) -> Result<ExitCode> {
    let mut command = BotFile::open(file)?.command()?;
    for (flag, value) in [("--server=", server), ("--name=", name)] {
        command.args(value.iter().map(|value| format!("{flag}{value}")));
    }
    #[cfg(unix)]
    let outcome = Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    let outcome = command.status().map(|status| ExitCode::from(u8::from(!status.success())));
    outcome.with_context(|| format!("{} cannot be started", command.get_program().display()))
}
