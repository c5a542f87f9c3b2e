//! Scripted runs: `--races`, `--matches` and their results files.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

const RACES: &str = "race --headless --speed max --track oval --laps 1 --start-delay 0 --cooldown 0";

fn results_in(folder: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(folder.join("results.json")).unwrap()).unwrap()
}

fn start(args: &str, folder: &Path) -> Bridge {
    Bridge::with_data_dir(&format!("{args} --results {}", folder.join("results.json").display()), folder)
}

fn house_races(seed: u64) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let mut bridge = start(&format!("{RACES} --races 2 --bots 2 --seed {seed}"), folder.path());
    assert!(bridge.process.wait().unwrap().success());
    results_in(folder.path())
}

#[test]
fn a_seed_always_gives_the_same_file_and_another_seed_other_races() {
    let results = house_races(7);
    assert_eq!(results, serde_json::from_str::<Value>(include_str!("../fixtures/results-v1.json")).unwrap());
    assert_ne!(results["races"][0], results["races"][1]);
    assert_ne!(results["races"][0], house_races(8)["races"][0]);
}

#[test]
fn the_races_wait_for_their_driver_and_the_file_has_what_the_wire_said() {
    let folder = tempfile::tempdir().unwrap();
    let mut bridge =
        start(&format!("{RACES} --lockstep --races 2 --bots 1 --min-drivers 2 --obstacles 3"), folder.path());
    let (mut driver, mut finishes) = (bridge.driver("Ada"), Vec::new());
    assert_eq!(driver.next("state")["tick"], 1);
    driver.send(json!({"type": "control", "tick": 1}));
    while finishes.len() < 2 {
        let message: Value = serde_json::from_str(driver.0.read().unwrap().to_text().unwrap()).unwrap();
        if message["type"] == "state" {
            _ = driver.0.send(json!({"type": "control", "tick": message["tick"]}).to_string().into());
        }
        finishes.extend(message.get("results").cloned());
    }
    assert!(bridge.process.wait().unwrap().success());

    let races = results_in(folder.path())["races"].as_array().unwrap().clone();
    assert_eq!(Vec::from_iter(races.iter().map(|race| race["results"].clone())), finishes);
    assert_ne!(races[0]["replay"], races[1]["replay"]);
    for race in races {
        let (verified, said) =
            run_in(folder.path(), &format!("replay verify replays/{}", race["replay"].as_str().unwrap()));
        assert!(verified, "{said}");
    }
}

#[test]
fn matches_count_whether_they_finish_or_are_aborted() {
    let folder = tempfile::tempdir().unwrap();
    let mut bridge = start(
        "tag --headless --house --rounds 1 --round-ticks 5 --buy-timeout 0 --matches 2 --seed 3",
        folder.path(),
    );
    let play = |ticks: u32| {
        let mut agent = Client::open(bridge.port, "/", &[]).unwrap();
        agent.send(json!({"type": "register", "name": "Bob"}));
        for _ in 0..ticks {
            agent.next("tick");
            agent.send(json!({"type": "commands", "commands": []}));
        }
        agent
    };
    let told = play(5).next("match_end");
    drop(play(2));
    assert!(bridge.process.wait().unwrap().success());

    let results = results_in(folder.path());
    let [finished, aborted] = [0, 1].map(|n| &results["matches"][n]);
    assert_eq!(
        (&results["game"], &results["seed"], &results["complete"]),
        (&json!("tag"), &json!(3), &json!(true))
    );
    assert_eq!((&finished["result"], &finished["aborted"]), (&told["result"], &Value::Null));
    assert!(aborted["aborted"].as_str().unwrap().contains("agent disconnected"));
    assert!(folder.path().join("replays").join(finished["replay"].as_str().unwrap()).exists());
}

#[test]
fn a_run_that_is_stopped_writes_what_it_has_and_fails() {
    let folder = tempfile::tempdir().unwrap();
    let mut bridge = start(&format!("{RACES} --races 3 --bots 0"), folder.path());
    bridge.signal("-INT");
    assert!(!bridge.process.wait().unwrap().success());
    let results = results_in(folder.path());
    assert_eq!((&results["complete"], &results["races"]), (&json!(false), &json!([])));
}

#[test]
fn a_run_that_could_not_end_well_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for (args, cause) in [
        ("race --races 1", "--races needs --headless"),
        ("tag --matches 1", "--matches needs --headless"),
        ("race --headless --results out.json", "--races <N>"),
        ("race --headless --races 1 --min-drivers 40", "no race would start"),
        ("race --headless --races 1 --results no/such.json", "--results no/such.json cannot be written"),
        ("race --headless --races 1 --results .", "cannot be written"),
    ] {
        let (succeeded, said) =
            run_in(folder.path(), &format!("{args} --port 0 --page-port 0 --no-open --data-dir data"));
        assert!(!succeeded && said.contains(cause), "{args}: {said}");
    }
}
