//! The setup dialog: its choices, and its form to and from a setup.

use std::collections::BTreeSet;

use botyard_core::race::conditions::Ranges;
use botyard_core::race::event::Phase;
use botyard_core::race::feed::{Frame, VenueSetup};
use botyard_core::race::grip::GripCar;
use botyard_core::race::house::{Field, driver_names};
use botyard_core::race::model::CarModel;
use botyard_core::race::settings::{LAPS, Mode, Noise, Raycast, Sensors, Setup, V2v};
use botyard_core::race::start::Start;
use botyard_core::race::track::Track;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tsify::Tsify;

use super::live::{connected, guests};
use super::picker::{self, TrackChoice};

const SUGGESTED_RAY_RANGE_M: f64 = 100.0;

/// The values of the setup dialog's fields.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SetupForm {
    /// Its file.
    track: String,
    laps: u32,
    #[tsify(type = "string")]
    mode: Mode,
    house_cars: usize,
    /// The names that take turns.
    house_drivers: Vec<String>,
    car: String,
    mu: f64,
    balance: f64,
    aids: bool,
    beacon_range: Option<f64>,
    beacon_rate: f64,
    position_noise: f64,
    velocity_noise: f64,
    ray_angles: String,
    ray_range: f64,
    rays_see_cars: bool,
    ray_noise: f64,
    /// These six are as typed, and empty for none.
    start_distance: String,
    start_offset: String,
    start_speed: String,
    mu_range: String,
    latency_range: String,
    ray_noise_range: String,
}

/// What the setup dialog offers, and what is chosen now.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SetupChoices {
    tracks: Vec<TrackChoice>,
    /// The `contentId` of the one in use.
    chosen: String,
    max_laps: u32,
    max_house_cars: usize,
    house_drivers: Vec<&'static str>,
}

impl SetupForm {
    pub fn of(live_setup: &VenueSetup) -> (Self, SetupChoices) {
        let setup = &live_setup.setup;
        let (Sensors { v2v, raycast }, noise) = (&setup.sensors, setup.sensors.v2v.noise.unwrap_or_default());
        let angles: Vec<String> = raycast.iter().flat_map(|it| &it.angles_deg).map(f64::to_string).collect();
        let GripCar { mu, balance, aids, .. } = setup.car.grip_car().copied().unwrap_or_default();
        let form = Self {
            track: setup.track.to_json(None),
            laps: setup.laps,
            mode: setup.mode,
            house_cars: setup.house_cars,
            house_drivers: setup.field.names().into_iter().map(Into::into).collect(),
            car: setup.car.name().into(),
            mu,
            balance,
            aids,
            beacon_range: v2v.range,
            beacon_rate: v2v.rate_hz,
            position_noise: noise.pos,
            velocity_noise: noise.vel,
            ray_angles: angles.join(", "),
            ray_range: raycast.as_ref().map_or(SUGGESTED_RAY_RANGE_M, |raycast| raycast.range),
            rays_see_cars: setup.ray_options.sees_cars,
            ray_noise: setup.ray_options.noise,
            start_distance: typed(setup.start.distance),
            start_offset: typed(setup.start.offset),
            start_speed: typed(setup.start.speed),
            mu_range: typed(setup.ranges.mu),
            latency_range: typed(setup.ranges.latency),
            ray_noise_range: typed(setup.ranges.ray_noise),
        };
        let (tracks, chosen) = (picker::choices(live_setup), setup.track.id());
        let (max_laps, max_house_cars) = (*LAPS.end(), live_setup.capacity);
        (form, SetupChoices { tracks, chosen, max_laps, max_house_cars, house_drivers: driver_names() })
    }

    pub fn setup(&self, live_setup: &VenueSetup) -> Result<Setup, String> {
        let mut setup = live_setup.setup.clone();
        setup.track = Track::from_json(&self.track)?.into();
        (setup.laps, setup.mode, setup.house_cars) = (self.laps, self.mode, self.house_cars);
        if self.house_drivers.is_empty() && self.house_cars > 0 {
            return Err("Tick at least one of the “House drivers”, or set “House cars” to 0".into());
        }
        // The form cannot say in which order they come, or how often.
        if BTreeSet::from_iter(setup.field.names()) != self.house_drivers.iter().map(String::as_str).collect()
        {
            setup.field = Field::named(&self.house_drivers)?;
        }
        let mut car = GripCar::default();
        (car.mu, car.balance, car.aids) = (self.mu, self.balance, self.aids);
        setup.car = CarModel::Grip(car).switched_to(&self.car)?;
        let (noise, old_noise) =
            (Noise { pos: self.position_noise, vel: self.velocity_noise }, setup.sensors.v2v.noise);
        let noise = if noise == old_noise.unwrap_or_default() {
            old_noise
        } else {
            Some(noise).filter(|it| *it != Noise::default())
        };
        let angles_deg = read_angles(&self.ray_angles)?;
        setup.sensors = Sensors {
            v2v: V2v { range: self.beacon_range, rate_hz: self.beacon_rate, noise },
            raycast: (!angles_deg.is_empty()).then_some(Raycast { angles_deg, range: self.ray_range }),
        };
        (setup.ray_options.sees_cars, setup.ray_options.noise) = (self.rays_see_cars, self.ray_noise);
        let start = json!({ "distance": self.start_distance, "offset": self.start_offset, "speed": self.start_speed });
        // The form hides the range of mu with the car that has none.
        let mu = if setup.car.is_kinematic() { "" } else { &self.mu_range };
        let ranges = json!({ "mu": mu, "latency": self.latency_range, "rayNoise": self.ray_noise_range });
        (setup.start, setup.ranges) =
            (Start::read_parts(&start, label_of)?, Ranges::read(&ranges, label_of)?);
        setup.check_naming(label_of)?;
        let has_ray_settings = setup.ray_options != Default::default() || setup.ranges.ray_noise.is_some();
        if has_ray_settings && setup.sensors.raycast.is_none() {
            return Err("There are no rays to see cars or to have noise: fill in “Ray angles”".into());
        }
        setup.check(live_setup.capacity).map(|()| setup)
    }
}

fn typed(value: Option<impl ToString>) -> String {
    value.map(|it| it.to_string()).unwrap_or_default()
}

/// A list as people type or paste it. Where semicolons separate, a comma is a decimal point.
fn read_angles(text: &str) -> Result<Vec<f64>, String> {
    let text = text.replace(',', if text.contains(';') { "." } else { " " }).replace('−', "-");
    let words = text.split(|c: char| c.is_whitespace() || ";[]°".contains(c)).filter(|word| !word.is_empty());
    words.map(|word| word.parse().map_err(|_| format!("Ray angles: “{word}” is not a number"))).collect()
}

/// What a change of setup would cost, and the word for doing that.
#[derive(Serialize, Tsify)]
pub struct Warning {
    text: String,
    verb: &'static str,
}

impl Warning {
    /// Whoever asks for another track has asked to leave a race of house cars alone, so that needs no warning.
    pub fn of(now: &Setup, next: &Setup, frame: &Frame) -> Option<Self> {
        let is_running = matches!(frame.phase, Phase::Countdown | Phase::Racing);
        let ends_race = is_running && now != next && (guests(frame) > 0 || now.track == next.track);
        let race = if ends_race { "This ends the race that is running. " } else { "" };
        let bots = match connected(frame) {
            count if count == 0 || now.closes_bots(next).is_none() => {
                return ends_race.then(|| Self { text: race.trim().into(), verb: "End the race" });
            }
            1 => "the connected program".into(),
            count => format!("all {count} connected programs"),
        };
        let why = "the protocol gives the track, the car and the sensors only on connecting";
        Some(Self { text: format!("{race}It will disconnect {bots}: {why}."), verb: "Disconnect" })
    }
}

/// The form's label for a field of a venue file.
fn label_of(field: &str) -> String {
    let label = match field {
        "car.mu" => "Grip",
        "car.balance" => "Rear grip over front",
        "sensors.v2v.range" => "Beacon range",
        "sensors.v2v.rateHz" => "Beacon rate",
        "sensors.v2v.noise.pos" => "Position noise",
        "sensors.v2v.noise.vel" => "Velocity noise",
        "sensors.raycast.anglesDeg" => "Ray angles",
        "sensors.raycast.range" => "Ray range",
        "sensors.raycast.noise" => "Ray noise",
        "start.distance" => "Start distance",
        "start.offset" => "Start offset",
        "start.speed" => "Start speed",
        "ranges.mu" => "Range of grip",
        "ranges.latency" => "Range of latency",
        "ranges.rayNoise" => "Range of ray noise",
        other => other,
    };
    format!("“{label}”")
}

#[cfg(test)]
mod tests {
    use super::read_angles;

    #[test]
    fn angles_are_read_however_they_are_typed() {
        for typed in ["-45, 0, 22.5", "[-45,0,22.5]", "−45° 0° +22.5°", "-45; 0; 22,5;", "-45\n0\t22.5"]
        {
            assert_eq!(read_angles(typed), Ok(vec![-45.0, 0.0, 22.5]), "{typed}");
        }
        assert!(read_angles("0, left").unwrap_err().contains("left"));
    }
}
