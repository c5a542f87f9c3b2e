//! The options of `botyard track`, and those of an import wherever one happens.

use std::path::PathBuf;

use botyard_core::race::model::CarModel;
use botyard_import::{Decimal, Options};
use clap::{Args, Subcommand};

use crate::track_names;

/// What to do with a track.
#[derive(Subcommand)]
pub enum TrackCommand {
    /// Turn a table, cones, a ROS map, a GPS log, a map or a drawing into a track file
    Import {
        /// The file to write: Botyard's JSON, or TUMFTM's table if it ends in .csv
        #[arg(short, long, value_name = "OUT.json")]
        output: PathBuf,
        #[command(flatten)]
        source: Source,
    },
    /// Report a track's length, tightest radius, crossings and overlaps
    Check(Source),
    /// Find a racing line and its speeds, and print the lap time
    Line {
        /// The car to find it for [default: grip, or the venue file's]
        #[arg(long, ignore_case = true, value_parser = CarModel::NAMES)]
        car: Option<String>,
        /// A JSON file with the car's settings
        #[arg(long, value_name = "FILE")]
        venue: Option<PathBuf>,
        /// The file to write, in F1TENTH's raceline format
        #[arg(short, long, value_name = "OUT.csv")]
        output: Option<PathBuf>,
        #[command(flatten)]
        source: Source,
    },
}

/// A track as the command line names it, with the flags for importing it.
#[derive(Args)]
pub struct Source {
    #[arg(value_name = "FILE", help = track_names::help())]
    pub track: PathBuf,
    /// The road's other edge, or a ROS map's picture if that is not beside its YAML file
    #[arg(value_name = "SECOND_FILE")]
    pub second: Option<PathBuf>,
    #[command(flatten)]
    pub flags: ImportFlags,
}

/// The importer's options, as flags.
#[derive(Args)]
#[command(next_help_heading = "Import options")]
pub struct ImportFlags {
    /// Multiply the file's size by this
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    scale: Option<f64>,
    /// Scale the lap to this many metres
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    length: Option<f64>,
    /// Metres from the centerline to each wall, from 2.5 to 15
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    half_width: Option<f64>,
    /// Race the other way round
    #[arg(long)]
    reverse: bool,
    /// Join the ends of the path, however far apart they are
    #[arg(long)]
    close: bool,
    /// Which of the file's paths to take, by its number in the report
    #[arg(long, value_name = "N")]
    path: Option<usize>,
    /// A table's columns in order, from x, y, lat, lon, width, half_width, left, right and skip
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true)]
    columns: Option<String>,
    /// A table's decimal mark
    #[arg(long, value_name = "point|comma")]
    decimal: Option<Decimal>,
    /// The track's name [default: the one in the file, or the file's own]
    #[arg(long)]
    name: Option<String>,
    /// Scatter this many cones and barriers on the road, in place of any that it has
    #[arg(long, value_name = "N")]
    obstacles: Option<usize>,
    /// Where --obstacles puts them [default: 0]
    #[arg(long, value_name = "N")]
    obstacle_seed: Option<u64>,
}

impl ImportFlags {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.scale, options.length, options.half_width) = (self.scale, self.length, self.half_width);
        (options.reverse, options.close, options.path) = (self.reverse, self.close, self.path);
        (options.columns, options.decimal, options.name) =
            (self.columns.clone(), self.decimal, self.name.clone());
        (options.obstacles, options.obstacle_seed) = (self.obstacles, self.obstacle_seed);
        options
    }
}
