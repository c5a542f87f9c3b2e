//! An entrant's program, with all the processes that it starts.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use botyard_referee::desk::Exit;
use process_wrap::std::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::time::{sleep, timeout};

use super::Aftermath;
use super::output::Output;

const POLL: Duration = Duration::from_millis(10);
/// Between the request to end and the kill. A container's client needs it, to pass the request on.
const GRACE: Duration = Duration::from_secs(1);

pub struct Launch {
    /// Never empty.
    pub words: Vec<OsString>,
    pub folder: PathBuf,
    pub name: String,
}

/// Dropping it kills them.
pub struct Process {
    child: Box<dyn ChildWrapper>,
    output: Output,
}

impl Launch {
    pub fn find_program(&self) -> Result<PathBuf> {
        let (word, folder) = (&self.words[0], std::path::absolute(&self.folder)?);
        which::which_in(word, std::env::var_os("PATH"), &folder).map_err(|_| match word.display() {
            word if folder.join(&self.words[0]).is_file() => {
                anyhow!("{word} cannot be run as it is: put its interpreter first, or make it executable and write its path with a slash")
            }
            word => anyhow!("there is no program {word}: check its spelling, or give its whole path"),
        })
    }
}

impl Process {
    pub fn start(launch: &Launch, url: &str) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        let mut command = Command::new(launch.find_program()?);
        command.args(&launch.words[1..]).args(["--server", url, "--name", &launch.name]);
        // Python would otherwise lose its last lines when it is ended.
        command.current_dir(&launch.folder).env("PYTHONUNBUFFERED", "1");
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(target_os = "linux")]
        command.wrap(process_wrap::std::PropagateThreadDeath::default());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let child = command.wrap(KillOnDrop).spawn();
        let child = child.with_context(|| format!("{} cannot be started", launch.words[0].display()))?;
        Ok(Self { child, output: Output::read(reader) })
    }

    /// Resolves once nothing is left that could connect. A launcher may exit with 0 and leave its bot running.
    pub async fn gone(&mut self) {
        if self.exited().await.success() {
            self.output_complete().await;
        }
    }

    /// Ends whatever has not ended by itself within `patience`.
    pub async fn end(mut self, patience: Duration) -> Aftermath {
        let exit = match timeout(patience, self.exited()).await {
            Ok(status) if status.success() => Exit::Clean,
            Ok(status) => {
                Exit::Failed(status.code().map_or(status.to_string(), |code| format!("exit code {code}")))
            }
            Err(_) => Exit::Lingered,
        };
        #[cfg(unix)]
        if self.child.signal(tokio::signal::unix::SignalKind::terminate().as_raw_value()).is_ok() {
            _ = timeout(GRACE, self.output_complete()).await;
        }
        _ = self.child.start_kill();
        _ = timeout(GRACE, self.output_complete()).await;
        Aftermath { exit, output: self.output.text() }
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
