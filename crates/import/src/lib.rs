//! Turns a circuit in any format that we read into a track. A reader gives the file's lines as they are,
//! and one clean-up makes a road of them.

mod clean;
mod deprecated;
mod formats;
mod message;
mod options;
mod report;
mod table;
mod trace;

use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::{MAX_FILE_BYTES, MAX_NAME_CHARS, Track, TrackFile};

use self::formats::Content;
pub use self::message::{Flag, Message};
pub use self::options::{Decimal, Options};
pub use self::report::{Notes, Report};

/// A track, and how it came from its file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    pub track: Track,
    pub notes: Notes,
    /// The notes, worded for the command line.
    pub report: Report,
    /// What the track was made from, if it is one of Botyard's own and says so.
    pub recipe: Option<Recipe>,
    /// Whether it was made from another format.
    pub converted: bool,
}

/// The format is told from the content. `file_name` names a track that has no name of its own.
/// An error gives the cause, and the flag that settles it if there is one.
pub fn read(bytes: &[u8], file_name: &str, options: &Options) -> Result<Import, Message> {
    options.check()?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(format!("it is larger than {} MB", MAX_FILE_BYTES / 1_000_000).into());
    }
    let mut notes = Notes::default();
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let name = String::from_iter(stem.chars().take(MAX_NAME_CHARS));
    let (track, recipe, converted) = match formats::read(bytes, &name, options, &mut notes)? {
        Content::Own(track, recipe) => (track, recipe, false),
        Content::Exported(file) => {
            (formats::own::adjust(TrackFile { name, ..file }, options, &mut notes)?, None, true)
        }
        Content::Foreign(trace) => (clean::road(trace, &name, options, &mut notes)?, None, true),
    };
    let (track, recipe) = match options.obstacles {
        Some(count) => (scatter(track, count, options.obstacle_seed.unwrap_or(0), &mut notes)?, None),
        None => (track, recipe),
    };
    Ok(Import { track, report: notes.report(), notes, recipe, converted })
}

fn scatter(track: Track, count: usize, seed: u64, notes: &mut Notes) -> Result<Track, Message> {
    let scattered = track.with_scattered_obstacles(count, seed);
    notes.changed(format!("Scattered {} from the seed {seed}.", report::count(count, "obstacle")));
    scattered.map_err(|cause| message::message![Flag::Obstacles, ": ", cause])
}

/// As [`read`], with an error that is worded for the command line.
pub fn import(bytes: &[u8], file_name: &str, options: &Options) -> Result<Import, String> {
    read(bytes, file_name, options).map_err(|cause| cause.to_string())
}
