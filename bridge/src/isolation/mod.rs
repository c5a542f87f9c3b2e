//! Keeps a stranger's program from all but its own files and its own game. On Linux, bubblewrap does that, and a
//! supervisor inside it holds the program to its limits. Other systems have no isolation.

#[cfg(target_os = "linux")]
mod bubblewrap;
#[cfg(target_os = "linux")]
mod inner_port;
#[cfg(target_os = "linux")]
mod interpreters;
#[cfg(target_os = "linux")]
mod supervisor;
#[cfg(not(target_os = "linux"))]
mod unavailable;

use std::path::PathBuf;
use std::sync::Arc;

#[cfg(not(target_os = "linux"))]
pub use self::unavailable::Isolation;
#[cfg(target_os = "linux")]
pub use self::{bubblewrap::Isolation, supervisor::supervise_if_inside};

/// One program's isolation.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Isolated {
    pub isolation: Arc<Isolation>,
    pub own: OwnFiles,
}

/// What a program has besides the system and the interpreters.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum OwnFiles {
    /// It may read these files and folders, and starts in an empty scratch folder with links to them.
    ReadOnly(Vec<PathBuf>),
    /// It starts in a scratch copy of its folder, which it may change.
    Copied,
}

fn refusal(cause: &str) -> anyhow::Error {
    anyhow::anyhow!(
        "the bots cannot be isolated: {cause}. Use the page, under Lessons and Mark hand-ins, which has a sandbox on \
        any system. Or, for code that you trust, add --trust"
    )
}
