//! The settings that are drawn anew for each race, and what they came to.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::grip::MU;
use super::model::CarModel;
use super::rays::MAX_NOISE_M;
use super::settings::Setup;
use super::start::StartPoint;
use super::{TICK_RATE_HZ, Tick};
use crate::json::{check_range, respelled_object};
use crate::math::uniform;

/// A prompt driver's, and a second more.
pub const LATENCY: [Tick; 2] = [1, 1 + TICK_RATE_HZ];
const KEYS: [&str; 3] = ["mu", "latency", "rayNoise"];
/// In place of a car's id, which sets these draws of the venue's seed apart from all others.
const NO_CAR: u64 = u64::MAX;

/// The numbers from one to another. One number is a span too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

/// A file's `ranges`. Each takes the place of its fixed setting from the first countdown on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranges {
    pub mu: Option<Span>,
    /// In ticks, for the drivers on the wire. They have 1 unless this or the latency lab adds more.
    pub latency: Option<Span>,
    pub ray_noise: Option<Span>,
}

/// What [`Ranges`] came to in one race. It is the body of the `conditions` event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Conditions {
    pub mu: Option<f64>,
    pub latency: Option<Tick>,
    pub ray_noise: Option<f64>,
}

impl Span {
    pub fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    /// A number, a list of two, or text such as `0.7..1.3`. Null and blank text give `None`.
    pub fn read(field: &str, given: &Value) -> Result<Option<Self>, String> {
        let ends: Option<Vec<f64>> = match given {
            Value::Null => return Ok(None),
            Value::String(text) if text.trim().is_empty() => return Ok(None),
            Value::String(text) => {
                let text = text.to_lowercase().replace('−', "-").replace("to", "..");
                text.split("..").map(|end| end.trim().parse().ok()).collect()
            }
            Value::Array(ends) => ends.iter().map(Value::as_f64).collect(),
            _ => given.as_f64().map(|number| vec![number]),
        };
        let example = if given.is_string() { "1..2" } else { "[1, 2]" };
        match ends.as_deref() {
            Some(&[only]) => Ok(Some(Self::new(only, only))),
            Some(&[low, high]) => Ok(Some(Self::new(low, high))),
            _ => Err(format!("{field} cannot be {given}: give a number, or a range such as {example}")),
        }
    }

    pub fn to_json(self) -> Value {
        if self.low == self.high { self.low.into() } else { json!([self.low, self.high]) }
    }

    pub(super) fn check(self, field: &str, least: f64, most: f64) -> Result<(), String> {
        [self.low, self.high].into_iter().try_for_each(|end| check_range(field, end, least, most))?;
        if self.low > self.high {
            return Err(format!("{field} must have its lower end first, not {self}"));
        }
        Ok(())
    }

    /// `share` is from 0 to 1.
    pub(super) fn at(self, share: f64) -> f64 {
        self.low + (self.high - self.low) * share
    }

    /// Rounded to a multiple of `1 / per_unit`, which a person can read and type again.
    fn round_at(self, share: f64, per_unit: f64) -> f64 {
        let widened = Self::new(self.low * per_unit - 0.5, self.high * per_unit + 0.5);
        (widened.at(share).round() / per_unit).clamp(self.low, self.high) + 0.0
    }
}

/// As a flag or a form gives it.
impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.low == self.high {
            write!(out, "{}", self.low)
        } else {
            write!(out, "{}..{}", self.low, self.high)
        }
    }
}

impl Ranges {
    /// Reads a file's `ranges`. `name` turns a field's place in a venue file into what the error calls it.
    pub fn read(given: &Value, name: impl Fn(&str) -> String) -> Result<Self, String> {
        if given.is_null() {
            return Ok(Self::default());
        }
        let object = respelled_object(given.clone(), &KEYS).map_err(|cause| format!("ranges: {cause}"))?;
        let mut keys = object.as_object().into_iter().flat_map(|object| object.keys());
        if let Some(unknown) = keys.find(|key| !KEYS.contains(&key.as_str())) {
            return Err(format!("ranges has no {unknown:?}: there are ranges for mu, latency and rayNoise"));
        }
        let [mu, latency, ray_noise] =
            KEYS.map(|key| Span::read(&name(&format!("ranges.{key}")), &object[key]));
        let ranges = Self { mu: mu?, latency: latency?, ray_noise: ray_noise? };
        ranges.check_naming(name).map(|()| ranges)
    }

    /// What [`Self::read`] reads.
    pub fn to_json(&self) -> Value {
        let spans = KEYS.into_iter().zip([self.mu, self.latency, self.ray_noise]);
        json!(serde_json::Map::from_iter(spans.filter_map(|(key, span)| Some((key.into(), span?.to_json())))))
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// With the ranges that `other` gives in place of its own.
    pub fn overridden_by(self, other: Self) -> Self {
        Self {
            mu: other.mu.or(self.mu),
            latency: other.latency.or(self.latency),
            ray_noise: other.ray_noise.or(self.ray_noise),
        }
    }

    pub(super) fn check_naming(&self, name: impl Fn(&str) -> String) -> Result<(), String> {
        let limits = [
            (self.mu, MU),
            (self.latency, LATENCY.map(|it| it as f64)),
            (self.ray_noise, [0.0, MAX_NOISE_M]),
        ];
        for (key, (span, [least, most])) in KEYS.into_iter().zip(limits) {
            span.into_iter().try_for_each(|span| span.check(&name(&format!("ranges.{key}")), least, most))?;
        }
        match self.latency.filter(|span| span.low.fract() != 0.0 || span.high.fract() != 0.0) {
            Some(span) => Err(format!("{} is in whole ticks, not {span}", name("ranges.latency"))),
            None => Ok(()),
        }
    }
}

impl Conditions {
    /// For the race with this number, from 0, in a venue with this seed.
    pub fn draw(ranges: &Ranges, seed: u64, race: u64) -> Self {
        let draw = |span: Option<Span>, stream, per_unit| {
            Some(span?.round_at(uniform([seed, race, NO_CAR, stream]), per_unit))
        };
        Self {
            mu: draw(ranges.mu, 0, 100.0),
            latency: draw(ranges.latency, 1, 1.0).map(|ticks| ticks as Tick),
            ray_noise: draw(ranges.ray_noise, 2, 1000.0),
        }
    }

    /// The car that races, in place of a setup's own.
    pub fn car(&self, mut car: CarModel) -> CarModel {
        if let (CarModel::Grip(car), Some(mu)) = (&mut car, self.mu) {
            car.mu = mu;
        }
        car
    }

    /// The ticks by which an outside driver's controls are held back.
    pub fn delay(&self) -> Tick {
        self.latency.map_or(0, |latency| latency - LATENCY[0])
    }
}

/// In words, such as "mu 0.84, latency 3 ticks".
impl fmt::Display for Conditions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            self.mu.map(|mu| format!("mu {mu}")),
            self.latency.map(|ticks| format!("latency {ticks} tick{}", if ticks == 1 { "" } else { "s" })),
            self.ray_noise.map(|metres| format!("ray noise {metres} m")),
        ];
        out.write_str(&Vec::from_iter(parts.into_iter().flatten()).join(", "))
    }
}

impl Setup {
    /// The conditions of the race with this number, and where its `cars` start.
    pub fn draw_race(&self, seed: u64, race: u64, cars: usize) -> (Conditions, Option<StartPoint>) {
        let conditions = Conditions::draw(&self.ranges, seed, race);
        let draws = || [3, 4, 5].map(|stream| uniform([seed, race, NO_CAR, stream]));
        let start = (!self.start.is_grid())
            .then(|| self.start.draw(&self.track, &conditions.car(self.car), cars, draws()));
        (conditions, start.flatten())
    }
}
