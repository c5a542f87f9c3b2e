//! A venue with scripted drivers, and tracks to put it on.

use std::sync::Arc;

use botyard_core::link::ConnId;
use botyard_core::math::Vec2;
use botyard_core::pace::Pace;
use botyard_core::race::car::{Controls, pursuit_curvature};
use botyard_core::race::event::{Event, Obstacle, Phase, RaceResult};
use botyard_core::race::grip::GripCar;
pub use botyard_core::race::host::Host;
use botyard_core::race::model::CarModel;
use botyard_core::race::settings::Settings;
use botyard_core::race::track::{Track, TrackFile};
use botyard_core::race::venue::{Hello, Outgoing, Request, Venue};
use botyard_core::race::view::You;
use botyard_core::race::{CarId, Tick};

pub use crate::common::*;

pub const FULL_THROTTLE: Controls = Controls { throttle: 1.0, brake: 0.0, steer: 0.0 };

pub fn track(centerline: Vec<Vec2>, half_width: f64, grid_slots: &[[f64; 3]]) -> Arc<Track> {
    let (name, grid_slots) = ("test".into(), grid_slots.to_vec());
    Arc::new(
        TrackFile { name, version: 1, half_width, centerline, start_finish: 0, grid_slots }
            .try_into()
            .unwrap(),
    )
}

/// Its line is at the origin, half-way along a straight of 600 m that runs east.
pub fn stadium(grid_slots: &[[f64; 3]]) -> Arc<Track> {
    let bend = |centre: Vec2, from: f64| {
        (0..=60).map(move |i| {
            centre + botyard_core::math::unit_vector((from + 3.0 * f64::from(i)).to_radians()) * 50.0
        })
    };
    let points = [Vec2::ZERO].into_iter().chain(bend(Vec2::new(300.0, 50.0), -90.0));
    track(points.chain(bend(Vec2::new(-300.0, 50.0), 90.0)).collect(), 10.0, grid_slots)
}

/// No house cars, and a countdown as soon as `min_drivers` are there.
pub fn settings(track: Arc<Track>, min_drivers: usize) -> Settings {
    let mut settings = Settings::default();
    (settings.setup.track, settings.setup.house_cars, settings.setup.laps) = (track, 0, 1);
    (settings.min_drivers, settings.start_delay) = (min_drivers, 0);
    settings
}

pub fn grip_car() -> CarModel {
    CarModel::Grip(GripCar::default())
}

pub fn with_car(car: CarModel, mut settings: Settings) -> Settings {
    settings.setup.car = car;
    settings
}

pub fn hosted(settings: Settings, pace: Pace) -> Harness<Host> {
    Harness::resume(Host::opening(settings, pace).unwrap(), 0.0)
}

pub struct Session {
    pub venue: Venue,
    /// Everything but the states.
    pub sent: Vec<Outgoing>,
    connections: u64,
}

impl Session {
    pub fn new(settings: Settings) -> Self {
        Self { venue: Venue::new(settings).unwrap(), sent: Vec::new(), connections: 0 }
    }

    /// A race at its green flag. Driver n has connection n and car n.
    pub fn racing(settings: Settings) -> Self {
        let drivers = settings.min_drivers;
        let mut session = Self::new(settings);
        for n in 0..drivers {
            session.join(&format!("driver {n}"));
        }
        session.run_until(200, |it| it.venue.phase() == Phase::Racing);
        session
    }

    pub fn join(&mut self, name: &str) -> ConnId {
        self.hello(Hello { name: Some(name.into()), ..Hello::default() })
    }

    /// The token of connection n is `token n`.
    pub fn hello(&mut self, hello: Hello) -> ConnId {
        let conn = ConnId(self.connections);
        self.connections += 1;
        self.venue.handle_open(conn, format!("token {}", conn.0));
        self.request(conn, Request::Hello(hello));
        conn
    }

    pub fn request(&mut self, conn: ConnId, request: Request) {
        self.venue.handle_request(conn, request);
        self.collect();
    }

    pub fn control(&mut self, car: CarId, controls: Controls) {
        self.request(ConnId(car.into()), Request::Control { controls, tick: Some(self.venue.tick()) });
    }

    /// Steers for the offset `d` at `speed`, for one tick.
    pub fn cruise(&mut self, car: CarId, speed: f64, d: f64) {
        let you = self.you(car);
        let (target, _) = self.venue.world().track().pose(you.s + 5.0 + 0.25 * you.speed, d);
        self.control(
            car,
            Controls::aiming_for(you.speed, speed, 0.2, pursuit_curvature(you.pos, you.heading, target)),
        );
    }

    pub fn run(&mut self, ticks: Tick) {
        for _ in 0..ticks {
            self.venue.step();
            self.collect();
        }
    }

    /// Calls `done`, which may drive, before each step. Returns how many steps it took.
    #[track_caller]
    pub fn run_until(&mut self, limit: Tick, mut done: impl FnMut(&mut Self) -> bool) -> Tick {
        for ticks in 0..=limit {
            if done(self) {
                return ticks;
            }
            self.run(1);
        }
        panic!("not done after {limit} ticks");
    }

    pub fn you(&self, car: CarId) -> &You {
        self.venue.seat(car).unwrap().you()
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.sent
            .iter()
            .filter_map(|sent| if let Outgoing::Event { event, .. } = sent { Some(event) } else { None })
    }

    /// A contact between two cars counts twice.
    pub fn collisions(&self, with_wall: bool) -> usize {
        let counts = |event: &&Event| matches!(event, Event::Collision { with, .. } if (*with == Obstacle::Wall) == with_wall);
        self.events().filter(counts).count()
    }

    pub fn penalised(&self) -> Vec<CarId> {
        let car =
            |event: &Event| if let Event::Penalty { car_id, .. } = event { Some(*car_id) } else { None };
        self.events().filter_map(car).collect()
    }

    pub fn finished(&self) -> bool {
        self.venue.phase() == Phase::Finished
    }

    pub fn results(&self) -> &[RaceResult] {
        let results = self
            .events()
            .rev()
            .find_map(|it| if let Event::Finish { results } = it { Some(results) } else { None });
        results.expect("a race has finished")
    }

    pub fn collect(&mut self) {
        self.sent.extend(std::iter::from_fn(|| self.venue.poll()).filter(|sent| *sent != Outgoing::States));
    }
}

/// The same road with the obstacles of a track file.
pub fn with_obstacles(track: Arc<Track>, obstacles: serde_json::Value) -> Arc<Track> {
    Track::clone(&track).with_obstacles_of(&obstacles).unwrap().into()
}

pub fn with_venue_file(file: serde_json::Value, mut settings: Settings) -> Settings {
    settings.read_venue_file(&file.to_string()).unwrap();
    settings
}
