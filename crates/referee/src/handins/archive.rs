//! Files in memory, with every zip among them unpacked within limits.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::pattern;
use crate::schedule::ResultFile;

/// Of all hand-ins together, unpacked.
pub const MAX_BYTES: u64 = 500 * MB;
/// Of one student's zip, unpacked.
const MAX_INNER_BYTES: u64 = 100 * MB;
const MAX_FILES: usize = 100_000;
const MAX_ZIP_DEPTH: usize = 4;
const MAX_PATH_BYTES: usize = 1000;
const MB: u64 = 1_000_000;

/// A file's bytes, or why it is refused, in words that complete its name.
pub type Content = Result<Arc<[u8]>, String>;

/// Files by their paths, which have `/` between their parts. An inner zip is a folder of the same name.
#[derive(Default)]
pub struct FileTree {
    files: BTreeMap<String, Content>,
    /// Also of the zips that were refused halfway, since they took time.
    bytes: u64,
    count: usize,
}

pub fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

pub fn is_other_archive(name: &str) -> bool {
    pattern!(r"(?i)\.(7z|rar|tar|t?gz|xz|bz2)$").is_match(name)
}

/// Whether a file or a folder of this name is a system's or a tool's, and so is never read.
pub fn is_clutter(name: &str) -> bool {
    pattern!(r"(?i)^(\..*|__MACOSX|__pycache__|venv|site-packages|thumbs\.db|desktop\.ini)$").is_match(name)
}

impl FileTree {
    /// An error is of the whole tree. A bad zip spoils only itself.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) -> Result<(), String> {
        if path.split('/').any(is_clutter) {
            return Ok(());
        }
        self.count_in(bytes.len() as u64, 1)?;
        self.insert(path, bytes, 1, self.bytes + MAX_INNER_BYTES)
    }

    /// Notes a file that cannot be taken. `why` completes its name.
    pub fn refuse(&mut self, path: &str, why: &str) {
        self.files.insert(path.into(), Err(why.into()));
    }

    /// The teacher's own zip, which is refused as a whole.
    pub(super) fn add_zip(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.unpack("", bytes, 1, MAX_BYTES)
    }

    pub(super) fn into_files(self) -> BTreeMap<String, Content> {
        self.files
    }

    fn count_in(&mut self, bytes: u64, files: usize) -> Result<(), String> {
        (self.bytes, self.count) = (self.bytes.saturating_add(bytes), self.count + files);
        if self.bytes > MAX_BYTES {
            return Err(format!("unpacks to more than {} MB", MAX_BYTES / MB));
        }
        (self.count <= MAX_FILES).then_some(()).ok_or(format!("holds more than {MAX_FILES} files"))
    }

    fn insert(&mut self, path: &str, bytes: Vec<u8>, depth: usize, up_to_bytes: u64) -> Result<(), String> {
        let folder = format!("{path}/");
        if !is_zip(path) {
            self.files.insert(path.into(), Ok(bytes.into()));
        } else if let Err(why) = self.unpack(&folder, &bytes, depth, up_to_bytes) {
            self.count_in(0, 0)?;
            self.files.retain(|inner, _| !inner.starts_with(&folder));
            self.refuse(path, &why);
        }
        Ok(())
    }

    /// Looks at every entry before it unpacks any, so that a refusal is quick.
    fn unpack(&mut self, folder: &str, bytes: &[u8], depth: usize, up_to_bytes: u64) -> Result<(), String> {
        if depth > MAX_ZIP_DEPTH {
            return Err(format!("is a zip inside more than {} others", MAX_ZIP_DEPTH - 1));
        }
        let damaged = |error: &dyn std::fmt::Display| format!("is no zip that can be read: {error}");
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(|error| damaged(&error))?;
            // A Mac writes UTF-8 without saying so.
            let name = match std::str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry.name().map_err(|error| damaged(&error))?.into_owned(),
            };
            let path = inner_path(&name)?;
            if entry.is_dir() || path.is_empty() || path.split('/').any(is_clutter) {
                continue;
            } else if entry.is_symlink() {
                return Err(format!("holds a link, {path}"));
            }
            entries.push((index, path, entry.size()));
        }
        let size = entries.iter().fold(0, |sum: u64, entry| sum.saturating_add(entry.2));
        if self.bytes.saturating_add(size) > up_to_bytes && up_to_bytes != MAX_BYTES {
            return Err(format!("unpacks to more than {} MB", MAX_INNER_BYTES / MB));
        }
        self.count_in(size, entries.len())?;
        // A zip that is alone in another may be the whole class's.
        let is_alone = entries.len() == 1;
        for (index, path, _) in entries {
            let mut content = Vec::new();
            let mut entry = zip.by_index(index).map_err(|error| damaged(&error))?;
            // It fails past the size that it has declared.
            entry.read_to_end(&mut content).map_err(|error| damaged(&error))?;
            let is_students = up_to_bytes == MAX_BYTES && !is_alone;
            let limit = if is_students { self.bytes + MAX_INNER_BYTES } else { up_to_bytes };
            self.insert(&format!("{folder}{path}"), content, depth + 1, limit)?;
        }
        Ok(())
    }
}

fn inner_path(name: &str) -> Result<String, String> {
    let parts = Vec::from_iter(name.split(['/', '\\']).filter(|part| !["", "."].contains(part)));
    let shown = || String::from_iter(name.chars().take(100));
    if pattern!(r"^([/\\]|[A-Za-z]:)").is_match(name) || parts.contains(&"..") {
        Err(format!("names a path outside itself, {}", shown()))
    } else if name.len() > MAX_PATH_BYTES {
        Err(format!("names a path of more than {MAX_PATH_BYTES} bytes, {}…", shown()))
    } else {
        Ok(parts.join("/"))
    }
}

/// A zip of these files.
pub fn pack(files: impl IntoIterator<Item = ResultFile>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        let options = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(path, options).expect("the paths differ");
        zip.write_all(&bytes).expect("a Vec takes any write");
    }
    zip.finish().expect("a Vec takes any write").into_inner()
}
