//! The options of `botyard race`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use botyard_core::race::house::driver_names;
use botyard_core::race::model::CarModel;
use botyard_core::race::settings::{LAPS, MAX_CAPACITY, Mode, Settings};
use botyard_core::race::track::{Track, circuits};
use botyard_core::race::{seconds, ticks};
use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::track::ImportFlags;
use crate::{files, track_names};

/// The flags that set up a racing venue.
#[derive(Parser)]
#[command(allow_negative_numbers = true, next_help_heading = "Race options")]
pub struct Race {
    /// The port that drivers connect to; 0 takes a free one
    #[arg(long, default_value_t = crate::net::drivers::PROTOCOL.usual_port)]
    pub port: u16,
    #[arg(long, value_name = "NAME|FILE", default_value = circuits::ALL[0].name, help = track_names::help())]
    pub track: PathBuf,
    /// The length of a race
    #[arg(long, default_value_t = Settings::default().setup.laps)]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(*LAPS.start())..=i64::from(*LAPS.end())))]
    laps: u32,
    /// Wheel to wheel, or ghosts ranked by best lap
    #[arg(long, default_value = "race", ignore_case = true, value_parser = mode())]
    mode: Mode,
    /// The protocol's own car, or one whose tyres have a limit [default: kinematic, or the venue file's]
    #[arg(long, ignore_case = true, value_parser = CarModel::NAMES)]
    car: Option<String>,
    #[arg(long, value_name = "N|NAMES", help = bots_help(), value_parser = house_cars)]
    bots: Option<String>,
    /// How many cars the venue holds [default: 32, or the venue file's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_CAPACITY as i64))]
    capacity: Option<u8>,
    /// How many cars a race needs, house cars included; with more than fit in the venue, no race ever starts
    #[arg(long, value_name = "N", default_value_t = Settings::default().min_drivers as u32)]
    min_drivers: u32,
    /// How long that many cars must be present before the countdown begins
    #[arg(long, value_name = "SECONDS", value_parser = duration_s)]
    #[arg(default_value_t = seconds(Settings::default().start_delay))]
    start_delay: f64,
    /// From the results until practice reopens
    #[arg(long, value_name = "SECONDS", value_parser = duration_s)]
    #[arg(default_value_t = seconds(Settings::default().cooldown))]
    cooldown: f64,
    /// A JSON file of the car, sensors, start, ranges, rules and a seed
    #[arg(long, value_name = "FILE")]
    venue: Option<PathBuf>,
    /// Seeds the noise, random starts and ranges, and with --races the house drivers' form [default: 0, or the venue file's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// With --headless: run this many races, and exit. The first waits for --min-drivers
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub races: Option<u32>,
    /// With --races: the file to write their results to
    #[arg(long, value_name = "FILE.json", requires = "races")]
    pub results: Option<PathBuf>,
    /// Wait each tick for every driver's control
    #[arg(long)]
    pub lockstep: bool,
    /// How long lockstep waits for a driver; 0 is for ever
    #[arg(long, value_name = "MS", default_value_t = super::default_timeout_ms())]
    pub timeout: u32,
    #[command(flatten)]
    pub import: ImportFlags,
}

impl Race {
    pub fn settings(&self, track: Track) -> Result<Settings> {
        let mut settings = venue_settings(self.venue.as_deref(), self.car.as_deref())?;
        settings.rules.capacity = self.capacity.map_or(settings.rules.capacity, usize::from);
        let (setup, capacity) = (&mut settings.setup, settings.rules.capacity);
        setup.track = track.into();
        (setup.laps, setup.mode) = (self.laps, self.mode);
        setup.house_cars = setup.house_cars.min(capacity);
        self.bots.iter().try_for_each(|bots| setup.choose_house_cars(bots)).map_err(anyhow::Error::msg)?;
        anyhow::ensure!(
            setup.house_cars <= capacity,
            "the venue holds {capacity} cars: lower --bots, or raise --capacity"
        );
        (settings.min_drivers, settings.seed) =
            (self.min_drivers as usize, self.seed.unwrap_or(settings.seed));
        anyhow::ensure!(
            self.races.is_none() || settings.min_drivers <= capacity,
            "the venue holds {capacity} cars, so no race would start: lower --min-drivers, or raise --capacity"
        );
        (settings.start_delay, settings.cooldown) = (ticks(self.start_delay), ticks(self.cooldown));
        Ok(settings)
    }
}

/// The settings of a venue file, if there is one. `--car` outranks the file's model.
pub fn venue_settings(venue: Option<&Path>, car: Option<&str>) -> Result<Settings> {
    let mut settings = Settings::default();
    if let Some(path) = venue {
        files::read_venue(path, |text| settings.read_venue_file(text))?;
    }
    let model = &mut settings.setup.car;
    *model = model.switched_to(car.unwrap_or(model.name())).map_err(anyhow::Error::msg)?;
    Ok(settings)
}

fn bots_help() -> String {
    let (names, usual) = (driver_names().join(",").to_lowercase(), Settings::default().setup.house_cars);
    format!("How many house cars take part, or which of {names} [default: {usual}]")
}

fn house_cars(text: &str) -> Result<String, String> {
    Settings::default().setup.choose_house_cars(text).map(|()| text.into())
}

fn mode() -> impl TypedValueParser<Value = Mode> {
    let named = |given: String| Mode::NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
    PossibleValuesParser::new(Mode::NAMED.map(|(name, _)| name))
        .map(move |given| named(given).expect("it is possible").1)
}

fn duration_s(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds)).ok_or("give seconds from 0 to 1000000")
}
