//! Messages as JSON.

use botyard_core::pace::Pace;
use botyard_core::race::track::Track;
use serde_json::{Value, json};

use crate::support::*;

const HELLO: &str = r#"{"type": "hello"}"#;

fn practice() -> Harness<Host> {
    hosted(settings(stadium(&[]), 99), Pace::default())
}

#[test]
fn a_session_begins_with_the_pinned_messages() {
    let track = Track::from_json(include_str!("../fixtures/track-v1.json")).unwrap();
    let mut settings = settings(track.into(), 1);
    settings.read_venue_file(include_str!("../fixtures/venue-v1.json")).unwrap();
    let mut harness = hosted(settings, Pace::default());
    harness.connect(0, r#"{"type": "hello", "protocol": 0, "role": "driver", "name": "pin"}"#);
    harness.text(0, r#"{"type": "control", "tick": 0, "throttle": 1, "steer": 0.5}"#);
    harness.text(0, "{");
    harness.wait(20);
    let sent = Vec::from_iter(harness.sent.iter().map(|(_, _, bytes)| String::from_utf8_lossy(bytes)));
    assert_eq!(sent, Vec::from_iter(include_str!("../fixtures/race-session.jsonl").lines()));
}

#[test]
fn controls_are_read_as_python_and_javascript_write_them() {
    for (fields, applied) in [
        (r#""throttle": 7, "brake": -1, "steer": -3"#, [1.0, 0.0, -1.0]),
        (r#""throttle": NaN, "brake": null"#, [0.0, 0.0, 0.0]),
        (r#""throttle": Infinity, "brake": 1e999, "steer": -Infinity"#, [1.0, 1.0, -1.0]),
        (r#""steer": 0.25, "mood": {"is": [NaN]}"#, [0.0, 0.0, 0.25]),
    ] {
        let mut harness = practice();
        harness.connect(0, HELLO);
        harness.text(0, &format!(r#"{{"type": "control", {fields}}}"#));
        harness.wait(20);
        let [throttle, brake, steer] = applied;
        let expected = json!({"throttle": throttle, "brake": brake, "steer": steer});
        assert_eq!(harness.messages(0, "state")[0]["you"]["applied"], expected, "{fields}");
    }
}

#[test]
fn only_a_tick_that_has_passed_is_an_echo() {
    for (tick, latency) in [("3", 3), ("5.0", 1), ("6", 0), ("-1", 0), ("null", 0)] {
        let mut harness = practice();
        harness.connect(0, HELLO);
        harness.wait(100);
        harness.text(0, &format!(r#"{{"type": "control", "tick": {tick}}}"#));
        harness.wait(20);
        assert_eq!(harness.messages(0, "state")[5]["you"]["latency"], latency, "{tick}");
    }
}

#[test]
fn a_bad_first_message_is_fatal_and_a_later_one_is_not() {
    let deep = format!(r#"{{"type": "hello", "x": {}}}"#, "[".repeat(30_000));
    for (message, cause) in [
        ("[]", "JSON object"),
        ("{nope", "invalid JSON"),
        (&deep, "nested"),
        (r#"{"type": "hello", "protocol": 1}"#, "protocol 0"),
        (r#"{"type": "hello", "role": "marshal"}"#, "role"),
        (r#"{"type": "control", "steer": "left"}"#, "steer must be a number"),
    ] {
        let mut harness = practice();
        harness.connect(0, message);
        harness.connect(1, HELLO);
        harness.text(1, message);
        harness.wait(20);
        for conn in [0, 1] {
            assert!(
                harness.messages(conn, "error")[0]["message"].as_str().unwrap().contains(cause),
                "{cause}"
            );
        }
        assert!(harness.closed(0) && !harness.closed(1), "{cause}");
    }
}

#[test]
fn a_spectator_sees_every_car_and_no_secret() {
    let mut harness = practice();
    harness.connect(0, r#"{"type": "hello", "role": "spectator"}"#);
    harness.connect(1, HELLO);
    harness.wait(20);
    let (welcome, state) = (&harness.messages(0, "welcome")[0], &harness.messages(0, "state")[0]);
    assert_eq!([welcome.get("carId"), welcome.get("token"), state.get("you")], [None::<&Value>; 3]);
    assert_eq!(state["cars"][0]["name"], "driver-0");
    assert_eq!(harness.messages(0, "event")[0]["event"], "car_joined");
}
