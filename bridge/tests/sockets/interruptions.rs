//! Either side stops for a while, or for good.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::support::*;

fn suspend_past_a_timeout_of_2_s(bridge: &Bridge) {
    bridge.signal("-STOP");
    sleep(Duration::from_millis(2500));
    bridge.signal("-CONT");
}

#[test]
fn our_suspension_does_not_count_against_a_driver() {
    let bridge = Bridge::start("race --headless --bots 0 --lockstep --timeout 2000");
    let mut driver = bridge.driver("a");
    let tick = driver.next("state")["tick"].as_u64().unwrap();
    suspend_past_a_timeout_of_2_s(&bridge);
    driver.send(json!({"type": "control", "tick": tick}));
    assert_eq!(driver.next("state")["tick"], tick + 1);
    assert!(driver.close_frame().starts_with("1008"), "the limit still holds afterwards");
}

#[test]
fn our_suspension_does_not_abort_a_match() {
    let bridge = Bridge::start("tag --headless --house --buy-timeout 0 --timeout 2000");
    let mut agent = Client::open(bridge.port, "/", &[]).unwrap();
    agent.send(json!({"type": "register"}));
    let tick = agent.next("tick")["sensors"]["tick"].as_u64().unwrap();
    suspend_past_a_timeout_of_2_s(&bridge);
    agent.send(json!({"type": "commands", "commands": []}));
    assert_eq!(agent.next("tick")["sensors"]["tick"], tick + 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_peer_that_vanishes_loses_its_seat_and_one_at_a_breakpoint_keeps_it() {
    use socket2::{SockFilter, SockRef};
    const DROP_EVERY_PACKET: [SockFilter; 1] = [SockFilter::new(0x06, 0, 0, 0)];
    // States stream out of the first, and fill every buffer. The second sends nothing while it waits.
    let venues = ["--bots 20", "--bots 0 --lockstep"].map(|flags| {
        let bridge = Bridge::start(&format!("race --headless --min-drivers 99 --timeout 0 {flags}"));
        let [stopped, vanished] = ["stopped", "vanished"].map(|name| {
            let mut driver = bridge.driver(name);
            driver.next("welcome");
            driver
        });
        SockRef::from(vanished.0.get_ref()).attach_filter(&DROP_EVERY_PACKET).unwrap();
        (bridge, stopped, vanished)
    });
    for (bridge, ..) in &venues {
        assert!(bridge.says("disconnected").contains("vanished"));
    }
    sleep(Duration::from_secs(4));
    for (_bridge, mut stopped, _vanished) in venues {
        stopped.send(json!({"type": "hello"}));
        assert!(stopped.next("error")["message"].as_str().unwrap().contains("already sent"));
    }
}

#[test]
fn a_bridge_whose_output_is_not_read_still_stops() {
    let folder = tempfile::tempdir().unwrap();
    let args = "race --headless --port 0 --page-port 0 --data-dir .".split(' ');
    let mut process = botyard().args(args).current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.find(|line| line.contains("ws://")).unwrap();
    let port = address.rsplit(':').next().unwrap().strip_suffix("/session").unwrap().parse().unwrap();
    // Each refusal is a line, and these are more than the pipe and the bridge hold.
    for _ in 0..5000 {
        http(port, "GET /session HTTP/1.1\r\nHost: localhost\r\nOrigin: https://site.example", "");
    }
    std::process::Command::new("kill").arg(process.id().to_string()).status().unwrap();
    assert!(process.wait().unwrap().success());
}
