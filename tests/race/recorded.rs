//! An eventful race through the wire, with a page watching, for the debugger's tests.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use botyard_core::console::{ConsoleCommand, ConsoleFeed};
use botyard_core::link::{self, ConnId, Hosting, Inbound};
use botyard_core::pace::Pace;
use botyard_core::race::Tick;
use botyard_core::race::car::{Controls, pursuit_curvature};
use botyard_core::race::feed::{Command, Feed};
use botyard_core::race::settings::Settings;
use botyard_core::race::track::circuits;
use botyard_core::race::venue::{RacePlayback, Venue};
use botyard_core::replay::Timeline;
use serde_json::json;

use crate::support::*;

pub const PAGE: ConnId = ConnId(1000);

pub struct Recorded {
    pub file: Vec<u8>,
    pub feeds: Vec<ConsoleFeed>,
    /// The live race at each tick.
    pub bits: BTreeMap<Tick, Vec<u8>>,
}

pub static RACE: LazyLock<Recorded> = LazyLock::new(record);

pub fn bits(venue: &Venue) -> Vec<u8> {
    link::encode(&Vec::from_iter(venue.seats().iter().map(|seat| (seat.you(), &seat.name))))
}

pub fn timeline() -> Timeline<RacePlayback> {
    verified(&RACE.file)
}

pub fn on_oval(house_cars: usize, laps: u32, pace: Pace) -> Harness<Host> {
    let mut settings = Settings::default();
    settings.setup.track = circuits::named("oval").unwrap().track();
    (settings.setup.house_cars, settings.setup.laps, settings.start_delay) = (house_cars, laps, 0);
    let mut harness = hosted(settings, pace);
    harness.host.handle(Inbound::PageOpened { conn: PAGE });
    harness
}

pub fn command(harness: &mut Harness<Host>, command: Command) {
    harness.host.handle(Inbound::Command { conn: PAGE, command: link::encode(&command).into() });
}

pub fn console(harness: &mut Harness<Host>, order: ConsoleCommand) {
    command(harness, Command::Console(order));
}

pub fn console_feeds(harness: &Harness<Host>) -> impl Iterator<Item = ConsoleFeed> {
    let feeds = harness.sent.iter().filter(|sent| sent.0 == PAGE).map(|sent| link::decode(&sent.2).unwrap());
    feeds.filter_map(|feed| if let Feed::Console(feed) = feed { Some(feed) } else { None })
}

/// Answers the last state, aiming for the offset `d` at `speed`.
pub fn cruise(harness: &mut Harness<Host>, conn: u64, speed: f64, d: f64) {
    let venue = harness.host.venue();
    let Some(seat) = venue.seats().iter().find(|seat| seat.conn() == Some(ConnId(conn))) else { return };
    let you = seat.you();
    let (target, _) = venue.world().track().pose(you.s + 5.0 + 0.25 * you.speed, d);
    let Controls { throttle, brake, steer } =
        Controls::aiming_for(you.speed, speed, 0.2, pursuit_curvature(you.pos, you.heading, target));
    let control = json!({"type": "control", "tick": venue.tick(), "throttle": throttle, "brake": brake, "steer": steer});
    harness.text(conn, &control.to_string());
}

/// Ada, car 2, is rammed by Bob, car 3, who later leaves the road. She drops and resumes, and Cy comes late.
fn record() -> Recorded {
    let (mut harness, mut live) = (on_oval(2, 2, Pace::default()), BTreeMap::new());
    harness.connect(0, r#"{"type": "hello", "name": "Ada"}"#);
    harness.connect(1, r#"{"type": "hello", "name": "Bob"}"#);
    while harness.files.first().is_none_or(|(_, open)| open.is_some()) {
        let tick = harness.host.tick();
        match tick {
            300 => harness.text(0, r#"{"type": "say", "text": "Hello"}"#),
            700 => harness.host.handle(Inbound::Closed { conn: ConnId(0) }),
            720 => harness.connect(2, &json!({"type": "hello", "token": format!("{:032}", 0)}).to_string()),
            900 => harness.connect(3, r#"{"type": "hello", "name": "Cy"}"#),
            _ => {}
        }
        if tick % 100 == 0 {
            let draw = json!({"type": "draw", "shapes": [{"kind": "circle", "at": [1, 2], "radius": 3}], "plots": {"=x": tick}});
            harness.text(1, &draw.to_string());
        }
        [0, 2, 3].into_iter().for_each(|conn| cruise(&mut harness, conn, 30.0, 0.0));
        let (speed, d) = match tick {
            ..260 => (0.0, 0.0),
            1200..1260 => (40.0, 30.0),
            _ => (45.0, 0.0),
        };
        cruise(&mut harness, 1, speed, d);
        harness.wait(20);
        live.insert(harness.host.tick(), bits(harness.host.venue()));
    }
    Recorded { file: harness.files[0].0.clone(), feeds: console_feeds(&harness).collect(), bits: live }
}
