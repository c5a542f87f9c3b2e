//! What holds for any messages and any driving.

use std::f64::consts::TAU;
use std::sync::Arc;

use botyard_core::link::{self, ConnId, Hosting, Inbound};
use botyard_core::math::{Vec2, angle_of, unit_vector, wrap_angle};
use botyard_core::pace::Pace;
use botyard_core::race::car::{CAR, Controls};
use botyard_core::race::feed::Command;
use botyard_core::race::settings::Mode;
use botyard_core::race::track::{Track, circuits};
use botyard_core::race::wheel::WheelInput;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::support::*;

/// A short loop round the origin, from a rough triangle to a near circle, in either direction.
fn small_track() -> impl Strategy<Value = Arc<Track>> {
    (prop::collection::vec(30.0..42.0, 4..20), 2.5..9.0, select(vec![TAU, -TAU])).prop_map(
        |(radii, width, turn)| {
            let corner =
                |(i, radius): (usize, &f64)| unit_vector(turn * i as f64 / radii.len() as f64) * *radius;
            track(radii.iter().enumerate().map(corner).collect(), width, &[])
        },
    )
}

fn controls() -> impl Strategy<Value = Controls> {
    (0.0..1.5, -3.0..1.0, -1.2..1.2_f64).prop_map(|(throttle, brake, steer)| Controls {
        throttle,
        brake,
        steer: steer * steer * steer,
    })
}

fn distance_to_centerline(track: &Track, point: Vec2) -> f64 {
    let line = &track.file().centerline;
    let to_segment = |(&a, &b): (&Vec2, &Vec2)| {
        point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
    };
    line.iter().zip(line.iter().cycle().skip(1)).map(to_segment).fold(f64::MAX, f64::min)
}

fn text() -> impl Strategy<Value = String> {
    const VALUES: &[&str] = &[
        "1",
        "1",
        "0.4",
        "-1",
        "0",
        "NaN",
        "-Infinity",
        "1e308",
        "1e-320",
        "null",
        "18446744073709551616",
        "\"00000000000000000000000000000001\"",
        "\"spectator\"",
        "\"\\ud800\"",
        "[[]]",
        "true",
    ];
    const KEYS: &[&str] =
        &["throttle", "throttle", "steer", "brake", "tick", "token", "name", "text", "role"];
    let fields = prop::collection::btree_map(select(KEYS), select(VALUES), 0..3);
    let message =
        (select(vec!["hello", "control", "control", "say", "other"]), fields).prop_map(|(kind, fields)| {
            format!(
                r#"{{"type":"{kind}"{}}}"#,
                String::from_iter(fields.iter().map(|(k, v)| format!(r#","{k}":{v}"#)))
            )
        });
    prop_oneof![9 => message, 1 => r#"[{}\[\]",:\\NaIfinty0-9é ]{0,20}"#]
}

fn command() -> impl Strategy<Value = Command> {
    let setup =
        (small_track(), 0..4_u32, any::<bool>(), 0..7_usize).prop_map(|(track, laps, sprint, house_cars)| {
            let mut setup = settings(track, 0).setup;
            (setup.laps, setup.house_cars) = (laps, house_cars);
            setup.mode = if sprint { Mode::Sprint } else { Mode::Race };
            Command::ChangeSetup(setup)
        });
    let wheel = (any::<f64>(), prop::num::f64::ANY, any::<bool>()).prop_map(|(throttle, steer, assist)| {
        Command::TurnWheel(WheelInput { controls: Controls { throttle, brake: 0.0, steer }, assist })
    });
    let plain = select(vec![Command::StartRace, Command::TakeWheel, Command::LeaveWheel, Command::Rescue]);
    prop_oneof![1 => setup, 3 => wheel, 4 => plain]
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant)]
enum Act {
    Connect(String),
    Text(u64, String),
    Close(u64),
    Command(Command),
    Wait(u32),
}

fn act() -> impl Strategy<Value = Act> {
    prop_oneof![
        2 => Just(Act::Connect(r#"{"type":"hello"}"#.into())),
        2 => text().prop_map(Act::Connect),
        10 => (0..4_u64, text()).prop_map(|(recent, text)| Act::Text(recent, text)),
        1 => (0..4_u64).prop_map(Act::Close),
        2 => command().prop_map(Act::Command),
        4 => (1..150_u32).prop_map(Act::Wait),
    ]
}

/// serde_json writes a number that is not finite as `null`.
fn has_stray_null(key: &str, value: &Value) -> bool {
    match value {
        Value::Null => !["lastLap", "bestLap"].contains(&key),
        Value::Array(items) => items.iter().any(|item| has_stray_null(key, item)),
        Value::Object(members) => members.iter().any(|(key, member)| has_stray_null(key, member)),
        _ => false,
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_sequence_of_messages_panics_leaves_the_road_or_breaks_a_number(
        track in small_track(),
        acts in prop::collection::vec(act(), 20..120),
    ) {
        let mut settings = settings(track, 2);
        settings.read_venue_file(r#"{"rules": {"capacity": 5}, "sensors": {"raycast": {"anglesDeg": [0, 90], "range": 50}}}"#).unwrap();
        let mut harness = hosted(settings, Pace { speed: 20.0, ..Pace::default() });
        let (page, mut last) = (ConnId(1000), 0_u64);
        for act in acts {
            match act {
                Act::Connect(hello) => {
                    last += 1;
                    harness.connect(last, &hello);
                }
                Act::Text(recent, text) => harness.text(last.saturating_sub(recent), &text),
                Act::Close(recent) => harness.host.handle(Inbound::Closed { conn: ConnId(last.saturating_sub(recent)) }),
                Act::Command(command) => harness.host.handle(Inbound::Command { conn: page, command: link::encode(&command).into() }),
                Act::Wait(ms) => for _ in 0..ms {
                    harness.wait(1);
                    let world = harness.host.venue().world();
                    for car in world.cars() {
                        prop_assert!(distance_to_centerline(world.track(), car.body.pos) <= world.track().half_width() + 1e-6);
                        prop_assert!((0.0..=CAR.v_max).contains(&car.body.speed));
                    }
                },
            }
        }
        for message in (1..=last.min(3)).flat_map(|conn| [harness.messages(conn, "state"), harness.messages(conn, "event")].concat()) {
            prop_assert!(!has_stray_null("", &message), "{message}");
        }
    }

    #[test]
    fn no_body_ends_a_tick_past_the_wall_of_a_circuit(
        circuit in select(circuits::ALL),
        moves in prop::collection::vec((0..6_u32, controls()), 150),
    ) {
        let (track, mut session) = (circuit.track(), Session::racing(settings(circuit.track(), 6)));
        for (car, controls) in moves {
            session.control(car, controls);
            for _ in 0..10 {
                session.run(1);
                for you in (0..6).map(|car| session.you(car)) {
                    let car = session.venue.world().car(you.car_id).unwrap();
                    let angle = you.heading - angle_of(track.direction(car.place));
                    let extent = unit_vector(angle).abs().dot(Vec2::new(CAR.width, CAR.length)) / 2.0;
                    prop_assert!(you.d.abs() + extent <= track.half_width() + 1e-6, "{you:?}");
                }
            }
        }
    }

    /// The laps are checked against the angle that the car has swept round the origin.
    #[test]
    fn no_way_of_driving_earns_a_lap_without_going_round(
        track in small_track(),
        moves in prop::collection::vec((prop::option::weighted(0.4, controls()), select(vec![1.0, 1.0, 1.0, -1.0]), 10..150_u32), 60),
    ) {
        let mut session = Session::new(settings(track.clone(), 99));
        session.join("wanderer");
        let sense = track.file().centerline[1].y.signum();
        let mut swept = angle_of(session.you(0).pos) * sense;
        for (wild, way, ticks) in moves {
            for _ in 0..ticks {
                let you = session.you(0).clone();
                let target = track.pose(you.s + 7.0 * way, 0.0).0;
                let curvature = botyard_core::race::car::pursuit_curvature(you.pos, you.heading, target);
                session.control(0, wild.map_or(Controls::aiming_for(you.speed, 20.0, 0.2, curvature), |it| Controls { steer: it.steer / 8.0, ..it }));
                session.run(1);
                swept += wrap_angle(angle_of(session.you(0).pos) - angle_of(you.pos)) * sense;
                // The line is not radial, so a car that crosses it off centre is at a slightly other angle.
                prop_assert!(session.you(0).lap <= 0 || f64::from(session.you(0).lap) <= swept / TAU + 0.06);
            }
        }
        prop_assert!(session.you(0).lap >= (swept / TAU - 1.06).ceil() as i32, "laps went missing");
    }
}
