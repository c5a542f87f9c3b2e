//! Reads hand-ins from the disk: a zip, a folder, or one bot's file.

use std::path::Path;

use anyhow::{Context, Error, Result, ensure};
use botyard_referee::handins::{FileTree, Handins, MAX_BYTES, is_clutter};
use walkdir::{DirEntry, WalkDir};

use super::folder::Folder;

pub fn read(path: &Path) -> Result<Handins> {
    let read = || {
        let whole = path.canonicalize().context("cannot be read")?;
        let name = whole.file_name().unwrap_or_default().to_string_lossy();
        match whole.is_dir() {
            true => Handins::of_tree(&name, read_folder(&whole)?),
            false => Handins::of_file(&name, read_file(&whole)?),
        }
        .map_err(Error::msg)
    };
    read().map_err(|error| Error::msg(format!("{} {error:#}", path.display())))
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    ensure!(path.metadata().is_ok_and(|it| it.is_file()), "is no plain file");
    ensure!(path.metadata()?.len() <= MAX_BYTES, "is larger than {} MB", MAX_BYTES / 1_000_000);
    std::fs::read(path).context("cannot be read")
}

fn read_folder(folder: &Path) -> Result<FileTree> {
    let is_wanted =
        |it: &DirEntry| !is_clutter(&it.file_name().to_string_lossy()) && !Folder::is_at(it.path());
    let mut tree = FileTree::default();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted) {
        let entry = entry.context("cannot be read")?;
        let parts = entry.path().strip_prefix(folder)?.iter().map(|part| part.to_string_lossy());
        let path = Vec::from_iter(parts).join("/");
        // A link could lead to a classmate's file.
        if entry.path_is_symlink() {
            tree.refuse(&path, "is a link");
        } else if !entry.file_type().is_dir() {
            match read_file(entry.path()) {
                Ok(bytes) => tree.add(&path, bytes).map_err(Error::msg)?,
                Err(why) => tree.refuse(&path, &format!("{why:#}")),
            }
        }
    }
    Ok(tree)
}
