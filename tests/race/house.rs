//! The house drivers.

use std::sync::Arc;

use botyard_core::link::ConnId;
use botyard_core::math::uniform;
use botyard_core::race::car::Controls;
use botyard_core::race::line::RacingLine;
use botyard_core::race::model::CarModel;
use botyard_core::race::settings::Settings;
use botyard_core::race::track::circuits;
use botyard_core::race::venue::Outgoing;
use botyard_core::race::wheel::WheelInput;

use crate::support::*;

fn house_race(circuit: &circuits::Circuit, cars: usize, laps: u32) -> Session {
    let mut settings = Settings::default();
    (settings.setup.track, settings.setup.house_cars, settings.setup.laps) = (circuit.track(), cars, laps);
    let mut session = Session::new(settings);
    session.run_until(100_000, |it| it.finished());
    session
}

#[test]
fn eight_house_cars_race_ten_clean_laps_on_each_circuit() {
    for circuit in circuits::ALL {
        let session = house_race(circuit, 8, 10);
        let passes = session.sent.iter().filter(|sent| matches!(sent, Outgoing::Overtook { .. })).count();
        let (walls, contacts) = (session.collisions(true), session.collisions(false) / 2);
        assert_eq!((walls, contacts), (0, 0), "{}", circuit.name);
        assert!(passes >= 8, "{}: {passes} passes", circuit.name);
        assert_eq!(session.results()[0].laps, 10);
        assert!(session.results().iter().all(|result| !result.dsq && !result.dnf), "{}", circuit.name);
    }
}

#[test]
fn a_full_grid_of_house_cars_finishes_without_a_wall_or_a_black_flag() {
    for circuit in circuits::ALL {
        let session = house_race(circuit, 32, 1);
        assert_eq!(session.collisions(true), 0, "{}", circuit.name);
        assert!(session.results().iter().all(|result| !result.dnf), "{}", circuit.name);
    }
}

#[test]
fn house_cars_get_round_a_car_that_is_parked_in_practice() {
    let mut nudged = 0;
    for (circuit, spot) in circuits::ALL.iter().flat_map(|circuit| (0..6).map(move |spot| (circuit, spot))) {
        let mut file = circuit.track().file_with_grid(4);
        let d = f64::from(spot % 3 - 1) * (file.half_width - 2.0) / 2.0;
        let parked = circuit.track().slot_at(f64::from(spot) * 61.0, d).body;
        file.grid_slots.push([parked.pos.x, parked.pos.y, parked.heading()]);
        let mut settings = settings(Arc::new(file.try_into().unwrap()), 99);
        settings.setup.house_cars = 4;
        let mut session = Session::new(settings);
        session.join("parked");
        session.run_until(12_000, |it| (0..4).all(|car| it.you(car).lap >= 2));
        nudged += usize::from(session.collisions(false) > 0);
    }
    assert!(nudged <= 1, "house cars touched in {nudged} of the 36 places");
}

#[test]
fn comet_laps_within_two_percent_of_the_shortest_path_at_top_speed() {
    for circuit in circuits::ALL {
        let mut settings = settings(circuit.track(), 1);
        settings.setup.laps = 2;
        settings.setup.choose_house_cars("comet").unwrap();
        let mut session = Session::new(settings);
        session.run_until(20_000, |it| it.finished());
        let shortest = RacingLine::find(&circuit.track(), &CarModel::Kinematic).length();
        assert!(session.results()[0].best_lap.unwrap() < 1.02 * shortest / 60.0, "{}", circuit.name);
    }
}

#[test]
fn house_drivers_speak() {
    let mut session = Session::new(Settings::default());
    session.run_until(500, |it| it.venue.seats().iter().any(|seat| seat.saying(it.venue.tick()).is_some()));
}

/// Holds the throttle, sees the road 0.3 s late, presses keys fully or not at all, and often errs.
#[test]
fn a_clumsy_person_laps_each_circuit_cleanly_with_the_assist() {
    for circuit in circuits::ALL {
        let (page, track) = (ConnId(9), circuit.track());
        let mut session = Session::new(settings(track.clone(), 99));
        session.venue.take_wheel(page).unwrap();
        let mut seen = Vec::new();
        session.run_until(15_000, |it| {
            seen.push(it.you(0).clone());
            let (you, tick) = (&seen[seen.len().saturating_sub(15).min(seen.len() - 1)], it.venue.tick());
            let to_road = (track.pose(you.s + 10.0 + 0.8 * you.speed, 0.0).0 - you.pos).normalize();
            let error = botyard_core::math::unit_vector(you.heading).perp_dot(to_road);
            let error = error + 0.5 * (uniform([tick / 20, 0, 0, 0]) - 0.5);
            let steer = if error.abs() < 0.1 { 0.0 } else { error.signum() };
            it.venue
                .turn_wheel(page, WheelInput { controls: Controls { steer, ..FULL_THROTTLE }, assist: true });
            it.you(0).lap == 2
        });
        assert_eq!(session.collisions(true), 0, "{}", circuit.name);
    }
}
