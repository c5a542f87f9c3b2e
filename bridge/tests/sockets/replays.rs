//! Saving replays, and the `replay` command.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::*;

const RACE: &[u8] = include_bytes!("../../../tests/fixtures/race-v1.botyard");
const MATCH: &[u8] = include_bytes!("../../../tests/fixtures/tag-v1.botyard");
const QUICK_RACE: &str =
    "race --headless --lockstep --speed max --bots 1 --start-delay 0 --track oval --laps 1";

fn replay_command(folder: &Path, args: &str) -> (bool, String) {
    run_in(folder, &format!("replay {args}"))
}

/// Sits on the grid while the house car races. Returns the tick that it has left unanswered.
fn sit_until(driver: &mut Client, done: impl Fn(&serde_json::Value) -> bool) -> serde_json::Value {
    loop {
        let state = driver.next("state");
        if done(&state) {
            return state["tick"].clone();
        }
        driver.send(json!({"type": "control", "tick": state["tick"]}));
    }
}

#[test]
fn a_race_and_a_match_are_saved_and_verify() {
    let folder = tempfile::tempdir().unwrap();
    let race = Bridge::with_data_dir(QUICK_RACE, folder.path());
    sit_until(&mut race.driver("Ada\u{1b}"), |state| state["session"] == "finished");
    let tag = Bridge::with_data_dir(
        "tag --headless --house --rounds 1 --round-ticks 20 --buy-timeout 0",
        folder.path(),
    );
    let mut agent = Client::open(tag.port, "/", &[]).unwrap();
    agent.send(json!({"type": "register", "name": "Bob"}));
    for _ in 0..20 {
        agent.next("tick");
        agent.send(json!({"type": "commands", "commands": []}));
    }
    for (bridge, report) in [(race, r"Ada\u{1b}, Tortoise on oval."), (tag, "all 20 ticks match. Bob, House")]
    {
        let line = bridge.says("Replay: ");
        let (verified, said) =
            replay_command(folder.path(), &format!("verify {}", &line["Replay: ".len()..]));
        assert!(verified && said.contains(report) && said.lines().count() == 1, "{said}");
    }
}

#[test]
fn a_killed_bridge_leaves_a_replay_that_plays_as_far_as_it_goes() {
    let folder = tempfile::tempdir().unwrap();
    let bridge = Bridge::with_data_dir(QUICK_RACE, folder.path());
    let mut driver = bridge.driver("Ada");
    sit_until(&mut driver, |state| state["tick"].as_u64() > Some(600));
    while !ask(&bridge, "GET /replays", None, "").contains("\"place\":\"oval\"") {}
    drop(bridge);
    let file = fs::read_dir(folder.path().join("replays")).unwrap().next().unwrap().unwrap().path();
    let (verified, said) = replay_command(folder.path(), &format!("verify {}", file.display()));
    assert!(verified && said.contains("cut short"), "{said}");
}

#[test]
fn the_replay_that_is_being_recorded_is_marked_and_cannot_be_removed() {
    let folder = tempfile::tempdir().unwrap();
    let bridge = Bridge::with_data_dir(QUICK_RACE, folder.path());
    let mut driver = bridge.driver("Ada");
    for (session, is_open, answer) in
        [("racing", true, "still being recorded"), ("finished", false, "200 OK")]
    {
        let tick = sit_until(&mut driver, |state| state["session"] == session);
        let listed = loop {
            let answer = ask(&bridge, "GET /replays", None, "");
            let list: serde_json::Value = serde_json::from_str(answer.lines().last().unwrap()).unwrap();
            if list[0]["recording"]["isOpen"] == is_open {
                break list[0].clone();
            }
        };
        assert_eq!(listed["finished"], !is_open);
        let request = format!("DELETE /replays/{}", listed["name"].as_str().unwrap());
        assert!(ask(&bridge, &request, Some("localhost"), "").contains(answer));
        driver.send(json!({"type": "control", "tick": tick}));
    }
}

#[test]
fn verify_and_export_fail_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let flipped = [&RACE[..30_000], &[!RACE[30_000]], &RACE[30_001..]].concat();
    for (name, bytes) in [("race", RACE), ("match", MATCH), ("flipped", &flipped), ("text", b"x,y")] {
        fs::write(folder.join(name), bytes).unwrap();
    }
    for (args, cause) in [
        ("verify flipped", "replay flipped: it is damaged: it has a wrong checksum"),
        ("verify text", "not a Botyard replay"),
        ("verify absent", "cannot be read"),
        ("export race --car Eve -o out.csv", "no player is \"Eve\"; give --player one of 0 (Tortoise), "),
        ("export race --car 2 -o absent/out.csv", "cannot be written"),
        ("export race --car 2 -o ./race", "is the file that was read"),
    ] {
        let (succeeded, said) = replay_command(folder, args);
        assert!(!succeeded && said.contains(cause) && said.lines().count() == 1, "{said}");
    }
    for (args, heading) in [("race --car ada", "speed_m_s"), ("match --robot 7", "turret_yaw_rad")] {
        assert!(replay_command(folder, &format!("export {args} -o out.csv")).0);
        let table = fs::read_to_string(folder.join("out.csv")).unwrap();
        assert!(table.lines().next().unwrap().contains(heading) && table.lines().count() > 1000);
    }
}

#[test]
fn a_full_or_blocked_folder_is_reported_and_racing_goes_on() {
    let [full, blocked] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::create_dir(full.path().join("replays")).unwrap();
    fs::File::create(full.path().join("replays/old.botyard")).unwrap().set_len(2_000_000_000).unwrap();
    fs::write(blocked.path().join("replays"), "").unwrap();
    for (folder, cause) in [(&full, "holds 2 GB"), (&blocked, "cannot be read")] {
        let bridge = Bridge::with_data_dir(QUICK_RACE, folder.path());
        let mut driver = bridge.driver("Ada");
        sit_until(&mut driver, |state| state["tick"].as_u64() > Some(400));
        assert!(bridge.says("Replays are not being saved").contains(cause));
    }
    assert_eq!(fs::read_dir(full.path().join("replays")).unwrap().count(), 1);
}

#[test]
fn no_replays_saves_none() {
    let folder = tempfile::tempdir().unwrap();
    let bridge = Bridge::with_data_dir(&format!("{QUICK_RACE} --no-replays"), folder.path());
    sit_until(&mut bridge.driver("Ada"), |state| state["session"] == "finished");
    assert!(!folder.path().join("replays").exists());
}

#[test]
fn the_bridges_own_page_alone_reaches_replays_and_nothing_beside_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("replays")).unwrap();
    for name in ["secret.botyard", "replays/one.botyard", "replays/notes.txt"] {
        fs::write(folder.path().join(name), MATCH).unwrap();
    }
    let (bridge, own) = (Bridge::with_data_dir("tag", folder.path()), Some("localhost"));
    assert!(ask(&bridge, "GET /replays/one.botyard", None, "").contains("Botyard replay 1\n"));
    for (request, origin) in [("GET /replays", Some("other.example")), ("DELETE /replays/one.botyard", None)]
    {
        assert!(ask(&bridge, request, origin, "").starts_with("HTTP/1.1 403"));
    }
    for request in ["GET /replays/..%2Fsecret.botyard", "DELETE /replays/notes.txt"] {
        assert!(ask(&bridge, request, own, "").ends_with("no such replay is saved"));
    }
    assert!(ask(&bridge, "POST /replays", own, "{}").ends_with("it is not a Botyard replay"));
    assert!(ask(&bridge, "DELETE /replays/one.botyard", own, "").starts_with("HTTP/1.1 200"));
    assert!(ask(&bridge, "GET /replays", None, "").ends_with("[]"));
}

#[test]
fn a_replay_whose_folder_is_deleted_during_the_race_is_written_again() {
    let folder = tempfile::tempdir().unwrap();
    let bridge = Bridge::with_data_dir(QUICK_RACE, folder.path());
    let (mut driver, replays) = (bridge.driver("Ada"), folder.path().join("replays"));
    let deleted = std::cell::Cell::new(false);
    sit_until(&mut driver, |state| {
        if !deleted.get() && fs::read_dir(&replays).is_ok_and(|mut files| files.next().is_some()) {
            deleted.set(fs::remove_dir_all(&replays).is_ok());
        }
        state["session"] == "finished"
    });
    let (verified, said) =
        replay_command(folder.path(), &bridge.says("Replay: ").replace("Replay:", "verify"));
    assert!(deleted.get() && verified && said.lines().count() == 1, "{said}");
}

#[test]
fn a_disk_that_takes_nothing_gets_no_empty_replay_and_no_talk_of_damage() {
    let folder = tempfile::tempdir().unwrap();
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" "$@""#, env!("CARGO_BIN_EXE_botyard")]);
    let bridge = Bridge::spawn(limited, QUICK_RACE, folder.path());
    assert!(bridge.says("Lap records are not being saved").contains("its disk has room"));
    sit_until(&mut bridge.driver("Ada"), |state| state["session"] == "finished");
    bridge.says("Replays are not being saved");
    assert_eq!(fs::read_dir(folder.path().join("replays")).unwrap().count(), 0);
}
