//! House drivers and the racing line keep clear of obstacles.

use std::sync::Arc;

use botyard_core::math::unit_vector;
use botyard_core::race::line::RacingLine;
use botyard_core::race::model::CarModel;
use botyard_core::race::rectangle::Rectangle;
use botyard_core::race::track::random::{Difficulty, Seed};
use botyard_core::race::track::{Track, circuits};
use serde_json::json;

use crate::support::*;

/// A slalom, a gate, a lane of cones, and a barrier at an angle.
fn course() -> Arc<Track> {
    let barrier = |s: f64, d: f64, length: f64| json!({"kind": "barrier", "s": s, "d": d, "length": length});
    let mut obstacles =
        vec![barrier(100.0, 4.5, 11.0), barrier(150.0, -4.5, 11.0), barrier(200.0, 4.5, 11.0)];
    obstacles.extend([barrier(600.0, 6.5, 7.0), barrier(600.0, -6.5, 7.0)]);
    obstacles.extend((0..12).map(|n| json!({"kind": "cone", "s": 750 + 6 * n})));
    obstacles.push(json!({"kind": "barrier", "s": 1000, "d": 2, "length": 14, "angleDeg": 30}));
    with_obstacles(stadium(&[]), obstacles.into())
}

fn tracks() -> Vec<Arc<Track>> {
    let random = Difficulty::ALL.map(|difficulty| Arc::new(Seed { number: 5, difficulty }.track()));
    let roads = circuits::ALL.iter().filter(|it| it.name != "highlands").map(|it| it.track()).chain(random);
    let scattered =
        roads.enumerate().map(|(seed, road)| with_obstacles(road, json!({"count": 10, "seed": seed})));
    scattered.chain([course()]).collect()
}

/// How many times a car touched a wall or an obstacle, and how many penalties there were.
fn race(track: &Arc<Track>, car: CarModel, drivers: &str) -> (usize, usize) {
    let mut settings = with_car(car, settings(track.clone(), 1));
    settings.setup.choose_house_cars(drivers).unwrap();
    settings.setup.laps = 2;
    let mut session = Session::new(settings);
    session.run_until(30_000, |it| it.finished());
    assert!(session.results().iter().all(|result| !result.dnf), "{}", track.name());
    (session.collisions(true), session.penalised().len())
}

#[test]
fn the_usual_field_races_past_them_without_a_penalty() {
    for track in tracks() {
        assert_eq!(race(&track, CarModel::Kinematic, "3"), (0, 0), "{}", track.name());
        assert_eq!(race(&track, grip_car(), "tortoise,rocket,comet,apex"), (0, 0), "{}", track.name());
    }
}

#[test]
fn the_car_that_drives_flat_out_touches_none() {
    tracks()
        .iter()
        .for_each(|track| assert_eq!(race(track, CarModel::Kinematic, "comet").0, 0, "{}", track.name()));
}

#[test]
fn the_racing_line_goes_round_them() {
    for track in tracks() {
        for point in RacingLine::find(&track, &grip_car()).points() {
            let car = Rectangle::of_car(point.pos, unit_vector(point.heading));
            assert_eq!(
                track.obstacle_under(&car, track.place_at(point.s, point.d)),
                None,
                "{} at {}",
                track.name(),
                point.s
            );
        }
    }
}
