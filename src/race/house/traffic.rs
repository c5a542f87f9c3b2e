//! Racecraft: which lane to take among other cars, and how fast it is safe to go.

use super::Plan;
use super::style::Caution;
use crate::math::unit_vector;
use crate::race::CarId;
use crate::race::car::{Body, CAR};
use crate::race::view::{Beacon, Flag, View, You};
use crate::race::world::overlap;

/// Offsets closer than this are one lane.
const SAME_LANE_M: f64 = 2.6;
/// The distance between offsets that a driver keeps when side by side.
const ELBOW_ROOM_M: f64 = 3.2;
/// The space left behind a car at rest, which is enough to steer round it.
const STANDING_GAP_M: f64 = 4.0;
const HORIZON_M: f64 = 170.0;
/// How far ahead a driver looks for the road to narrow.
const MERGING_S: [f64; 4] = [0.0, 0.5, 1.0, 1.5];
/// At full lock, in 1/m.
const MAX_CURVATURE: f64 = 0.25;
pub const CREEP_SPEED: f64 = 2.5;

/// What the cars around a house driver allow it to do.
pub struct Traffic {
    pub lane: f64,
    pub safe_speed: f64,
    pub passing: Option<CarId>,
    /// Whether the lane leads into a car at rest.
    pub boxed_in: bool,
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
    pub fn read(plan: &Plan, view: &View, caution: &Caution, line: f64, pace: f64, lane: f64) -> Self {
        let you = view.you;
        let mut traffic = Self { lane: line, safe_speed: CAR.v_max, passing: None, boxed_in: false };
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
            // In a queue the car in front goes first, or each would wait for the other.
            if rival.ahead < -2.0 && rival.speed < CREEP_SPEED + 0.5 {
                continue;
            }
            if rival.d > you.d {
                left = left.min(rival.d.min(rival.d_soon) - ELBOW_ROOM_M);
            } else {
                right = right.max(rival.d.max(rival.d_soon) + ELBOW_ROOM_M);
            }
        }

        let reach = CAR.length + 2.0 * STANDING_GAP_M + caution.pulls_out_s * you.speed;
        let holds_us_up = |rival: &Rival| {
            (0.0..reach + rival.braking_distance(you.speed)).contains(&rival.ahead)
                && rival.speed < pace - 0.5
        };
        if let Some(rival) = rivals().filter(holds_us_up).min_by(|a, b| a.ahead.total_cmp(&b.ahead)) {
            let parked = || rivals().filter(|it| holds_us_up(it) && it.speed < CREEP_SPEED);
            let beside = |d: f64| [d + ELBOW_ROOM_M + 0.3, d - ELBOW_ROOM_M - 0.3];
            let lanes = [line].into_iter().chain(beside(rival.d)).chain(parked().flat_map(|it| beside(it.d)));
            let blocks = |other: &Rival, d: f64| (d - other.d).abs() < SAME_LANE_M + 0.1;
            // Following a moving car beats stopping behind a parked one.
            let cost = |&d: &f64| {
                let blocked =
                    1000 * parked().filter(|it| blocks(it, d)).count() + 100 * usize::from(blocks(&rival, d));
                blocked as f64 + (d - line).abs() * 0.4 + if blocked == 0 { (d - lane).abs() } else { 0.0 }
            };
            let lanes = lanes.map(|d| d.min(left).max(right));
            traffic.lane = lanes.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(line);
            traffic.passing = Some(rival.id);
        }
        let squeezed = right > left;
        traffic.lane = if squeezed { (right + left) / 2.0 } else { traffic.lane.clamp(right, left) };

        let d_soon = you.d + you.vel.dot(plan.left(you.s)) * 0.25;
        for rival in rivals().filter(|rival| rival.ahead > 0.0) {
            let apart = (rival.d.min(rival.d_soon) - you.d.max(d_soon))
                .max(you.d.min(d_soon) - rival.d.max(rival.d_soon));
            if apart < SAME_LANE_M || rival.merges_with(you, plan) {
                traffic.safe_speed = traffic.safe_speed.min(rival.following_speed(you.speed));
                traffic.boxed_in |= rival.speed < CREEP_SPEED
                    && (lane - rival.d).abs() < SAME_LANE_M
                    && rival.following_speed(you.speed) < CREEP_SPEED;
            }
        }
        traffic
    }
}

/// Whether the next metre of an arc of this curvature is free of other cars.
pub fn room_to_creep(view: &View, curvature: f64) -> bool {
    let You { car_id, pos, heading, .. } = *view.you;
    let after = |metres: f64| {
        let turn = curvature.clamp(-MAX_CURVATURE, MAX_CURVATURE) * metres;
        Body::at_rest(pos + unit_vector(heading + turn / 2.0) * metres, heading + turn)
    };
    let mut solid = view.cars().filter(|car| car.car_id != car_id && !car.ghosted);
    !solid.any(|car| {
        [0.3, 0.8].iter().any(|&metres| overlap(&after(metres), &Body::at_rest(car.pos, car.heading)))
    })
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

    /// Whether an obstacle is about to press its lane and ours into one.
    fn merges_with(&self, you: &You, plan: &Plan) -> bool {
        let mut rooms = MERGING_S
            .iter()
            .filter_map(|seconds| plan.room_beside_obstacle(you.s + CAR.length + seconds * you.speed));
        rooms.any(|(right, left)| (self.d.clamp(right, left) - you.d.clamp(right, left)).abs() < SAME_LANE_M)
    }

    /// Whether the car behind could not safely fall in behind the other.
    fn is_close(&self, own_speed: f64) -> bool {
        let rear = if self.ahead > 0.0 { own_speed } else { self.speed };
        self.ahead.abs() < CAR.length + STANDING_GAP_M + 0.1 * rear + self.braking_distance(own_speed)
    }

    /// How much farther the car behind needs to stop than the car in front.
    fn braking_distance(&self, own_speed: f64) -> f64 {
        let (front, rear) = if self.ahead > 0.0 { (self.speed, own_speed) } else { (own_speed, self.speed) };
        (rear * rear - front * front).max(0.0) / (2.0 * CAR.b_max)
    }

    /// The speed from which we could stop behind this car, however hard it brakes.
    fn following_speed(&self, own_speed: f64) -> f64 {
        let space = self.ahead - CAR.length - STANDING_GAP_M - 0.1 * own_speed;
        // A car that is coming the wrong way uses up the space.
        (self.speed * self.speed.abs() * 0.95 + 2.0 * 0.95 * CAR.b_max * space).max(0.0).sqrt()
    }
}
