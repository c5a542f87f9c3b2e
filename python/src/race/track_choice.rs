//! The choice of a track for each episode: from a list, made anew, or from a pool.

use std::path::PathBuf;
use std::sync::OnceLock;

use botyard_core::race::track::random::{Difficulty, Seed};
use botyard_core::race::track::{self, MAX_OBSTACLES};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::Track;
use super::episode::Key;
use crate::arguments::whole;

/// Far more than a training run uses, and short enough to type.
const RANDOM_CIRCUITS: u64 = 1 << 32;
const MAX_POOL: u32 = 10_000;

/// The options `track`, `obstacles` and `circuit_pool`.
pub struct TrackChoice {
    /// Each with its pool, whose tracks are made when they are first picked. The pool is empty if there is none.
    entries: Vec<(Entry, Vec<OnceLock<Track>>)>,
    obstacles: usize,
}

/// One entry of the `track` option.
enum Entry {
    Fixed(Track),
    Random(Difficulty),
}

impl TrackChoice {
    pub fn read(options: &Bound<PyAny>) -> PyResult<Self> {
        let entries = Entry::read_all(&options.getattr("track")?)?;
        let obstacles = whole(options, "obstacles", 0..=MAX_OBSTACLES as u32)? as usize;
        let has_pool = !options.getattr("circuit_pool")?.is_none();
        let pool = if has_pool { whole(options, "circuit_pool", 1..=MAX_POOL)? } else { 0 };
        let varies = |entry: &Entry| obstacles > 0 || matches!(entry, Entry::Random(_));
        if has_pool && !entries.iter().any(varies) {
            return Err(PyValueError::new_err(
                r#"circuit_pool needs tracks that vary: give track="random", or obstacles"#,
            ));
        }
        for entry in &entries {
            if let Entry::Fixed(track) = entry {
                let tried = track::Track::clone(track.geometry()).with_scattered_obstacles(obstacles, 0);
                tried.map_err(|cause| PyValueError::new_err(format!("obstacles: {cause}")))?;
            }
        }
        let with_pool = |entry: Entry| {
            let pool = vec![OnceLock::new(); if varies(&entry) { pool as usize } else { 0 }];
            (entry, pool)
        };
        Ok(Self { entries: entries.into_iter().map(with_pool).collect(), obstacles })
    }

    pub fn pick(&self, key: Key) -> Track {
        let (entry, pool) = &self.entries[key.choose(0, self.entries.len() as u64) as usize];
        if pool.is_empty() {
            return self.make(entry, key.choose(1, RANDOM_CIRCUITS));
        }
        let number = key.choose(1, pool.len() as u64);
        pool[number as usize].get_or_init(|| self.make(entry, number)).clone()
    }

    /// One number seeds both the circuit and its obstacles.
    fn make(&self, entry: &Entry, number: u64) -> Track {
        let road = match *entry {
            Entry::Fixed(ref track) if self.obstacles == 0 => return track.clone(),
            Entry::Fixed(ref track) => track::Track::clone(track.geometry()),
            Entry::Random(difficulty) => Seed { number, difficulty }.track(),
        };
        let count = self.obstacles.min(road.room_for_obstacles());
        Track::of(road.with_scattered_obstacles(count, number).expect("there is room for them"))
    }
}

impl Entry {
    fn read_all(option: &Bound<PyAny>) -> PyResult<Vec<Self>> {
        let is_one = option.is_instance_of::<Track>() || option.extract::<PathBuf>().is_ok();
        match option.extract::<Vec<Bound<PyAny>>>() {
            Ok(entries) if entries.is_empty() => {
                Err(PyValueError::new_err("track must not be an empty list"))
            }
            Ok(entries) if !is_one => entries.iter().map(Self::read).collect(),
            _ => Ok(vec![Self::read(option)?]),
        }
    }

    fn read(entry: &Bound<PyAny>) -> PyResult<Self> {
        if let Ok(track) = entry.cast::<Track>() {
            return Ok(Self::Fixed(track.get().clone()));
        }
        let source: PathBuf = entry.extract().map_err(|_| {
            PyTypeError::new_err(format!(
                "track must be a name, a path, a Track or a list of them, not {entry:?}"
            ))
        })?;
        let name = source.to_string_lossy().to_lowercase();
        match name.strip_prefix("random:").map(str::parse) {
            _ if name == "random" => Ok(Self::Random(Difficulty::default())),
            Some(Ok(difficulty)) => Ok(Self::Random(difficulty)),
            _ => Track::open(&source, &Default::default()).map(Self::Fixed),
        }
    }
}
