//! The command line.

use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use botyard_core::pace::Pace;
use botyard_core::race::settings::{LAPS, Mode, Settings};
use botyard_core::race::track::circuits;
use botyard_core::race::{seconds, ticks};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use crate::files;

/// A browser sandbox where programs compete. Without a command, it races with the default settings.
#[derive(Parser)]
#[command(name = "botyard", version, next_help_heading = "Bridge options")]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The port of the page; 0 takes a free one
    #[arg(long, global = true, value_name = "PORT", default_value_t = 7351)]
    pub page_port: u16,
    /// Do not open a browser
    #[arg(long, global = true)]
    pub no_open: bool,
    /// Run the simulation in this process; pages only watch
    #[arg(long, global = true)]
    pub headless: bool,
    /// Where lap records are kept [default: the platform's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// A multiple of real time, or max
    #[arg(long, global = true, value_name = "N|max", default_value = "1", value_parser = speed)]
    speed: f64,
    /// Also listen on this IP address, for other machines; 0.0.0.0 is every address
    #[arg(long, global = true, value_name = "ADDR")]
    pub bind: Option<IpAddr>,
    /// Let drivers on this website connect; may be repeated
    #[arg(long, global = true, value_name = "URL", value_parser = origin)]
    pub allow_origin: Vec<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Host drAIver racing
    Race(Race),
}

#[derive(Args, Clone)]
#[command(allow_negative_numbers = true, next_help_heading = "Race options")]
pub struct Race {
    /// The port that drivers connect to; 0 takes a free one
    #[arg(long, default_value_t = 7350)]
    pub port: u16,
    #[arg(long, value_name = "NAME|FILE", default_value = circuits::ALL[0].name)]
    #[arg(help = format!("A track file, or a circuit: {}", files::circuit_names()))]
    track: PathBuf,
    /// The length of a race
    #[arg(long, default_value_t = Settings::default().setup.laps)]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(*LAPS.start())..=i64::from(*LAPS.end())))]
    laps: u32,
    /// Wheel to wheel, or ghosts ranked by best lap
    #[arg(long, default_value = "race", ignore_case = true, value_parser = mode())]
    mode: Mode,
    #[arg(long, value_name = "N")]
    #[arg(help = format!("How many house cars take part [default: {}]", Settings::default().setup.house_cars))]
    bots: Option<usize>,
    /// How many cars start a race, house cars included; above the capacity, it is practice only
    #[arg(long, value_name = "N", default_value_t = Settings::default().min_drivers as u32)]
    min_drivers: u32,
    /// How long they must be present before the countdown
    #[arg(long, value_name = "SECONDS", value_parser = duration_s)]
    #[arg(default_value_t = seconds(Settings::default().start_delay))]
    start_delay: f64,
    /// From the results until practice reopens
    #[arg(long, value_name = "SECONDS", value_parser = duration_s)]
    #[arg(default_value_t = seconds(Settings::default().cooldown))]
    cooldown: f64,
    /// A JSON file of sensors, rules and a seed
    #[arg(long, value_name = "FILE")]
    venue: Option<PathBuf>,
    /// Wait each tick for every driver's control
    #[arg(long)]
    lockstep: bool,
    /// How long lockstep waits for a driver; 0 is for ever
    #[arg(long, value_name = "MS", default_value_t = Pace::default().timeout_ms.unwrap_or(0.0) as u32)]
    timeout: u32,
}

impl Cli {
    /// Prints help or the version and exits, if that is what was asked for.
    pub fn read() -> Result<Self> {
        let mut cli = Self::try_parse().map_err(one_line)?;
        cli.command = cli.command.or_else(|| Self::parse_from(["botyard", "race"]).command);
        Ok(cli)
    }

    pub fn race(&self) -> &Race {
        let Command::Race(race) = self.command.as_ref().expect("`read` fills in the command");
        race
    }

    pub fn pace(&self) -> Pace {
        let Race { lockstep, timeout, .. } = *self.race();
        Pace { speed: self.speed, lockstep, timeout_ms: (timeout > 0).then_some(timeout.into()) }
    }

    pub fn data_dir(&self) -> Result<PathBuf> {
        let platform = || Some(directories::ProjectDirs::from("", "", "botyard")?.data_dir().into());
        self.data_dir
            .clone()
            .or_else(platform)
            .context("there is no home folder for records: give --data-dir")
    }
}

impl Race {
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        if let Some(path) = &self.venue {
            files::read_venue(path, &mut settings)?;
        }
        let (setup, capacity) = (&mut settings.setup, settings.rules.capacity);
        setup.track = files::read_track(&self.track)?;
        (setup.laps, setup.mode) = (self.laps, self.mode);
        setup.house_cars = self.bots.unwrap_or(setup.house_cars.min(capacity));
        anyhow::ensure!(setup.house_cars <= capacity, "the venue holds {capacity} cars: lower --bots");
        settings.min_drivers = self.min_drivers as usize;
        (settings.start_delay, settings.cooldown) = (ticks(self.start_delay), ticks(self.cooldown));
        Ok(settings)
    }
}

fn one_line(error: clap::Error) -> anyhow::Error {
    if !error.use_stderr() {
        error.exit();
    }
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim).filter(|line| !line.is_empty());
    let cause: Vec<&str> =
        lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more")).collect();
    anyhow!("{}. See `botyard race --help`.", cause.join("; ").trim_end_matches('.'))
}

fn mode() -> impl TypedValueParser<Value = Mode> {
    let named = |name: String| if name.eq_ignore_ascii_case("race") { Mode::Race } else { Mode::Sprint };
    PossibleValuesParser::new(["race", "sprint"]).map(named)
}

fn speed(text: &str) -> Result<f64, &'static str> {
    if text.eq_ignore_ascii_case("max") {
        return Ok(f64::INFINITY);
    }
    text.parse().ok().filter(|speed| *speed >= 0.01).ok_or("give a number from 0.01 up, or max")
}

fn duration_s(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds)).ok_or("give seconds from 0 to 1000000")
}

/// As a browser writes it in `Origin`, where a page opened from a file is `null`.
fn origin(text: &str) -> Result<String, &'static str> {
    let origin = url::Url::parse(text).map(|url| url.origin()).ok().filter(url::Origin::is_tuple);
    let origin = origin.map(|origin| origin.ascii_serialization());
    origin.or((text == "null").then(|| text.into())).ok_or("give a web address such as https://example.org")
}
