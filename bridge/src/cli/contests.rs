//! The options of `botyard run`, `check-driver`, `check-agent`, `mark`, `tournament` and `season`.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use botyard_core::race::model::CarModel;
use clap::{Args, value_parser};

/// The bot to play, and where.
#[derive(Args)]
#[command(next_help_heading = "Run options")]
pub struct Run {
    /// A file with on_state or on_tick in Python, or with onState or onTick in JavaScript
    #[arg(value_name = "bot.py|bot.js", help_heading = "Arguments")]
    pub file: PathBuf,
    /// The address to connect to [default: ws://localhost:7350/session, or ws://localhost:3001/ for laser tag]
    #[arg(long, value_name = "URL")]
    pub server: Option<String>,
    /// The bot's name in the game [default: the file's]
    #[arg(long)]
    pub name: Option<String>,
}

/// The bot to check, and the form of its report.
#[derive(Args)]
#[command(next_help_heading = "Check options")]
pub struct Check {
    /// Print the result of each duty as JSON
    #[arg(long)]
    pub json: bool,
    /// A bot.py or bot.js; or a program and its arguments, which gets --server URL --name NAME after them
    #[arg(value_name = "COMMAND", help_heading = "Arguments", required = true, trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

/// The driver to check, and its car.
#[derive(Args)]
#[command(next_help_heading = "Check options")]
pub struct CheckDriver {
    /// The protocol's own car, or one whose tyres have a limit
    #[arg(long, ignore_case = true, value_parser = CarModel::NAMES, default_value = CarModel::NAMES[0])]
    pub car: String,
    #[command(flatten)]
    pub check: Check,
}

/// How the games of an assignment or a tournament are played and stored.
#[derive(Args)]
pub struct Playing {
    /// The folder of the results [default: FILE-results, beside the file]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// How many games are played at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Only check the file, and count its games
    #[arg(long)]
    pub check: bool,
    /// Play each stored game with a forfeit again
    #[arg(long)]
    pub retry_forfeits: bool,
    /// Do not isolate the bots: run them with your own rights
    #[arg(long)]
    pub trust: bool,
}

/// The assignment, and what to mark on it.
#[derive(Args)]
#[command(next_help_heading = "Marking options")]
pub struct Mark {
    /// The assignment: its tasks, and their points
    #[arg(value_name = "FILE.toml", help_heading = "Arguments")]
    pub file: PathBuf,
    /// A zip or a folder of hand-ins, or one bot's file
    #[arg(help_heading = "Arguments", required_unless_present = "check")]
    pub handins: Option<PathBuf>,
    #[command(flatten)]
    pub playing: Playing,
}

/// The season to add up.
#[derive(Args)]
#[command(next_help_heading = "Season options")]
pub struct Season {
    /// The list of the season's tournaments
    #[arg(value_name = "FILE.toml", help_heading = "Arguments")]
    pub file: PathBuf,
    /// The folder of the table [default: FILE-results, beside the file]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

/// The tournament to play, and how to play it.
#[derive(Args)]
#[command(next_help_heading = "Tournament options")]
pub struct Tournament {
    /// The game, its tracks or maps, and the entrants, which run with your own rights unless it isolates them
    #[arg(value_name = "FILE.toml", help_heading = "Arguments")]
    pub file: PathBuf,
    #[command(flatten)]
    pub playing: Playing,
    /// Play each game again that was stored without a hash of the entrants' code
    #[arg(long)]
    pub replay_unhashed: bool,
    /// Play only the Kth of N shares of the games, and write no standings; a run without it gathers the shares
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
}

/// Every Nth game of the schedule, from the Kth on.
#[derive(Clone, Copy)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    pub fn has(self, game: usize) -> bool {
        game % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = |(number, count): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let shard = text.split_once('/').and_then(read).filter(|it| (1..=it.count).contains(&it.number));
        shard.ok_or("give a share such as 3/8, where the first number is from 1 to the second")
    }
}

fn beside(file: &Path) -> PathBuf {
    let mut name = file.file_stem().unwrap_or_default().to_owned();
    name.push("-results");
    file.with_file_name(name)
}

impl Season {
    pub fn output(&self) -> PathBuf {
        self.output.clone().unwrap_or_else(|| beside(&self.file))
    }
}

impl Playing {
    pub fn output(&self, file: &Path) -> PathBuf {
        self.output.clone().unwrap_or_else(|| beside(file))
    }

    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from)
    }
}
