//! Turns a state into a policy's observation. It takes only what the wire carries, so that training and racing agree.

use std::f64::consts::PI;

use botyard_core::math::{Vec2, angle_of, seen_from, unit_vector};
use botyard_core::race::car::{Body, CAR, Controls};
use botyard_core::race::grip::Turning;
use botyard_core::race::model::CarModel;
use botyard_core::race::rays::Fan;
use botyard_core::race::settings::MAX_CAPACITY;
use botyard_core::race::track::Solid;
use botyard_scan::{Directions, Eye};
use numpy::PyArray1;
use pyo3::prelude::*;

use super::Track;
use super::physics::read_car;
use super::told::{self, More};
use crate::arguments::{number, option, whole, within};

const MAX_RAYS: u32 = 4096;
const MAX_CURVATURES: usize = 256;
/// Speed, offset and heading error.
const OWN_VALUES: usize = 3;
const VALUES_PER_RIVAL: usize = 5;
/// What 1 stands for in the two values that a car with grip adds: slip in rad, and yaw rate in rad/s.
const TURNING_SCALES: [f64; 2] = [PI / 4.0, 2.0];
/// The same for a curvature in 1/m, for an acceleration in m/s², and for mu.
const CURVATURE_SCALE: f64 = 0.1;
const ACCELERATION_SCALE: f64 = 20.0;
const MU_SCALE: f64 = 2.0;
/// The three controls and the penalty, and with grip two accelerations, two axles and mu.
const STATE_VALUES: [usize; 2] = [4, 9];

/// The fields of `you` that an observation uses, and the car of the race.
#[derive(Clone, Copy)]
pub struct Telemetry {
    pub eye: Eye,
    pub heading: f64,
    pub speed: f64,
    /// Both are 0 for the kinematic car.
    pub turning: Turning,
    pub applied: Controls,
    pub is_serving: bool,
    pub car: CarModel,
}

/// The fields of another car's beacon that an observation uses.
#[derive(Clone, Copy)]
pub struct Rival {
    pub pos: Vec2,
    pub vel: Vec2,
}

/// The shape of an observation: its rays, how many rivals it lists, and what else it has.
#[pyclass(frozen, module = "botyard._native")]
pub struct Observer {
    /// Of the rays, in degrees.
    #[pyo3(get)]
    angles: Vec<f64>,
    directions: Directions,
    #[pyo3(get)]
    pub range: f64,
    #[pyo3(get)]
    pub sees_cars: bool,
    rivals: usize,
    has_grip: bool,
    curvature_at: Vec<f64>,
    has_car_state: bool,
    #[pyo3(get)]
    pub action_repeat: u32,
}

impl Observer {
    /// The metres along each ray, without noise. `cars` are the other solid ones.
    #[inline]
    pub fn cast<'a>(
        &self,
        track: &Track,
        eye: &Eye,
        cars: impl Iterator<Item = Solid>,
        room: &'a mut Vec<f64>,
    ) -> &'a mut [f64] {
        let readings = track.scanner().scan(eye, &self.directions, self.range, room);
        if self.sees_cars || !track.geometry().solids().is_empty() {
            let (&Eye { pos: origin, place, forward }, directions) = (eye, self.directions.units());
            let fan = Fan { track: track.geometry(), origin, place, forward, directions, range: self.range };
            fan.stop_at_solids(cars.filter(|_| self.sees_cars), readings);
        }
        readings
    }

    /// `rivals` gives the other solid cars that the driver hears.
    #[inline]
    pub fn write<Rivals: Iterator<Item = Rival>>(
        &self,
        track: &Track,
        you: &Telemetry,
        rays: &[f64],
        rivals: impl FnOnce() -> Rivals,
        out: &mut [f32],
    ) {
        let (road, Eye { place, forward, .. }) = (track.geometry(), you.eye);
        let heading_error = angle_of(seen_from(road.direction(place), forward));
        let (own, rest) = out.split_at_mut(OWN_VALUES);
        own.copy_from_slice(
            &[you.speed / CAR.v_max, place.d / road.half_width(), heading_error / PI].map(unit),
        );

        let ((shares, rest), per_metre) = (rest.split_at_mut(self.angles.len()), 1.0 / self.range);
        shares.iter_mut().zip(rays).for_each(|(share, metres)| *share = (metres * per_metre) as f32);
        let (nearby, rest) = rest.split_at_mut(VALUES_PER_RIVAL * self.rivals);
        if self.rivals > 0 {
            self.write_rivals(you, rivals(), nearby);
        }
        let (turning, rest) = rest.split_at_mut(2 * usize::from(self.has_grip));
        fill(turning, [you.turning.slip / TURNING_SCALES[0], you.turning.yaw_rate / TURNING_SCALES[1]]);
        let (curvatures, state) = rest.split_at_mut(self.curvature_at.len());
        fill(
            curvatures,
            self.curvature_at.iter().map(|ahead| track.curvature(place.s + ahead) / CURVATURE_SCALE),
        );
        if self.has_car_state {
            write_car_state(you, state);
        }
    }

    /// Where rays of these lengths end.
    pub fn ray_ends(&self, eye: Eye, readings: &[f64]) -> Vec<(f64, f64)> {
        let rays = self.directions.units().iter().zip(readings);
        rays.map(|(&direction, metres)| (eye.pos + eye.forward.rotate(direction) * metres).into()).collect()
    }

    fn write_rivals(&self, you: &Telemetry, rivals: impl Iterator<Item = Rival>, out: &mut [f32]) {
        let (own_vel, Eye { pos, forward, .. }) =
            (unit_vector(you.heading + you.turning.slip) * you.speed, you.eye);
        let relative = rivals.map(|rival| Rival {
            pos: seen_from(forward, rival.pos - pos) / self.range,
            vel: seen_from(forward, rival.vel - own_vel) / (2.0 * CAR.v_max),
        });
        let mut near = Vec::from_iter(relative.filter(|rival| rival.pos.length_squared() <= 1.0));
        near.sort_by(|a, b| a.pos.length_squared().total_cmp(&b.pos.length_squared()));
        out.fill(0.0);
        for (values, Rival { pos, vel }) in out.chunks_mut(VALUES_PER_RIVAL).zip(near) {
            fill(values, [1.0, pos.x, pos.y, vel.x, vel.y]);
        }
    }
}

/// The tyres' values are what they do if the controls stay as they are.
fn write_car_state(you: &Telemetry, out: &mut [f32]) {
    let Controls { throttle, brake, steer } = you.applied;
    let (inputs, with_grip) = out.split_at_mut(STATE_VALUES[0]);
    fill(inputs, [throttle, brake, steer, you.is_serving.into()]);
    if let Some(car) = you.car.grip_car() {
        let body = Body::moving(Vec2::ZERO, 0.0, you.speed, you.turning.slip, you.turning.yaw_rate);
        let tyres = car.tyres(&body, you.applied);
        let acceleration = tyres.acceleration / ACCELERATION_SCALE;
        fill(with_grip, [acceleration.x, acceleration.y, tyres.usage[0], tyres.usage[1], car.mu / MU_SCALE]);
    }
}

#[inline]
fn fill(out: &mut [f32], values: impl IntoIterator<Item = f64>) {
    out.iter_mut().zip(values).for_each(|(out, value)| *out = unit(value));
}

fn unit(value: f64) -> f32 {
    value.clamp(-1.0, 1.0) as f32
}

/// In degrees: the listed ones, or a number of them spread evenly over the field of view.
fn ray_angles(options: &Bound<PyAny>) -> PyResult<Vec<f64>> {
    let field = number(options, "field_of_view", 1.0..=360.0)?;
    if options.getattr("rays")?.len().is_ok() {
        let angles: Vec<f64> = option(options, "rays", "a number of rays, or a list of angles")?;
        within("the number of rays", angles.len(), 0..=MAX_RAYS as usize)?;
        return angles.into_iter().map(|angle| within("each angle of rays", angle, -360.0..=360.0)).collect();
    }
    let count = f64::from(whole(options, "rays", 0..=MAX_RAYS)?);
    // All round, the last ray would repeat the first.
    let gaps = if field == 360.0 { count } else { (count - 1.0).max(1.0) };
    Ok((0..count as u32).map(|n| (f64::from(n) - (count - 1.0) / 2.0) * field / gaps).collect())
}

fn curvature_distances(options: &Bound<PyAny>) -> PyResult<Vec<f64>> {
    let distances: Vec<f64> = option(options, "curvature_at", "a list of distances in metres")?;
    within("the length of curvature_at", distances.len(), 0..=MAX_CURVATURES)?;
    distances.into_iter().map(|metres| within("each of curvature_at", metres, -10_000.0..=10_000.0)).collect()
}

#[pymethods]
impl Observer {
    #[new]
    pub fn new(options: &Bound<PyAny>) -> PyResult<Self> {
        let angles = ray_angles(options)?;
        Ok(Self {
            directions: Directions::new(angles.iter().map(|angle| unit_vector(angle.to_radians())).collect()),
            angles,
            range: number(options, "sensor_range", 1.0..=10_000.0)?,
            sees_cars: option(options, "rays_see_cars", "True or False")?,
            rivals: whole(options, "rivals", 0..=MAX_CAPACITY as u32 - 1)? as usize,
            has_grip: !read_car(&options.getattr("car")?)?.is_kinematic(),
            curvature_at: curvature_distances(options)?,
            has_car_state: option(options, "car_state", "True or False")?,
            action_repeat: whole(options, "action_repeat", 1..=500)?,
        })
    }

    #[getter]
    pub fn size(&self) -> usize {
        let state = if self.has_car_state { STATE_VALUES[usize::from(self.has_grip)] } else { 0 };
        let extras = 2 * usize::from(self.has_grip) + self.curvature_at.len() + state;
        OWN_VALUES + self.angles.len() + VALUES_PER_RIVAL * self.rivals + extras
    }

    #[pyo3(signature = (track, you, rivals, turning = (0.0, 0.0), more = None))]
    fn observe<'py>(
        &self,
        py: Python<'py>,
        track: &Track,
        you: [f64; 6],
        rivals: Vec<[f64; 4]>,
        turning: (f64, f64),
        more: Option<More>,
    ) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_vec(py, told::observe(self, track, (you, turning), &rivals, more.unwrap_or_default()))
    }
}
