//! Asks the teacher's interpreters where their files are, since a program on the PATH may be only a launcher.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Each prints its real program, its user's base folder, two prefixes, and then its other folders.
/// Python has loaded both these modules before it looks in the current folder.
const ASK_PYTHON: &str = r"import site, sys; print(sys.executable, site.USER_BASE or '', sys.prefix, sys.base_prefix, *sys.path, sep='\n')";
const ASK_NODE: &str = r"const prefix = path.resolve(process.execPath, '../..'); [process.execPath, '', prefix, prefix].join('\n')";
/// A prefix is not shown whole, since it may be the teacher's home or the course's folder.
const IN_A_PREFIX: [&str; 4] = ["bin", "lib", "lib64", "pyvenv.cfg"];

pub struct Interpreter {
    pub named: PathBuf,
    pub real: PathBuf,
    /// Where `pip install --user` puts packages.
    pub user_base: Option<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl Interpreter {
    /// Gives nothing for any other kind of program, or for one that does not work.
    pub fn ask(program: &Path) -> Option<Self> {
        let arguments =
            match program.file_name()?.to_str()?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
                "python" | "pypy" => ["-c", ASK_PYTHON],
                "node" | "nodejs" => ["--print", ASK_NODE],
                _ => return None,
            };
        let answer = String::from_utf8(Command::new(program).args(arguments).output().ok()?.stdout).ok()?;
        let lines = Vec::from_iter(answer.lines().map(PathBuf::from));
        let ([real, user_base, prefixes @ ..], others) = lines.split_first_chunk::<4>()?;
        let in_prefixes = prefixes.iter().flat_map(|prefix| IN_A_PREFIX.map(|it| prefix.join(it)));
        let files = in_prefixes.chain(others.iter().cloned()).filter(|it| it.is_absolute() && it.exists());
        let user_base = user_base.is_absolute().then(|| user_base.clone());
        Some(Self { named: program.into(), real: real.clone(), user_base, files: files.collect() })
    }
}
