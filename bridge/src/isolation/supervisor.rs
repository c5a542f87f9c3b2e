//! The first process inside the isolation. It starts the bot, and ends it past a limit. The bot can neither signal nor
//! trace it, and when it exits, the system ends every process that is left.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use botyard_referee::schedule::CAUSE_PREFIX;
use rustix::process::{DumpableBehavior, WaitOptions, set_dumpable_behavior, wait};
use walkdir::WalkDir;

use super::inner_port;

/// Makes Botyard a supervisor. Its arguments are then the bot's folder and its command.
pub const PORT_VARIABLE: &str = "BOTYARD_ISOLATED_PORT";
/// It is in memory, and is gone after the game.
pub const SCRATCH: &str = "/tmp";
/// If this is there, the bot's folder is scratch space too, and is to be filled from it.
pub const ORIGINAL: &str = "/run/original";
/// Of all its processes and its scratch files together.
const MAX_MEMORY_MB: u64 = 1024;
const MAX_THREADS: usize = 128;
const LOOK_EVERY: Duration = Duration::from_millis(20);

pub fn supervise_if_inside() -> Option<ExitCode> {
    let port = env::var(PORT_VARIABLE).ok()?.parse().ok()?;
    Some(supervise(port, &Vec::from_iter(env::args_os().skip(1))).unwrap_or_else(|cause| {
        eprintln!("\n{CAUSE_PREFIX}{cause:#}");
        ExitCode::FAILURE
    }))
}

fn supervise(port: u16, arguments: &[OsString]) -> Result<ExitCode> {
    let [folder, program, arguments @ ..] = arguments else { bail!("was given no command") };
    set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    inner_port::open_and_hand_out(port)?;
    // Where the machine runs out of memory all the same, the bot goes first.
    _ = fs::write("/proc/self/oom_score_adj", "1000");
    let (folder, has_copy) = (Path::new(folder), Path::new(ORIGINAL).exists());
    let scratch =
        Vec::from_iter([SCRATCH, "/dev"].map(Path::new).into_iter().chain(has_copy.then_some(folder)));
    let mut command = Command::new(program);
    command.args(arguments).env_remove(PORT_VARIABLE).stdin(Stdio::null());
    command.current_dir(if has_copy { copy_into(folder)? } else { link_to(folder)? });
    let bot = command.spawn().context("could not be started")?.id();
    loop {
        match wait(WaitOptions::NOHANG) {
            Ok(Some((process, status)))
                if process.as_raw_pid() == bot as i32 && status.exit_status() != Some(0) =>
            {
                let code = status.exit_status().or(status.terminating_signal().map(|signal| 128 + signal));
                return Ok(ExitCode::from(code.unwrap_or(1) as u8));
            }
            // A launcher may exit with 0, and leave its bot running.
            Ok(Some(_)) => {}
            Ok(None) => std::thread::sleep(LOOK_EVERY),
            Err(_) => return Ok(ExitCode::SUCCESS),
        }
        check_limits(&scratch)?;
    }
}

fn copy_into(folder: &Path) -> Result<PathBuf> {
    for entry in WalkDir::new(ORIGINAL).min_depth(1) {
        let entry = entry?;
        let copy = folder.join(entry.path().strip_prefix(ORIGINAL)?);
        if entry.file_type().is_dir() { fs::create_dir(copy)? } else { _ = fs::copy(entry.path(), copy)? }
    }
    Ok(folder.into())
}

/// A scratch folder with a link to each of the bot's files, so that it can read those and also write a log there.
fn link_to(own: &Path) -> Result<PathBuf> {
    let folder = Path::new(SCRATCH).join("scratch");
    fs::create_dir_all(&folder)?;
    for entry in fs::read_dir(own).into_iter().flatten().flatten() {
        std::os::unix::fs::symlink(entry.path(), folder.join(entry.file_name()))?;
    }
    Ok(folder)
}

/// The system's own limits would not do: they hold for one process at a time, and not at all for root.
fn check_limits(scratch: &[&Path]) -> Result<()> {
    let (mut threads, mut bytes) = (0, 0);
    let is_bots =
        |entry: &fs::DirEntry| entry.file_name().to_string_lossy().parse().is_ok_and(|id: u32| id != 1);
    for process in fs::read_dir("/proc")?.flatten().filter(is_bots) {
        let status = fs::read(process.path().join("status")).unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        let figure = |name: &str| -> Option<u64> {
            status.split_once(name)?.1.split_whitespace().next()?.parse().ok()
        };
        threads += figure("\nThreads:").unwrap_or(0) as usize;
        bytes +=
            1024 * ["\nRssAnon:", "\nRssShmem:", "\nVmSwap:"].into_iter().filter_map(figure).sum::<u64>();
        ensure!(threads <= MAX_THREADS, "had more than {MAX_THREADS} processes and threads");
    }
    for &folder in scratch {
        let disk = rustix::fs::statvfs(folder)?;
        bytes += (disk.f_blocks - disk.f_bfree) * disk.f_frsize;
    }
    ensure!(bytes <= MAX_MEMORY_MB << 20, "used more than {MAX_MEMORY_MB} MB of memory and scratch files");
    Ok(())
}
