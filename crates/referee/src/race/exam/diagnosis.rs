//! Guesses why a car left the road or stopped, by comparing its controls with a plain pursuit of the centerline.

use botyard_core::race::car::{Controls, pursuit_curvature};
use botyard_core::race::track::Track;
use botyard_core::race::world::{Car, World};

const CRUISE_M_PER_S: f64 = 15.0;
const FAR_AHEAD_M: f64 = 50.0;
const MOVING_M_PER_S: f64 = 0.5;
/// The ticks before a mishap in which its cause is looked for.
const RECENT_TICKS: usize = 150;

/// A car's latest controls, each beside what a plain driver would have done.
#[derive(Debug, Default)]
pub struct Diagnosis {
    samples: Vec<Sample>,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    given: Controls,
    needed_steer: f64,
    /// Whether a driver that looks far ahead would steer the same way.
    is_plain: bool,
    heading: f64,
    speed: f64,
    /// Whether the front tyres had no more grip.
    slides: bool,
}

/// The controls that follow the road at `offset_m` to the left of its centerline.
pub fn pursuit(car: &Car, track: &Track, offset_m: f64) -> Controls {
    let curvature = curvature_to(car, track, 7.0 + 0.3 * car.body.speed, offset_m);
    Controls::aiming_for(car.body.speed, CRUISE_M_PER_S, 0.5, curvature)
}

fn curvature_to(car: &Car, track: &Track, ahead_m: f64, offset_m: f64) -> f64 {
    pursuit_curvature(car.body.pos, car.body.heading(), track.pose(car.place.s + ahead_m, offset_m).0)
}

impl Diagnosis {
    pub fn watch(&mut self, car: &Car, world: &World, given: Controls) {
        let track = world.track();
        let (needed_steer, heading) = (pursuit(car, track, 0.0).steer, car.body.heading());
        let is_plain = needed_steer * curvature_to(car, track, FAR_AHEAD_M, 0.0) > 0.0;
        self.samples.push(Sample {
            given: given.clamped(),
            needed_steer,
            is_plain,
            heading,
            speed: car.body.speed,
            slides: world.tyres(car).is_some_and(|tyres| tyres.usage[0] > 0.97),
        });
    }

    /// Before the last step, since a wall takes most of it.
    pub fn last_speed(&self) -> f64 {
        self.samples.last().map_or(0.0, |sample| sample.speed)
    }

    pub fn has_moved(&self) -> bool {
        self.samples.iter().any(|sample| sample.speed > MOVING_M_PER_S)
    }

    /// A fault that shows on any track, though perhaps not on the first.
    pub fn wrap_fault(&self) -> Option<&'static str> {
        let jumps_to_lock = |pair: &&[Sample]| {
            let [before, after] = [pair[0].given.steer, pair[1].given.steer];
            after.abs() > 0.9 && (after - before).abs() > 0.7 && pair[1].speed > 3.0
        };
        let first_jump = self.samples.windows(2).find(jumps_to_lock)?;
        (first_jump[1].heading.abs() > 2.6 && !self.is_reversed()).then_some(
            "Its steering jumps to full lock where headings jump between π and −π. Wrap each difference of angles to ±π.",
        )
    }

    /// If the car slid off the road at a speed that the bend does not allow.
    pub fn too_fast(&self, car: &Car, world: &World) -> Option<String> {
        let (track, grip) = (world.track(), world.model().grip());
        let recent = &self.samples[self.samples.len().saturating_sub(RECENT_TICKS / 2)..];
        let sliding =
            recent.iter().filter(|sample| sample.slides && sample.given.steer * sample.needed_steer > 0.0);
        let speed = sliding.clone().map(|sample| sample.speed).reduce(f64::max)?;
        let direction = |ahead_m: f64| track.pose(car.place.s + ahead_m, 0.0).1;
        let turn = |at_m: f64| direction(at_m - 7.5).angle_to(direction(at_m + 7.5)).abs() / 15.0;
        let radius = 1.0 / (-8..=2).map(|step| turn(5.0 * f64::from(step))).fold(1e-6, f64::max);
        let most = (grip * radius).sqrt();
        (sliding.count() > 10 && speed > 0.9 * most && !self.is_reversed()).then(|| {
            format!(
                "It is too fast for the bend. Its front tyres slid at {speed:.0} m/s, and a radius of {radius:.0} m \
                allows {most:.0} m/s at most: the square root of mu × 9.81 × radius. Brake before the bend."
            )
        })
    }

    pub fn cause(&self, car: &Car, track: &Track, hit_wall: bool) -> &'static str {
        let direction = |ahead_m: f64| track.pose(car.place.s + ahead_m, 0.0).1;
        let on_the_inside = direction(0.0).perp_dot(direction(FAR_AHEAD_M)) * car.place.d > 0.0;
        if !self.has_moved() && self.samples.iter().all(|sample| sample.given.throttle < 0.01) {
            "It never gives any throttle. The fields of a control are throttle, brake and steer."
        } else if !self.has_moved() {
            "It brakes as it accelerates, and the brake is twice as strong."
        } else if self.samples.iter().all(|sample| sample.given.steer.abs() < 0.002) {
            "It never steers."
        } else if self.is_reversed() {
            "Its steering sign is reversed. A positive steer turns left, and a positive d is left of the centerline."
        } else if self.weaves() {
            "It weaves, so it steers too hard. steer runs from −1 to 1, as a share of steerMaxDeg, and is not in degrees."
        } else if !hit_wall {
            "It stops or goes round in circles. Its target should always lie ahead of it along the centerline."
        } else if on_the_inside {
            "It cuts the corner, so it aims too far ahead, or too near the edge."
        } else {
            "It runs wide, so it steers too little or too late for its speed."
        }
    }

    /// Judged at the start, before the car is too lost for any comparison.
    fn is_reversed(&self) -> bool {
        let telling = self
            .samples
            .iter()
            .filter(|it| it.is_plain && it.speed > MOVING_M_PER_S && it.needed_steer.abs() > 0.02);
        let products = Vec::from_iter(telling.take(100).map(|it| it.given.steer * it.needed_steer));
        products.iter().sum::<f64>() < -0.8 * products.iter().map(|product| product.abs()).sum::<f64>()
    }

    fn weaves(&self) -> bool {
        let recent = self.samples.iter().rev().take(RECENT_TICKS);
        let mut hard_left =
            Vec::from_iter(recent.filter(|it| it.given.steer.abs() > 0.5).map(|it| it.given.steer > 0.0));
        hard_left.dedup();
        hard_left.len() > 4
    }
}
