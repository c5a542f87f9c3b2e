//! What a car's rays meet before the wall, and their noise. A venue and an environment read them with the same code.

use serde::{Deserialize, Serialize};

use super::rectangle::Rectangle;
use super::track::{Place, Solid, Track};
use super::{CarId, Tick};
use crate::json::check_range;
use crate::math::{Vec2, normal_pair, seen_from};

pub const MAX_NOISE_M: f64 = 100.0;
/// Of the venue's seed, above those of the beacons and the latency lab. Each two rays take one.
const FIRST_NOISE_STREAM: u64 = 16;

/// What a venue adds to the protocol's wall rays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RayOptions {
    /// Whether solid cars stop a ray. Obstacles always do.
    pub sees_cars: bool,
    /// The standard deviation of a reading, in metres.
    pub noise: f64,
}

impl RayOptions {
    /// `name` turns a field's place in a venue file into what the error calls it.
    pub fn check_naming(&self, name: impl Fn(&str) -> String) -> Result<(), String> {
        check_range(&name("sensors.raycast.noise"), self.noise, 0.0, MAX_NOISE_M)
    }
}

/// The rays of one car in one tick.
#[derive(Clone, Copy, Debug)]
pub struct Fan<'a> {
    pub track: &'a Track,
    pub origin: Vec2,
    pub place: Place,
    pub forward: Vec2,
    /// Unit vectors, for a car that faces +x.
    pub directions: &'a [Vec2],
    pub range: f64,
}

/// The noise of one car's rays in one tick.
#[derive(Clone, Copy, Debug)]
pub struct RayNoise {
    pub deviation: f64,
    pub seed: u64,
    /// Since the cars lined up, so that a race has the same noise whenever it begins.
    pub ticks: Tick,
    pub car: CarId,
}

impl Fan<'_> {
    /// Shortens each reading, in metres, whose ray meets an obstacle or one of `cars`.
    pub fn stop_at_solids(&self, cars: impl IntoIterator<Item = Solid>, readings: &mut [f64]) {
        self.track.solids().iter().copied().chain(cars).for_each(|solid| self.stop_at(&solid, readings));
    }

    fn stop_at(&self, solid: &Solid, readings: &mut [f64]) {
        let Rectangle { centre, forward, half } = solid.outline;
        let (bearing, radius) = (seen_from(self.forward, centre - self.origin), half.element_sum());
        if bearing.length_squared() > (self.range + radius) * (self.range + radius) {
            return;
        }
        let (from, facing) = (seen_from(forward, self.origin - centre), seen_from(self.forward, forward));
        let mut is_on_our_level = None;
        for (&direction, reading) in self.directions.iter().zip(readings) {
            if direction.perp_dot(bearing).abs() < radius
                && let Some(metres) =
                    entry(from, seen_from(facing, direction), half).filter(|it| it < reading)
                && *is_on_our_level.get_or_insert_with(|| self.leads_to(direction, metres, solid))
            {
                *reading = metres;
            }
        }
    }

    /// Whether the road under a ray is the solid's, and does not cross over or under it.
    fn leads_to(&self, direction: Vec2, metres: f64, solid: &Solid) -> bool {
        let (track, direction) = (self.track, self.forward.rotate(direction));
        // No road turns back and crosses itself in so short a way.
        if track.ahead(self.place.s, solid.place.s).abs() < metres + 2.0 * track.half_width() {
            return true;
        }
        let steps = (metres / track.half_width()).ceil().max(1.0);
        let point = |step: u32| self.origin + direction * metres * f64::from(step) / steps;
        let place = (1..=steps as u32).fold(self.place, |place, step| track.project(point(step), place));
        track.same_level((point(steps as u32), place), (solid.outline.centre, solid.place))
    }
}

/// How far a ray goes until it enters the box that reaches `half` each way from the origin; 0 from inside.
fn entry(from: Vec2, direction: Vec2, half: Vec2) -> Option<f64> {
    let (a, b) = ((-half - from) / direction, (half - from) / direction);
    let (enters, leaves) = (a.x.min(b.x).max(a.y.min(b.y)).max(0.0), a.x.max(b.x).min(a.y.max(b.y)));
    (enters <= leaves).then_some(enters)
}

impl RayNoise {
    /// A ray that meets nothing still reads `range`. The others are given to the millimetre.
    #[inline]
    pub fn disturb(&self, readings: &mut [f64], range: f64) {
        if self.deviation == 0.0 {
            return;
        }
        for (stream, pair) in (FIRST_NOISE_STREAM..).zip(readings.chunks_mut(2)) {
            let errors = normal_pair([self.seed, self.ticks, self.car.into(), stream]) * self.deviation;
            for (reading, error) in pair.iter_mut().zip(errors.to_array()).filter(|(it, _)| **it < range) {
                *reading = (((*reading + error) * 1000.0).round() / 1000.0).clamp(0.0, range) + 0.0;
            }
        }
    }
}
