//! Which car a venue races, and how a file or a flag says so.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::car::{Body, Controls};
use super::grip::{GripCar, Turning, Tyres};
use super::track::Track;
use crate::json::{read_fields, read_object};
use crate::math::Vec2;

/// The physics of every car in a world. Replay files store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CarModel {
    /// The protocol's own car, which has no limit of grip.
    #[default]
    Kinematic,
    Grip(GripCar),
}

impl CarModel {
    pub const NAMES: [&str; 2] = ["kinematic", "grip"];

    pub fn name(&self) -> &'static str {
        Self::NAMES[usize::from(self.grip_car().is_some())]
    }

    pub fn is_kinematic(&self) -> bool {
        *self == Self::Kinematic
    }

    pub fn grip_car(&self) -> Option<&GripCar> {
        if let Self::Grip(car) = self { Some(car) } else { None }
    }

    /// The model of this name. If that is this one, its settings stay.
    pub fn switched_to(self, name: &str) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "kinematic" => Ok(Self::Kinematic),
            "grip" => Ok(Self::Grip(self.grip_car().copied().unwrap_or_default())),
            _ => Err(format!(r#"the car must be "kinematic" or "grip", not {name:?}"#)),
        }
    }

    /// Reads a file's `car`: a model's name, or an object of `model`, `mu`, `balance` and `aids`.
    pub fn read(given: &Value) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Fields {
            model: Option<String>,
            mu: Option<f64>,
            balance: Option<f64>,
            aids: Option<bool>,
        }
        #[derive(Deserialize)]
        struct File {
            car: Fields,
        }
        match given {
            Value::Null => return Ok(Self::default()),
            Value::String(name) => return Self::default().switched_to(name),
            Value::Object(_) => {}
            other => return Err(format!(r#"car: give "kinematic", "grip" or an object, not {other}"#)),
        }
        let file = read_object(&json!({ "car": given }).to_string(), &["model", "mu", "balance", "aids"])?;
        let Fields { model, mu, balance, aids } = read_fields::<File>(file)?.car;
        let (usual, tunes_grip) = (GripCar::default(), mu.or(balance).is_some() || aids.is_some());
        let car = GripCar {
            mu: mu.unwrap_or(usual.mu),
            balance: balance.unwrap_or(usual.balance),
            aids: aids.unwrap_or(usual.aids),
        };
        car.check_naming(str::to_owned)?;
        match Self::Grip(car).switched_to(model.as_deref().unwrap_or(Self::NAMES[usize::from(tunes_grip)]))? {
            Self::Kinematic if tunes_grip => Err(
                r#"car: the kinematic car has no mu, balance or aids; its model must be "grip" for those"#
                    .into(),
            ),
            model => Ok(model),
        }
    }

    /// The same, from its text.
    pub fn from_json(text: &str) -> Result<Self, String> {
        Self::read(&serde_json::from_str(text).map_err(|error| format!("car: {error}"))?)
    }

    /// What [`Self::read`] reads.
    pub fn to_json(&self) -> Value {
        let mut object = self.grip_car().map_or(json!({}), |car| json!(car));
        object["model"] = self.name().into();
        object
    }

    /// In words, such as "grip car, mu 0.8, no aids". It leaves out what is usual.
    pub fn describe(&self) -> String {
        let mut text = format!("{} car", self.name());
        if let (Some(car), usual) = (self.grip_car(), GripCar::default()) {
            text.extend((car.mu != usual.mu).then(|| format!(", mu {}", car.mu)));
            text.extend((car.balance != usual.balance).then(|| format!(", balance {}", car.balance)));
            text.extend((!car.aids).then_some(", no aids"));
        }
        text
    }

    /// Names the board of this car's records on a track. Stored records depend on this value.
    pub fn board(&self, track: &Track) -> String {
        let settings = |GripCar { mu, balance, aids }: &GripCar| format!(":grip:{mu}:{balance}:{aids}");
        track.fingerprint() + &self.grip_car().map(settings).unwrap_or_default()
    }

    /// The most acceleration that the tyres allow, in m/s².
    pub fn grip(&self) -> f64 {
        self.grip_car().map_or(f64::INFINITY, GripCar::grip)
    }

    /// One tick, for clamped controls.
    #[inline]
    pub fn step(&self, body: &mut Body, controls: Controls, top_speed: f64) {
        match self {
            Self::Kinematic => body.step(controls, top_speed),
            Self::Grip(car) => car.step(body, controls, top_speed),
        }
    }

    /// Adds a speed along the unit vector `away`. The kinematic car keeps only the part along its heading.
    pub(super) fn bump(&self, body: &mut Body, away: Vec2, speed: f64, top_speed: f64) {
        match self {
            Self::Kinematic => {
                body.speed = (body.speed + away.dot(body.forward()) * speed).clamp(0.0, top_speed);
            }
            Self::Grip(_) => body.set_vel(body.vel() + away * speed, top_speed),
        }
    }

    pub fn turning(&self, body: &Body) -> Option<Turning> {
        self.grip_car().map(|_| Turning::of(body))
    }

    pub fn tyres(&self, body: &Body, controls: Controls) -> Option<Tyres> {
        self.grip_car().map(|car| car.tyres(body, controls))
    }
}
