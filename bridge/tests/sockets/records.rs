//! Lap records on the disk.

use std::fs;
use std::path::Path;

use botyard_core::link::{Batch, FromPage, Record, ToPage};
use botyard_core::race::track::circuits;
use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::*;

const VERSION_1: &[u8] = include_bytes!("../fixtures/records-v1.sqlite3");
const FILE: &str = "records.sqlite3";
const PRACTICE: &str = "race --headless --track oval --bots 0";

fn board(driver: &mut Client) -> Value {
    let entries = driver.next("leaderboard")["entries"].take();
    entries.as_array().unwrap().iter().map(|entry| json!([entry["name"], entry["bestLap"]])).collect()
}

/// Sets a record as the hosting page would.
fn set_record(page: &mut Client, name: &str, ticks: u32) {
    let board = circuits::named("oval").unwrap().track().fingerprint();
    let records = vec![Record { board, name: name.into(), ticks }];
    page.send_on_link(&FromPage::Batch(Batch { records, ..Batch::default() }));
}

fn wait_until_stored(folder: &Path, name: &str) {
    let query = "SELECT 1 FROM records WHERE name = ?";
    let open = || Connection::open_with_flags(folder.join(FILE), rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY);
    let stored = || open()?.query_row(query, [name], |_| Ok(()));
    let found = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        stored().is_ok()
    });
    assert!(found, "{name} was never stored");
}

#[test]
fn a_version_1_store_opens_whole() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(FILE), VERSION_1).unwrap();
    let bridge = Bridge::with_data_dir(PRACTICE, folder.path());
    assert_eq!(
        board(&mut bridge.driver("a")),
        json!([["Rocket", 17.68], ["Apex", 18.32], ["Tortoise", 19.0]])
    );
}

#[test]
fn an_announced_record_survives_kill_9_even_while_the_database_is_busy() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(FILE), VERSION_1).unwrap();
    let lock = Connection::open(folder.path().join(FILE)).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    let bridge = Bridge::with_data_dir("race --headless --track sweeper --bots 1 --speed 50", folder.path());
    bridge.says("Track record: Tortoise");
    drop((bridge, lock));
    let bridge = Bridge::with_data_dir("race --headless --track sweeper --bots 0", folder.path());
    assert_eq!(board(&mut bridge.driver("a"))[0][0], "Tortoise");
}

#[test]
fn version_1_pending_records_go_into_the_database() {
    let folder = tempdir().unwrap();
    let pending = folder.path().join("left.pending-records");
    fs::write(&pending, include_str!("../fixtures/v1.pending-records")).unwrap();
    let bridge = Bridge::with_data_dir(PRACTICE, folder.path());
    assert_eq!((board(&mut bridge.driver("a")), pending.exists()), (json!([["Ada", 18.0]]), false));
    wait_until_stored(folder.path(), "Ada");
}

#[test]
fn two_bridges_share_a_folder_and_a_worse_lap_replaces_nothing() {
    let folder = tempdir().unwrap();
    let [one, two, watched] =
        ["race", "race", PRACTICE].map(|args| Bridge::with_data_dir(args, folder.path()));
    let (mut driver, mut one, mut two) = (watched.driver("a"), one.page(), two.page());
    set_record(&mut one, "'; DROP TABLE records --", 900);
    wait_until_stored(folder.path(), "'; DROP TABLE records --");
    set_record(&mut two, "'; DROP TABLE records --", 950);
    set_record(&mut two, "b", 1000);
    while board(&mut driver) != json!([["'; DROP TABLE records --", 18.0], ["b", 20.0]]) {}
    wait_until_stored(folder.path(), "b");
    let restarted = Bridge::with_data_dir(PRACTICE, folder.path());
    assert_eq!(board(&mut restarted.driver("a"))[0][1], 18.0);
}

#[test]
fn a_store_that_is_not_ours_to_write_is_reported_and_left_as_it_is() {
    let patched =
        |at: usize, bytes: &[u8]| [&VERSION_1[..at], bytes, &VERSION_1[at + bytes.len()..]].concat();
    for (content, cause) in [
        (b"someone's notes".repeat(20), "not a database"),
        (VERSION_1[..5000].to_vec(), "malformed"),
        (patched(4096, &[0xff; 64]), "damaged"),
        (patched(60, &[0, 0, 0, 2]), "version 2"),
        (patched(68, b"ELSE"), "another program's"),
        // SQLite opens a file with a write version above 2 read-only, even for root.
        (patched(18, &[3]), "read-only"),
    ] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(FILE), &content).unwrap();
        let bridge = Bridge::with_data_dir("race --headless --track oval --speed max", folder.path());
        let warning = bridge.says("not being saved");
        assert!(warning.contains(cause), "{warning}");
        bridge.says(": lap 2 in");
        assert_eq!(
            bridge.page().link_message(|it| if let ToPage::Warning(it) = it { it } else { None }),
            warning
        );
        assert!(fs::read(folder.path().join(FILE)).unwrap() == content, "{cause}");
    }
}

#[test]
fn records_wait_in_memory_until_the_folder_can_be_written() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path().join("data");
    fs::write(&folder, "a file in the folder's place").unwrap();
    let bridge = Bridge::with_data_dir("race", &folder);
    bridge.says("not being saved");
    let mut page = bridge.page();
    set_record(&mut page, "a", 900);
    fs::remove_file(&folder).unwrap();
    bridge.says("being saved again");
    wait_until_stored(&folder, "a");
}

#[test]
fn a_store_that_goes_missing_is_written_again() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(FILE), VERSION_1).unwrap();
    let bridge = Bridge::with_data_dir(PRACTICE, folder.path());
    bridge.driver("a").next("leaderboard");
    fs::remove_file(folder.path().join(FILE)).unwrap();
    wait_until_stored(folder.path(), "Rocket");
}
