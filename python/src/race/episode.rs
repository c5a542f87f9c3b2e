//! One race from its green flag, in the same venue that drivers reach over the wire.

use botyard_core::link::ConnId;
use botyard_core::race::car::Controls;
use botyard_core::race::event::{Event, Phase};
use botyard_core::race::venue::{Hello, Outgoing, Request, Venue};
use botyard_core::race::view::You;
use botyard_core::race::world::{Car, Status};
use botyard_core::race::{CarId, Tick, seconds};
use botyard_core::replay::Saving;
use pyo3::IntoPyObject;

use super::Track;
use super::observer::{Rival, Telemetry};
use super::options::Options;
use crate::choose;

/// The house drivers' form depends on the tick, so a practice of random length varies their race.
const MAX_PRACTICE_TICKS: u64 = 64;
const PARKED: Controls = Controls { throttle: 0.0, brake: 1.0, steer: 0.0 };

/// Names an episode: the seed of `reset`, and how many episodes have begun since.
#[derive(Clone, Copy, Default)]
pub struct Key {
    pub seed: u64,
    pub number: u64,
}

impl Key {
    /// The next episode of this seed, or the first of a new one.
    pub fn next(self, seed: Option<u64>) -> Self {
        seed.map_or(Self { number: self.number + 1, ..self }, |seed| Self { seed, number: 0 })
    }
}

/// A venue with the policies' cars in it.
#[derive(Clone)]
pub struct Episode {
    pub key: Key,
    pub track: Track,
    pub venue: Venue,
    pub drivers: Vec<Driver>,
    green_at: Tick,
}

/// One policy's car, and how its episode is going.
#[derive(Clone, Copy, Default)]
pub struct Driver {
    /// Also its index, since no car leaves.
    car: CarId,
    distance: f64,
    /// The metres gained in the last step.
    pub reward: f64,
    crashes: u32,
    pub terminated: bool,
    pub truncated: bool,
}

/// The `info` that a step returns for one driver.
#[derive(Clone, Copy, Default, IntoPyObject)]
pub struct Info {
    pub time: f64,
    pub x: f64,
    pub y: f64,
    pub distance: f64,
    pub lap: i32,
    pub position: usize,
    pub crashes: u32,
    pub finished: bool,
}

impl Driver {
    pub fn is_done(&self) -> bool {
        self.terminated || self.truncated
    }
}

fn conn(driver: usize) -> ConnId {
    ConnId(driver as u64)
}

impl Episode {
    pub fn start(options: &Options, key: Key, saving: Saving) -> Self {
        let choose = |choice, count| choose(key.seed, key.number, choice, count);
        let track =
            options.tracks[choose(0, options.tracks.len() as u64) as usize].track(|count| choose(1, count));
        let mut settings = options.settings.clone();
        (settings.setup.track, settings.seed) = (track.geometry().clone(), choose(2, u32::MAX.into()));
        let opponents = settings.setup.house_cars;
        let mut venue = Venue::new(settings).expect("the options have been checked");
        if opponents > 0 {
            venue.offer_plan(&track.house_plan(options.settings.setup.car));
            (0..choose(3, MAX_PRACTICE_TICKS)).for_each(|_| venue.step());
        }

        let cars = (opponents as CarId..).take(options.names.len());
        for ((index, name), car) in options.names.iter().enumerate().zip(cars.clone()) {
            venue.handle_open(conn(index), String::new());
            venue.handle_request(
                conn(index),
                Request::Hello(Hello { name: Some(name.clone()), ..Hello::default() }),
            );
            venue.set_lab(car, options.lab).expect("the latency has been checked");
        }
        venue.recorder().saving = saving;
        venue.start_race().expect("there is a car");
        while venue.phase() != Phase::Racing {
            venue.step();
            while venue.poll().is_some() {}
        }
        let distance = |car: CarId| venue.world().cars()[car as usize].distance(track.geometry());
        let drivers = cars.map(|car| Driver { car, distance: distance(car), ..Driver::default() }).collect();
        Self { key, green_at: venue.tick(), track, venue, drivers }
    }

    pub fn is_over(&self) -> bool {
        self.drivers.iter().all(Driver::is_done)
    }

    /// Holds each driver's controls for the ticks of one action. Drivers that are done brake.
    pub fn step(&mut self, options: &Options, actions: &[Controls]) {
        self.drivers.iter_mut().for_each(|driver| driver.reward = 0.0);
        for _ in 0..options.observer.action_repeat {
            self.send_controls(actions);
            self.venue.step();
            self.count_crashes();
            self.judge(options);
            if self.is_over() {
                break;
            }
        }
    }

    pub fn observe(&self, options: &Options, driver: usize, out: &mut [f32]) {
        let view = self.venue.view(&self.venue.seats()[self.drivers[driver].car as usize]);
        let &You { car_id, pos, heading, speed, s, d, .. } = view.you;
        let solid = view.cars().filter(|car| car.car_id != car_id && !car.ghosted);
        let rivals = solid.map(|car| Rival { pos: car.pos, vel: car.vel });
        let (slip, yaw_rate) = view.turning.map_or((0.0, 0.0), |it| (it.slip, it.yaw_rate));
        options.observer.write(
            &self.track,
            Telemetry { pos, heading, speed, s, d, slip, yaw_rate },
            rivals,
            out,
        );
    }

    pub fn info(&self, driver: usize) -> Info {
        let Driver { car, distance, crashes, .. } = self.drivers[driver];
        let (Car { body, laps, .. }, (position, finished)) =
            (&self.venue.world().cars()[car as usize], standing(&self.venue, car));
        let (time, x, y) = (seconds(self.venue.tick() - self.green_at), body.pos.x, body.pos.y);
        Info { time, x, y, distance, lap: laps.completed(), position, crashes, finished }
    }

    fn send_controls(&mut self, actions: &[Controls]) {
        let tick = Some(self.venue.tick());
        for (index, (driver, &action)) in self.drivers.iter().zip(actions).enumerate() {
            let controls = if driver.is_done() { PARKED } else { action };
            self.venue.handle_request(conn(index), Request::Control { controls, tick });
        }
    }

    fn count_crashes(&mut self) {
        while let Some(outgoing) = self.venue.poll() {
            if let Outgoing::Event { event: Event::Collision { car_id, .. }, .. } = outgoing {
                self.drivers.iter_mut().filter(|driver| driver.car == car_id).for_each(|it| it.crashes += 1);
            }
        }
    }

    fn judge(&mut self, options: &Options) {
        let out_of_time = self.venue.tick() - self.green_at >= options.time_limit;
        for driver in self.drivers.iter_mut().filter(|driver| !driver.is_done()) {
            let car = &self.venue.world().cars()[driver.car as usize];
            let distance = car.distance(self.track.geometry());
            driver.reward += distance - std::mem::replace(&mut driver.distance, distance);
            driver.terminated = car.status == Status::Disqualified
                || (car.status == Status::CoolDown && standing(&self.venue, driver.car).1)
                || (options.ends_on_crash && driver.crashes > 0);
            driver.truncated = !driver.terminated && (out_of_time || car.status != Status::Racing);
        }
    }
}

/// A car's position from 1, and whether it has taken the flag.
fn standing(venue: &Venue, car: CarId) -> (usize, bool) {
    let entrants = venue.race().map_or(&[][..], |race| race.entrants());
    let (position, entrant) = (1..).zip(entrants).find(|(_, it)| it.car == car).expect("it is in the race");
    (position, entrant.finished())
}
