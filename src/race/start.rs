//! A start anywhere: how a setting gives it, and where it puts each car.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::car::CAR;
use super::conditions::Span;
use super::model::CarModel;
use super::track::grid::{RUN_UP_M, SPACING_M};
use super::track::{MAX_LENGTH_M, Slot, Track};
use crate::json::respelled_object;

const KEYS: [&str; 3] = ["distance", "offset", "speed"];
/// At speed, cars start this much farther apart, and this much farther from an obstacle.
const HEADWAY_S: f64 = 0.5;
const RUN_UP_S: f64 = 1.5;
/// A random speed lets the car take the bends ahead on the centerline, with this share of its grip. The kinematic
/// car counts as having this much, in m/s².
const GRIP_SHARE: f64 = 0.5;
const MOST_GRIP: f64 = 20.0;
const LOOK_AHEAD_M: f64 = 300.0;

/// One part of a [`Start`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StartValue {
    Within(Span),
    /// Any that suits the track.
    Random,
}

/// Where the last car of the grid starts, and how fast. With no part given, the cars start on the track's own grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Start {
    /// Metres after the timing line, or before it if negative.
    pub distance: Option<StartValue>,
    /// Metres to the left of the centerline.
    pub offset: Option<StartValue>,
    pub speed: Option<StartValue>,
}

/// What a [`Start`] came to in one race. Replay files store it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StartPoint {
    pub distance: f64,
    pub offset: f64,
    pub speed: f64,
}

impl StartValue {
    /// A number, a range or "random". `field` names it in an error.
    pub fn read(field: &str, given: &Value) -> Result<Option<Self>, String> {
        if given.as_str().is_some_and(|word| word.trim().eq_ignore_ascii_case("random")) {
            return Ok(Some(Self::Random));
        }
        let span = Span::read(field, given).map_err(|cause| cause + r#", or "random""#)?;
        Ok(span.map(Self::Within))
    }

    pub fn to_json(self) -> Value {
        if let Self::Within(span) = self { span.to_json() } else { "random".into() }
    }
}

/// As a flag or a form gives it.
impl std::fmt::Display for StartValue {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if let Self::Within(span) = self { span.fmt(out) } else { out.write_str("random") }
    }
}

impl Start {
    /// Reads a file's `start`: "grid", "random", or an object of `distance`, `offset` and `speed`.
    pub fn read(given: &Value) -> Result<Self, String> {
        let word = given.as_str().map(|word| word.trim().to_lowercase());
        match (given, word.as_deref()) {
            (Value::Null, _) | (_, Some("grid")) => Ok(Self::default()),
            (_, Some("random")) => Ok(Self::of([Some(StartValue::Random); 3])),
            (Value::Object(_), _) => {
                Self::read_parts(&respelled_object(given.clone(), &KEYS)?, str::to_owned)
            }
            _ => Err(format!(
                r#"start must be "grid", "random", or any of distance, offset and speed, not {given}"#
            )),
        }
    }

    /// `name` turns a field's place in a venue file into what the error calls it.
    pub fn read_parts(object: &Value, name: impl Fn(&str) -> String) -> Result<Self, String> {
        let mut keys = object.as_object().into_iter().flat_map(|object| object.keys());
        if let Some(unknown) = keys.find(|key| !KEYS.contains(&key.as_str())) {
            return Err(format!("start has no {unknown:?}: its parts are distance, offset and speed"));
        }
        let [distance, offset, speed] =
            KEYS.map(|key| StartValue::read(&name(&format!("start.{key}")), &object[key]));
        let start = Self::of([distance?, offset?, speed?]);
        start.check_naming(name).map(|()| start)
    }

    /// What [`Self::read`] reads.
    pub fn to_json(&self) -> Value {
        let parts = KEYS.into_iter().zip([self.distance, self.offset, self.speed]);
        json!(serde_json::Map::from_iter(parts.filter_map(|(key, part)| Some((key.into(), part?.to_json())))))
    }

    pub fn is_grid(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn check_naming(&self, name: impl Fn(&str) -> String) -> Result<(), String> {
        let parts = [
            (self.distance, -MAX_LENGTH_M, MAX_LENGTH_M),
            (self.offset, -100.0, 100.0),
            (self.speed, 0.0, CAR.v_max),
        ];
        KEYS.into_iter().zip(parts).try_for_each(|(key, (part, least, most))| match part {
            Some(StartValue::Within(span)) => span.check(&name(&format!("start.{key}")), least, most),
            _ => Ok(()),
        })
    }

    /// For a grid of `cars`, from three draws between 0 and 1. `None` is the track's own grid.
    pub(super) fn draw(
        &self,
        track: &Track,
        car: &CarModel,
        cars: usize,
        draws: [f64; 3],
    ) -> Option<StartPoint> {
        let value = |part: Option<StartValue>, draw: f64, any: &dyn Fn() -> Span| match part? {
            StartValue::Within(span) => Some(span.at(draw)),
            StartValue::Random => Some(any().at(draw)),
        };
        let (widest, ahead) = (track.widest_start(), cars.saturating_sub(1) as f64);
        let distance = value(self.distance, draws[0], &|| Span::new(0.0, track.length()));
        let offset = value(self.offset, draws[1], &|| Span::new(-widest, widest));
        let safe =
            || Span::new(0.0, safe_speed(track, car, distance.unwrap_or(-SPACING_M * (ahead + 1.0)), ahead));
        let speed = value(self.speed, draws[2], &safe);
        distance.or(offset).or(speed)?;
        let speed = speed.unwrap_or(0.0);
        let distance = distance.unwrap_or(-spacing(speed) * ahead - SPACING_M);
        Some(StartPoint { distance, offset: offset.unwrap_or(0.0), speed })
    }

    fn of([distance, offset, speed]: [Option<StartValue>; 3]) -> Self {
        Self { distance, offset, speed }
    }
}

impl From<StartPoint> for Start {
    fn from(StartPoint { distance, offset, speed }: StartPoint) -> Self {
        Self::of([distance, offset, speed].map(|value| Some(StartValue::Within(Span::new(value, value)))))
    }
}

impl StartPoint {
    /// The slot with this index in a grid of `cars`, and whether it lies after the timing line. A slot past the last
    /// is for a car that joins in the countdown.
    pub(super) fn slot(&self, track: &Track, index: usize, cars: usize) -> (Slot, bool) {
        let (lap, widest, spacing) = (track.length(), track.widest_start(), spacing(self.speed));
        let run_up = RUN_UP_M + RUN_UP_S * self.speed;
        // The whole grid stands within the first lap or before it, so that no car starts with a lap done.
        let front = self.distance + spacing * cars.saturating_sub(1) as f64;
        let laps_on = ((front + CAR.length) / lap).floor();
        let mut s = front - lap * if laps_on < 0.0 { laps_on + 1.0 } else { laps_on };
        let mut place_next = |index: usize| {
            let side = if (cars + index).is_multiple_of(2) { -1.0 } else { 1.0 } * self.offset.signum();
            let d = if index + 1 == cars {
                self.offset.clamp(-widest, widest)
            } else {
                side * track.grid_offset()
            };
            let (mut slot, moved_back) = track.clear_slot_at(s, d, run_up);
            let stands_at = s - moved_back + track.ahead(s - moved_back, slot.place.s);
            slot.body.speed = self.speed;
            s -= moved_back + spacing;
            (slot, stands_at - slot.place.s > -lap / 2.0)
        };
        (0..index).for_each(|index| _ = place_next(index));
        place_next(index)
    }
}

fn spacing(speed: f64) -> f64 {
    SPACING_M + HEADWAY_S * speed
}

/// For a car at `distance`, and for the so many that start `ahead` of it.
fn safe_speed(track: &Track, car: &CarModel, distance: f64, ahead: f64) -> f64 {
    let (grip, grid_m) = (GRIP_SHARE * car.grip().min(MOST_GRIP), ahead * spacing(CAR.v_max / 2.0));
    let allowed = |metres: f64| {
        let braking = 2.0 * grip.min(CAR.b_max) * (metres - grid_m).max(0.0);
        (grip / track.curvature(distance + metres).abs() + braking).sqrt()
    };
    let points = (0..=((grid_m + LOOK_AHEAD_M) / SPACING_M) as u32).map(|n| f64::from(n) * SPACING_M);
    points.map(allowed).fold(CAR.v_max, f64::min)
}
