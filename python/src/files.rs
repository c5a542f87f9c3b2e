//! Reads the files that a caller names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use botyard_core::race::track::MAX_FILE_BYTES;
use botyard_core::replay::file::Replay;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Stops just past the size that any reader takes.
pub fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

/// The same, for an option that also accepts some `names`.
pub fn read<'a>(option: &str, path: &Path, names: impl Iterator<Item = &'a str>) -> io::Result<Vec<u8>> {
    read_start(path).map_err(|error| {
        let names = Vec::from_iter(names).join(", ");
        io::Error::new(error.kind(), format!("{option} {error}; give a file, or one of {names}"))
    })
}

/// `race` or `tag`. The error says why the bytes are no replay.
#[pyfunction]
pub fn game_of_replay(name: &str, bytes: &[u8]) -> PyResult<String> {
    let refusal = |cause: &str| PyValueError::new_err(format!("{name} does not open: {cause}"));
    let game = Replay::read(bytes).map_err(|cause| refusal(&cause))?.label.game;
    if ["race", "tag"].contains(&&*game) {
        Ok(game)
    } else {
        Err(refusal("it is of a game that Botyard lacks"))
    }
}
