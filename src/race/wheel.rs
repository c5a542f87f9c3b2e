//! Shapes a person's keys, stick or touches into controls that a person can lap with.

use serde::{Deserialize, Serialize};

use super::DT_S;
use super::car::{Controls, pursuit_curvature, steer_for};
use super::house::Plan;
use super::view::You;
use crate::math::unit_vector;

/// A key is all or nothing, so the wheel takes this long to reach full lock, and half as long to centre.
const LOCK_S: f64 = 0.3;
/// The turn rate at full lock, in rad/s, at rest and at 60 m/s. The raw car turns at 15 rad/s there.
const YAW_RATE: [f64; 2] = [1.5, 0.75];

/// What a person is pressing, and whether their steering is assisted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WheelInput {
    pub controls: Controls,
    /// Brakes for bends, and steers away from walls.
    pub assist: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wheel {
    pub input: WheelInput,
    position: f64,
}

impl Wheel {
    pub fn drive(&mut self, plan: &Plan, you: &You) -> Controls {
        let Controls { throttle, brake, steer } = self.input.controls.clamped();
        let centring = (steer - self.position) * self.position < 0.0;
        let slew = DT_S / LOCK_S * if centring { 2.0 } else { 1.0 };
        self.position += (steer - self.position).clamp(-slew, slew);

        let yaw_rate = YAW_RATE[0] + (YAW_RATE[1] - YAW_RATE[0]) * you.speed / 60.0;
        // A little more than the tyres give, so that full lock finds their limit.
        let yaw_rate = yaw_rate.min(1.15 * plan.car().grip() / you.speed);
        let curvature = self.position * yaw_rate / you.speed.max(1.0);
        let facing_forward = unit_vector(you.heading).perp_dot(plan.left(you.s)) > -0.3;
        if !(self.input.assist && facing_forward) {
            return Controls { throttle, brake, steer: steer_for(curvature) };
        }
        let safe = Controls::aiming_for(
            you.speed,
            plan.careful_speed(you.s),
            0.2,
            between_walls(plan, you, curvature),
        );
        Controls { throttle: throttle.min(safe.throttle), brake: brake.max(safe.brake), steer: safe.steer }
    }
}

/// The nearest curvature whose arc stays on the road. The nearer a wall, the later its say.
fn between_walls(plan: &Plan, you: &You, curvature: f64) -> f64 {
    [0.6, 0.35, 0.15].into_iter().fold(curvature, |curvature, horizon_s| {
        let s = you.s + 3.5 + horizon_s * you.speed;
        let (right, left) = plan.room(s);
        let toward = |d: f64| pursuit_curvature(you.pos, you.heading, plan.point(s, d * 0.85));
        curvature.max(toward(right)).min(toward(left))
    })
}
