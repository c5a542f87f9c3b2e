//! The house drivers, and people, in the car with grip.

use std::sync::Arc;

use botyard_core::link::ConnId;
use botyard_core::math::unit_vector;
use botyard_core::race::car::Controls;
use botyard_core::race::settings::Settings;
use botyard_core::race::track::random::{Difficulty, Seed};
use botyard_core::race::track::{Track, circuits};
use botyard_core::race::venue::Outgoing;
use botyard_core::race::wheel::WheelInput;

use crate::support::*;

fn race(track: Arc<Track>, house: &str, laps: u32, drivers: usize) -> Settings {
    let mut settings = with_car(grip_car(), settings(track, 1));
    settings.setup.choose_house_cars(house).unwrap();
    (settings.setup.laps, settings.min_drivers) = (laps, settings.setup.house_cars + drivers);
    settings
}

#[test]
fn they_make_a_ladder_whose_top_is_within_five_percent_of_tumftms_lap() {
    for (name, peer_s) in crate::line::TUMFTM_LAPS {
        let mut session =
            Session::new(race(circuits::named(name).unwrap().track(), "apex comet rocket tortoise", 2, 0));
        session.run_until(30_000, |it| it.finished());
        let laps = Vec::from_iter((0..4).map(|car| session.you(car).best_lap.unwrap()));
        assert!(laps[0] < 1.05 * peer_s && laps.is_sorted() && laps[3] > 1.25 * laps[0], "{name}: {laps:?}");
    }
}

#[test]
fn from_behind_the_best_always_gets_past_the_slowest_and_nearly_always_wins() {
    let mut winners = Vec::new();
    for circuit in circuits::ALL {
        for grid in ["tortoise apex", "rocket apex", "tortoise apex rocket"] {
            let mut session = Session::new(race(circuit.track(), grid, 3, 0));
            session.run_until(40_000, |it| it.finished());
            winners.push(session.results()[0].name.to_string());
        }
    }
    winners.retain(|name| name != "Apex");
    assert!(winners.is_empty() || winners == ["Rocket"], "{winners:?}");
}

/// `make bench-rivals` runs twenty such races, of five laps.
#[test]
fn eight_of_them_overtake_cleanly_on_random_circuits() {
    for (number, difficulty) in (0..).zip(Difficulty::ALL) {
        let mut session = Session::new(race(Seed { number, difficulty }.track().into(), "8", 3, 0));
        session.run_until(50_000, |it| it.finished());
        let passes = session.sent.iter().filter(|sent| matches!(sent, Outgoing::Overtook { .. })).count();
        assert_eq!([session.collisions(true), session.collisions(false)], [0, 0], "seed {number}");
        assert!(passes >= 8, "seed {number}: {passes} passes");
    }
}

#[test]
fn they_get_past_a_car_that_crawls_or_brakes_in_front_of_them() {
    let crawls: fn(u64) -> f64 = |_| 3.0;
    let brakes: fn(u64) -> f64 = |tick| if tick % 400 < 250 { 13.0 } else { 0.0 };
    for (circuit, (speed, d)) in
        circuits::ALL.iter().flat_map(|it| [(it, (crawls, 0.0)), (it, (brakes, 1.5))])
    {
        let mut session = Session::new(race(circuit.track(), "3", 3, 1));
        session.join("slow");
        session.run_until(40_000, |it| {
            it.cruise(3, speed(it.venue.tick()), d);
            (0..3).all(|car| it.you(car).lap >= 2)
        });
        assert!(session.you(3).lap < 2, "{}", circuit.name);
        assert_eq!([session.collisions(true), session.collisions(false)], [0, 0], "{}", circuit.name);
    }
}

#[test]
fn a_driver_that_never_lifts_loses_on_every_circuit() {
    for circuit in circuits::ALL {
        let mut session = Session::new(race(circuit.track(), "apex", 3, 1));
        session.join("flat out");
        session.run_until(40_000, |it| {
            it.cruise(1, 99.0, 0.0);
            it.finished()
        });
        assert_eq!(&*session.results()[0].name, "Apex", "{}", circuit.name);
    }
}

/// Each key is down or up, by what the person saw 200 ms before. They brake for a bend that they see coming.
#[test]
fn harbour_is_lapped_by_keys_that_are_pressed_late() {
    for assist in [true, false] {
        let (page, track) = (ConnId(9), circuits::named("harbour").unwrap().track());
        let mut session = Session::new(with_car(grip_car(), settings(track.clone(), 99)));
        session.venue.take_wheel(page).unwrap();
        let mut seen = Vec::new();
        session.run_until(15_000, |it| {
            seen.push(it.you(0).clone());
            let you = &seen[seen.len().saturating_sub(11)];
            let towards = |ahead_m: f64| {
                unit_vector(you.heading).perp_dot((track.pose(you.s + ahead_m, 0.0).0 - you.pos).normalize())
            };
            let (error, bends) =
                (towards(6.0 + 0.5 * you.speed), towards(20.0 + 1.5 * you.speed).abs() > 0.2);
            let speed = if assist {
                99.0
            } else if bends {
                11.0
            } else {
                18.0
            };
            let controls = Controls {
                throttle: f64::from(you.speed < speed),
                brake: f64::from(you.speed > speed + 3.0),
                steer: if error.abs() < 0.08 { 0.0 } else { error.signum() },
            };
            it.venue.turn_wheel(page, WheelInput { controls, assist });
            it.you(0).lap == 2
        });
        assert_eq!(session.collisions(true), 0, "assist: {assist}");
    }
}
