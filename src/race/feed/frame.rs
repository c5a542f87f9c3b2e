//! One tick as a page sees it: the truth, whatever the sensors say.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::math::Vec2;
use crate::race::conditions::Conditions;
use crate::race::event::Phase;
use crate::race::grip::{Turning, Tyres};
use crate::race::settings::{Mode, Setup, V2v};
use crate::race::track::Solid;
use crate::race::venue::{DriverKind, Gap, Lab, RacePlayback, Seat, Venue};
use crate::race::view::{Flag, You};
use crate::race::world::Car;
use crate::race::{CarId, Tick};
use crate::sorting::SharedSort;

/// The session and all its cars at one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    pub tick: Tick,
    pub phase: Phase,
    /// Until the next phase, if the clock alone decides that.
    pub ticks_left: Option<Tick>,
    /// Since the green flag.
    pub race_ticks: Option<Tick>,
    /// Whether the leader has finished.
    pub chequered: bool,
    pub spectators: usize,
    pub conditions: Conditions,
    /// In the order of the timing tower.
    pub cars: Vec<CarFrame>,
}

/// One car in a [`Frame`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CarFrame {
    pub you: You,
    pub name: Arc<str>,
    pub livery: usize,
    pub driver: DriverKind,
    pub standing: Standing,
    pub gap: Option<Gap>,
    pub penalty_owed: Tick,
    pub penalty_issued: Tick,
    /// Since its lap began.
    pub lap_ticks: Option<Tick>,
    pub lab: Lab,
    pub say: Option<Arc<str>>,
    /// As an outside driver got them, in single precision. Empty for other cars: see [`Self::cast_rays`].
    pub rays: Vec<f32>,
    /// This car's beacon, and whose beacons it hears; `None` where beacons are perfect.
    pub heard: Option<Heard>,
    /// These two are of a car with grip.
    pub turning: Option<Turning>,
    pub tyres: Option<Tyres>,
}

/// Where a car stands in the current race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    Running,
    Finished,
    DidNotFinish,
    /// Joined too late for this race.
    Unclassified,
}

/// A car's beacon as other drivers get it, noise included, and which cars it hears.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heard {
    pub pos: Vec2,
    pub heading: f64,
    pub vel: Vec2,
    pub hears: Vec<CarId>,
}

impl Frame {
    pub fn of(venue: &Venue) -> Self {
        let cars = venue.seats().iter().zip(venue.world().cars());
        let mut cars: Vec<CarFrame> = cars.map(|(seat, car)| CarFrame::of(venue, seat, car)).collect();
        let best_lap = |car: &CarFrame| car.you.best_lap.map(crate::race::ticks);
        if let Some(race) = venue.race() {
            let entry =
                |car: &CarFrame| race.entrants().iter().enumerate().find(|(_, it)| it.car == car.you.car_id);
            cars.shared_sort_by_key(|car| entry(car).map_or(usize::MAX, |(pos, _)| pos));
            for car in &mut cars {
                (car.standing, car.gap) = match entry(car) {
                    Some((_, entrant)) if entrant.finished() => (Standing::Finished, entrant.gap),
                    Some((_, entrant)) if entrant.did_not_finish() => (Standing::DidNotFinish, None),
                    Some((_, entrant)) => (Standing::Running, entrant.gap),
                    None => (Standing::Unclassified, None),
                };
            }
            // A gap is timed at a few points of the lap, so that of a car that was just passed is too small.
            let mut ahead = None;
            for car in cars.iter_mut().filter(|car| car.standing == Standing::Running && car.gap.is_some()) {
                ahead = ahead.max(car.gap);
                car.gap = ahead;
            }
        } else if venue.phase() == Phase::Open {
            cars.shared_sort_by_key(|car| best_lap(car).unwrap_or(Tick::MAX));
        }
        if venue.phase() == Phase::Open || venue.settings().setup.mode == Mode::Sprint {
            let fastest = cars.first().and_then(best_lap);
            for car in &mut cars {
                car.gap =
                    best_lap(car).zip(fastest).map(|(own, fastest)| Gap::Ticks(own.saturating_sub(fastest)));
            }
        }
        Self {
            tick: venue.tick(),
            phase: venue.phase(),
            ticks_left: venue.phase_ends_at().map(|end| end.saturating_sub(venue.tick())),
            race_ticks: venue.race().map(|race| venue.tick() - race.green_at()),
            chequered: venue.race().is_some_and(|race| race.chequered()),
            spectators: venue.spectators().count(),
            conditions: venue.conditions(),
            cars,
        }
    }

    pub fn car(&self, id: CarId) -> Option<&CarFrame> {
        self.cars.iter().find(|car| car.you.car_id == id)
    }
}

impl CarFrame {
    /// What the car's rays read, whoever drives it, if they meet no other car and have no noise.
    pub fn cast_rays(&self, setup: &Setup) -> Vec<f64> {
        self.cast_rays_among(setup, [])
    }

    /// What the car's rays read among these cars: as its driver got them, or else without noise.
    pub fn read_rays<'a>(&self, setup: &Setup, cars: impl Iterator<Item = &'a Self>) -> Vec<f64> {
        if !self.rays.is_empty() {
            return self.rays.iter().map(|&metres| metres.into()).collect();
        }
        let is_seen = |you: &&You| {
            setup.ray_options.sees_cars
                && you.car_id != self.you.car_id
                && !you.flags.contains(&Flag::Ghosted)
        };
        let solid = |you: &You| Solid::of_car(you.pos, you.heading, setup.track.place_at(you.s, you.d));
        self.cast_rays_among(setup, cars.map(|car| &car.you).filter(is_seen).map(solid))
    }

    fn cast_rays_among(&self, setup: &Setup, cars: impl IntoIterator<Item = Solid>) -> Vec<f64> {
        let (you, mut readings) = (&self.you, Vec::new());
        if let Some(raycast) = &setup.sensors.raycast {
            let place = setup.track.place_at(you.s, you.d);
            raycast.cast_among(&setup.track, (you.pos, you.heading, place), cars, &mut readings);
        }
        readings
    }

    fn of(venue: &Venue, seat: &Seat, car: &Car) -> Self {
        let view = venue.view(seat);
        let imperfect = venue.settings().setup.sensors.v2v != V2v::default();
        let heard = view.cars().find(|beacon| imperfect && beacon.car_id == seat.car).map(|own| Heard {
            pos: own.pos,
            heading: own.heading,
            vel: own.vel,
            hears: view.cars().map(|beacon| beacon.car_id).collect(),
        });
        Self {
            you: seat.you().clone(),
            name: seat.name.clone(),
            livery: seat.livery,
            driver: seat.kind(),
            standing: Standing::Running,
            gap: None,
            penalty_owed: car.penalties.owed,
            penalty_issued: car.penalties.issued,
            lap_ticks: car.laps.started().map(|started| venue.tick() - started),
            lab: seat.lab(),
            say: seat.saying(venue.tick()).cloned(),
            rays: view.rays.iter().map(|&metres| metres as f32).collect(),
            heard,
            turning: view.turning,
            tyres: venue.world().tyres(car),
        }
    }
}

impl RacePlayback {
    pub fn frame(&self) -> Frame {
        Frame::of(&self.venue_with_rays())
    }
}
