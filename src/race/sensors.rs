//! The settings of the cars' beacons and rays.

use serde::{Deserialize, Serialize};

use super::TICK_RATE_HZ;
use super::rays::{Fan, RayOptions};
use super::track::{Place, Solid, Track};
use crate::json::check_range;
use crate::math::{Vec2, unit_vector};

const MAX_RAYS: usize = 1440;

/// The sensors that the protocol has.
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

/// `sensors` as a file and `welcome` have it, with the [`RayOptions`] inside `raycast`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SensorFields {
    v2v: V2v,
    pub(super) raycast: Option<RaycastFields>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct RaycastFields {
    angles_deg: Vec<f64>,
    range: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    sees_cars: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    noise: f64,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl SensorFields {
    pub(super) fn of(sensors: &Sensors, RayOptions { sees_cars, noise }: RayOptions) -> Self {
        let fields = |Raycast { angles_deg, range }| RaycastFields { angles_deg, range, sees_cars, noise };
        Self { v2v: sensors.v2v, raycast: sensors.raycast.clone().map(fields) }
    }

    pub(super) fn split(self) -> (Sensors, RayOptions) {
        let split = |RaycastFields { angles_deg, range, sees_cars, noise }| {
            (Raycast { angles_deg, range }, RayOptions { sees_cars, noise })
        };
        let (raycast, options) = self.raycast.map(split).unzip();
        (Sensors { v2v: self.v2v, raycast }, options.unwrap_or_default())
    }
}

impl Sensors {
    pub(super) const KEYS: &[&str] =
        &["v2v", "range", "rateHz", "noise", "pos", "vel", "raycast", "anglesDeg", "seesCars"];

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

    /// The same, but each ray stops at an obstacle or at one of `cars`. It replaces what `readings` holds.
    pub fn cast_among(
        &self,
        track: &Track,
        (pos, heading, place): (Vec2, f64, Place),
        cars: impl IntoIterator<Item = Solid>,
        readings: &mut Vec<f64>,
    ) {
        readings.clear();
        readings.extend(self.cast(track, pos, heading, place));
        let mut cars = cars.into_iter().peekable();
        if cars.peek().is_some() || !track.solids().is_empty() {
            let directions =
                Vec::from_iter(self.angles_deg.iter().map(|angle| unit_vector(angle.to_radians())));
            let (forward, range) = (unit_vector(heading), self.range);
            Fan { track, origin: pos, place, forward, directions: &directions, range }
                .stop_at_solids(cars, readings);
        }
    }
}
