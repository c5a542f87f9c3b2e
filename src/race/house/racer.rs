//! A house driver that plans its way: it picks a lane, brakes for what lies on it, and steers within its grip.

use serde::{Deserialize, Serialize};

use super::lanes::{Lanes, Nerve, RACING_LINE, Spot, UTMOST_SHARE};
use super::rivals::{self, Rival};
use super::route::{Preview, Route, Waypoint};
use super::traffic::CREEP_SPEED;
use super::{PATIENCE_TICKS, Plan};
use crate::math::{Vec2, unit_vector};
use crate::race::car::{CAR, Controls, STEER_MAX_RAD};
use crate::race::event::Phase;
use crate::race::view::View;
use crate::race::{CarId, DT_S, TICK_RATE_HZ, Tick};

const CHOOSES_EVERY: Tick = 10;
/// For this long after a car held it up, it looks for a way past.
const ATTACK_TICKS: Tick = 4 * TICK_RATE_HZ;
/// Farther than this from its route, in metres, it needs a new one.
const LOST_M: f64 = 0.8;
/// The shares of its grip that a change of lane may take.
const CHANGE_SHARES: [f64; 2] = [0.2, 0.5];
/// In 1/m. It leaves some of the steering lock for corrections.
const TIGHTEST_ROUTE: f64 = 0.17;
/// Lanes are compared by the time that they take over this many metres.
const COMPARED_M: f64 = 120.0;

/// How fast a racer means to go.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// Of the car's grip and its brakes.
    pub share: f64,
    pub top_speed: f64,
}

/// What a racer remembers from tick to tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Racer {
    route: Option<Route>,
    /// The car that last held it up, and when.
    held_up: Option<(CarId, Tick)>,
    moving_at: Tick,
}

/// What a house driver does in one tick, and why.
pub struct Decision {
    pub controls: Controls,
    pub wanted_speed: f64,
    pub passing: Option<CarId>,
}

/// All that a racer knows in one tick.
struct Situation<'a> {
    lanes: &'a Lanes,
    spot: Spot,
    speed: f64,
    pace: Pace,
    rivals: Vec<Rival>,
    attacks: Option<CarId>,
    /// How far ahead a rival can matter, in metres.
    horizon: f64,
}

impl Racer {
    /// `turn` spreads the drivers' choices of lane over the ticks, so that two seldom go for one gap.
    pub fn drive(&mut self, plan: &Plan, view: &View, pace: Pace, turn: Tick) -> Decision {
        let (lanes, you) = (plan.lanes(), view.you);
        let course = unit_vector(you.heading + view.turning.map_or(0.0, |it| it.slip));
        let (spot, braking) = (lanes.spot(you.pos, course, you.s), Nerve::of(&lanes.car, 0.7).braking);
        let horizon = (40.0 + 2.0 * you.speed + you.speed * you.speed / (2.0 * braking)).min(800.0);
        if view.phase == Phase::Countdown || self.route.is_none() || you.speed > CREEP_SPEED + 0.5 {
            self.moving_at = view.tick;
        }
        self.held_up.take_if(|_| view.phase == Phase::Countdown);
        let attacks = self.held_up.filter(|(_, at)| view.tick - at < ATTACK_TICKS).map(|(car, _)| car);
        let rivals = rivals::around(plan, lanes, view, spot, horizon.max(120.0));
        let now = Situation { lanes, spot, speed: you.speed, pace, rivals, attacks, horizon };

        self.route.iter_mut().for_each(|route| route.pass(lanes, spot.station));
        let kept = self.route.filter(|_| view.phase != Phase::Countdown);
        let route = match kept {
            Some(route) if !(view.tick + turn).is_multiple_of(CHOOSES_EVERY) => route,
            _ => now.best_route(kept),
        };
        self.route = Some(route);

        let preview = now.preview(&route);
        let free = preview.bend_speed(&lanes.car, pace.share).min(pace.top_speed);
        let (safe, leader) = now.following_speed(&preview);
        if safe < free.min(you.speed + 0.2) && view.phase != Phase::Countdown {
            self.held_up = leader.map(|car| (car, view.tick));
        }
        let nudge = if view.tick - self.moving_at > PATIENCE_TICKS { CREEP_SPEED } else { 0.0 };
        let wanted_speed = free.max(CREEP_SPEED).min(safe.max(nudge));
        Decision {
            controls: now.controls(view, course, &preview, wanted_speed),
            wanted_speed,
            passing: attacks,
        }
    }

    /// Points on its route, about `step` metres apart.
    pub fn path(&self, plan: &Plan, s: f64, step: f64, count: usize) -> Vec<Vec2> {
        let (lanes, stride) = (plan.lanes(), (step / plan.lanes().corridor.spacing).ceil() as usize);
        let metres = (stride * count) as f64 * lanes.corridor.spacing;
        let preview = self.route.map(|route| route.preview(lanes, s / lanes.corridor.spacing, metres));
        let points =
            preview.iter().flat_map(|preview| preview.points.iter().skip(1 + stride).step_by(stride));
        points.take(count).map(|point| point.pos).collect()
    }
}

impl Situation<'_> {
    fn preview(&self, route: &Route) -> Preview {
        let metres =
            if self.rivals.iter().any(|rival| rival.metres_ahead > 0.0) { self.horizon } else { 20.0 };
        route.preview(self.lanes, self.spot.station, metres)
    }

    /// With the car that sets it.
    fn following_speed(&self, preview: &Preview) -> (f64, Option<CarId>) {
        let speed =
            |rival: &Rival| Some((rival.following_speed(self.lanes, preview, self.speed)?, Some(rival.id)));
        self.rivals
            .iter()
            .filter_map(speed)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or((f64::INFINITY, None))
    }

    fn best_route(&self, kept: Option<Route>) -> Route {
        let strayed = |route: &Route| {
            let preview = route.preview(self.lanes, self.spot.station, 0.0);
            (preview.between(preview.here, |point| point.offset) - self.spot.offset).abs() > LOST_M
        };
        let kept = kept.filter(|route| !strayed(route));
        let matters = |rival: &Rival| {
            rival.is_owed_room(self.speed) || rival.threatens(self.speed) || self.wants_past(rival)
        };
        if let Some(route) =
            kept.filter(|route| route.lane == RACING_LINE && !self.rivals.iter().any(matters))
        {
            return route;
        }
        let grip = self.lanes.car.grip().min(100.0);
        let others = (0..self.lanes.lanes.len()).filter(|&lane| kept.is_none_or(|kept| kept.lane != lane));
        let changes = others.flat_map(|lane| {
            CHANGE_SHARES.map(|share| Route::toward(self.lanes, lane, self.spot, self.speed, share * grip))
        });
        // A change must be worth a little, or the car would waver.
        let mut best = kept.map(|route| (self.delay(route.lane) + self.risk(&route) - 0.1, route));
        for route in changes {
            let (delay, to_beat) = (self.delay(route.lane), best.map_or(f64::INFINITY, |best| best.0));
            let cost = if delay < to_beat { delay + self.risk(&route) } else { delay };
            best = if cost < to_beat { Some((cost, route)) } else { best };
        }
        best.map_or_else(
            || Route::toward(self.lanes, RACING_LINE, self.spot, self.speed, grip),
            |best| best.1,
        )
    }

    fn wants_past(&self, rival: &Rival) -> bool {
        let is_slow = rival.speed < (0.75 * self.speed).max(CREEP_SPEED);
        // Every other lane is slower than the racing line, so it pulls out early only for a car that crawls.
        let patience_s = if rival.speed < 0.4 * self.speed { 3.0 } else { 0.7 };
        (is_slow || self.attacks == Some(rival.id)) && rival.is_in_reach(self.speed, patience_s)
    }

    /// The seconds that a lane takes over the next stretch.
    fn delay(&self, number: usize) -> f64 {
        let (lane, first) = (&self.lanes.lanes[number], self.spot.station as i64);
        let seconds = |n: i64| {
            let i = self.lanes.index(first + n);
            4.0 * lane.path.steps[i] / (lane.limits[i] * self.pace.share).sqrt().min(self.pace.top_speed)
        };
        let stations = (0..(COMPARED_M / self.lanes.corridor.spacing) as i64).step_by(4);
        // Only the racing line is quick beyond the stretch too. Under threat, the quickest of the others is the
        // inside of the next bend, and that is its defence.
        let defends = self.rivals.iter().any(|rival| rival.threatens(self.speed));
        let bias = if defends { 0.2 } else { -0.3 };
        stations.map(seconds).sum::<f64>() + if number == RACING_LINE { bias } else { 0.0 }
    }

    /// In seconds. A wall costs more than a contact, and that more than any delay.
    fn risk(&self, route: &Route) -> f64 {
        let lanes = self.lanes;
        let preview = route.preview(lanes, self.spot.station, self.horizon);
        let beyond = |pair: &[Waypoint]| {
            let ([least, greatest], offset) = (lanes.corridor.room[pair[1].index], pair[1].offset);
            // A car that is at an angle to the road reaches farther across it.
            let corner =
                CAR.length / 2.0 * ((offset - pair[0].offset).abs() / lanes.corridor.spacing).min(0.6);
            (least - offset).max(offset - greatest) + corner.max(0.25) - 0.35
        };
        let off_road = preview.points[2..].windows(2).map(beyond).fold(0.0, f64::max);
        let utmost = preview.bend_speed(&lanes.car, UTMOST_SHARE);
        let too_fast = (self.speed - utmost - 0.3).max(0.0);
        let too_near = (self.speed - self.following_speed(&preview).0 - 0.5).max(0.0);
        let tightest = preview.points[2..].iter().map(|point| point.curvature.abs()).fold(0.0, f64::max);
        let mut cost =
            200.0 * (off_road + (tightest - TIGHTEST_ROUTE).max(0.0)) + 50.0 * too_fast + too_near.min(10.0);

        for rival in &self.rivals {
            let depth =
                |after_s| rival.clash(lanes, &preview, false, after_s).map_or(0.0, |clash| clash.depth);
            if rival.is_owed_room(self.speed) {
                let depth = depth(0.0);
                cost += 6.0 * depth.min(0.3) + 3.0 * depth;
            } else if self.wants_past(rival) {
                // From close behind, every change of lane begins in its way.
                let depth = depth(rival.caught_in_s(self.speed));
                let urgency = if rival.speed < CREEP_SPEED { 3.0 } else { 1.0 };
                cost += urgency * (4.0 * depth.min(0.3) + 0.1 * depth);
            }
        }
        cost
    }

    fn controls(&self, view: &View, course: Vec2, preview: &Preview, wanted_speed: f64) -> Controls {
        let (speed, car) = (self.speed, self.lanes.car.grip_car());
        let stations = |seconds: f64| preview.here + seconds * speed / self.lanes.corridor.spacing;
        // Tyres take longer to build their force as the speed rises, while at a crawl the nose leads the way.
        let (lead_s, settling_m) = match car {
            Some(car) => (0.045 * speed / car.grip() - 0.9 / speed.max(8.0), 4.0 + 0.4 * speed),
            None => (0.0, 3.0 + 0.05 * speed),
        };
        let way = preview.direction(stations(-DT_S / 2.0));
        let astray = self.spot.offset - preview.between(preview.here, |point| point.offset);
        let error =
            libm::atan2(way.perp_dot(course), way.dot(course)) + libm::atan(astray / settling_m / 1.5);
        let curvature = preview.between(stations(lead_s), |point| point.curvature) - 3.0 * error / settling_m;
        let controls = Controls::aiming_for(speed, wanted_speed, 0.06, curvature);
        let (Some(car), Some(turning)) = (car, view.turning) else { return controls };

        let sideways = (speed * speed * curvature).clamp(-car.grip(), car.grip());
        let curvature = if speed > 1.0 { sideways / (speed * speed) } else { curvature };
        let damping = 0.12 * (curvature * speed - turning.yaw_rate);
        let wheels = libm::atan(curvature * CAR.wheelbase) + car.understeer(0.97 * sideways) + damping;
        // The rear wheels drive, and have half of the grip.
        let spare = (car.grip() * car.grip() - sideways * sideways).sqrt();
        Controls {
            throttle: controls.throttle.min((0.5 * spare).max(0.08 * car.grip()) / CAR.a_max),
            brake: controls.brake.min((spare / car.grip()).max(0.3) * car.braking() / CAR.b_max),
            steer: (wheels / STEER_MAX_RAD).clamp(-1.0, 1.0),
        }
    }
}
