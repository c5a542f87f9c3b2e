//! The ranges that are drawn from for each race.

use std::collections::BTreeSet;

use botyard_core::link::ConnId;
use botyard_core::race::conditions::{Conditions, Ranges};
use botyard_core::race::settings::Settings;
use botyard_core::race::venue::{Outgoing, RacePlayback, Request};
use botyard_core::replay::Saving;
use botyard_core::replay::file::Replay;
use serde_json::{Value, json};

use crate::support::*;

fn varied() -> Value {
    json!({
        "seed": 4, "car": "grip", "start": "random", "ranges": {"mu": [0.6, 1.0], "latency": [2, 6], "rayNoise": [0.1, 0.5]},
        "sensors": {"raycast": {"anglesDeg": [0, 90], "range": 50, "seesCars": true}},
    })
}

#[test]
fn draws_cover_their_whole_range_and_no_more() {
    let ranges =
        Ranges::read(&json!({"MU": "0.7..0.73", "latency": [1, 3], "ray_noise": 0.25}), str::to_owned)
            .unwrap();
    let draws = Vec::from_iter((0..200).map(|race| Conditions::draw(&ranges, 1, race)));
    let seen = |part: fn(&Conditions) -> String| Vec::from_iter(BTreeSet::from_iter(draws.iter().map(part)));
    assert_eq!(seen(|it| it.mu.unwrap().to_string()), ["0.7", "0.71", "0.72", "0.73"]);
    assert_eq!(seen(|it| it.latency.unwrap().to_string()), ["1", "2", "3"]);
    assert_eq!(seen(|it| it.ray_noise.unwrap().to_string()), ["0.25"]);
}

#[test]
fn a_race_runs_on_what_was_drawn_and_sets_no_record_with_another_mu() {
    let mut settings = with_venue_file(varied(), settings(stadium(&[]), 1));
    settings.setup.laps = 2;
    let mut session = Session::racing(settings);
    let drawn = session.venue.conditions();
    assert_eq!(session.venue.world().model().grip_car().map(|car| car.mu), drawn.mu);
    session.run_until(20_000, |it| {
        it.cruise(0, 12.0, 0.0);
        it.finished()
    });
    assert_eq!(Some(session.you(0).latency), drawn.latency);
    assert!(session.results()[0].best_lap.is_some() && session.collisions(true) == 0);
    assert!(!session.sent.iter().any(|sent| matches!(sent, Outgoing::Record(_))));
}

#[test]
fn the_wire_tells_of_the_ranges_and_of_each_draw_even_to_a_latecomer() {
    let mut harness = hosted(with_venue_file(varied(), settings(stadium(&[]), 1)), Default::default());
    for conn in [1, 2] {
        harness.connect(conn, r#"{"type": "hello", "protocol": 0, "role": "driver"}"#);
        harness.wait(100);
    }
    let drawn = harness.host.venue().conditions();
    for conn in [1, 2] {
        let welcome = harness.messages(conn, "welcome").remove(0);
        assert_eq!(
            welcome["ranges"],
            json!({"mu": [0.6, 1.0], "latency": [2.0, 6.0], "rayNoise": [0.1, 0.5]})
        );
        assert_eq!(welcome["start"], json!({"distance": "random", "offset": "random", "speed": "random"}));
        assert_eq!(welcome["sensors"]["raycast"]["seesCars"], true);
        let told = Vec::from_iter(
            harness.messages(conn, "event").into_iter().filter(|it| it["event"] == "conditions"),
        );
        let expected = json!({"type": "event", "tick": told[0]["tick"], "event": "conditions", "mu": drawn.mu, "latency": drawn.latency, "rayNoise": drawn.ray_noise});
        assert_eq!(told, [expected]);
    }
}

#[test]
fn the_replay_of_a_later_race_has_its_draws_its_obstacles_and_its_rays() {
    let mut settings = with_venue_file(varied(), settings(with_obstacles(stadium(&[]), json!(20)), 1));
    settings.setup.house_cars = 2;
    let mut session = Session::new(settings);
    session.join("driver");
    session.run(200);
    session.venue.recorder().saving = Saving::Everything;
    session.venue.start_race().unwrap();
    session.request(ConnId(0), Request::Control { controls: FULL_THROTTLE, tick: None });
    session.run(400);

    let (file, mut last) = (session.venue.recorder().rest_of_file(), None);
    Replay::read(&file).unwrap().walk(|state: &RacePlayback| last = Some(state.clone())).unwrap();
    let rays =
        Vec::from_iter(session.venue.views().next().unwrap().1.rays.iter().map(|&metres| metres as f32));
    assert_eq!(last.unwrap().frame().car(2).unwrap().rays, rays);
}

#[test]
fn the_first_replay_with_obstacles_and_draws_still_plays() {
    verified::<RacePlayback>(include_bytes!("../fixtures/race-obstacles-v1.botyard"));
}

#[test]
fn a_bad_range_is_refused_by_name() {
    for (ranges, cause) in [
        (json!({"mu": [0.1, 1]}), "ranges.mu must be from 0.2 to 2"),
        (json!({"mu": [0.5, 1]}), "ranges.mu needs the car with grip"),
        (json!({"latency": [0, 3]}), "ranges.latency must be from 1 to 51"),
        (json!({"latency": [1, 2.5]}), "ranges.latency is in whole ticks"),
        (json!({"noise": 1}), "there are ranges for mu, latency and rayNoise"),
        (json!([1, 2]), "ranges: expected one JSON object"),
    ] {
        let mut settings = Settings::default();
        let refusal = settings
            .read_venue_file(&json!({ "ranges": ranges }).to_string())
            .and_then(|()| settings.check())
            .unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
