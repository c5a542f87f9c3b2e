//! Ends a program's process group if Botyard is killed outright, and so cannot do it itself.

use std::process::{Command, Stdio};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, KillOnDrop, ProcessGroup};

/// Its input ends only when Botyard does.
const SCRIPT: &str = r#"read -r _; kill -s TERM -- "-$0"; sleep "$1"; kill -s KILL -- "-$0""#;

/// Dropping it calls it off.
pub struct Watchdog {
    _shell: Box<dyn ChildWrapper>,
}

impl Watchdog {
    pub fn over(group: u32, grace: Duration) -> std::io::Result<Self> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, &group.to_string(), &grace.as_secs_f64().to_string()]);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, it outlives a kill of Botyard's group too.
        Ok(Self { _shell: CommandWrap::from(command).wrap(ProcessGroup::leader()).wrap(KillOnDrop).spawn()? })
    }
}
