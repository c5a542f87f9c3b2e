//! Pauses, branches, ghosts, explanations, drawings, the wire inspector and the latency lab.

use botyard_core::console::{ConsoleCommand, ConsoleFeed, Verdict, WireReport};
use botyard_core::link::{ConnId, Hosting, Inbound};
use botyard_core::pace::Pace;
use botyard_core::race::car::Controls;
use botyard_core::race::feed::{Command, Explanation, Line, Topic};
use botyard_core::race::ghost::LapTrace;
use botyard_core::race::venue::{Branch, DriverKind, Lab, RacePlayback};
use botyard_core::race::wheel::WheelInput;
use botyard_core::replay::{Playback, Timeline};
use serde_json::{Value, json};

use crate::recorded::*;
use crate::support::*;

const HELLO: &str = r#"{"type": "hello", "name": "Ada"}"#;

fn with_driver(pace: Pace) -> Harness<Host> {
    let mut harness = on_oval(1, 9, pace);
    harness.connect(0, HELLO);
    harness
}

fn drive(harness: &mut Harness<Host>, ticks: u32) {
    for _ in 0..ticks {
        cruise(harness, 0, 35.0, 0.0);
        harness.wait(20);
    }
}

fn own(harness: &Harness<Host>, field: &str) -> Vec<f64> {
    harness.messages(0, "state").iter().map(|state| state["you"][field].as_f64().unwrap()).collect()
}

fn line(timeline: &Timeline<RacePlayback>, words: &str) -> Line {
    let lines = timeline.lines().iter().map(|(_, line)| line);
    lines
        .clone()
        .find(|line| line.text.contains(words))
        .unwrap_or_else(|| panic!("{:#?}", Vec::from_iter(lines)))
        .clone()
}

fn inspect(harness: &mut Harness<Host>) -> WireReport {
    console(harness, ConsoleCommand::Inspect(Some(ConnId(0))));
    harness.wait(1);
    console_feeds(harness)
        .filter_map(|it| if let ConsoleFeed::Wire(it) = it { Some(it) } else { None })
        .last()
        .unwrap()
}

#[test]
fn pauses_steps_and_speeds_change_nothing_that_a_driver_is_sent() {
    for lockstep in [false, true] {
        let pace = Pace { lockstep, timeout_ms: Some(300.0), ..Pace::default() };
        let (mut plain, mut debugged) = (with_driver(pace), with_driver(pace));
        drive(&mut plain, 400);
        drive(&mut debugged, 300);
        console(&mut debugged, ConsoleCommand::Pause(true));
        debugged.wait(60_000);
        assert_eq!((debugged.host.tick(), debugged.host.deadline_ms()), (300, None));
        for tick in 301..=305 {
            cruise(&mut debugged, 0, 35.0, 0.0);
            console(&mut debugged, ConsoleCommand::Step);
            debugged.wait(1000);
            assert_eq!(debugged.host.tick(), tick);
        }
        console(&mut debugged, ConsoleCommand::Speed(0.1));
        console(&mut debugged, ConsoleCommand::Pause(false));
        while debugged.host.tick() < 400 {
            drive(&mut debugged, 1);
        }
        let to_driver =
            |it: &Harness<Host>| Vec::from_iter(it.sent.iter().filter(|sent| sent.0.0 == 0).cloned());
        assert!(to_driver(&plain) == to_driver(&debugged), "lockstep {lockstep}");
    }
}

#[test]
fn a_dropped_driver_keeps_its_car_through_a_pause() {
    let mut harness = with_driver(Pace { paused: true, ..Pace::default() });
    harness.host.handle(Inbound::Closed { conn: ConnId(0) });
    harness.wait(120_000);
    harness.connect(1, &json!({"type": "hello", "token": format!("{:032}", 0)}).to_string());
    harness.wait(1);
    assert_eq!((harness.host.tick(), &harness.messages(1, "welcome")[0]["carId"]), (0, &json!(1)));
}

#[test]
fn on_a_branch_the_others_repeat_themselves_until_the_recording_ends() {
    let timeline = timeline();
    let (mut cursor, mut lines) = (timeline.seek(400), Vec::new());
    let mut branch = Branch::new(&cursor.state, 3, Some(PAGE)).unwrap();
    branch.venue.turn_wheel(
        PAGE,
        WheelInput { controls: Controls { brake: 1.0, ..Controls::default() }, assist: false },
    );
    for _ in 0..100 {
        timeline.advance(&mut cursor);
        branch.step(Some(&cursor.state), &mut lines);
    }
    let [recorded, branched] =
        [cursor.state.venue(), &branch.venue].map(|it| [2, 3].map(|car| it.seat(car).unwrap().you().clone()));
    assert!(recorded[0] == branched[0] && branched[1].speed < recorded[1].speed - 10.0);

    (0..3000).for_each(|_| branch.step(None, &mut lines));
    assert_eq!(branch.venue.seat(2).unwrap().kind(), DriverKind::House);
    assert!(lines.iter().any(|line| line.topic == Topic::Lap) && branch.venue.leaderboard().is_empty());
    assert!(branch.venue.recorder().take_parts().is_empty());
    assert!(Branch::new(&cursor.state, 99, None).unwrap_err().contains("not on the track"));
}

#[test]
fn a_house_driver_handed_the_car_avoids_its_crash() {
    let timeline = timeline();
    let (mut cursor, mut lines) = (timeline.seek(line(&timeline, "Bob hit the wall").tick - 60), Vec::new());
    let mut branch = Branch::new(&cursor.state, 3, None).unwrap();
    for _ in 0..200 {
        timeline.advance(&mut cursor);
        branch.step(Some(&cursor.state), &mut lines);
    }
    assert!(lines.iter().all(|line| line.topic != Topic::Penalty), "{lines:?}");
}

#[test]
fn penalties_are_explained_with_the_speeds_that_the_rule_used() {
    let timeline = timeline();
    let explain =
        |words| Explanation::of(timeline.seek(line(&timeline, words).tick).state.venue(), 3).unwrap();
    let contact = explain("Bob: 5 s penalty for causing contact");
    let [ada, bob] = [0, 1].map(|car| contact.arrows[car].speed);
    assert!(ada < -25.0 && bob > 35.0, "{contact:?}");
    let expected = format!(
        "Bob was moving toward Ada at {bob:.1} m/s, and Ada away from Bob at {:.1} m/s, so they closed at {:.1} m/s. \
         Bob is at fault and gets 5 s. Ada is not at fault.",
        -ada,
        ada + bob
    );
    assert_eq!(contact.sentence, expected);

    let wall = explain("Bob: 3 s penalty for leaving the track");
    assert!(wall.sentence.ends_with("That is a penalty of 3 s.") && wall.arrows[0].speed > 1.0, "{wall:?}");
    assert_eq!(Explanation::of(timeline.seek(200).state.venue(), 3), None);
}

#[test]
fn a_lap_has_no_gap_to_itself_and_a_slower_one_loses_the_difference() {
    let timeline = timeline();
    let [fast, slow] = ["Rocket: lap 2", "Ada: lap 1"].map(|words| line(&timeline, words));
    let trace = |lap: &Line| {
        LapTrace::from_timeline(&timeline, lap.car.unwrap(), lap.tick, lap.lap.unwrap()).unwrap()
    };
    let gap = |lap: &Line, back: u64| {
        let frame = timeline.seek(lap.tick - back).state.frame();
        let car = frame.car(lap.car.unwrap()).unwrap();
        trace(&fast).gap_s(car.you.s, car.lap_ticks.unwrap())
    };
    assert!([1, 200, 500].into_iter().all(|back| gap(&fast, back).abs() < 1e-6));
    let lost = trace(&slow).samples().last().unwrap().time_s - trace(&fast).samples().last().unwrap().time_s;
    assert!(lost > 2.0 && (gap(&slow, 1) - lost).abs() < 0.06, "{lost} {}", gap(&slow, 1));
}

#[test]
fn a_drawing_reaches_the_page_and_no_bot_and_changes_nothing() {
    let [plain, drawn] = [false, true].map(|draws| {
        let mut harness = with_driver(Pace::default());
        harness.connect(1, HELLO);
        harness.connect(2, r#"{"type": "hello", "role": "spectator"}"#);
        for n in 0..200 {
            if draws {
                let shapes = json!([{"kind": "text", "at": [n, 0], "text": "secret", "color": "red"}]);
                harness.text(
                    0,
                    &json!({"type": "draw", "shapes": shapes, "plots": {"n": n, "huge": 1e40}}).to_string(),
                );
            }
            drive(&mut harness, 1);
        }
        harness
    });
    let to_bots = |it: &Harness<Host>| Vec::from_iter(it.sent.iter().filter(|sent| sent.0 != PAGE).cloned());
    assert!(to_bots(&plain) == to_bots(&drawn));
    let state = followed::<RacePlayback>(console_feeds(&drawn)).seek(151).state;
    assert_eq!(Vec::from_iter(state.layers(1).unwrap().plots()), [&("n".into(), 150.0)]);
    assert!(state.layers(0).unwrap().plots().any(|(name, _)| name == "target speed"));
}

#[test]
fn a_bad_drawing_gets_an_error_that_names_its_fault() {
    let circle = |extra: Value| {
        let mut shape = json!({"kind": "circle", "at": [0, 0], "radius": 1});
        shape.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        json!({"shapes": [shape]})
    };
    for (mut message, cause) in [
        (json!({"layer": 4}), "layer must be from 0 to 3"),
        (json!({"shapes": vec![json!({"kind": "line", "points": []}); 257]}), "257 shapes; the limit is 256"),
        (json!({"shapes": [{"kind": "line", "points": vec![[0, 0]; 2049]}]}), "2049 points"),
        (json!({"shapes": [{"kind": "star"}]}), "shapes[0].kind"),
        (json!({"shapes": [{"kind": "circle", "at": [0, 0]}]}), "shapes[0] needs the field radius"),
        (json!({"plots": {"a".repeat(65): 1}}), "65 characters"),
        (json!({"plots": {"a": "fast"}}), "plots.a"),
        (circle(json!({"radius": -1})), "negative"),
        (circle(json!({"color": "url(x)"})), "color must be"),
    ] {
        let mut harness = with_driver(Pace::default());
        message["type"] = "draw".into();
        harness.text(0, &message.to_string());
        harness.wait(1);
        let error = harness.messages(0, "error").pop().unwrap()["message"].to_string();
        assert!(error.contains(cause) && !harness.closed(0), "{error}");
    }
}

#[test]
fn drawing_too_much_is_thinned_out_and_the_inspector_says_so() {
    let mut harness = with_driver(Pace::default());
    for n in 0..1000 {
        let shapes = json!([{"kind": "line", "points": vec![[n, n]; 400]}]);
        harness.text(0, &json!({"type": "draw", "shapes": shapes}).to_string());
        drive(&mut harness, 1);
    }
    assert!(harness.messages(0, "error")[0]["message"].as_str().unwrap().contains("allowance"));
    assert!((100_000..400_000).contains(&harness.files[0].0.len()), "{}", harness.files[0].0.len());
    assert!(
        inspect(&mut harness).findings.iter().any(|it| it.note.why.contains("allowance") && it.count > 800)
    );
}

#[test]
fn the_inspector_shows_both_directions_and_each_fault_but_no_token() {
    let mut harness = with_driver(Pace::default());
    drive(&mut harness, 200);
    for text in [
        r#"{"type": "control", "tick": 197, "throttle": 1.5, "steering": 0.2}"#,
        r#"{"type": "control", "tick": 200, "steer": NaN}"#,
        r#"{"type": "contrl"}"#,
    ] {
        harness.text(0, text);
    }
    let report = inspect(&mut harness);
    for (verdict, words) in [
        (Verdict::Clamped, "throttle was 1.5"),
        (Verdict::Late, "latency 4"),
        (Verdict::Ignored, "\"steering\""),
        (Verdict::Ignored, "steer is NaN"),
        (Verdict::Ignored, "a type other than"),
    ] {
        let mut notes = report.messages.iter().flat_map(|message| &message.notes);
        assert!(notes.any(|note| note.verdict == verdict && note.why.contains(words)), "{words}");
    }
    let got = |words| report.messages.iter().any(|message| !message.from_bot && message.text.contains(words));
    assert!(got(r#""type":"state""#) && got("(hidden)") && !got("00000000000000000000000000000000"));
    assert_eq!((report.messages[0].text.as_str(), &*report.bots[0].1), (r#"{"type": "contrl"}"#, "Ada"));
}

#[test]
fn the_lab_delays_jitters_and_drops_for_one_car_and_the_replay_still_verifies() {
    let run = |lab| {
        let mut harness = with_driver(Pace::default());
        command(&mut harness, Command::SetLab(1, lab));
        drive(&mut harness, 100);
        harness.sent.clear();
        drive(&mut harness, 500);
        verified::<RacePlayback>(&harness.files[0].0);
        assert_eq!(harness.host.venue().seat(0).unwrap().you().latency, 1);
        own(&harness, "latency")
    };
    assert_eq!(run(Lab { delay_ms: 200, ..Lab::default() }), [11.0; 500]);
    let jittery = run(Lab { jitter_ms: 100, ..Lab::default() });
    assert!(
        jittery.iter().all(|it| (1.0..=6.0).contains(it)) && jittery.contains(&2.0) && jittery.contains(&5.0)
    );
    assert!((220..280).contains(&run(Lab { drop_percent: 50, ..Lab::default() }).len()));
}

#[test]
fn enough_delay_makes_a_steady_driver_weave() {
    let [steady, delayed] = [0, 300].map(|delay_ms| {
        let mut harness = with_driver(Pace::default());
        command(&mut harness, Command::SetLab(1, Lab { delay_ms, ..Lab::default() }));
        drive(&mut harness, 1000);
        own(&harness, "d")[400..].iter().fold(0.0, |most, d| d.abs().max(most))
    });
    assert!(steady < 1.0 && delayed > 3.0, "{steady} {delayed}");
}
