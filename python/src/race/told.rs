//! An observation from the numbers of a `state` message.

use botyard_core::math::{Vec2, unit_vector};
use botyard_core::race::grip::Turning;
use botyard_core::race::model::CarModel;
use botyard_core::race::track::Solid;
use botyard_scan::Eye;
use pyo3::prelude::*;

use super::observer::{Rival, Telemetry};
use super::physics::read_car;
use super::{Observer, Track, controls_of};

/// What only some observations need.
#[derive(Default, FromPyObject)]
#[pyo3(from_item_all)]
pub struct More {
    applied: [f64; 3],
    serving: bool,
    #[pyo3(from_py_with = read_car)]
    car: CarModel,
    /// The heading, `s` and `d` of each rival.
    poses: Vec<[f64; 3]>,
    /// From the venue's own sensor, if that is the policy's.
    rays: Option<Vec<f64>>,
}

/// `you` is x, y, heading, speed, s and d, and then slip and yaw rate. A rival is x, y and its velocity.
pub fn observe(
    observer: &Observer,
    track: &Track,
    you: ([f64; 6], (f64, f64)),
    rivals: &[[f64; 4]],
    more: More,
) -> Vec<f32> {
    let (([x, y, heading, speed, s, d], (slip, yaw_rate)), road) = (you, track.geometry());
    let eye = Eye { pos: Vec2::new(x, y), place: road.place_at(s, d), forward: unit_vector(heading) };
    let mut turning = Turning::default();
    (turning.slip, turning.yaw_rate) = (slip, yaw_rate);
    let (applied, is_serving) = (controls_of(more.applied), more.serving);
    let you = Telemetry { eye, heading, speed, turning, applied, is_serving, car: more.car };

    let rivals = rivals.iter().map(|&[x, y, vx, vy]| Rival { pos: Vec2::new(x, y), vel: Vec2::new(vx, vy) });
    let rays = more.rays.unwrap_or_else(|| {
        let solid = |(rival, &[heading, s, d]): (Rival, &[f64; 3])| {
            Solid::of_car(rival.pos, heading, road.place_at(s, d))
        };
        observer.cast(track, &eye, rivals.clone().zip(&more.poses).map(solid), &mut Vec::new()).to_vec()
    });
    let mut out = vec![0.0; observer.size()];
    observer.write(track, &you, &rays, || rivals, &mut out);
    out
}
