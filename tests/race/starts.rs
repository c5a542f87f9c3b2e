//! A start anywhere.

use botyard_core::math::Vec2;
use botyard_core::race::event::{Event, Phase};
use botyard_core::race::settings::Settings;
use botyard_core::race::track::circuits;
use botyard_core::race::venue::{BareRace, Outgoing};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

fn started(start: Value, drivers: usize) -> Session {
    Session::racing(with_venue_file(json!({ "start": start }), settings(stadium(&[]), drivers)))
}

fn drive_to_the_flag(session: &mut Session) {
    session.run_until(20_000, |it| {
        it.cruise(0, 30.0, 0.0);
        it.finished()
    });
}

#[test]
fn the_last_car_starts_where_it_is_told_and_the_others_ahead_of_it() {
    let session = started(json!({"distance": 100, "offset": -4, "speed": 20}), 3);
    let places = [0, 1, 2].map(|car| session.you(car).pos);
    assert_eq!(places, [Vec2::new(132.0, -2.5), Vec2::new(116.0, 2.5), Vec2::new(100.0, -4.0)]);
    assert!((0..3).all(|car| session.you(car).vel == Vec2::new(20.0, 0.0)));
}

#[test]
fn a_car_that_joins_in_the_countdown_lines_up_behind() {
    let mut session =
        Session::new(with_venue_file(json!({"start": {"distance": 100}}), settings(stadium(&[]), 1)));
    session.join("first");
    session.run_until(10, |it| it.venue.phase() == Phase::Countdown);
    session.join("second");
    assert_eq!(session.you(1).pos.x, 94.0);
}

#[test]
fn a_first_lap_that_begins_after_the_line_counts_but_has_no_time() {
    let mut session = started(json!({"distance": 1400}), 1);
    drive_to_the_flag(&mut session);
    let result = &session.results()[0];
    assert!(
        (result.laps, result.best_lap, result.dnf) == (1, None, false) && result.time < 10.0,
        "{result:?}"
    );
}

#[test]
fn the_first_lap_of_a_rolling_start_is_timed_but_is_no_record() {
    for (speed, is_record) in [(0, true), (30, false)] {
        let mut session = started(json!({"distance": -20, "speed": speed}), 1);
        drive_to_the_flag(&mut session);
        assert!(session.events().any(|event| matches!(event, Event::Lap { .. })));
        assert_eq!(session.sent.iter().any(|sent| matches!(sent, Outgoing::Record(_))), is_record);
    }
}

#[test]
fn each_race_draws_its_own_start_and_the_seed_fixes_them_all() {
    let starts = |seed: u64| {
        let file = json!({"seed": seed, "start": {"Distance": "100 to 200", "speed": [5, 10]}});
        let mut session = Session::racing(with_venue_file(file, settings(stadium(&[]), 1)));
        [(); 3].map(|()| {
            session.venue.start_race().unwrap();
            session.run(1);
            assert!(
                (100.0..=200.0).contains(&session.you(0).s) && (5.0..=10.0).contains(&session.you(0).speed)
            );
            session.you(0).s
        })
    };
    assert_eq!(starts(1), starts(1));
    assert!(starts(1)[0] != starts(1)[1] && starts(1)[0] != starts(2)[0]);
}

#[test]
fn a_bad_start_is_refused_by_name() {
    for (start, cause) in [
        (json!("anywhere"), r#"start must be "grid", "random""#),
        (json!({"s": 5}), r#"start has no "s""#),
        (json!({"speed": 61}), "start.speed must be from 0 to 60, not 61"),
        (json!({"speed": [9, 3]}), "start.speed must have its lower end first"),
        (json!({"offset": [1, 2, 3]}), "start.offset cannot be [1,2,3]"),
        (json!({"distance": "nan"}), "start.distance must be from"),
    ] {
        let refusal =
            Settings::default().read_venue_file(&json!({ "start": start }).to_string()).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_random_start_is_on_the_road_in_order_and_clear_of_everything(seed: u64, circuit in 0..6_usize, cars in 1..9_usize) {
        let track = with_obstacles(circuits::ALL[circuit].track(), json!({"count": 12, "seed": seed % 1000}));
        let file = json!({"seed": seed, "start": "random", "car": "grip"});
        let race = BareRace::new(&with_venue_file(file, settings(track.clone(), cars)), cars);
        let mut ahead = track.length();
        for car in race.world().cars() {
            prop_assert!(!car.ghosted && track.overhang(&car.body, car.place).is_none());
            prop_assert_eq!(track.obstacle_under(&(&car.body).into(), car.place), None);
            prop_assert!(car.distance(&track) < ahead && car.laps.completed() == 0);
            ahead = car.distance(&track);
        }
    }
}
