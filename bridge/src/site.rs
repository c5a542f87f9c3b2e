//! The page's files, which the build embeds.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use crate::terminal;

pub static FILES: Dir = include_dir!("$OUT_DIR/site");
/// A teacher adds to this list, so a later release must not write over it.
const CATALOGUE: &str = "lessons/index.md";

/// Writes them into a folder, for any static host. Other files there are left alone.
pub fn write(folder: &Path) -> Result<()> {
    let catalogue = folder.join(CATALOGUE);
    let edited = fs::read(&catalogue)
        .ok()
        .filter(|old| FILES.get_file(CATALOGUE).is_some_and(|new| new.contents() != old));
    let failed = || format!("{} cannot be written", folder.display());
    fs::create_dir_all(folder).and_then(|()| FILES.extract(folder)).with_context(failed)?;
    if let Some(edited) = edited {
        fs::write(&catalogue, edited).with_context(failed)?;
        println!("Kept your own {CATALOGUE}. Delete it and run this again to get Botyard's.");
    }
    println!(
        "{}",
        terminal::printable(&format!(
            "Wrote the site to {}. Any static host can serve it.",
            folder.display()
        ))
    );
    Ok(())
}
