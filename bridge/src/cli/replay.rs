//! The options of `botyard replay`.

use std::path::PathBuf;

use clap::Subcommand;

/// What to do with a replay file.
#[derive(Subcommand)]
pub enum ReplayCommand {
    /// Simulate a replay again, and name the first tick that differs
    Verify {
        /// The replay file
        file: PathBuf,
    },
    /// Write a CSV file with a row for each tick of one car or robot
    Export {
        /// The replay file
        file: PathBuf,
        /// A car's id or name, or a robot's id
        #[arg(long, visible_aliases = ["car", "robot"], value_name = "ID|NAME")]
        player: String,
        /// The file to write
        #[arg(short, long, value_name = "OUT.csv")]
        output: PathBuf,
    },
}
