//! Lessons' setups and goals.

use botyard_core::lesson::{Grade, LessonHost, LessonSetup};
use botyard_core::race::feed::Frame;
use botyard_core::race::host::describe;
use serde_json::{Value, json};

use crate::support::*;

/// The first of two cars drives straight, and brakes from `brake_at` metres. The second stands.
fn run(goal: Value, steer: f64, brake_at: f64) -> Grade {
    let track: Value =
        serde_json::from_str(&stadium(&[[-20.0, 2.0, 0.0], [-5.0, -6.0, 0.0]]).to_json(None)).unwrap();
    graded::<Host>(json!({"track": track, "goal": goal}), &["Ada", "Bo"], |bot, state| {
        let goes = bot == 0 && state["you"]["pos"][0].as_f64()? < brake_at;
        let (throttle, brake) = (u8::from(goes), u8::from(!goes));
        Some(
            json!({"type": "control", "tick": state["tick"], "throttle": throttle, "brake": brake, "steer": steer}),
        )
    })
}

#[test]
fn a_stop_counts_inside_its_box_only() {
    let goal = json!({"stopBetween": [60, 100], "withinSeconds": 15});
    assert_eq!(verdict(&run(goal.clone(), 0.0, 45.0)), json!([true, ["met", "met"]]));
    assert_eq!(verdict(&run(goal.clone(), 0.0, 99.0)), json!([false, ["missed", "kept"]]));
    let short = run(goal, 0.0, 10.0);
    assert_eq!((verdict(&short), short.seconds), (json!([false, ["missed", "missed"]]), 15.0));
}

#[test]
fn a_broken_rule_ends_the_attempt_at_once() {
    let wall = run(json!({"laps": 1, "clean": true}), 0.02, 999.0);
    assert_eq!(verdict(&wall), json!([false, ["open", "missed", "kept"]]));
    assert_eq!(wall.aims[1].progress, "hit the wall");
    let [at_once, later] =
        [-30, 50].map(|from| run(json!({"laps": 1, "maxOffset": 1, "offsetFrom": from}), 0.0, 999.0));
    assert_eq!([at_once.passed, later.passed], [Some(false); 2]);
    assert!(at_once.seconds < 0.1 && later.seconds > 2.0);
    assert_eq!(later.aims[1].progress, "worst 2.00 m");
}

#[test]
fn the_lead_must_be_held_when_the_other_tasks_are_done() {
    let goal = |from: i32| json!({"stopBetween": [from, 100], "lead": true, "withinSeconds": 15});
    assert_eq!(run(goal(60), 0.0, 45.0).passed, Some(true));
    assert_eq!(verdict(&run(goal(-18), 0.0, -16.0)), json!([false, ["met", "missed", "missed"]]));
}

#[test]
fn a_bad_setup_is_refused_with_its_field() {
    for (setup, cause) in [
        (json!({"version": 2}), "version must be 1"),
        (json!({"trak": "oval"}), "trak"),
        (json!({"track": "monza"}), "track: \"monza\" is none of"),
        (json!({"latency": {"Eve": {"delayMs": 20}}}), "no car is called \"Eve\""),
        (json!({"goal": {"clean": true}}), "goal needs laps"),
        (json!({"goal": {"stopBetween": [9, 1]}}), "in that order"),
        (json!({"goal": {"laps": 1, "withinSeconds": 0}}), "goal.withinSeconds"),
    ] {
        assert_setup_refused::<Host>(setup, &["Ada"], cause);
    }
    assert_setup_refused::<Host>(json!({"goal": {"laps": 1}}), &[], "needs code");
}

#[test]
fn a_described_race_is_staged_as_it_was() {
    let described = |setup: &str| {
        let (host, _) = Host::start_lesson(&LessonSetup::new(setup, &["Ada"]), 0.0).unwrap();
        describe(&host.venue().settings().setup, &Frame::of(host.venue()), &["Ada".into()])
    };
    for track in ["Harbour", "random:7:hard"] {
        let setup = json!({"Track": track, "laps": 7, "house_cars": 2, "latency": {"ada": {"delayMs": 200}}});
        let first = described(&setup.to_string());
        let read: Value = serde_json::from_str(&first).unwrap();
        assert_eq!(
            json!([read["laps"], read["houseCars"], read["latency"]["Ada"]["delayMs"]]),
            json!([7, 2, 200])
        );
        assert_eq!(described(&first), first);
    }
}

#[test]
fn a_lesson_takes_obstacles_a_start_and_ranges_and_a_race_describes_them_again() {
    let setup = json!({
        "track": "oval", "obstacles": [{"kind": "barrier", "s": 40, "length": 22}], "seed": 5,
        "start": {"distance": 10, "speed": [5, 10]}, "ranges": {"latency": [2, 3]},
        "sensors": {"raycast": {"anglesDeg": [0], "range": 50, "seesCars": true, "noise": 0.1}},
        "goal": {"laps": 1, "clean": true},
    });
    let grade = graded::<Host>(setup.clone(), &["Ada"], |_, state| {
        Some(json!({"type": "control", "tick": state["tick"]}))
    });
    assert_eq!((&*grade.aims[1].progress, grade.passed), ("hit a barrier", Some(false)));

    let start = |text: &str| Host::start_lesson(&LessonSetup::new(text, &["Ada"]), 0.0).unwrap().0;
    let first = start(&setup.to_string());
    let again = start(&describe(&first.venue().settings().setup, &Frame::of(first.venue()), &[]));
    assert_eq!(again.venue().settings().setup, first.venue().settings().setup);
}
