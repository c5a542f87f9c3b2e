//! Racecraft: which lane to take among other cars, and how fast it is safe to go.

use super::Plan;
use super::style::Style;
use crate::race::CarId;
use crate::race::car::CAR;
use crate::race::view::{Beacon, Flag, View};

/// Offsets closer than this are one lane.
const SAME_LANE_M: f64 = 2.6;
/// The distance between offsets that a driver keeps when side by side.
const ELBOW_ROOM_M: f64 = 3.2;
/// The space left behind a car at rest, which is enough to steer round it.
const STANDING_GAP_M: f64 = 4.0;
const HORIZON_M: f64 = 170.0;

pub struct Traffic {
    pub lane: f64,
    pub safe_speed: f64,
    pub passing: Option<CarId>,
}

/// Another car, along and across the road from ours.
struct Rival {
    id: CarId,
    /// Between centres; negative behind.
    ahead: f64,
    d: f64,
    /// Where its offset is heading.
    d_soon: f64,
    speed: f64,
}

impl Traffic {
    /// `line` and `pace` are what the driver would do alone, and `lane` is what it is steering for.
    pub fn read(plan: &Plan, view: &View, style: &Style, line: f64, pace: f64, lane: f64) -> Self {
        let you = view.you;
        let mut traffic = Self { lane: line, safe_speed: CAR.v_max, passing: None };
        let Some(own) = view.cars().find(|car| car.car_id == you.car_id) else { return traffic };
        if you.flags.contains(&Flag::Ghosted) {
            return traffic;
        }
        let rivals = || view.cars().filter_map(|car| Rival::near(own, car, plan));
        let (mut right, mut left) = plan.room(you.s + 0.3 * you.speed);

        for rival in rivals().filter(|rival| rival.is_close(you.speed)) {
            // A car in our lane is following or being followed; any other keeps its side.
            if (rival.d - you.d).abs() < CAR.width + 0.2 && rival.ahead.abs() > CAR.length + 0.5 {
                continue;
            }
            if rival.d > you.d {
                left = left.min(rival.d.min(rival.d_soon) - ELBOW_ROOM_M);
            } else {
                right = right.max(rival.d.max(rival.d_soon) + ELBOW_ROOM_M);
            }
        }

        let reach = CAR.length + 2.0 * STANDING_GAP_M + style.pulls_out_s * you.speed;
        let holds_us_up = |rival: &Rival| (0.0..reach).contains(&rival.ahead) && rival.speed < pace - 0.5;
        if let Some(rival) = rivals().filter(holds_us_up).min_by(|a, b| a.ahead.total_cmp(&b.ahead)) {
            let sides = [line, rival.d + ELBOW_ROOM_M + 0.3, rival.d - ELBOW_ROOM_M - 0.3]
                .map(|d| d.min(left).max(right));
            let cost = |d: &f64| (d - lane).abs() + 0.4 * (d - line).abs();
            let clear = sides.into_iter().filter(|d| (d - rival.d).abs() > SAME_LANE_M + 0.1);
            traffic.lane = clear.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(line);
            traffic.passing = Some(rival.id);
        }
        let squeezed = right > left;
        traffic.lane = if squeezed { (right + left) / 2.0 } else { traffic.lane.clamp(right, left) };

        let d_soon = you.d + you.vel.dot(plan.left(you.s)) * 0.25;
        for rival in rivals().filter(|rival| rival.ahead > 0.0) {
            let apart = (rival.d.min(rival.d_soon) - you.d.max(d_soon))
                .max(you.d.min(d_soon) - rival.d.max(rival.d_soon));
            if apart < SAME_LANE_M {
                let steering_round = (lane - rival.d).abs() > SAME_LANE_M && rival.ahead > CAR.length + 1.0;
                let creep = if steering_round { 2.5 } else { 0.0 };
                traffic.safe_speed = traffic.safe_speed.min(rival.following_speed(you.speed).max(creep));
            }
        }
        traffic
    }
}

impl Rival {
    /// Measured from our own beacon, which is as stale as the rival's.
    fn near(own: &Beacon, car: &Beacon, plan: &Plan) -> Option<Self> {
        let along = plan.track().ahead(own.s, car.s);
        if car.car_id == own.car_id || car.ghosted || along.abs() > HORIZON_M {
            return None;
        }
        // On the inside of a bend, cars are nearer than their arc lengths say.
        let across = car.d - own.d;
        let apart = plan.point(own.s, own.d).distance_squared(plan.point(car.s, car.d)) - across * across;
        let ahead = along.abs().min(apart.max(0.0).sqrt()).copysign(along);
        let left = plan.left(car.s);
        let d_soon = car.d + car.vel.dot(left) * 0.25;
        Some(Self { id: car.car_id, ahead, d: car.d, d_soon, speed: -car.vel.dot(left.perp()) })
    }

    /// Whether the car behind could not safely fall in behind the other.
    fn is_close(&self, own_speed: f64) -> bool {
        let (front, rear) = if self.ahead > 0.0 { (self.speed, own_speed) } else { (own_speed, self.speed) };
        let braking = (rear * rear - front * front).max(0.0) / (2.0 * CAR.b_max);
        self.ahead.abs() < CAR.length + STANDING_GAP_M + 0.1 * rear + braking
    }

    /// The speed from which we could stop behind this car, however hard it brakes.
    fn following_speed(&self, own_speed: f64) -> f64 {
        let space = self.ahead - CAR.length - STANDING_GAP_M - 0.1 * own_speed;
        // A car that is coming the wrong way uses up the space.
        (self.speed * self.speed.abs() * 0.95 + 2.0 * 0.95 * CAR.b_max * space).max(0.0).sqrt()
    }
}
