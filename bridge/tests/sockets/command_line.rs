//! Flags, their errors, and what the terminal says.

use std::net::{TcpListener, TcpStream};

use botyard_core::link::ToPage;

use crate::support::*;

const TRACK: &str = include_str!("../../../tests/fixtures/track-v1.json");

#[test]
fn each_failure_to_start_is_one_line_with_its_cause_and_remedy() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("narrow.json"), TRACK.replace("8,", "1,")).unwrap();
    let latin = Vec::from_iter(TRACK.replace("square", "Nürburg").chars().map(|letter| letter as u8));
    std::fs::write(folder.path().join("latin.json"), latin).unwrap();
    std::fs::write(folder.path().join("venue.json"), r#"{"sensors": {"v2v": {"rang": 5}}}"#).unwrap();
    let map = include_str!("../../../tracks/urban.txt").replacen("\n#.", "\n..", 1);
    std::fs::write(folder.path().join("holed.txt"), map).unwrap();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    for (args, cause, remedy) in [
        (&*format!("race --port {port}"), "is in use", "--port"),
        (&format!("race --port 0 --page-port {port}"), "is in use", "--page-port"),
        ("race --lap 3", "'--lap'", "'--laps'"),
        ("race --laps 0", "--laps", "1..=9999"),
        ("race --mode derby", "'derby'", "race, sprint"),
        ("race --speed fast", "'fast'", "or max"),
        ("race --cooldown -1", "--cooldown", "seconds from 0"),
        ("race --bots 33", "32 cars", "--bots"),
        ("race --allow-origin example.org", "--allow-origin", "https://"),
        ("race --track monaco", "cannot be read", "sweeper, oval"),
        ("race --track narrow.json", "halfWidth must be", "correct the file"),
        ("race --track random:x", "the seed is", "random:7"),
        ("track import oval", "--output", "botyard track import --help"),
        ("race --track latin.json", "not Unicode", "UTF-8"),
        ("race --venue venue.json", "sensors.v2v.rang", "`range`"),
        ("tag --map holed.txt", "row 2, column 1", "urban, industrial"),
        ("tag --venue venue.json", "unknown field `sensors`", "`config`"),
        ("tag --rounds 0", "--rounds", "botyard tag --help"),
        ("tag --api-keys absent.txt", "cannot be read", "one key on each line"),
        (&format!("--race-port 0 --tag-port {port}"), "is in use", "--tag-port"),
        ("--tag-port 1 race", "without a command", "--port"),
    ] {
        let output = botyard()
            .args(["--no-open", "--page-port", "0"])
            .args(args.split(' '))
            .current_dir(&folder)
            .output()
            .unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && output.stdout.is_empty(), "{args}");
        assert!(error.lines().count() == 1 && error.contains(cause) && error.contains(remedy), "{error}");
    }
}

#[test]
fn a_track_opens_however_an_editor_saved_it() {
    let folder = tempfile::tempdir().unwrap();
    let marked = format!("\u{feff}{}", TRACK.replace('\n', "\r\n"));
    for bytes in [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()] {
        let path = folder.path().join("track.json");
        std::fs::write(&path, bytes).unwrap();
        let bridge = Bridge::start(&format!("race --headless --track {}", path.display()));
        assert_eq!(bridge.driver("a").next("welcome")["track"]["name"], "square");
    }
}

#[test]
fn both_ports_listen_on_both_loopback_addresses_and_no_other() {
    let bridge = Bridge::start("race");
    let has_ipv6 = TcpListener::bind("[::1]:0").is_ok();
    for port in [bridge.port, bridge.page_port] {
        let reached = ["127.0.0.1", "::1", "127.0.0.2"].map(|ip| TcpStream::connect((ip, port)).is_ok());
        assert_eq!(reached, [true, has_ipv6, false]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bind_adds_an_address_and_prints_it() {
    let bridge = Bridge::start("race --bind 127.0.0.2");
    bridge.says(&format!("ws://127.0.0.2:{}/session", bridge.port));
    let greeting =
        bridge.page().link_message(|it| if let ToPage::Greeting(it) = it { Some(it) } else { None });
    assert_eq!(greeting.doors.hosts, ["127.0.0.2"]);
    assert!(["127.0.0.1", "127.0.0.2"].iter().all(|&ip| TcpStream::connect((ip, bridge.port)).is_ok()));
}

#[cfg(unix)]
#[test]
fn ctrl_c_closes_every_socket_cleanly() {
    let mut bridge = Bridge::start("race --headless");
    let (mut driver, mut page) = (bridge.driver("a"), bridge.page());
    page.link_message(Some);
    driver.next("state");
    bridge.signal("-INT");
    for client in [&mut driver, &mut page] {
        assert_eq!(client.close_frame(), "1001 the bridge is shutting down");
    }
    assert!(bridge.process.wait().unwrap().success());
}

#[test]
fn headless_the_terminal_shows_joins_laps_and_results_and_names_stay_text() {
    let bridge = Bridge::start("race --headless --speed max --track oval --laps 1");
    bridge.says(": lap 1 in ");
    assert!(bridge.says("  1. ").contains("laps 1"));
    let _driver = bridge.driver("\u{1b}[2J\nx\u{202e}");
    assert_eq!(bridge.says("[2J"), r"\u{1b}[2J\nx\u{202e} joined");
}

#[test]
fn lockstep_says_whom_it_is_waiting_for() {
    let bridge = Bridge::start("race --headless --lockstep --timeout 0");
    let _driver = bridge.driver("Ada");
    bridge.says("waiting for Ada to echo tick");
}
