//! The car with grip: a single-track model with saturating tyres, a friction circle and load transfer.
//! Forces are per kilogram, so they are accelerations. The protocol reference has the same equations.

use serde::{Deserialize, Serialize};

use super::DT_S;
use super::car::{Body, CAR, Controls, STEER_MAX_RAD};
use crate::json::check_range;
use crate::math::{Vec2, seen_from, unit_vector};

/// What a venue can set of the car with grip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GripCar {
    /// The friction coefficient of the weaker axle.
    pub mu: f64,
    /// The rear axle's grip over the front axle's.
    pub balance: f64,
    /// Anti-lock brakes, traction control and the stability aid.
    pub aids: bool,
}

/// The parameters that no venue changes, as `welcome.car` has them. The centre of mass is half-way between the axles.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Chassis {
    pub gravity: f64,
    pub cg_height: f64,
    /// The moment of inertia over the mass, in m².
    pub yaw_inertia: f64,
    /// An axle's side force for each radian of slip, as a share of `mu` times its load.
    pub cornering_stiffness: f64,
    /// The front axle's share of the brakes.
    pub brake_bias: f64,
    /// Up to this speed the car is the kinematic one.
    pub walking_speed: f64,
    /// From this speed on it is the single-track model alone.
    pub rolling_speed: f64,
    /// The share of an axle's grip that the aids keep for steering, if it is wanted.
    pub aid_side_share: f64,
    /// The rear slip that the stability aid allows, and the seconds in which it takes back any more.
    pub aid_slip: f64,
    pub aid_time: f64,
}

pub const CHASSIS: Chassis = Chassis {
    gravity: 9.81,
    cg_height: 0.25,
    yaw_inertia: 1.5,
    cornering_stiffness: 25.0,
    brake_bias: 0.65,
    walking_speed: 2.0,
    rolling_speed: 6.0,
    aid_side_share: 0.7,
    aid_slip: 0.08,
    aid_time: 0.25,
};

pub(super) const MU: [f64; 2] = [0.2, 2.0];
/// From the centre of mass to either axle.
const AXLE_M: f64 = CAR.wheelbase / 2.0;
/// A tyre gives all its grip where its linear force would be this multiple of it.
const SATURATION: f64 = 1.5;

/// What `you` adds for a car with grip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Turning {
    /// In rad/s, positive to the left.
    pub yaw_rate: f64,
    /// The angle from the heading to the velocity.
    pub slip: f64,
}

/// What the tyres did in one step. Each pair is the front axle, and then the rear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tyres {
    /// Forward and to the left, in m/s², without drag.
    pub acceleration: Vec2,
    /// The share of its grip that each axle uses, from 0 to 1.
    pub usage: [f64; 2],
}

/// One axle's force, along and across its wheels.
struct Axle {
    force: Vec2,
    grip: f64,
    slip: f64,
}

impl Default for GripCar {
    fn default() -> Self {
        Self { mu: 1.3, balance: 1.15, aids: true }
    }
}

impl Turning {
    pub fn of(body: &Body) -> Self {
        Self { yaw_rate: body.yaw_rate(), slip: body.slip() }
    }
}

impl Tyres {
    /// Whether each axle has no more to give.
    pub fn sliding(&self) -> [bool; 2] {
        self.usage.map(|usage| usage > 0.999)
    }
}

impl GripCar {
    /// `name` turns a field's place in a venue file into what the error calls it.
    pub fn check_naming(&self, name: impl Fn(&str) -> String) -> Result<(), String> {
        check_range(&name("car.mu"), self.mu, MU[0], MU[1])?;
        check_range(&name("car.balance"), self.balance, 0.7, 1.5)
    }

    /// The most acceleration that the weaker axle allows, in m/s².
    pub fn grip(&self) -> f64 {
        self.mu * CHASSIS.gravity
    }

    /// One tick, for clamped controls.
    pub fn step(&self, body: &mut Body, controls: Controls, top_speed: f64) {
        if body.speed <= CHASSIS.walking_speed {
            body.speed *= body.course().dot(body.forward()).max(0.0);
            return body.step(self.within_grip(controls), top_speed);
        }
        let ([front, rear], wheels) = self.axles(body, controls);
        let front_force = wheels.rotate(front.force);
        let push = front_force + rear.force;
        let vel = body.vel() + (body.forward().rotate(push) - body.vel() * CAR.c_drag) * DT_S;

        // The tyres damp the yaw within a few ticks. The second term makes this step a trapezoidal one, to keep up.
        let rolling = body.speed.max(CHASSIS.rolling_speed);
        let damping = self.grip() * CHASSIS.cornering_stiffness * AXLE_M * AXLE_M / rolling;
        let inertia = CHASSIS.yaw_inertia + damping * DT_S / 2.0;
        let mut yaw_rate = body.yaw_rate() + AXLE_M * (front_force.y - rear.force.y) / inertia * DT_S;
        if self.aids && body.speed > CHASSIS.rolling_speed {
            // The stability aid allows only those yaw rates that leave the rear axle within its slip.
            let slip = CHASSIS.aid_slip.max(rear.slip.abs() * (1.0 - DT_S / CHASSIS.aid_time));
            let Vec2 { x: ahead, y: across } = seen_from(body.forward(), vel);
            let (leeway, arm) = (slip * ahead.abs().max(CHASSIS.rolling_speed), AXLE_M + ahead.abs() * DT_S);
            yaw_rate = yaw_rate.clamp((across - leeway) / arm, (across + leeway) / arm);
        }
        body.set_vel(vel, top_speed);
        body.turn_and_move(yaw_rate);
    }

    /// What the tyres do in the step that starts from this body.
    pub fn tyres(&self, body: &Body, controls: Controls) -> Tyres {
        if body.speed <= CHASSIS.walking_speed {
            let push = pedals(self.within_grip(controls));
            let push = if body.speed > 0.0 { push } else { push.max(0.0) };
            let acceleration = Vec2::new(push, body.speed * body.yaw_rate());
            return Tyres { acceleration, usage: [(acceleration.length() / self.grip()).min(0.99); 2] };
        }
        let (axles, wheels) = self.axles(body, controls);
        Tyres {
            acceleration: wheels.rotate(axles[0].force) + axles[1].force,
            usage: axles.map(|axle| (axle.force.length() / axle.grip).min(1.0)),
        }
    }

    /// The hardest braking in a straight line that locks neither axle, in m/s².
    pub(crate) fn braking(&self) -> f64 {
        let ([front, rear], lean) = (self.frictions(), CHASSIS.cg_height / CAR.wheelbase);
        let most = |mu: f64, bias: f64, lean: f64| mu * CHASSIS.gravity / 2.0 / (bias - mu * lean);
        most(front, CHASSIS.brake_bias, lean).min(most(rear, 1.0 - CHASSIS.brake_bias, -lean)).min(CAR.b_max)
    }

    /// How many radians more the front wheels must turn than the kinematic car's, to hold this sideways acceleration.
    pub(crate) fn understeer(&self, sideways: f64) -> f64 {
        let slip = |mu: f64| {
            let usage = (sideways / (mu * CHASSIS.gravity)).clamp(-1.0, 1.0);
            2.0 * SATURATION * libm::sin(libm::asin(usage) / 3.0) * mu / self.mu / CHASSIS.cornering_stiffness
        };
        let [front, rear] = self.frictions().map(slip);
        front - rear
    }

    fn frictions(&self) -> [f64; 2] {
        [self.mu / self.balance.min(1.0), self.mu * self.balance.max(1.0)]
    }

    fn within_grip(&self, Controls { throttle, brake, steer }: Controls) -> Controls {
        Controls {
            throttle: throttle.min(self.grip() / CAR.a_max),
            brake: brake.min(self.grip() / CAR.b_max),
            steer,
        }
    }

    /// With the direction of the front wheels, as the car sees it.
    fn axles(&self, body: &Body, controls: Controls) -> ([Axle; 2], Vec2) {
        let Chassis { gravity, cg_height, brake_bias, walking_speed, rolling_speed, .. } = CHASSIS;
        let (wheels, vel) =
            (unit_vector(controls.steer * STEER_MAX_RAD), seen_from(body.forward(), body.vel()));
        // The kinematic car turns about its centre. With speed, that point moves back to the rear axle.
        let behind = AXLE_M * ((body.speed - walking_speed) / (rolling_speed - walking_speed)).min(1.0);
        let at = |ahead: f64| Vec2::new(vel.x, vel.y + ahead * body.yaw_rate());

        let gain = pedals(self.within_grip(controls)) - CAR.c_drag * body.speed;
        let transfer = gain * cg_height / CAR.wheelbase;
        let brakes = controls.brake * CAR.b_max * vel.x.clamp(-1.0, 1.0);
        let [front_mu, rear_mu] = self.frictions();
        let front = self.axle(
            seen_from(wheels, at(CAR.wheelbase - behind)),
            -brakes * brake_bias,
            (gravity / 2.0 - transfer, front_mu),
        );
        let rear = self.axle(
            at(-behind),
            controls.throttle * CAR.a_max - brakes * (1.0 - brake_bias),
            (gravity / 2.0 + transfer, rear_mu),
        );
        ([front, rear], wheels)
    }

    /// `vel` is as the wheels see it, and `push` is what the pedals ask of them.
    fn axle(&self, vel: Vec2, push: f64, (load, mu): (f64, f64)) -> Axle {
        let (grip, slip) = (mu * load, -vel.y / vel.x.abs().max(CHASSIS.rolling_speed));
        let linear = self.mu * CHASSIS.cornering_stiffness * load * slip;
        let kept = if self.aids { linear.abs().min(CHASSIS.aid_side_share * grip) } else { 0.0 };
        let most = (grip * grip - kept * kept).sqrt();
        let along = push.clamp(-most, most);
        let spare = (grip * grip - along * along).max(1e-12).sqrt();
        let asked = (linear / spare).clamp(-SATURATION, SATURATION);
        let across = spare * (asked - 4.0 / 27.0 * asked * asked * asked);
        Axle { force: Vec2::new(along, across), grip, slip }
    }
}

fn pedals(controls: Controls) -> f64 {
    controls.throttle * CAR.a_max - controls.brake * CAR.b_max
}
