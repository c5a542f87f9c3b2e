//! The command line.

mod contests;
mod race;
mod replay;
mod tag;
mod track;

use std::io::Write;
use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use botyard_core::pace::{MIN_SPEED, Pace};
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub use self::contests::{Check, CheckDriver, Mark, Playing, Run, Season, Tournament};
pub use self::race::{Race, venue_settings};
pub use self::replay::ReplayCommand;
pub use self::tag::Tag;
pub use self::track::{Source, TrackCommand};

/// A browser sandbox where programs compete. Without a command, it hosts both games with their defaults.
#[derive(Parser)]
#[command(name = "botyard", version, next_help_heading = "Bridge options")]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Without a command: the port that drivers connect to
    #[arg(long, value_name = "PORT")]
    race_port: Option<u16>,
    /// Without a command: the port that agents connect to
    #[arg(long, value_name = "PORT")]
    tag_port: Option<u16>,
    /// The port of the page; 0 takes a free one
    #[arg(long, global = true, value_name = "PORT", default_value_t = 7351)]
    pub page_port: u16,
    /// Do not open a browser
    #[arg(long, global = true)]
    pub no_open: bool,
    /// Run the simulation in this process; pages only watch
    #[arg(long, global = true)]
    pub headless: bool,
    /// Where lap records, tracks and replays are kept [default: the platform's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// A multiple of real time, or max [default: 1, or max for tag --headless]
    #[arg(long, global = true, value_name = "N|max", value_parser = speed)]
    speed: Option<f64>,
    /// Start paused, until a page presses Play
    #[arg(long, global = true)]
    pub paused: bool,
    /// Do not save a replay of each race and match
    #[arg(long, global = true)]
    pub no_replays: bool,
    /// Also listen on this IP address, for other machines; 0.0.0.0 is every address
    #[arg(long, global = true, value_name = "ADDR")]
    pub bind: Option<IpAddr>,
    /// Let bots on this website connect; may be repeated
    #[arg(long, global = true, value_name = "URL", value_parser = origin)]
    pub allow_origin: Vec<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Host drAIver racing
    Race(Race),
    /// Host Robot Laser Tag
    Tag(Tag),
    #[command(flatten)]
    Tool(Box<Tool>),
}

/// The commands that do one thing and end.
#[derive(Subcommand)]
pub enum Tool {
    /// Play a bot that is one file of handlers, as written in the page
    Run(Run),
    /// Test a driver against the six duties of the racing protocol
    CheckDriver(CheckDriver),
    /// Test an agent against the duties of the laser tag protocol
    CheckAgent(Check),
    /// Mark a class's hand-ins, or your own bot, on an assignment
    Mark(Mark),
    /// Play a tournament of either game, or go on with one that was stopped
    Tournament(Tournament),
    /// Add up the results of several tournaments
    Season(Season),
    /// Import or check a track, or find its racing line
    #[command(subcommand)]
    Track(Box<TrackCommand>),
    /// Verify or export a replay
    #[command(subcommand)]
    Replay(ReplayCommand),
    /// Write the page into a folder, as a site that needs no bridge
    Site {
        /// The folder to write it into
        folder: PathBuf,
    },
    /// Print the script that completes these commands in a shell
    Completions {
        /// The shell to write the script for
        shell: clap_complete::Shell,
    },
}

/// What the command line asks for: to host games, or to run one tool and exit.
pub enum Job {
    Host(Box<Games>),
    Tool(Box<Tool>),
}

/// The options of each game that is to be hosted.
pub struct Games {
    pub race: Option<Race>,
    pub tag: Option<Tag>,
}

impl Cli {
    /// Prints help or the version and exits, if that is what was asked for.
    pub fn read() -> Result<(Self, Job)> {
        let mut cli = Self::definition()
            .try_get_matches()
            .and_then(|it| Self::from_arg_matches(&it))
            .map_err(one_line)?;
        let misplaced = cli.command.is_some() && cli.race_port.or(cli.tag_port).is_some();
        anyhow::ensure!(
            !misplaced,
            "--race-port and --tag-port go without a command: give it --port instead"
        );
        let games = match cli.command.take() {
            Some(Command::Tool(tool)) => return Ok((cli, Job::Tool(tool))),
            Some(Command::Race(race)) => Games { race: Some(race), tag: None },
            Some(Command::Tag(tag)) => {
                cli.speed = cli.speed.or(cli.headless.then_some(f64::INFINITY));
                Games { race: None, tag: Some(tag) }
            }
            None => {
                let (mut race, mut tag) = (Race::parse_from(["race"]), Tag::parse_from(["tag"]));
                (race.port, tag.port) =
                    (cli.race_port.unwrap_or(race.port), cli.tag_port.unwrap_or(tag.port));
                Games { race: Some(race), tag: Some(tag) }
            }
        };
        Ok((cli, Job::Host(games.into())))
    }

    /// Every command takes the options for hosting, but a tool's help shows only those that it uses.
    fn definition() -> clap::Command {
        let command = Self::command();
        let for_hosting =
            command.get_arguments().filter(|arg| arg.is_global_set() && arg.get_id() != "data_dir");
        let hidden = Vec::from_iter(for_hosting.map(|arg| arg.clone().hide(true)));
        command.mut_subcommands(|it| {
            let runs_bots = ["check-driver", "check-agent", "tournament"].contains(&it.get_name());
            let unused = hidden.iter().filter(|arg| !(runs_bots && arg.get_id() == "allow_origin"));
            if Tool::has_subcommand(it.get_name()) { it.args(unused) } else { it }
        })
    }

    pub fn print_completions(shell: clap_complete::Shell) {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Self::command(), "botyard", &mut script);
        _ = std::io::stdout().write_all(&script);
    }

    pub fn pace(&self, lockstep: bool, timeout_ms: u32) -> Pace {
        let speed = self.speed.unwrap_or(Pace::default().speed);
        Pace {
            speed,
            lockstep,
            timeout_ms: (timeout_ms > 0).then_some(timeout_ms.into()),
            paused: self.paused,
        }
    }

    pub fn data_dir(&self) -> Result<PathBuf> {
        let platform = || Some(directories::ProjectDirs::from("", "", "botyard")?.data_dir().into());
        self.data_dir
            .clone()
            .or_else(platform)
            .context("there is no home folder to keep files in: give --data-dir")
    }
}

fn one_line(mut error: clap::Error) -> anyhow::Error {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    // Without a usage and a help flag, clap words the cause alone.
    error.remove(ContextKind::Usage);
    let text = error.with_cmd(&clap::Command::new("botyard").disable_help_flag(true)).to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim);
    let cause = Vec::from_iter(lines.filter(|line| !line.is_empty()));
    let (mut level, mut command) = (Cli::command(), String::new());
    for word in std::env::args_os() {
        if let Some(next) = level.find_subcommand(word).cloned() {
            (command, level) = (format!("{command} {}", next.get_name()), next);
        }
    }
    anyhow!("{}. See `botyard{command} --help`.", cause.join("; ").trim_end_matches('.'))
}

fn default_timeout_ms() -> u32 {
    Pace::default().timeout_ms.unwrap_or(0.0) as u32
}

fn speed(text: &str) -> Result<f64, &'static str> {
    if text.eq_ignore_ascii_case("max") {
        return Ok(f64::INFINITY);
    }
    text.parse().ok().filter(|speed| *speed >= MIN_SPEED).ok_or("give a number from 0.01 up, or max")
}

/// As a browser writes it in `Origin`, where a page opened from a file is `null`.
fn origin(text: &str) -> Result<String, &'static str> {
    let origin = url::Url::parse(text).map(|url| url.origin()).ok().filter(url::Origin::is_tuple);
    let origin = origin.map(|origin| origin.ascii_serialization());
    origin.or((text == "null").then(|| text.into())).ok_or("give a web address such as https://example.org")
}
