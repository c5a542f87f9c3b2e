//! The car: its dimensions, its controls and one step of its physics.

use serde::{Deserialize, Serialize};

use super::DT_S;
use super::rectangle::Rectangle;
use crate::math::{Vec2, angle_of, unit_vector, wrap_angle};
use crate::replay::coarse;

/// `welcome.car`, in SI units.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CarSpec {
    pub length: f64,
    pub width: f64,
    pub wheelbase: f64,
    pub a_max: f64,
    pub b_max: f64,
    pub v_max: f64,
    pub c_drag: f64,
    pub steer_max_deg: f64,
}

pub const CAR: CarSpec = CarSpec {
    length: 4.5,
    width: 2.0,
    wheelbase: 2.8,
    a_max: 6.0,
    b_max: 12.0,
    v_max: 60.0,
    c_drag: 0.02,
    steer_max_deg: 35.0,
};

pub const STEER_MAX_RAD: f64 = CAR.steer_max_deg.to_radians();

/// Throttle, brake and steer, as a driver sends them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub throttle: f64,
    pub brake: f64,
    /// Positive turns left.
    pub steer: f64,
}

impl Controls {
    /// Within range, with NaN as 0.
    pub fn clamped(self) -> Self {
        let clamp = |value: f64, low| if value.is_nan() { 0.0 } else { value.clamp(low, 1.0) };
        Self {
            throttle: clamp(self.throttle, 0.0),
            brake: clamp(self.brake, 0.0),
            steer: clamp(self.steer, -1.0),
        }
    }

    /// Rounded to what is short in a replay.
    pub(crate) fn coarse(self) -> Self {
        Self { throttle: coarse(self.throttle), brake: coarse(self.brake), steer: coarse(self.steer) }
    }

    /// The pedals that take `speed` to `wanted` in about `within_s`, on a path of this curvature (1/m).
    pub fn aiming_for(speed: f64, wanted: f64, within_s: f64, curvature: f64) -> Self {
        let push = (wanted - speed) / within_s + CAR.c_drag * speed;
        Self { throttle: push / CAR.a_max, brake: -push / CAR.b_max, steer: steer_for(curvature) }.clamped()
    }
}

/// The steering input that drives a path of this curvature (1/m).
pub fn steer_for(curvature: f64) -> f64 {
    (libm::atan(curvature * CAR.wheelbase) / STEER_MAX_RAD).clamp(-1.0, 1.0)
}

/// The curvature (1/m) of the arc that leaves `pos` along `heading` and passes through `target`.
pub fn pursuit_curvature(pos: Vec2, heading: f64, target: Vec2) -> f64 {
    let bearing = wrap_angle(angle_of(target - pos) - heading);
    // A target behind the car asks for the tightest turn, not for a huge circle.
    let bearing = bearing.clamp(-std::f64::consts::FRAC_PI_2, std::f64::consts::FRAC_PI_2);
    2.0 * libm::sin(bearing) / pos.distance(target).max(0.1)
}

/// A car as a moving rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub pos: Vec2,
    pub speed: f64,
    heading: f64,
    forward: Vec2,
    /// The direction in which it moves, which for the kinematic car is `forward`.
    course: Vec2,
    yaw_rate: f64,
}

impl Body {
    pub fn at_rest(pos: Vec2, heading: f64) -> Self {
        let heading = wrap_angle(heading);
        let forward = unit_vector(heading);
        Self { pos, speed: 0.0, heading, forward, course: forward, yaw_rate: 0.0 }
    }

    /// From the fields of a state's `you`.
    pub fn moving(pos: Vec2, heading: f64, speed: f64, slip: f64, yaw_rate: f64) -> Self {
        Self { speed, course: unit_vector(heading + slip), yaw_rate, ..Self::at_rest(pos, heading) }
    }

    /// In (-pi, pi].
    pub fn heading(&self) -> f64 {
        self.heading
    }

    pub fn forward(&self) -> Vec2 {
        self.forward
    }

    /// The unit vector along which it moves.
    pub fn course(&self) -> Vec2 {
        self.course
    }

    pub fn vel(&self) -> Vec2 {
        self.course * self.speed
    }

    /// Of the last step, in rad/s.
    pub fn yaw_rate(&self) -> f64 {
        self.yaw_rate
    }

    /// The angle from the heading to the velocity.
    pub fn slip(&self) -> f64 {
        libm::atan2(self.forward.perp_dot(self.course), self.forward.dot(self.course))
    }

    /// How far the body reaches from its centre along a unit axis.
    pub fn extent(&self, axis: Vec2) -> f64 {
        Rectangle::from(self).extent(axis)
    }

    /// One tick of the published model, for clamped controls.
    pub fn step(&mut self, controls: Controls, top_speed: f64) {
        let push = controls.throttle * CAR.a_max - controls.brake * CAR.b_max - CAR.c_drag * self.speed;
        self.speed = (self.speed + push * DT_S).clamp(0.0, top_speed);
        self.turn(self.speed / CAR.wheelbase * libm::tan(controls.steer * STEER_MAX_RAD));
        self.course = self.forward;
        self.pos += self.vel() * DT_S;
    }

    pub(super) fn set_vel(&mut self, vel: Vec2, top_speed: f64) {
        let speed = vel.length();
        self.course = if speed > 1e-9 { vel / speed } else { self.forward };
        self.speed = speed.min(top_speed);
    }

    /// One tick in which the velocity does not follow the heading.
    pub(super) fn turn_and_move(&mut self, yaw_rate: f64) {
        self.turn(yaw_rate);
        self.pos += self.vel() * DT_S;
    }

    fn turn(&mut self, yaw_rate: f64) {
        (self.yaw_rate, self.heading) = (yaw_rate, wrap_angle(self.heading + yaw_rate * DT_S));
        self.forward = unit_vector(self.heading);
    }
}
