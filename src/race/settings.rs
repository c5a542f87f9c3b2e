//! Everything that a venue can be set to, with its defaults and its limits.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::house::Field;
use super::model::CarModel;
use super::track::{Place, Track, circuits};
use super::{TICK_RATE_HZ, Tick};
use crate::json::{check_range, check_version, read_file};
use crate::math::{Vec2, unit_vector};

pub const LAPS: RangeInclusive<u32> = 1..=9999;
/// The most cars that any venue holds, so that a set of cars fits in a `u64`.
pub const MAX_CAPACITY: usize = 64;
const MAX_RAYS: usize = 1440;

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
    /// Seeds the beacons' noise.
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
    /// Takes `car`, `sensors`, `rules` and `seed` from a venue file. An error names the field and changes nothing.
    pub fn read_venue_file(&mut self, text: &str) -> Result<(), String> {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct VenueFile {
            version: Option<u32>,
            sensors: Sensors,
            rules: Rules,
            seed: u64,
            car: serde_json::Value,
        }
        #[rustfmt::skip]
        const KEYS: &[&str] = &[
            "version", "sensors", "seed", "rules", "capacity", "excursionClearTicks", "contactClearTicks",
            "capGraceTicks", "blackFlagContacts", "stallSpeed", "stallSeconds", "car",
        ];
        let VenueFile { version, sensors, rules, seed, car } =
            read_file(text, &[KEYS, Sensors::KEYS].concat())?;
        check_version(version)?;
        sensors.check_naming(str::to_owned)?;
        rules.check()?;
        self.setup.car = CarModel::read(&car)?;
        (self.setup.sensors, self.rules, self.seed) = (sensors, rules, seed);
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
        self.car.grip_car().into_iter().try_for_each(|car| car.check_naming(str::to_owned))?;
        self.sensors.check_naming(str::to_owned)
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
        } else if self.sensors != next.sensors {
            Some("the sensors changed: connect again to get the new ones")
        } else if self.car != next.car {
            Some("the car changed: connect again to get the new one")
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

/// `welcome.sensors`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sensors {
    pub v2v: V2v,
    pub raycast: Option<Raycast>,
}

/// The range, rate and noise of the cars' beacons.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct V2v {
    /// In metres; `None` is unlimited.
    pub range: Option<f64>,
    pub rate_hz: f64,
    pub noise: Option<Noise>,
}

impl Default for V2v {
    fn default() -> Self {
        Self { range: None, rate_hz: TICK_RATE_HZ as f64, noise: None }
    }
}

/// Standard deviations per axis, in m and m/s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Noise {
    pub pos: f64,
    pub vel: f64,
}

/// The directions and the range of a car's wall sensors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Raycast {
    pub angles_deg: Vec<f64>,
    /// In metres.
    pub range: f64,
}

impl Sensors {
    pub(super) const KEYS: &[&str] =
        &["v2v", "range", "rateHz", "noise", "pos", "vel", "raycast", "anglesDeg"];

    /// `name` turns a field's place in a venue file into what the error calls it.
    pub fn check_naming(&self, name: impl Fn(&str) -> String) -> Result<(), String> {
        let V2v { range, rate_hz, noise } = self.v2v;
        check_range(&name("sensors.v2v.range"), range.unwrap_or(0.0), 0.0, 1e6)?;
        check_range(&name("sensors.v2v.rateHz"), rate_hz, 0.1, TICK_RATE_HZ as f64)?;
        check_range(&name("sensors.v2v.noise.pos"), noise.unwrap_or_default().pos, 0.0, 1000.0)?;
        check_range(&name("sensors.v2v.noise.vel"), noise.unwrap_or_default().vel, 0.0, 1000.0)?;
        let Some(Raycast { angles_deg, range }) = &self.raycast else { return Ok(()) };
        let angles = name("sensors.raycast.anglesDeg");
        check_range(&format!("the number of {angles}"), angles_deg.len() as f64, 1.0, MAX_RAYS as f64)?;
        let each = format!("each of {angles}");
        angles_deg.iter().try_for_each(|&angle| check_range(&each, angle, -360.0, 360.0))?;
        check_range(&name("sensors.raycast.range"), *range, 0.1, 10_000.0)
    }
}

impl Raycast {
    /// The metres to the wall along each ray of a car at `pos`, which projects on `place`.
    pub fn cast(&self, track: &Track, pos: Vec2, heading: f64, place: Place) -> impl Iterator<Item = f64> {
        let ray =
            move |angle: &f64| track.ray(pos, place, unit_vector(heading + angle.to_radians()), self.range);
        self.angles_deg.iter().map(ray)
    }
}
