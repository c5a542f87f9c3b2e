//! Rooms and their clocks, through the wire.

use botyard_core::link::{self, Class, ConnId, Hosting, Inbound, RoomChoice};
use botyard_core::pace::Pace;
use botyard_core::tag::feed::{Command, Feed};
use botyard_core::tag::host::Host;
use botyard_core::tag::venue::{Settings, Steering, Topic, Venue};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

const BUY: &str = r#"{"type": "buy", "orders": []}"#;
const IDLE: &str = r#"{"type": "commands", "commands": []}"#;
const PAGE: ConnId = ConnId(1000);

fn hosted(house: bool, speed: f64) -> Harness<Host> {
    let mut settings = Settings::default();
    settings.house = house;
    Harness::resume(Host::opening(settings, Pace { speed, ..Pace::default() }).unwrap(), 0.0)
}

fn register(harness: &mut Harness<Host>, conn: u64) {
    harness.connect(conn, &json!({"type": "register", "name": format!("agent {conn}")}).to_string());
}

fn register_in(harness: &mut Harness<Host>, conn: u64, room: &str) {
    let room = Some(RoomChoice { id: room.into(), map: "industrial".into(), paired: false });
    harness.host.handle(Inbound::BotOpened { conn: ConnId(conn), token: String::new(), room });
    harness.text(conn, r#"{"type": "register"}"#);
}

/// Agents 0 and 1 at their first tick, with a page watching.
fn playing() -> Harness<Host> {
    let mut harness = hosted(false, f64::INFINITY);
    harness.host.handle(Inbound::PageOpened { conn: PAGE });
    (0..2).for_each(|conn| register(&mut harness, conn));
    answer(&mut harness, [BUY, BUY]);
    harness
}

fn answer(harness: &mut Harness<Host>, texts: [&str; 2]) {
    (0..).zip(texts).for_each(|(conn, text)| harness.text(conn, text));
    harness.wait(1);
}

fn feeds(harness: &Harness<Host>) -> impl DoubleEndedIterator<Item = Feed> {
    harness.sent.iter().filter(|(to, ..)| *to == PAGE).map(|(_, _, bytes)| link::decode(bytes).unwrap())
}

fn faults(harness: &Harness<Host>) -> Vec<String> {
    let lines = feeds(harness).filter_map(|feed| if let Feed::Line(line) = feed { Some(line) } else { None });
    lines.filter(|line| line.topic == Topic::Fault).map(|line| line.text).collect()
}

fn robot(harness: &Harness<Host>, id: usize) -> Value {
    harness.messages(id as u64 / 5, "tick").pop().unwrap()["sensors"]["robots"][id % 5].take()
}

fn error(harness: &Harness<Host>, conn: u64) -> Option<String> {
    let error = harness.messages(conn, "error").pop().map(|it| it["message"].as_str().unwrap().into());
    assert_eq!(error.is_some(), harness.closed(conn));
    error
}

#[test]
fn a_match_sends_the_pinned_messages() {
    let mut settings = Settings::default();
    (settings.house, settings.config.rounds_per_match, settings.config.round_duration_ticks) = (true, 1, 1);
    settings.config.starting_money = 100;
    let mut harness = Harness::<Host>::resume(Host::opening(settings, Pace::default()).unwrap(), 0.0);
    register(&mut harness, 0);
    harness.text(0, r#"{"type": "buy", "orders": [{"robotId": 1, "item": "SMOKE"}]}"#);
    harness.text(0, IDLE);
    harness.wait(20);
    let sent = Vec::from_iter(
        harness
            .sent
            .iter()
            .filter(|it| !matches!(it.1, Class::Close(_)))
            .map(|it| String::from_utf8_lossy(&it.2)),
    );
    assert!(sent == Vec::from_iter(include_str!("../fixtures/tag-session.jsonl").lines()));
    assert!(harness.closed(0));
}

#[test]
fn commands_are_cast_and_what_is_ignored_is_reported_once() {
    let mut harness = playing();
    let before = [0, 3, 5].map(|id| robot(&harness, id));
    let first = r#"{"type": "commands", "commands": [{"robotId": "3", "turnRate": "7", "aimYaw": NaN, "shoot": "no",
        "deploy": {"type": "smoke", "x": "3", "z": 3}}, {"robotId": 5, "turnRate": 1}]}"#;
    let second = r#"{"type": "commands", "commands": [{"turnRate": 1, "fire": true}, {"robotId": 5, "aimYaw": null}]}"#;
    (0..2).for_each(|_| answer(&mut harness, [first, second]));
    let change = |was: &Value, key: &str| {
        let now = robot(&harness, was["robotId"].as_u64().unwrap() as usize);
        ((now[key].as_f64().unwrap() - was[key].as_f64().unwrap()) * 30.0 * 1e6).round() / 1e6
    };
    assert_eq!(
        before.each_ref().map(|was| [change(was, "yaw"), change(was, "turretYaw")]),
        [[0.0, 0.0], [2.5, 0.0], [0.0, 4.0]]
    );
    assert_eq!(robot(&harness, 3)["cooldownTicks"], 88);
    let expected = [
        "agent 0: ignored a value of aimYaw that is not a number",
        "agent 0: ignored a deploy by robot 3: its x and z must be numbers",
        "agent 0: ignored a command for robot 5: this team has 0 to 4",
        "agent 1: ignored the field \"fire\": a command has robotId, driveForward, turnRate, aimYaw, shoot, deploy",
        "agent 1: ignored a command for robot 0: this team has 5 to 9",
    ];
    assert_eq!(faults(&harness), expected);
}

#[test]
fn one_kind_of_mistake_never_hides_another() {
    let mut harness = playing();
    for n in 0..100 {
        let field = format!("field {}", char::from(b'a' + n % 26));
        answer(
            &mut harness,
            [&json!({"type": "commands", "commands": [{"robotId": 10 + n, field: 1}]}).to_string(), IDLE],
        );
    }
    harness.text(0, BUY);
    harness.wait(1);
    let faults = faults(&harness);
    assert_eq!(
        faults.iter().filter(|it| it.ends_with("(no more of this kind are listed in this round)")).count(),
        2
    );
    assert_eq!((faults.len(), &*faults[8]), (9, "agent 0: ignored a buy outside the buy phase"));
}

#[test]
fn a_page_that_comes_late_is_told_how_long_the_buy_phase_has_lasted() {
    let mut harness = hosted(false, 1.0);
    (0..2).for_each(|conn| register(&mut harness, conn));
    harness.wait(7000);
    harness.host.handle(Inbound::PageOpened { conn: PAGE });
    harness.wait(1);
    assert!(feeds(&harness).any(|feed| matches!(feed, Feed::Waited { ms, .. } if (ms - 7000.0).abs() < 2.0)));
}

#[test]
fn a_robot_that_is_out_cannot_be_taken() {
    let mut venue = Venue::new(Settings::default()).unwrap();
    let room = venue.demonstration();
    let out = loop {
        venue.advance(room);
        if let Some(robot) = (0..10).find(|&robot| venue.room(room).unwrap().is_out(robot)) {
            break robot;
        }
    };
    assert!(venue.take(room, PAGE, out).unwrap_err().contains("is out"));
    let living = venue.room(room).unwrap().contest().round().robots.iter().position(|it| it.alive()).unwrap();
    assert_eq!(venue.take(room, PAGE, living), Ok(()));
}

#[test]
fn a_buy_phase_waits_its_full_time_unless_both_have_bought() {
    let mut harness = hosted(false, f64::INFINITY);
    (0..2).for_each(|conn| register(&mut harness, conn));
    harness.text(0, BUY);
    harness.wait(10_000);
    assert_eq!(harness.messages(0, "tick").len(), 0);
    harness.wait(1);
    assert_eq!(harness.messages(0, "tick").len(), 1);
}

#[test]
fn real_time_is_60_ticks_a_second() {
    let mut harness = hosted(true, 1.0);
    register(&mut harness, 0);
    harness.text(0, BUY);
    for _ in 0..1002 {
        harness.text(0, IDLE);
        harness.wait(1);
    }
    assert_eq!(harness.messages(0, "tick").pop().unwrap()["sensors"]["tick"], 60);
}

#[test]
fn a_timeout_aborts_its_own_match_alone() {
    let mut harness = playing();
    harness.text(0, IDLE);
    harness.wait(4000);
    (2..4).for_each(|conn| register(&mut harness, conn));
    harness.wait(999);
    assert_eq!(error(&harness, 0), None);
    harness.wait(1);
    let timeout = Some("Match aborted: timeout, no commands for tick 0 from agent 1".into());
    assert_eq!([0, 1, 2].map(|conn| error(&harness, conn)), [timeout.clone(), timeout, None]);
}

#[test]
fn a_disconnect_aborts_a_match_but_only_frees_a_seat_before_it() {
    let mut harness = playing();
    register_in(&mut harness, 2, "a");
    [1, 2].into_iter().for_each(|conn| harness.host.handle(Inbound::Closed { conn: ConnId(conn) }));
    (3..6).for_each(|conn| register_in(&mut harness, conn, "a"));
    harness.wait(1);
    assert_eq!(error(&harness, 0).unwrap(), "Match aborted: agent disconnected");
    assert_eq!([3, 4].map(|conn| harness.messages(conn, "welcome")[0]["slot"].clone()), [0, 1]);
    assert_eq!(error(&harness, 5).unwrap(), "this room already has two teams");
}

#[test]
fn an_opponent_may_take_ten_minutes_and_only_the_last_results_are_kept() {
    let mut harness = hosted(false, 1.0);
    register(&mut harness, 0);
    harness.wait(600_000);
    assert_eq!(error(&harness, 0), None);
    harness.wait(1);
    assert_eq!(error(&harness, 0).unwrap(), "Match aborted: no opponent came");
    for conn in (1..100).step_by(2) {
        (conn..conn + 2).for_each(|conn| register(&mut harness, conn));
        harness.host.handle(Inbound::Closed { conn: ConnId(conn) });
    }
    harness.wait(20_001);
    assert_eq!((harness.host.venue().rooms().count(), harness.host.deadline_ms()), (9, None));
}

#[test]
fn rooms_names_and_first_messages_have_limits() {
    let mut harness = hosted(true, 1.0);
    (0..65).for_each(|conn| register(&mut harness, conn));
    harness.connect(70, &json!({"type": "register", "name": "x".repeat(65)}).to_string());
    harness.connect(71, r#"{"type": "hello"}"#);
    harness.wait(1);
    assert_eq!(error(&harness, 63), None);
    for (conn, cause) in [(64, "all 64 rooms"), (70, "over 64 characters"), (71, "must be register")] {
        assert!(error(&harness, conn).unwrap().contains(cause), "{cause}");
    }
}

#[test]
fn a_page_sees_a_demonstration_until_an_agent_comes_and_may_steer_only_the_house() {
    let mut harness = hosted(true, 1.0);
    let frame = |it: &Harness<Host>| {
        feeds(it).rev().find_map(|feed| if let Feed::Frame(it) = feed { Some(it) } else { None }).unwrap()
    };
    harness.host.handle(Inbound::PageOpened { conn: PAGE });
    harness.wait(1000);
    assert!(frame(&harness).room.house == [true, true] && frame(&harness).round.tick > 50);

    register(&mut harness, 0);
    harness.text(0, BUY);
    let shoot = Command::Steer(Steering { shoot: true, ..Steering::default() });
    for command in [Command::Take(0), Command::Take(5), shoot, Command::Steer(Steering::default())] {
        harness.host.handle(Inbound::Command { conn: PAGE, command: link::encode(&command).into() });
    }
    harness.host.handle(Inbound::Choice { conn: PAGE, choice: link::encode(&Command::Take(6)).into() });
    harness.wait(40);
    assert_eq!(frame(&harness).steered, [(PAGE, 5)]);
    harness.text(0, IDLE);
    harness.wait(40);
    assert!(feeds(&harness).any(|feed| matches!(feed, Feed::Refusal(_))));
    assert_eq!(frame(&harness).round.robots.map(|robot| robot.cooldown), [0, 0, 0, 0, 0, 89, 0, 0, 0, 0]);

    harness.host.handle(Inbound::Closed { conn: ConnId(0) });
    register(&mut harness, 1);
    harness.wait(1);
    assert_eq!(frame(&harness).room.names[0], "agent 1");
    harness.host.handle(Inbound::Closed { conn: ConnId(1) });
    harness.wait(20_100);
    assert_eq!((frame(&harness).room.house, harness.host.venue().rooms().count()), ([true, true], 3));
}

#[test]
fn a_new_host_goes_on_with_the_same_bytes() {
    let play = |harness: &mut Harness<Host>, ticks| {
        harness.sent.clear();
        for _ in 0..ticks {
            harness.text(
                0,
                r#"{"type": "commands", "commands": [{"driveForward": 1, "turnRate": 0.1, "shoot": 1}]}"#,
            );
            harness.wait(1);
        }
    };
    let mut first = hosted(true, f64::INFINITY);
    register(&mut first, 0);
    first.text(0, BUY);
    play(&mut first, 420);
    let mut second = Harness::<Host>::resume(first.checkpoint.clone(), first.now_ms);
    play(&mut first, 900);
    play(&mut second, 900);
    assert!(first.sent == second.sent && first.sent.len() > 500);
}

fn text() -> impl Strategy<Value = String> {
    const VALUES: &[&str] = &[
        "0",
        "1",
        "7",
        "-1",
        "24.5",
        "NaN",
        "-Infinity",
        "1e308",
        "null",
        "true",
        "\"5\"",
        "\"SMOKE\"",
        "[[1]]",
        "{}",
        r#"{"type":"smoke","x":24.5,"z":11}"#,
        r#"{"type":"decoy","x":1e999,"z":NaN}"#,
        "\"\\ud800\"",
    ];
    const KEYS: &[&str] = &["robotId", "driveForward", "turnRate", "aimYaw", "shoot", "deploy", "item"];
    let entry = prop::collection::vec((prop::sample::select(KEYS), prop::sample::select(VALUES)), 0..6)
        .prop_map(|fields| {
            format!("{{{}}}", Vec::from_iter(fields.iter().map(|(k, v)| format!(r#""{k}":{v}"#))).join(","))
        });
    let kinds = prop::sample::select(vec!["commands", "commands", "commands", "buy", "register"]);
    let message = (kinds, prop::collection::vec(entry, 0..4)).prop_map(|(kind, entries)| {
        format!(r#"{{"type":"{kind}","commands":[{0}],"orders":[{0}]}}"#, entries.join(","))
    });
    prop_oneof![12 => message, 1 => r#"[{}\[\]",:\\NaIfinty0-9é ]{0,20}"#]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_sequence_of_messages_panics_or_breaks_a_number(acts in prop::collection::vec((0..4_u64, 0..100, text()), 300)) {
        let mut settings = Settings::default();
        (settings.config.starting_money, settings.config.round_duration_ticks, settings.config.buy_timeout_ms) = (400, 8, 20);
        let pace = Pace { speed: f64::INFINITY, ..Pace::default() };
        let mut harness = Harness::<Host>::resume(Host::opening(settings, pace).unwrap(), 0.0);
        harness.host.handle(Inbound::PageOpened { conn: PAGE });
        (0..4).for_each(|conn| register(&mut harness, conn));
        let mut conns = [0, 1, 2, 3];
        for (fresh, (agent, dice, text)) in (4..).zip(acts) {
            if dice == 0 {
                harness.host.handle(Inbound::Closed { conn: ConnId(std::mem::replace(&mut conns[agent as usize], fresh)) });
                register(&mut harness, fresh);
            }
            harness.text(conns[agent as usize], &text);
            harness.wait(1);
            for robot in harness.host.venue().rooms().flat_map(|room| &room.contest().round().robots) {
                prop_assert!(robot.pos().is_finite() && robot.yaw().is_finite() && robot.turret_yaw().is_finite());
            }
        }
    }
}
