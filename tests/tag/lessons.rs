//! Lessons' setups and goals.

use std::sync::Arc;

use botyard_core::lesson::{Grade, LessonHost, LessonSetup};
use botyard_core::tag::Arena;
use botyard_core::tag::host::{Host, describe};
use serde_json::{Value, json};

use crate::support::*;

/// On the range, robot 0 and robot 9, which stands opposite, keep to these commands.
fn run(goal: Value, commands: [Value; 2]) -> Grade {
    let setup = json!({"map": RANGE, "config": {"startingMoney": 1000}, "goal": goal});
    graded::<Host>(setup, &["Ada", "Bo"], |bot, message| {
        let mut command = commands[bot].clone();
        command["robotId"] = (9 * bot).into();
        match message["type"].as_str()? {
            "buy_phase" => Some(json!({"type": "buy", "orders": [{"robotId": 9 * bot, "item": "SMOKE"}]})),
            "tick" => Some(json!({"type": "commands", "commands": [command]})),
            _ => None,
        }
    })
}

fn fire(yaw: f64) -> Value {
    json!({"aimYaw": yaw, "shoot": true})
}

#[test]
fn kills_and_hits_count_for_the_right_team() {
    let goal = json!({"kills": 1, "unhurt": true, "withinSeconds": 15});
    assert_eq!(verdict(&run(goal.clone(), [fire(0.0), json!({})])), json!([true, ["met", "met", "met"]]));
    let hit = run(goal, [json!({}), fire(std::f64::consts::PI)]);
    assert_eq!(verdict(&hit), json!([false, ["open", "missed", "kept"]]));
    assert_eq!(hit.aims[1].progress, "robot 0 was hit");
}

#[test]
fn only_the_pupils_smoke_counts() {
    let (goal, smoke) =
        (json!({"smoke": true, "withinSeconds": 1}), json!({"deploy": {"type": "smoke", "x": 24, "z": 8}}));
    assert_eq!(run(goal.clone(), [smoke.clone(), json!({})]).passed, Some(true));
    assert_eq!(verdict(&run(goal, [json!({}), smoke])), json!([false, ["missed", "missed"]]));
}

#[test]
fn a_place_is_reached_by_enough_of_the_pupils_robots() {
    for (x, robots, passed) in [(18.5, 2, true), (18.5, 3, false), (28.5, 1, false)] {
        let goal = json!({"reach": {"at": [x, 11.5], "radius": 4, "robots": robots}, "withinSeconds": 1});
        assert_eq!(run(goal, [json!({}), json!({})]).passed, Some(passed));
    }
}

#[test]
fn a_bad_setup_is_refused_with_its_field() {
    for (setup, cause) in [
        (json!({"map": "moon"}), "map: \"moon\" is none of"),
        (json!({"config": {"lazerDamage": 1}}), "lazerDamage"),
        (json!({"goal": {"unhurt": true}}), "goal needs kills"),
        (json!({"goal": {"kills": 6}}), "goal.kills"),
    ] {
        assert_setup_refused::<Host>(setup, &["Ada"], cause);
    }
    assert_setup_refused::<Host>(json!({}), &["Ada", "Bo", "Cy"], "two teams at most");
}

#[test]
fn a_described_match_is_staged_as_it_was() {
    let arena = |setup: &str| -> Arc<Arena> {
        let (host, _) = Host::start_lesson(&LessonSetup::new(setup, &["Ada"]), 0.0).unwrap();
        host.venue().seat_of(LessonSetup::conn(0)).unwrap().0.contest().arena().clone()
    };
    for map in ["Industrial", RANGE] {
        let first = arena(&json!({"map": map, "config": {"laserDamage": 50}}).to_string());
        let second = arena(&describe(&first));
        assert!(first.config == second.config && first.map == second.map);
        assert!(describe(&second).contains("\"laserDamage\":50"));
    }
}
