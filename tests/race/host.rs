//! Pacing, lockstep and handing a game on.

use botyard_core::link::{self, ConnId, Hosting, Inbound};
use botyard_core::pace::Pace;
use botyard_core::race::feed::{Command, Feed};
use botyard_core::race::settings::Settings;

use crate::support::*;

const HELLO: &str = r#"{"type": "hello"}"#;

fn lockstep(timeout_ms: Option<f64>) -> Harness<Host> {
    hosted(Settings::default(), Pace { speed: f64::INFINITY, lockstep: true, timeout_ms, paused: false })
}

fn echo(harness: &mut Harness<Host>, conn: u64, steer: f64) {
    let tick = harness.host.tick();
    harness.text(conn, &format!(r#"{{"type": "control", "tick": {tick}, "throttle": 1, "steer": {steer}}}"#));
}

#[test]
fn speed_scales_the_tick_rate() {
    for (speed, ticks) in [(1.0, 100), (0.5, 50), (4.0, 400)] {
        let mut harness = hosted(Settings::default(), Pace { speed, ..Pace::default() });
        harness.wait(2000);
        assert_eq!(harness.host.tick(), ticks);
    }
}

#[test]
fn lockstep_keeps_real_time_alone_and_then_waits_for_every_driver() {
    let mut harness = lockstep(None);
    harness.wait(1000);
    assert_eq!(harness.host.tick(), 50);
    (0..2).for_each(|conn| harness.connect(conn, HELLO));
    harness.wait(1);
    echo(&mut harness, 0, 0.0);
    harness.wait(60_000);
    assert_eq!((harness.host.tick(), harness.host.deadline_ms()), (51, None));
    echo(&mut harness, 1, 0.0);
    harness.wait(1);
    assert_eq!(harness.host.tick(), 52);
}

#[test]
fn lockstep_drops_only_the_silent_driver_at_the_timeout() {
    let mut harness = lockstep(Some(300.0));
    (0..2).for_each(|conn| harness.connect(conn, HELLO));
    harness.wait(1);
    echo(&mut harness, 0, 0.0);
    harness.wait(299);
    assert!(!harness.closed(1));
    harness.wait(1);
    assert!(harness.closed(1) && !harness.closed(0));
    assert!(harness.messages(1, "error")[0]["message"].as_str().unwrap().contains("timeout"));
}

#[test]
fn a_new_host_goes_on_with_the_same_bytes() {
    let play = |harness: &mut Harness<Host>, ticks, steer| {
        harness.sent.clear();
        for _ in 0..ticks {
            echo(harness, 0, steer);
            harness.wait(20);
        }
    };
    // Before the first snapshot, on one, and between two.
    for ticks in [100, 249, 420] {
        let mut first = hosted(Settings::default(), Pace::default());
        first.connect(0, HELLO);
        play(&mut first, ticks, 0.01);
        let [mut second, mut diverging] =
            [(); 2].map(|()| Harness::resume(first.checkpoint.clone(), first.now_ms));
        play(&mut first, 300, 0.01);
        play(&mut second, 300, 0.01);
        play(&mut diverging, 300, 0.011);
        assert!(first.sent == second.sent && first.sent != diverging.sent, "after {ticks} ticks");
    }
}

#[test]
fn a_page_gets_the_stage_and_the_standings_at_once_and_its_own_refusals() {
    let mut harness = hosted(Settings::default(), Pace::default());
    harness.wait(10_000);
    let (conn, mut setup) = (ConnId(5), Settings::default().setup);
    setup.laps = 0;
    harness.host.handle(Inbound::PageOpened { conn });
    harness
        .host
        .handle(Inbound::Command { conn, command: link::encode(&Command::ChangeSetup(setup)).into() });
    harness.wait(1);
    let feeds = Vec::from_iter(harness.sent.iter().map(|(_, _, bytes)| link::decode::<Feed>(bytes).unwrap()));
    let [Feed::Stage(shown), Feed::Board(_), Feed::Frame(frame), ..] = &feeds[..] else {
        panic!("{feeds:?}");
    };
    assert_eq!((shown.setup.laps, frame.tick, frame.cars.len()), (3, 500, 3));
    assert!(feeds.iter().any(|feed| matches!(feed, Feed::Refusal(why) if why.starts_with("laps must be"))));
}

#[test]
fn an_empty_venue_runs_at_real_time_whatever_the_speed() {
    let mut harness = hosted(settings(stadium(&[]), 1), Pace { speed: f64::INFINITY, ..Pace::default() });
    harness.wait(1000);
    assert!((45..=55).contains(&harness.host.venue().tick()), "{}", harness.host.venue().tick());
}
