//! Turns a state into a policy's observation. It takes only what the wire carries, so that training and racing agree.

use std::f64::consts::PI;

use botyard_core::math::{Vec2, angle_of, unit_vector};
use botyard_core::race::car::CAR;
use botyard_core::race::settings::MAX_CAPACITY;
use botyard_core::race::world::Car;
use numpy::PyArray1;
use pyo3::prelude::*;

use super::Track;
use super::physics::read_car;
use crate::arguments::{number, option, whole, within};

const MAX_RAYS: u32 = 4096;
/// Speed, offset and heading error.
const OWN_VALUES: usize = 3;
const VALUES_PER_RIVAL: usize = 5;
/// What 1 stands for in the last two values of a car with grip: slip in rad, and yaw rate in rad/s.
const TURNING_SCALES: [f64; 2] = [PI / 4.0, 2.0];

/// The fields of `you` that an observation uses.
#[derive(Clone, Copy)]
pub struct Telemetry {
    pub pos: Vec2,
    pub heading: f64,
    pub speed: f64,
    pub s: f64,
    pub d: f64,
    /// Both are 0 for the kinematic car.
    pub slip: f64,
    pub yaw_rate: f64,
}

/// The fields of another car's beacon that an observation uses.
#[derive(Clone, Copy)]
pub struct Rival {
    pub pos: Vec2,
    pub vel: Vec2,
}

/// The shape of an observation: its rays, and how many rivals it lists.
#[pyclass(frozen, module = "botyard._native")]
pub struct Observer {
    /// For a car that faces +x.
    directions: Vec<Vec2>,
    range: f64,
    rivals: usize,
    has_grip: bool,
    #[pyo3(get)]
    pub action_repeat: u32,
}

impl Observer {
    /// `rivals` are the other solid cars that the driver hears.
    pub fn write(&self, track: &Track, you: Telemetry, rivals: impl Iterator<Item = Rival>, out: &mut [f32]) {
        let (road, forward) = (track.geometry(), unit_vector(you.heading));
        let place = road.place_at(you.s, you.d);
        let heading_error = angle_of(seen_from(road.direction(place), forward));
        let (own, rest) = out.split_at_mut(OWN_VALUES);
        let (rays, rest) = rest.split_at_mut(self.directions.len());
        let (nearby, turning) = rest.split_at_mut(VALUES_PER_RIVAL * self.rivals);
        for (value, (given, scale)) in
            turning.iter_mut().zip([you.slip, you.yaw_rate].iter().zip(TURNING_SCALES))
        {
            *value = unit(given / scale);
        }
        own.copy_from_slice(
            &[you.speed / CAR.v_max, you.d / road.half_width(), heading_error / PI].map(unit),
        );

        for (ray, metres) in
            rays.iter_mut().zip(track.scanner().scan(you.pos, place, self.rays(forward), self.range))
        {
            *ray = (metres / self.range) as f32;
        }
        if self.rivals > 0 {
            self.write_rivals(you, forward, rivals, nearby);
        }
    }

    /// Where each ray meets a wall or runs out.
    pub fn ray_ends(&self, track: &Track, Car { body, place, .. }: &Car) -> Vec<(f64, f64)> {
        let reaches = track.scanner().scan(body.pos, *place, self.rays(body.forward()), self.range);
        self.rays(body.forward()).zip(reaches).map(|(ray, metres)| (body.pos + ray * metres).into()).collect()
    }

    fn rays(&self, forward: Vec2) -> impl Iterator<Item = Vec2> {
        self.directions.iter().map(move |&direction| forward.rotate(direction))
    }

    fn write_rivals(
        &self,
        you: Telemetry,
        forward: Vec2,
        rivals: impl Iterator<Item = Rival>,
        out: &mut [f32],
    ) {
        let own_vel = unit_vector(you.heading + you.slip) * you.speed;
        let relative = rivals.map(|rival| Rival {
            pos: seen_from(forward, rival.pos - you.pos) / self.range,
            vel: seen_from(forward, rival.vel - own_vel) / (2.0 * CAR.v_max),
        });
        let mut near = Vec::from_iter(relative.filter(|rival| rival.pos.length_squared() <= 1.0));
        near.sort_by(|a, b| a.pos.length_squared().total_cmp(&b.pos.length_squared()));
        out.fill(0.0);
        for (values, Rival { pos, vel }) in out.chunks_mut(VALUES_PER_RIVAL).zip(near) {
            values.copy_from_slice(&[1.0, pos.x, pos.y, vel.x, vel.y].map(unit));
        }
    }
}

/// Ahead and to the left, for someone who faces along a unit vector.
fn seen_from(facing: Vec2, vector: Vec2) -> Vec2 {
    Vec2::new(facing.dot(vector), facing.perp_dot(vector))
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

#[pymethods]
impl Observer {
    #[new]
    pub fn new(options: &Bound<PyAny>) -> PyResult<Self> {
        Ok(Self {
            directions: ray_angles(options)?.iter().map(|angle| unit_vector(angle.to_radians())).collect(),
            range: number(options, "sensor_range", 1.0..=10_000.0)?,
            rivals: whole(options, "rivals", 0..=MAX_CAPACITY as u32 - 1)? as usize,
            has_grip: !read_car(&options.getattr("car")?)?.is_kinematic(),
            action_repeat: whole(options, "action_repeat", 1..=500)?,
        })
    }

    #[getter]
    pub fn size(&self) -> usize {
        OWN_VALUES + self.directions.len() + VALUES_PER_RIVAL * self.rivals + 2 * usize::from(self.has_grip)
    }

    #[pyo3(signature = (track, you, rivals, turning = (0.0, 0.0)))]
    fn observe<'py>(
        &self,
        py: Python<'py>,
        track: &Track,
        you: [f64; 6],
        rivals: Vec<[f64; 4]>,
        turning: (f64, f64),
    ) -> Bound<'py, PyArray1<f32>> {
        let ([x, y, heading, speed, s, d], (slip, yaw_rate)) = (you, turning);
        let (you, mut out) = (
            Telemetry { pos: Vec2::new(x, y), heading, speed, s, d, slip, yaw_rate },
            vec![0.0; self.size()],
        );
        let rival = |[x, y, vx, vy]: [f64; 4]| Rival { pos: Vec2::new(x, y), vel: Vec2::new(vx, vy) };
        self.write(track, you, rivals.into_iter().map(rival), &mut out);
        PyArray1::from_vec(py, out)
    }
}
