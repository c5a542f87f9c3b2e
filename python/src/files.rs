//! Reads a file that an option names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use botyard_core::race::track::MAX_FILE_BYTES;

/// Stops just past the size that any reader takes. `names` are what the option also accepts.
pub fn read<'a>(option: &str, path: &Path, names: impl Iterator<Item = &'a str>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)).map_err(
        |error| {
            let (path, names) = (path.display(), Vec::from_iter(names).join(", "));
            io::Error::new(error.kind(), format!("{option} {path}: {error}; give a file, or one of {names}"))
        },
    )?;
    Ok(bytes)
}
