//! An entrant's program, with all the processes that it starts.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use botyard_referee::turn_clock::Exit;
use process_wrap::std::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::time::sleep;

use super::output::Output;
#[cfg(unix)]
use super::watchdog::Watchdog;
use super::{EndedProgram, Launch};
use crate::awake::timeout;
use crate::net::Protocol;

const POLL: Duration = Duration::from_millis(10);
/// Between the request to end and the kill. A container's client needs it, to pass the request on.
const GRACE: Duration = Duration::from_secs(1);
/// Python would otherwise lose its last lines when it is ended, and crash on a character that the locale lacks.
const PYTHON_SETTINGS: [(&str, &str); 2] = [("PYTHONUNBUFFERED", "1"), ("PYTHONIOENCODING", "utf-8")];

/// A running entrant and its output.
pub struct Process {
    child: Box<dyn ChildWrapper>,
    output: Output,
    #[cfg(unix)]
    _watchdog: Watchdog,
}

impl Process {
    /// Also gives the port that it is told to connect to. The outer error is a shortage of this machine, and the inner
    /// one a fault of the program.
    pub fn start(launch: &Launch, protocol: &Protocol) -> Result<(TcpListener, Result<Self>)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("no port could be opened")?;
        let mut command = match launch.command() {
            Ok(command) => command,
            Err(fault) => return Ok((listener, Err(fault))),
        };
        // An isolated bot has a network to itself, so there it finds the port that a hard-coded address has.
        let port =
            if launch.isolated.is_some() { protocol.usual_port } else { listener.local_addr()?.port() };
        command.args([
            "--server",
            &format!("ws://127.0.0.1:{port}{}", protocol.path),
            "--name",
            &launch.name,
        ]);
        command.current_dir(&launch.folder).envs(PYTHON_SETTINGS).stdin(Stdio::null());
        let Some(isolated) = &launch.isolated else {
            command.envs(proxy_exemptions());
            return Ok((listener, Self::spawn(command, launch)?));
        };
        let (command, inner_port) = isolated.wrap(&command, port)?;
        let process = Self::spawn(command, launch)??;
        Ok((inner_port.receive().with_context(|| process.output.text())?, Ok(process)))
    }

    fn spawn(mut command: Command, launch: &Launch) -> Result<Result<Self>> {
        let (reader, writer) = io::pipe()?;
        command.stdout(writer.try_clone()?).stderr(writer);
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let failed = || format!("{} cannot be started", launch.words[0].display());
        match command.wrap(KillOnDrop).spawn() {
            Ok(child) => Ok(Ok(Self {
                #[cfg(unix)]
                _watchdog: Watchdog::over(child.id(), GRACE).context("/bin/sh cannot be started")?,
                child,
                output: Output::read(reader),
            })),
            Err(error) if is_shortage(&error) => Err(error).with_context(failed),
            Err(error) => Ok(Err(error).with_context(failed)),
        }
    }

    /// Resolves once nothing is left that could connect. A launcher may exit with 0 and leave its bot running.
    pub async fn gone(&mut self) {
        if self.exited().await.success() {
            self.output_complete().await;
        }
    }

    /// Ends whatever has not ended by itself within `patience`.
    pub async fn end(mut self, patience: Duration) -> EndedProgram {
        let exit = match timeout(patience, self.exited()).await {
            Some(status) if status.success() => Exit::Clean,
            Some(status) => {
                Exit::Failed(status.code().map_or(status.to_string(), |code| format!("exit code {code}")))
            }
            None => Exit::Lingered,
        };
        if self.ask_to_end() {
            _ = timeout(GRACE, self.output_complete()).await;
        }
        _ = self.child.start_kill();
        _ = timeout(GRACE, self.output_complete()).await;
        EndedProgram { exit, output: self.output.text() }
    }

    /// Tells whether any process was there to be asked.
    fn ask_to_end(&self) -> bool {
        #[cfg(unix)]
        return self.child.signal(tokio::signal::unix::SignalKind::terminate().as_raw_value()).is_ok();
        #[cfg(not(unix))]
        false
    }

    async fn exited(&mut self) -> ExitStatus {
        loop {
            if let Ok(Some(status)) = self.child.try_wait() {
                return status;
            }
            sleep(POLL).await;
        }
    }

    async fn output_complete(&self) {
        while !self.output.is_complete() {
            sleep(POLL).await;
        }
    }
}

/// For a game that is given up. The kill follows when the child is dropped.
impl Drop for Process {
    fn drop(&mut self) {
        let asked_at = Instant::now();
        if !self.output.is_complete() && self.ask_to_end() {
            while !self.output.is_complete() && asked_at.elapsed() < GRACE {
                std::thread::sleep(POLL);
            }
        }
    }
}

/// Keeps a system proxy from getting between an entrant and its port. Libraries differ in the spelling that they read.
fn proxy_exemptions() -> [(&'static str, String); 2] {
    const NAMES: [&str; 2] = ["no_proxy", "NO_PROXY"];
    let hosts = match NAMES.iter().find_map(|name| std::env::var(name).ok().filter(|hosts| !hosts.is_empty()))
    {
        // It means every host only when it stands alone.
        Some(hosts) if hosts == "*" => hosts,
        hosts => Vec::from_iter(hosts.into_iter().chain(["127.0.0.1,localhost".into()])).join(","),
    };
    NAMES.map(|name| (name, hosts.clone()))
}

fn is_shortage(error: &io::Error) -> bool {
    // ENFILE and EMFILE, which have no kind.
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory)
        || cfg!(unix) && matches!(error.raw_os_error(), Some(23 | 24))
}
