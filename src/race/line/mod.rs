//! The racing line: a quick way round a track, and the speeds of a point mass on it.

pub(crate) mod corridor;
mod cyclic_band;
mod optimiser;
pub(crate) mod path;
mod speeds;

use std::f64::consts::TAU;

use self::corridor::Corridor;
pub(crate) use self::optimiser::quickest_offsets;
use self::path::Path;
use self::speeds::Profile;
use super::car::CAR;
use super::model::CarModel;
use super::track::Track;
use super::track::shape::at;
use crate::math::{Vec2, angle_of};

/// From the edge to the line: half the car's width, and a little for the curve between two points.
const EDGE_GAP_M: f64 = CAR.width / 2.0 + 0.02;
/// A line passes an obstacle at an angle, at which the car's corners reach farther.
const OBSTACLE_GAP_M: f64 = EDGE_GAP_M + 0.3;
/// A slowing by less than this, in m/s, is a lift and gets no braking point.
const LEAST_BRAKING: f64 = 2.0;

/// One flying lap. It starts at the timing line, and its last point repeats the first.
#[derive(Clone, Debug)]
pub struct RacingLine {
    points: Vec<LinePoint>,
}

/// One point of a [`RacingLine`], in SI units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinePoint {
    /// Along the line itself.
    pub distance: f64,
    pub time: f64,
    pub pos: Vec2,
    /// From 0 to 2π, anticlockwise from the x axis.
    pub heading: f64,
    /// Positive to the left.
    pub curvature: f64,
    pub speed: f64,
    /// On the way to the next point.
    pub acceleration: f64,
    /// Its place on the track, as a state gives it.
    pub s: f64,
    pub d: f64,
}

impl LinePoint {
    /// The engine's push, or the brakes' if it is negative.
    fn push(&self) -> f64 {
        self.acceleration + CAR.c_drag * self.speed
    }
}

impl RacingLine {
    /// Its cost grows in step with the track's length. With the kinematic car it is the shortest path.
    pub fn find(track: &Track, car: &CarModel) -> Self {
        let mut corridor = Corridor::new(track, EDGE_GAP_M);
        corridor.avoid_obstacles(track, OBSTACLE_GAP_M);
        let path = Path::through(&corridor, &quickest_offsets(&corridor, car.grip()));
        let (speeds, count) = (Profile::of(&path, car.grip()).speeds(), corridor.len());
        let (mut distance, mut time) = (0.0, 0.0);
        let point = |index: usize| {
            let (i, pos) = (index % count, path.points[index % count]);
            let (speed, next, step) = (speeds[i], at(&speeds, i, 1), path.steps[i]);
            let place = track.project(pos, track.place_at(i as f64 * corridor.spacing, 0.0));
            let point = LinePoint {
                distance,
                time,
                pos,
                heading: angle_of(at(&path.points, i, 1) - at(&path.points, i, -1)).rem_euclid(TAU),
                curvature: path.curvatures[i],
                speed,
                acceleration: (next * next - speed * speed) / (2.0 * step),
                s: place.s,
                d: place.d,
            };
            (distance, time) = (distance + step, time + 2.0 * step / (speed + next));
            point
        };
        Self { points: (0..=count).map(point).collect() }
    }

    pub fn points(&self) -> &[LinePoint] {
        &self.points
    }

    pub fn lap_time(&self) -> f64 {
        self.end().time
    }

    pub fn length(&self) -> f64 {
        self.end().distance
    }

    pub fn slowest(&self) -> &LinePoint {
        self.points.iter().min_by(|a, b| a.speed.total_cmp(&b.speed)).unwrap_or(self.end())
    }

    /// The share of the lap's time in which the engine or the top speed is the limit, and not the tyres.
    pub fn full_throttle_share(&self) -> f64 {
        let is_flat_out =
            |pair: &&[LinePoint]| pair[0].push() > 0.99 * CAR.a_max || pair[1].speed >= CAR.v_max;
        let seconds = self.points.windows(2).filter(is_flat_out).map(|pair| pair[1].time - pair[0].time);
        seconds.sum::<f64>().abs() / self.lap_time()
    }

    /// Where each spell of braking begins.
    pub fn braking_points(&self) -> impl Iterator<Item = &LinePoint> {
        let (lap, brakes) = (&self.points[..self.points.len() - 1], |point: &LinePoint| point.push() < -0.1);
        let begins = move |&i: &usize| {
            let mut onward = lap.iter().cycle().skip(i).take(lap.len());
            let slowed = |end: &LinePoint| lap[i].speed - end.speed > LEAST_BRAKING;
            brakes(&lap[i]) && !brakes(&at(lap, i, -1)) && onward.find(|it| !brakes(it)).is_some_and(slowed)
        };
        (0..lap.len()).filter(begins).map(|i| &lap[i])
    }

    /// F1TENTH's raceline format.
    pub fn to_csv(&self) -> String {
        let row = |&LinePoint { distance, pos, heading, curvature, speed, acceleration, .. }: &LinePoint| {
            let numbers = [distance, pos.x, pos.y, heading, curvature, speed, acceleration];
            numbers.map(|number| format!("{number:.7}")).join(";") + "\n"
        };
        let header = "# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2\n".to_string();
        std::iter::once(header).chain(self.points.iter().map(row)).collect()
    }

    /// The lap time, the slowest corner and the share at full throttle, a sentence each.
    pub fn findings(&self) -> Vec<String> {
        let (slowest, time) = (self.slowest(), self.lap_time());
        let mut findings = vec![format!("The ideal lap takes {time:.2} s, over {:.0} m.", self.length())];
        findings.extend((slowest.speed < CAR.v_max).then(|| {
            format!(
                "The slowest corner is taken at {:.1} m/s, at {:.0} m along the centerline.",
                slowest.speed, slowest.s
            )
        }));
        findings.push(format!("{:.0}% of the lap is at full throttle.", 100.0 * self.full_throttle_share()));
        findings
    }

    fn end(&self) -> &LinePoint {
        &self.points[self.points.len() - 1]
    }
}
