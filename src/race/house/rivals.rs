//! The other cars as a racer sees them: where each may go next, and how fast it is safe to follow.

use super::Plan;
use super::lanes::{Lanes, Nerve, RACING_LINE, Spot, UTMOST_SHARE};
use super::route::Preview;
use crate::math::unit_vector;
use crate::race::car::{Body, CAR};
use crate::race::view::{Beacon, Flag, View};
use crate::race::{CarId, seconds};

/// A rival's way is foreseen for this long, and its drift across the road is taken to go on for that long.
const FORESEEN_S: f64 = 3.0;
const DRIFT_S: f64 = 1.0;
/// Between centres, within which two cars in one lane would touch.
const OVERLAP_M: f64 = CAR.length + 0.5;
/// Slower than this, in m/s, a car is all but standing.
const STANDING: f64 = 3.0;

/// Another solid car.
pub struct Rival {
    pub id: CarId,
    spot: Spot,
    /// In stations; negative behind.
    stations_ahead: f64,
    pub metres_ahead: f64,
    /// Along the road.
    pub speed: f64,
    /// The distance between offsets that two cars need, side by side.
    elbow_room: f64,
    /// The metres by which the rear car is too near to fall in behind the other. Negative if it has room.
    too_near_by: f64,
    /// Whether the two are in different lanes now.
    is_beside: bool,
    is_on_line: bool,
}

/// Where a route and a rival's way first meet, and how deeply at worst, in metres.
pub struct Clash {
    metres: f64,
    pub depth: f64,
}

/// The cars within `metres` of the driver.
pub fn around(plan: &Plan, lanes: &Lanes, view: &View, own: Spot, metres: f64) -> Vec<Rival> {
    let (you, track) = (view.you, plan.track());
    let beacon = view.cars().find(|car| car.car_id == you.car_id);
    let Some(beacon) = beacon.filter(|_| !you.flags.contains(&Flag::Ghosted)) else { return Vec::new() };
    // Every beacon is as old as our own.
    let age_s = (track.ahead(beacon.s, you.s) / you.speed.max(1.0)).clamp(0.0, seconds(50));
    let near =
        |car: &&Beacon| car.car_id != you.car_id && !car.ghosted && track.ahead(you.s, car.s).abs() < metres;
    let rival = |car: &Beacon| {
        let ((pos, road), speed) = (track.pose(car.s, car.d), car.vel.length());
        let course = if speed > STANDING { car.vel / speed } else { unit_vector(car.heading) };
        let pos = pos + car.vel * age_s;
        let spot = lanes.spot(pos, course, car.s + car.vel.dot(road) * age_s);
        let (stations_ahead, across) = (lanes.ahead(own.station, spot.station), spot.offset - own.offset);
        // On the inside of a bend, cars are nearer than their stations say.
        let apart = (pos.distance_squared(you.pos) - across * across).max(0.0).sqrt();
        let along = stations_ahead * lanes.corridor.spacing;
        let metres_ahead = if along.abs() < 20.0 { apart.copysign(along) } else { along };
        let speed = speed.copysign(car.vel.dot(road));
        let (front, rear) = if metres_ahead > 0.0 { (speed, you.speed) } else { (you.speed, speed) };
        let braking = Nerve::of(&lanes.car, 0.8).braking;
        let needed = OVERLAP_M
            + 1.0
            + 0.1 * rear
            + (rear * rear.abs() - front * front.abs()).max(0.0) / (2.0 * braking);
        let (line, line_slope) = lanes.offset_of(RACING_LINE, spot.station);
        let extent = Body::at_rest(pos, car.heading).extent(road.perp());
        Rival {
            id: car.car_id,
            spot,
            stations_ahead,
            metres_ahead,
            speed,
            elbow_room: CAR.width / 2.0 + extent + 0.3 + (0.05 * speed.abs()).min(0.4),
            too_near_by: needed - metres_ahead.abs(),
            is_beside: across.abs() > CAR.width,
            is_on_line: (spot.offset - line).abs() < 0.7 && (spot.slope - line_slope).abs() < 0.1,
        }
    };
    view.cars().filter(near).map(rival).collect()
}

impl Rival {
    /// Whether the driver must keep out of its way: it is alongside, or coming up in another lane.
    pub fn is_owed_room(&self, own_speed: f64) -> bool {
        let is_queueing = self.metres_ahead < -OVERLAP_M && self.speed < STANDING;
        let warning =
            if self.metres_ahead < 0.0 { 2.0 + 1.5 * (self.speed - own_speed).max(0.0) } else { 0.0 };
        self.is_beside && !is_queueing && self.too_near_by + warning > 0.0
    }

    /// Whether it is ahead, and within `patience_s` of holding the driver up.
    pub fn is_in_reach(&self, own_speed: f64, patience_s: f64) -> bool {
        let closing = (own_speed - self.speed).max(0.0);
        self.metres_ahead > 0.0 && self.too_near_by + 10.0 + 0.4 * own_speed + patience_s * closing > 0.0
    }

    /// The seconds until the driver could be alongside it, up to a limit.
    pub fn caught_in_s(&self, own_speed: f64) -> f64 {
        ((self.metres_ahead - OVERLAP_M) / (own_speed - self.speed).max(1.0)).clamp(0.0, FORESEEN_S / 2.0)
    }

    /// Whether it is right behind the driver, and gaining.
    pub fn threatens(&self, own_speed: f64) -> bool {
        self.metres_ahead < 0.0 && self.speed > own_speed + 1.0 && self.too_near_by + 10.0 > 0.0
    }

    /// If it holds its lane, or goes on drifting. With `or_line`, also if it stays on the racing line.
    /// Its way in the next `after_s` does not count.
    pub fn clash(&self, lanes: &Lanes, preview: &Preview, or_line: bool, after_s: f64) -> Option<Clash> {
        let (spacing, place) = (lanes.corridor.spacing, preview.here + self.stations_ahead);
        let first = (place + (after_s * self.speed.max(0.0) - OVERLAP_M) / spacing).max(preview.here);
        let last = place.max(preview.here) + (OVERLAP_M + FORESEEN_S * self.speed.max(0.0)) / spacing;
        let (mut clash, drifts_for) = (None::<Clash>, DRIFT_S * self.speed.max(0.0) / spacing);
        let [line, right, left] =
            [RACING_LINE, 1, lanes.lanes.len() - 1].map(|lane| &lanes.lanes[lane].offsets[..]);
        for (n, point) in
            preview.points.iter().enumerate().take(last as usize + 1).skip(first.round() as usize)
        {
            let drifted = self.spot.offset + self.spot.slope * (n as f64 - place).max(0.0).min(drifts_for);
            let drifted = drifted.max(right[point.index]).min(left[point.index]);
            let line = if or_line && self.is_on_line { line[point.index] } else { drifted };
            let (least, greatest) =
                (self.spot.offset.min(drifted).min(line), self.spot.offset.max(drifted).max(line));
            let depth = self.elbow_room - (least - point.offset).max(point.offset - greatest);
            if depth > 0.0 {
                let clash = clash.get_or_insert(Clash { metres: point.metres, depth });
                clash.depth = clash.depth.max(depth);
            }
        }
        clash
    }

    /// The speed from which the driver stays behind it, however hard it brakes. `None` if it is not in the way.
    pub fn following_speed(&self, lanes: &Lanes, preview: &Preview, own_speed: f64) -> Option<f64> {
        // A car that is alongside is trusted to leave room.
        let trusted = self.is_beside && self.too_near_by > 0.0;
        let clash = (self.metres_ahead > 0.0).then(|| self.clash(lanes, preview, !trusted, 0.0))??;
        let its_braking = lanes.car.grip().min(CAR.b_max) + CAR.c_drag * self.speed.abs() / 2.0;
        let its_stop = self.speed * self.speed.abs() / (2.0 * its_braking);
        let metres = preview.between(preview.here + self.stations_ahead, |point| point.metres);
        // Behind a standing car, the gap is enough to steer round it.
        let gap = OVERLAP_M + (8.0 - self.speed.max(0.0)).max(2.0) + 0.15 * own_speed;
        let room = (metres + its_stop).max(clash.metres + its_stop.min(0.0)) - gap;
        // Beyond the preview there is room enough, whatever the bends.
        let is_near = preview.points.last().is_some_and(|last| room < last.metres);
        is_near.then(|| preview.stopping_speed(room, Nerve::of(&lanes.car, UTMOST_SHARE)))
    }
}
