//! What an isolated program sees: the command line of bubblewrap.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::inner_port::InnerPort;
use super::interpreters::Interpreter;
use super::supervisor::{self, ORIGINAL, SCRATCH};
use super::{Isolated, OwnFiles, refusal};

/// Namespaces of its own for everything, with no rights in them. It ends with the bridge, however that ends.
const FLAGS: &str = "--unshare-all --unshare-user --cap-drop ALL --new-session --die-with-parent --as-pid-1 \
    --proc /proc --dev /dev";
/// Not all of /etc, which has secrets that root may read.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /sys/devices/system/cpu /etc/alternatives \
    /etc/group /etc/hosts /etc/ld.so.cache /etc/localtime /etc/nsswitch.conf /etc/passwd /etc/ssl/openssl.cnf";
const SUPERVISOR: &str = "/run/botyard";
const SETTINGS: [(&str, &str); 7] = [
    ("HOME", SCRATCH),
    ("LANG", "C.UTF-8"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // So that a set has the same order in every run.
    ("PYTHONHASHSEED", "0"),
    // Each game has one core, and threads count against the limit.
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("MKL_NUM_THREADS", "1"),
];
/// The rest of the teacher's environment may hold passwords.
const INHERITED: [&str; 2] = ["PYTHONPATH", "LD_LIBRARY_PATH"];

/// What all the isolated programs of one run have in common.
pub struct Isolation {
    bubblewrap: PathBuf,
    interpreters: Vec<Interpreter>,
    private: Vec<PathBuf>,
}

impl Isolation {
    /// `private` are whole paths that no program may see, the assignment or the tournament's file first. The first of
    /// the `interpreters` of each name is the one that a script gets. Fails unless a program can really be isolated.
    pub fn new(private: Vec<PathBuf>, mut interpreters: Vec<PathBuf>) -> Result<Self> {
        let bubblewrap =
            which::which("bwrap").map_err(|_| refusal("install the package bubblewrap for that"))?;
        let mut seen = BTreeSet::new();
        interpreters.retain(|it| seen.insert(it.clone()));
        let interpreters = interpreters.iter().filter_map(|it| Interpreter::ask(it)).collect();
        let isolation = Self { bubblewrap, interpreters, private };
        let programs = isolation.interpreters.iter().map(|it| &*it.named).chain([Path::new(SUPERVISOR)]);
        for program in programs {
            let (mut trial, _port) =
                isolation.wrap(Command::new(program).arg("--version"), &OwnFiles::ReadOnly(Vec::new()), 0)?;
            let output =
                trial.output().map_err(|error| refusal(&format!("bwrap cannot be started: {error}")))?;
            if !output.status.success() {
                return Err(refusal(&format!(
                    "a trial said “{}”",
                    String::from_utf8_lossy(&output.stderr).trim()
                )));
            }
        }
        Ok(isolation)
    }

    pub fn holds_private(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.private.iter().any(|private| private.starts_with(&path)))
    }

    fn wrap(&self, inner: &Command, own: &OwnFiles, port: u16) -> Result<(Command, InnerPort)> {
        let mut command = Command::new(&self.bubblewrap);
        command.args(FLAGS.split_whitespace()).args(["--tmpfs", SCRATCH]);
        let folder = inner.get_current_dir().unwrap_or("/".as_ref()).canonicalize()?;
        match own {
            OwnFiles::ReadOnly(paths) => self.show_files(&mut command, paths),
            OwnFiles::Copied => {
                self.show_files(&mut command, &[]);
                command.arg("--ro-bind").arg(&folder).args([ORIGINAL, "--tmpfs"]).arg(&folder);
            }
        }
        command.arg("--ro-bind").arg(env::current_exe()?).arg(SUPERVISOR);
        command.args("--remount-ro / --chdir / --".split(' ')).arg(SUPERVISOR).arg(folder);
        let interpreter = self.interpreters.iter().find(|it| it.named == inner.get_program());
        command.arg(interpreter.map_or(inner.get_program(), |it| it.real.as_os_str())).args(inner.get_args());

        let folders =
            self.interpreters.iter().filter_map(|it| it.real.parent()).filter(|it| !it.starts_with("/usr"));
        let path = env::join_paths(folders.chain(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new)))?;
        let user_base =
            self.interpreters.iter().find_map(|it| Some(("PYTHONUSERBASE", it.user_base.as_ref()?)));
        command
            .env_clear()
            .envs(SETTINGS)
            .env("PATH", path)
            .envs(user_base)
            .env(supervisor::PORT_VARIABLE, port.to_string());
        command.envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let (inner_port, input) = InnerPort::new()?;
        command.stdin(input);
        Ok((command, inner_port))
    }

    fn show_files(&self, command: &mut Command, own: &[PathBuf]) {
        let is_java = |path: &PathBuf| path.to_string_lossy().starts_with("/etc/java");
        let java =
            std::fs::read_dir("/etc").into_iter().flatten().flatten().map(|it| it.path()).filter(is_java);
        let system = Vec::from_iter(SYSTEM.split_whitespace().map(PathBuf::from).chain(java));
        system.iter().for_each(|path| _ = command.arg("--ro-bind-try").args([path, path]));

        // A course can lie among the system's files, as in /usr/src/app.
        let is_in_system = |path: &Path| system.iter().any(|it| path.starts_with(it) && path != it);
        let folders =
            self.private.iter().filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() });
        let hidden = BTreeSet::from_iter(folders.filter(|it| is_in_system(it)));
        hidden.iter().for_each(|path| _ = command.arg("--tmpfs").arg(path));

        let is_hidden = |path: &Path| !is_in_system(path) || hidden.iter().any(|it| path.starts_with(it));
        let of_interpreters =
            self.interpreters.iter().flat_map(|it| &it.files).filter(|it| !self.holds_private(it));
        // The order puts a folder before what is in it.
        let mut shown: Vec<&PathBuf> = Vec::new();
        for path in BTreeSet::from_iter(of_interpreters.chain(own)) {
            if is_hidden(path) && !system.contains(path) && !shown.iter().any(|it| path.starts_with(it)) {
                command.arg("--ro-bind").args([path, path]);
                shown.push(path);
            }
        }
        hidden.iter().for_each(|path| _ = command.arg("--remount-ro").arg(path));
    }
}

impl Isolated {
    /// The command that runs `inner` in isolation, where `port` is all that it can connect to.
    pub fn wrap(&self, inner: &Command, port: u16) -> Result<(Command, InnerPort)> {
        self.isolation.wrap(inner, &self.own, port)
    }
}
