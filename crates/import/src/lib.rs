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

pub use self::clean::Loop;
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
    /// The loops that the file has to choose from, if there are several and [`Options::path`] chose none.
    pub loops: Vec<Loop>,
}

/// One of the files of an import.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// Without its folder.
    pub name: &'a str,
    pub bytes: &'a [u8],
}

impl File<'_> {
    /// If this is a ROS map's YAML file, the names that its picture may have in the same folder, the likeliest first.
    pub fn picture_names(&self) -> Vec<String> {
        formats::picture_names(*self)
    }

    /// Whether it is a ROS map's YAML file or picture, and so no use without the other.
    pub fn is_half_of_a_map(&self) -> bool {
        formats::is_picture(self.bytes) || !self.picture_names().is_empty()
    }

    fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(self.name, |(stem, _)| stem)
    }

    fn track_name(&self) -> String {
        String::from_iter(self.stem().chars().take(MAX_NAME_CHARS))
    }
}

/// The format is told from the content. `file_name` names a track that has no name of its own.
/// An error gives the cause, and the flag that settles it if there is one.
pub fn read(bytes: &[u8], file_name: &str, options: &Options) -> Result<Import, Message> {
    read_together(&[File { name: file_name, bytes }], options)
}

/// As [`read`], for one file, a ROS map's YAML file with its picture, or the files of a road's two edges.
pub fn read_together(files: &[File], options: &Options) -> Result<Import, Message> {
    options.check()?;
    if let Some(file) = files.iter().find(|file| file.bytes.len() > MAX_FILE_BYTES) {
        let subject = if files.len() == 1 { "it".into() } else { report::quote(file.name) };
        return Err(format!("{subject} is larger than {} MB", MAX_FILE_BYTES / 1_000_000).into());
    }
    let (mut notes, mut loops) = (Notes::default(), Vec::new());
    let (content, name) = formats::read_together(files, options, &mut notes)?;
    let (track, recipe, converted) = match content {
        Content::Own(track, recipe) => (track, recipe, false),
        Content::Exported(file) => {
            (formats::own::adjust(TrackFile { name, ..file }, options, &mut notes)?, None, true)
        }
        Content::Foreign(trace) => {
            let mut circuit = clean::circuit(trace, options, &mut notes)?;
            loops = std::mem::take(&mut circuit.loops);
            (clean::road(circuit, &name, options, &mut notes)?, None, true)
        }
        Content::Edges(traces) => {
            let circuit = clean::circuit_between(traces, options, &mut notes)?;
            (clean::road(circuit, &name, options, &mut notes)?, None, true)
        }
    };
    let (track, recipe) = match options.obstacles {
        Some(count) => (scatter(track, count, options.obstacle_seed.unwrap_or(0), &mut notes)?, None),
        None => (track, recipe),
    };
    Ok(Import { track, report: notes.report(), notes, recipe, converted, loops })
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
