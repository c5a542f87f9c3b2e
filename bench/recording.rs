//! What saving a replay adds to a host's tick, natively. Two hosts take turns at the same game, and one records.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use botyard_core::link::{ConnId, Hosting, Inbound};
use botyard_core::pace::Pace;
use botyard_core::race::car::{Controls, pursuit_curvature};
use botyard_core::tag::venue::Wait;
use botyard_core::{race, tag};
use serde_json::json;

const TURNS: usize = 200;
const TICKS_PER_TURN: u32 = 200;
const PACE: Pace = Pace { speed: f64::INFINITY, lockstep: true, timeout_ms: None, paused: false };

fn join<H: Hosting>(mut host: H, bots: u64, hello: &str) -> H {
    for conn in (0..bots).map(ConnId) {
        host.handle(Inbound::local_bot_opened(conn));
        host.handle(Inbound::Text { conn, text: hello.into() });
    }
    host
}

fn race_host(drivers: u64, saves_replays: bool) -> race::host::Host {
    let mut settings = race::settings::Settings::default();
    (settings.setup.house_cars, settings.setup.laps) = (8 - drivers as usize, 999);
    (settings.start_delay, settings.saves_replays) = (0, saves_replays);
    let opening = race::host::Host::opening(settings, PACE).expect("the settings are valid");
    join(Hosting::resume(&opening, false, 0.0).expect("it is of this build"), drivers, r#"{"type": "hello"}"#)
}

fn drive(host: &race::host::Host) -> Vec<(ConnId, String)> {
    let venue = host.venue();
    let answer = |seat: &race::venue::Seat| {
        let you = seat.you();
        let (target, _) = venue.world().track().pose(you.s + 5.0 + 0.25 * you.speed, 0.0);
        let curvature = pursuit_curvature(you.pos, you.heading, target);
        let Controls { throttle, brake, steer } = Controls::aiming_for(you.speed, 30.0, 0.2, curvature);
        let tick = venue.tick();
        let control =
            json!({"type": "control", "tick": tick, "throttle": throttle, "brake": brake, "steer": steer});
        Some((seat.conn()?, control.to_string()))
    };
    venue.seats().iter().filter_map(answer).collect()
}

fn tag_host(agents: u64, saves_replays: bool) -> tag::host::Host {
    let mut settings = tag::venue::Settings::default();
    (settings.config.rounds_per_match, settings.house, settings.saves_replays) =
        (100, agents == 1, saves_replays);
    let opening = tag::host::Host::opening(settings, PACE).expect("the settings are valid");
    join(
        Hosting::resume(&opening, false, 0.0).expect("it is of this build"),
        agents,
        r#"{"type": "register"}"#,
    )
}

fn roam(host: &tag::host::Host) -> Vec<(ConnId, String)> {
    let answer = |conn| {
        let (room, team) = host.venue().seat_of(conn)?;
        let command = |id| json!({"robotId": id, "driveForward": 1, "turnRate": 0.17, "aimYaw": 1.23});
        let message = match room.wait() {
            Wait::Orders => json!({"type": "buy", "orders": []}),
            _ => json!({"type": "commands", "commands": Vec::from_iter(tag::robots_of(team).map(command))}),
        };
        Some((conn, message.to_string()))
    };
    [0, 1].map(ConnId).into_iter().filter_map(answer).collect()
}

/// The host's time for one turn, and the bytes of replay that it wrote. The bots' own time is left out.
fn turn<H: Hosting>(host: &mut H, answers: fn(&H) -> Vec<(ConnId, String)>) -> (Duration, usize) {
    let (mut spent, mut bytes) = (Duration::ZERO, 0);
    for _ in 0..TICKS_PER_TURN {
        let (answers, start) = (answers(host), Instant::now());
        answers.into_iter().for_each(|(conn, text)| host.handle(Inbound::Text { conn, text }));
        let batch = host.poll(0.0).expect("every bot has answered");
        spent += start.elapsed();
        bytes += batch.replays.iter().map(|part| part.bytes.len()).sum::<usize>();
    }
    (spent, bytes)
}

/// Prints a row, and returns whether it meets the target.
fn compare<H: Hosting>(name: &str, mut hosts: [H; 2], answers: fn(&H) -> Vec<(ConnId, String)>) -> bool {
    let turns = Vec::from_iter((0..TURNS).map(|_| hosts.each_mut().map(|host| turn(host, answers))));
    let median = |figure: fn(&[(Duration, usize); 2]) -> f64| {
        let mut figures = Vec::from_iter(turns.iter().map(figure));
        figures.sort_by(f64::total_cmp);
        figures[TURNS / 2]
    };
    let tick_us = median(|[plain, _]| plain.0.as_secs_f64() * 1e6 / f64::from(TICKS_PER_TURN));
    let added = median(|[plain, saving]| 100.0 * (saving.0.div_duration_f64(plain.0) - 1.0));
    let bytes = median(|[_, saving]| saving.1 as f64 / f64::from(TICKS_PER_TURN));
    let verdict = if added < 10.0 { "met   " } else { "MISSED" };
    println!(
        "{verdict} {name:<28} a tick takes {tick_us:5.1} µs; recording adds {added:4.1}% and {bytes:3.0} bytes"
    );
    added < 10.0
}

fn main() -> ExitCode {
    let met = [
        compare("8 outside drivers", [false, true].map(|saves| race_host(8, saves)), drive),
        compare("1 driver and 7 house cars", [false, true].map(|saves| race_host(1, saves)), drive),
        compare("2 agents", [false, true].map(|saves| tag_host(2, saves)), roam),
        compare("1 agent and the house", [false, true].map(|saves| tag_host(1, saves)), roam),
    ];
    if met.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
