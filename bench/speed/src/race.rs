//! A minute of racing.

use std::f64::consts::TAU;
use std::hint::black_box;
use std::sync::Arc;

use botyard_core::math::unit_vector;
use botyard_core::race::car::{CAR, Controls, STEER_MAX_RAD};
use botyard_core::race::event::Phase;
use botyard_core::race::model::CarModel;
use botyard_core::race::settings::Settings;
use botyard_core::race::track::{Track, TrackFile, shape};
use botyard_core::race::venue::Venue;
use botyard_core::race::world::World;
use botyard_core::race::{DT_S, TICK_RATE_HZ};

use crate::Workload;

pub fn default_track() -> Arc<Track> {
    Settings::default().setup.track
}

/// A wavy ring of 20 km, as wide and as finely divided as the default track.
pub fn long_track() -> Arc<Track> {
    let angles = (0..20_000).map(|n| TAU * f64::from(n) / 20_000.0);
    let ring = Vec::from_iter(angles.map(|at| unit_vector(at) * (3000.0 + 40.0 * libm::sin(40.0 * at))));
    let scale = 20_000.0 / shape::loop_length(&ring);
    let points = shape::resample(&Vec::from_iter(ring.iter().map(|point| point * scale)));
    let file = TrackFile::through("ring", &points, default_track().half_width(), 0);
    Arc::new(file.try_into().expect("the ring is a valid track"))
}

/// The world at the green flag, each tick's controls, and the world that they lead to.
fn house_race(track: Arc<Track>, cars: usize, car: CarModel) -> (World, Vec<Controls>, World) {
    let mut settings = Settings::default();
    (settings.setup.track, settings.setup.house_cars, settings.setup.laps) = (track, cars, 99);
    settings.setup.car = car;
    let mut venue = Venue::new(settings).expect("the settings are valid");
    venue.start_race().expect("there are cars");
    while venue.phase() != Phase::Racing {
        venue.step();
    }
    let (start, mut controls) = (venue.world().clone(), Vec::new());
    for _ in 0..60 * TICK_RATE_HZ {
        venue.step();
        controls.extend(venue.world().cars().iter().map(|car| car.applied));
    }
    (start, controls, venue.world().clone())
}

pub fn all_rules(track: Arc<Track>, cars: usize, car: CarModel) -> Workload {
    let (start, controls, end) = house_race(track, cars, car);
    Box::new(move || {
        let mut world = start.clone();
        for tick in black_box(&controls).chunks(cars) {
            (0..).zip(tick).for_each(|(car, &controls)| world.set_controls(car, controls));
            world.step();
        }
        assert_eq!(world.cars()[0].body, end.cars()[0].body, "the same race is run");
        controls.len()
    })
}

/// The protocol's four equations, on the controls that one car gets in [`all_rules`].
pub fn bare_equations() -> Workload {
    let (start, controls, end) = house_race(default_track(), 1, CarModel::Kinematic);
    Box::new(move || {
        let body = start.cars()[0].body;
        let (mut pos, mut heading, mut speed) = (body.pos, body.heading(), body.speed);
        for Controls { throttle, brake, steer } in black_box(&controls) {
            let push = throttle * CAR.a_max - brake * CAR.b_max - CAR.c_drag * speed;
            speed = (speed + push * DT_S).clamp(0.0, CAR.v_max);
            heading += speed / CAR.wheelbase * libm::tan(steer * STEER_MAX_RAD) * DT_S;
            pos += unit_vector(heading) * speed * DT_S;
        }
        assert!(pos.distance(end.cars()[0].body.pos) < 1e-6, "the same path is driven");
        controls.len()
    })
}
