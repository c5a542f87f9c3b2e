//! Everything that a venue can be set to, with its defaults and its limits.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::conditions::Ranges;
use super::house::Field;
use super::model::CarModel;
use super::rays::RayOptions;
pub use super::sensors::{Noise, Raycast, SensorFields, Sensors, V2v};
use super::start::Start;
use super::track::{Track, circuits};
use super::{TICK_RATE_HZ, Tick};
use crate::json::{check_range, check_version, read_file};

pub const LAPS: RangeInclusive<u32> = 1..=9999;
/// The most cars that any venue holds, so that a set of cars fits in a `u64`.
pub const MAX_CAPACITY: usize = 64;

/// Whether cars race each other, or the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Race,
    Sprint,
}

impl Mode {
    pub const NAMED: [(&str, Self); 2] = [("race", Self::Race), ("sprint", Self::Sprint)];
}

/// All the choices for one venue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    pub setup: Setup,
    pub rules: Rules,
    pub min_drivers: usize,
    pub start_delay: Tick,
    pub cooldown: Tick,
    /// Seeds the sensors' noise, and what is drawn for each race.
    pub seed: u64,
    /// Whether its host writes a replay of each race.
    pub saves_replays: bool,
}

/// The settings that a page can change while the venue runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    pub track: Arc<Track>,
    pub laps: u32,
    pub mode: Mode,
    pub house_cars: usize,
    pub sensors: Sensors,
    pub car: CarModel,
    /// Who drives the house cars.
    pub field: Field,
    pub ray_options: RayOptions,
    pub start: Start,
    pub ranges: Ranges,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            setup: Setup {
                track: circuits::ALL[0].track(),
                laps: 3,
                mode: Mode::Race,
                house_cars: 3,
                sensors: Sensors::default(),
                car: CarModel::default(),
                field: Field::default(),
                ray_options: RayOptions::default(),
                start: Start::default(),
                ranges: Ranges::default(),
            },
            rules: Rules::default(),
            min_drivers: 2,
            start_delay: 3 * TICK_RATE_HZ,
            cooldown: 30 * TICK_RATE_HZ,
            seed: 0,
            saves_replays: true,
        }
    }
}

impl Settings {
    /// Takes all that a venue file holds. An error names the field and changes nothing.
    pub fn read_venue_file(&mut self, text: &str) -> Result<(), String> {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct VenueFile {
            version: Option<u32>,
            sensors: SensorFields,
            rules: Rules,
            seed: u64,
            car: serde_json::Value,
            start: serde_json::Value,
            ranges: serde_json::Value,
        }
        #[rustfmt::skip]
        const KEYS: &[&str] = &[
            "version", "sensors", "seed", "rules", "capacity", "excursionClearTicks", "contactClearTicks",
            "capGraceTicks", "blackFlagContacts", "stallSpeed", "stallSeconds", "car", "start", "ranges",
        ];
        let VenueFile { version, sensors, rules, seed, car, start, ranges } =
            read_file(text, &[KEYS, Sensors::KEYS].concat())?;
        check_version(version)?;
        let (sensors, ray_options) = sensors.split();
        sensors.check_naming(str::to_owned)?;
        ray_options.check_naming(str::to_owned)?;
        rules.check()?;
        let (car, start, ranges) =
            (CarModel::read(&car)?, Start::read(&start)?, Ranges::read(&ranges, str::to_owned)?);
        self.setup = Setup { sensors, ray_options, car, start, ranges, ..self.setup.clone() };
        (self.rules, self.seed) = (rules, seed);
        Ok(())
    }

    pub fn check(&self) -> Result<(), String> {
        self.rules.check()?;
        self.setup.check(self.rules.capacity)
    }
}

impl Setup {
    pub fn check(&self, capacity: usize) -> Result<(), String> {
        check_range("laps", self.laps.into(), (*LAPS.start()).into(), (*LAPS.end()).into())?;
        check_range("house cars", self.house_cars as f64, 0.0, capacity as f64)?;
        self.check_naming(str::to_owned)
    }

    /// Checks what a venue file can set. `name` turns a field's place there into what the error calls it.
    pub fn check_naming(&self, name: impl Fn(&str) -> String) -> Result<(), String> {
        self.car.grip_car().into_iter().try_for_each(|car| car.check_naming(&name))?;
        self.sensors.check_naming(&name)?;
        self.ray_options.check_naming(&name)?;
        self.start.check_naming(&name)?;
        self.ranges.check_naming(&name)?;
        if self.ranges.mu.is_some() && self.car.is_kinematic() {
            return Err(format!(
                "{} needs the car with grip: the kinematic car has no mu",
                name("ranges.mu")
            ));
        }
        Ok(())
    }

    pub fn sensor_fields(&self) -> SensorFields {
        SensorFields::of(&self.sensors, self.ray_options)
    }

    pub fn set_sensor_fields(&mut self, fields: SensorFields) {
        (self.sensors, self.ray_options) = fields.split();
    }

    /// Adds `start` and `ranges` to a JSON object, unless they are at their defaults.
    pub fn add_start_and_ranges(&self, object: &mut serde_json::Value) {
        if !self.start.is_grid() {
            object["start"] = self.start.to_json();
        }
        if !self.ranges.is_empty() {
            object["ranges"] = self.ranges.to_json();
        }
    }

    /// Takes a number of house cars, or their drivers' names with commas or spaces between them.
    pub fn choose_house_cars(&mut self, choice: &str) -> Result<(), String> {
        let names = Vec::from_iter(choice.split([',', ';', ' ']).filter(|name| !name.is_empty()));
        (self.house_cars, self.field) = match choice.trim().parse() {
            Ok(count) => (count, Field::default()),
            Err(_) if choice.contains(|it: char| it.is_ascii_digit()) => {
                return Err(format!("give a whole number from 0 up, or drivers' names, not {choice}"));
            }
            Err(_) => (names.len(), Field::named(names)?),
        };
        Ok(())
    }

    /// Names the board of the records that are set here.
    pub fn board(&self) -> String {
        self.car.board(&self.track)
    }

    /// Why bots that were welcomed to this setup cannot stay for `next`: no message would tell them.
    pub fn closes_bots(&self, next: &Self) -> Option<&'static str> {
        if self.track != next.track {
            Some("the track changed: connect again to get the new one")
        } else if self.sensor_fields() != next.sensor_fields() {
            Some("the sensors changed: connect again to get the new ones")
        } else if self.car != next.car {
            Some("the car changed: connect again to get the new one")
        } else if self.ranges != next.ranges {
            Some("the ranges changed: connect again to get the new ones")
        } else {
            None
        }
    }
}

/// `welcome.rules`: the numbers that the protocol leaves to the venue.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Rules {
    pub capacity: usize,
    pub excursion_clear_ticks: Tick,
    pub contact_clear_ticks: Tick,
    /// For this long after the cap slows a car, hitting it is nobody's fault.
    pub cap_grace_ticks: Tick,
    pub black_flag_contacts: u32,
    pub stall_speed: f64,
    pub stall_seconds: f64,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            capacity: 32,
            excursion_clear_ticks: 25,
            contact_clear_ticks: 50,
            cap_grace_ticks: 25,
            black_flag_contacts: 3,
            stall_speed: 1.0,
            stall_seconds: 3.0,
        }
    }
}

impl Rules {
    fn check(&self) -> Result<(), String> {
        check_range("rules.capacity", self.capacity as f64, 1.0, MAX_CAPACITY as f64)?;
        check_range("rules.excursionClearTicks", self.excursion_clear_ticks as f64, 1.0, 1e6)?;
        check_range("rules.contactClearTicks", self.contact_clear_ticks as f64, 1.0, 1e6)?;
        check_range("rules.capGraceTicks", self.cap_grace_ticks as f64, 0.0, 1e6)?;
        check_range("rules.blackFlagContacts", self.black_flag_contacts.into(), 1.0, 1e6)?;
        check_range("rules.stallSpeed", self.stall_speed, 0.0, super::car::CAR.v_max)?;
        check_range("rules.stallSeconds", self.stall_seconds, super::DT_S, 1e6)
    }
}
