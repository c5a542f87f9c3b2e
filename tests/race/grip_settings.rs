//! Choosing the car, and what depends on that choice: the wire, records and replays.

use botyard_core::pace::Pace;
use botyard_core::race::model::CarModel;
use botyard_core::race::settings::Settings;
use botyard_core::race::track::circuits;
use botyard_core::race::venue::RacePlayback;
use serde_json::{Value, json};

use crate::support::*;

fn read(car: Value) -> Result<CarModel, String> {
    let mut settings = Settings::default();
    settings.read_venue_file(&json!({ "car": car }).to_string()).map(|()| settings.setup.car)
}

#[test]
fn a_venue_file_names_the_car_as_people_would_write_it() {
    for given in [json!("grip"), json!(" Grip"), json!({"model": "grip"}), json!({"MU": 1.3, "Aids": true})] {
        assert_eq!(read(given), Ok(grip_car()));
    }
    assert_eq!([json!(null), json!({})].map(read), [Ok(CarModel::Kinematic), Ok(CarModel::Kinematic)]);
    let wet = read(json!({"model": "grip", "mu": 0.7, "aids": false})).unwrap();
    assert_eq!((wet.describe(), read(wet.to_json())), ("grip car, mu 0.7, no aids".into(), Ok(wet)));
}

#[test]
fn a_wrong_car_is_refused_by_its_field() {
    for (given, words) in [
        (json!("slick"), r#""kinematic" or "grip""#),
        (json!({"mu": 9}), "car.mu"),
        (json!({"balance": 0}), "car.balance"),
        (json!({"aids": "maybe"}), "car.aids"),
        (json!({"mue": 1}), "mue"),
        (json!({"model": "kinematic", "mu": 1}), "has no mu"),
    ] {
        let error = read(given).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn each_setting_of_the_car_has_its_own_records_and_the_kinematic_car_keeps_the_tracks() {
    let track = circuits::ALL[0].track();
    let cars =
        [json!(null), json!("grip"), json!({"mu": 0.7}), json!({"balance": 1}), json!({"aids": false})];
    let boards = cars.map(|car| read(car).unwrap().board(&track).replace(&track.fingerprint(), ""));
    assert_eq!(
        boards,
        ["", ":grip:1.3:1.15:true", ":grip:0.7:1.15:true", ":grip:1.3:1:true", ":grip:1.3:1.15:false"]
    );
}

#[test]
fn house_cars_are_chosen_by_number_or_by_name() {
    let names = |choice: &str| {
        let mut settings = Settings::default();
        settings.setup.choose_house_cars(choice)?;
        let session = Session::new(settings);
        Ok::<_, String>(Vec::from_iter(session.venue.seats().iter().map(|seat| &*seat.name)).join(", "))
    };
    assert_eq!(names("4").unwrap(), "Tortoise, Rocket, Apex, Tortoise 2");
    assert_eq!(names("comet, APEX,apex").unwrap(), "Comet, Apex, Apex 2");
    assert!(names("apx").unwrap_err().contains("they are Tortoise, Rocket, Apex, Comet"));
    assert!(names("-1").unwrap_err().contains("a whole number"));
}

#[test]
fn a_race_with_grip_is_recorded_with_its_car() {
    let wet = read(json!({"mu": 0.9})).unwrap();
    let mut settings = with_car(wet, settings(circuits::named("oval").unwrap().track(), 2));
    settings.setup.house_cars = 1;
    let mut harness = hosted(settings, Pace::default());
    harness.connect(0, r#"{"type": "hello", "name": "Ada"}"#);
    while harness.files.first().is_none_or(|(_, open)| open.is_some()) {
        crate::recorded::cruise(&mut harness, 0, 27.0, 0.0);
        harness.wait(20);
    }
    let file = &harness.files[0].0;
    for bytes in [&file[..], include_bytes!("../fixtures/race-grip-v1.botyard")] {
        let timeline = verified::<RacePlayback>(bytes);
        assert_eq!(timeline.head().venue().world().model(), &wet);
        assert!(timeline.lines().back().unwrap().1.text.ends_with(" wins"));
    }
}
