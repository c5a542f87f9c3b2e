//! One race from its green flag, and how it is going for each car that Python drives.

use botyard_core::race::car::Controls;
use botyard_core::race::event::{Event, Obstacle};
use botyard_core::race::rays::RayNoise;
use botyard_core::race::settings::Settings;
use botyard_core::race::start::Start;
use botyard_core::race::world::{Car, Status};
use botyard_core::race::{CarId, seconds};
use botyard_scan::Eye;
use pyo3::IntoPyObject;

use super::Track;
use super::game::{Entry, Game};
use super::observer::Telemetry;
use super::options::Options;
use super::report::Report;
use super::reward::Outcome;
use crate::choose;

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

    /// One of the episode's random choices, as a whole number below `count`.
    pub fn choose(self, choice: u64, count: u64) -> u64 {
        choose(self.seed, self.number, choice, count)
    }
}

/// A game with the policies' cars in it.
#[derive(Clone)]
pub struct Episode {
    key: Key,
    pub track: Track,
    /// The venue's own, which gives the noise and all that is drawn for the race.
    pub seed: u64,
    pub game: Game,
    drivers: Vec<Driver>,
    is_over: bool,
}

/// One policy's car, and how its episode is going.
#[derive(Clone, Copy, Default)]
struct Driver {
    car: CarId,
    distance: f64,
    position: i32,
    steer: f64,
    crashes: u32,
    last_step: Outcome,
    terminated: bool,
    truncated: bool,
}

/// All that a picture of an episode shows.
#[derive(IntoPyObject)]
pub struct Scene {
    track: Track,
    /// x, y and heading.
    poses: Vec<(f64, f64, f64)>,
    /// The first so many cars are opponents.
    opponents: usize,
    /// The index of the car in the middle, and the ends of its rays.
    own: usize,
    ray_ends: Vec<(f64, f64)>,
}

impl Driver {
    fn is_done(&self) -> bool {
        self.terminated || self.truncated
    }
}

impl Episode {
    /// Starts the episode that follows the one in `slot`, or the first of `seed`. `start` outranks the options' own.
    pub fn start(
        slot: &mut Option<Self>,
        options: &Options,
        seed: Option<u64>,
        start: Option<Start>,
        is_recorded: bool,
    ) {
        let key = slot.as_ref().map_or(Key::default(), |episode| episode.key).next(seed);
        let (track, mut settings) = (options.tracks.pick(key), Settings::clone(&options.settings));
        (settings.setup.track, settings.seed) = (track.geometry().clone(), key.choose(2, u32::MAX.into()));
        settings.setup.start = start.unwrap_or(settings.setup.start);
        let (seed, first_car) = (settings.seed, settings.setup.house_cars);
        let practice_ticks = key.choose(3, MAX_PRACTICE_TICKS);
        let entry = Entry { track: &track, names: &options.names, practice_ticks, is_recorded };

        let (game, mut drivers) = match slot.take() {
            Some(Self { mut game, drivers, .. }) => {
                game.restart(settings, entry);
                (game, drivers)
            }
            None => (Game::start(settings, entry), Vec::new()),
        };
        drivers.clear();
        drivers.extend(game.world().cars()[first_car..].iter().map(|car| {
            let (distance, position) = (car.distance(track.geometry()), standing(&game, car.id).0);
            Driver { car: car.id, distance, position, ..Driver::default() }
        }));
        *slot = Some(Self { key, track, seed, game, drivers, is_over: false });
    }

    /// Whether every car but the opponents is done.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Holds each driver's controls for the ticks of one action. Drivers that are done brake.
    #[inline]
    pub fn step(&mut self, options: &Options, actions: &[Controls]) {
        for (driver, action) in self.drivers.iter_mut().zip(actions) {
            let steer = if driver.is_done() { driver.steer } else { action.steer.clamp(-1.0, 1.0) };
            let change_of_steer = steer - std::mem::replace(&mut driver.steer, steer);
            driver.last_step = Outcome { change_of_steer, ..Outcome::default() };
        }
        for _ in 0..options.observer.action_repeat {
            let drivers = &self.drivers;
            self.game
                .step(drivers.len(), |index| if drivers[index].is_done() { PARKED } else { actions[index] });
            self.count_crashes();
            self.judge(options);
            if self.is_over {
                break;
            }
        }
    }

    /// `room` is for the rays.
    #[inline]
    pub fn observe(&self, options: &Options, driver: usize, room: &mut Vec<f64>, out: &mut [f32]) {
        let (world, car) = (self.game.world(), self.car(driver));
        let you = Telemetry {
            eye: self.eye(car),
            heading: car.body.heading(),
            speed: car.body.speed,
            turning: world.model().turning(&car.body).unwrap_or_default(),
            applied: car.applied,
            is_serving: car.penalties.serving(),
            car: *world.model(),
        };
        let rays = self.cast_rays(options, car.id, &you.eye, room);
        options.observer.write(&self.track, &you, rays, || self.game.rivals_of(car.id), out);
    }

    #[inline]
    pub fn report(&self, options: &Options, index: usize) -> Report {
        let (driver, Car { body, laps, .. }, drawn) =
            (&self.drivers[index], self.car(index), self.game.conditions());
        let (position, finished) = standing(&self.game, driver.car);
        let time = seconds(self.game.world().tick() - self.game.race().green_at());
        let [progress, contact, walls, places, steering] = options.weights.parts(&driver.last_step);
        let reward = progress + contact + walls + places + steering;
        let (mu, ray_noise) = (drawn.mu.unwrap_or_default(), drawn.ray_noise.unwrap_or_default());
        let is_told = self.is_over || !options.cars_wait;
        Report {
            floats: [
                reward,
                time,
                body.pos.x,
                body.pos.y,
                driver.distance,
                progress,
                contact,
                walls,
                places,
                steering,
                mu,
                ray_noise,
            ],
            wholes: [
                laps.completed().into(),
                position.into(),
                driver.crashes.into(),
                drawn.latency.unwrap_or_default() as i64,
            ],
            flags: [driver.terminated && is_told, driver.truncated && is_told, finished, !driver.is_done()],
        }
    }

    pub fn scene(&self, options: &Options, driver: usize) -> Scene {
        let (car, eye) = (self.car(driver), self.eye(self.car(driver)));
        let cars = self.game.world().cars().iter();
        Scene {
            track: self.track.clone(),
            poses: cars.map(|car| (car.body.pos.x, car.body.pos.y, car.body.heading())).collect(),
            opponents: options.settings.setup.house_cars + options.policy_opponents,
            own: car.id as usize,
            ray_ends: options.observer.ray_ends(eye, self.cast_rays(options, car.id, &eye, &mut Vec::new())),
        }
    }

    fn car(&self, driver: usize) -> &Car {
        &self.game.world().cars()[self.drivers[driver].car as usize]
    }

    #[inline]
    fn eye(&self, car: &Car) -> Eye {
        Eye {
            pos: car.body.pos,
            place: self.track.geometry().place_as_told(car.place),
            forward: car.body.forward(),
        }
    }

    #[inline]
    fn cast_rays<'a>(&self, options: &Options, car: CarId, eye: &Eye, room: &'a mut Vec<f64>) -> &'a [f64] {
        let world = self.game.world();
        let readings = options.observer.cast(&self.track, eye, world.solid_cars_but(car), room);
        let deviation = self.game.conditions().ray_noise.unwrap_or(options.ray_noise);
        let noise = RayNoise { deviation, seed: self.seed, ticks: world.ticks_since_line_up(), car };
        noise.disturb(readings, options.observer.range);
        readings
    }

    fn count_crashes(&mut self) {
        for event in self.game.world().events() {
            if let &Event::Collision { car_id, with } = event
                && let Some(driver) = self.drivers.iter_mut().find(|driver| driver.car == car_id)
            {
                let began = u32::from(!driver.is_done());
                *if with == Obstacle::Wall {
                    &mut driver.last_step.walls
                } else {
                    &mut driver.last_step.contacts
                } += began;
                driver.crashes += 1;
            }
        }
    }

    #[inline]
    fn judge(&mut self, options: &Options) {
        let world = self.game.world();
        let out_of_time = world.tick() - self.game.race().green_at() >= options.time_limit;
        self.is_over = true;
        for (index, driver) in self.drivers.iter_mut().enumerate().filter(|(_, driver)| !driver.is_done()) {
            let (car, (position, finished)) =
                (&world.cars()[driver.car as usize], standing(&self.game, driver.car));
            let (distance, is_opponent) =
                (car.distance(self.track.geometry()), index < options.policy_opponents);
            driver.last_step.metres += distance - std::mem::replace(&mut driver.distance, distance);
            driver.last_step.places_gained += std::mem::replace(&mut driver.position, position) - position;
            driver.terminated = car.status == Status::Disqualified
                || (car.status == Status::CoolDown && finished)
                || (options.ends_on_crash && driver.crashes > 0 && !is_opponent);
            driver.truncated = !driver.terminated && (out_of_time || car.status != Status::Racing);
            self.is_over &= is_opponent || driver.is_done();
        }
    }
}

/// A car's position from 1, and whether it has taken the flag.
#[inline]
fn standing(game: &Game, car: CarId) -> (i32, bool) {
    let (position, entrant) =
        (1..).zip(game.race().entrants()).find(|(_, it)| it.car == car).expect("it is in the race");
    (position, entrant.finished())
}
