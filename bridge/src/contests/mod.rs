//! The commands that play many games and store them: `mark`, `tournament`, and `season`, which adds tournaments up.

mod folder;
mod handins;
mod launches;
pub mod mark;
mod named_files;
pub mod season;
mod stored;
pub mod tournament;
mod workers;

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use botyard_referee::tournament::Mistake;

use crate::files;

/// `read` gets the file's text, and a title for a file that has none.
fn read_toml<T>(kind: &str, file: &Path, read: impl FnOnce(&str, &str) -> Result<T, Mistake>) -> Result<T> {
    let text = files::read_text(file).with_context(|| format!("{kind} {}", file.display()))?;
    let title = file.file_stem().unwrap_or_default().to_string_lossy();
    read(&text, &title).map_err(|mistake| anyhow!("{}, {mistake}", file.display()))
}
