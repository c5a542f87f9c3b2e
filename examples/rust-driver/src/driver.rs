//! The driving. It only follows the centerline, so there is plenty to improve.

use glam::DVec2;

use crate::protocol::{Beacon, CarSpec, Track, You};

/// The sideways acceleration that we dare, in m/s². Try more!
const CORNERING: f64 = 18.0;
/// The deceleration that we plan with, in m/s².
const BRAKING: f64 = 9.0;

pub struct Driver {
    car: CarSpec,
    /// From the timing line round to it again, with each point's distance from the line.
    points: Vec<(f64, DVec2)>,
    lap_length: f64,
    cornering: f64,
    braking: f64,
}

impl Driver {
    pub fn new(car: CarSpec, Track { centerline, start_finish }: Track) -> Self {
        let (mut points, mut lap_length, mut last) = (Vec::new(), 0.0, centerline[start_finish]);
        for &point in centerline[start_finish..].iter().chain(&centerline[..=start_finish]) {
            (lap_length, last) = (lap_length + last.distance(point), point);
            points.push((lap_length, point));
        }
        // Only the car with grip has a limit.
        let grip = 9.81 * car.mu.unwrap_or(f64::INFINITY);
        Self {
            car,
            points,
            lap_length,
            cornering: CORNERING.min(0.7 * grip),
            braking: BRAKING.min(0.5 * grip),
        }
    }

    /// The pedal, from -1 for full brake to 1 for full throttle, and the steering.
    pub fn drive(&self, you: &You, cars: &[Beacon]) -> (f64, f64) {
        // Pure pursuit: steer along the arc that meets the centerline a little way ahead.
        let target = self.point(you.s + 4.0 + 0.25 * you.speed) - you.pos;
        let bearing = target.y.atan2(target.x) - you.heading;
        let wheel = (2.0 * self.car.wheelbase * bearing.sin()).atan2(target.length());

        let bends = (0..60).map(|n| 5.0 * ((you.s / 5.0).floor() + f64::from(n)));
        let mut speed = bends.map(|bend| self.safe_speed(you.s, bend)).fold(f64::INFINITY, f64::min);
        // Follow whoever is in our lane. Overtaking is up to you.
        for car in cars.iter().filter(|car| car.s != you.s && (car.d - you.d).abs() < 3.0 && !car.ghosted) {
            let room = (car.s - you.s).rem_euclid(self.lap_length) - 10.0;
            speed = speed.min((car.vel.length_squared() + 2.0 * self.braking * room).max(0.0).sqrt());
        }
        ((speed - you.speed).clamp(-1.0, 1.0), (wheel.to_degrees() / self.car.steer_max_deg).clamp(-1.0, 1.0))
    }

    /// The centerline, `s` metres after the timing line.
    fn point(&self, s: f64) -> DVec2 {
        let s = s.rem_euclid(self.lap_length);
        let next = self.points.partition_point(|&(mark, _)| mark < s).max(1);
        let [(from_s, from), (to_s, to)] = [self.points[next - 1], self.points[next]];
        from.lerp(to, (s - from_s) / (to_s - from_s))
    }

    /// The speed at `s` from which we can still slow down for the road at `bend`.
    fn safe_speed(&self, s: f64, bend: f64) -> f64 {
        let [a, b, c] = [-6.0, 0.0, 6.0].map(|step| self.point(bend + step));
        let curvature = (b - a).perp_dot(c - b).abs() / 6.0_f64.powi(3);
        (self.cornering / curvature.max(1e-6) + 2.0 * self.braking * (bend - s).max(0.0)).sqrt()
    }
}
