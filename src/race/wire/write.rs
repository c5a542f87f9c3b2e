//! Turns a venue's messages into a batch's items.

use std::ops::Range;

use serde::Serialize;

use super::PROTOCOL;
use crate::json::{write_error, write_json, write_open_object};
use crate::link::{Batch, Class, ConnId, Item};
use crate::race::car::{CAR, CarSpec};
use crate::race::event::{Event, Phase};
use crate::race::grip::{CHASSIS, Chassis, GripCar, Turning};
use crate::race::sensors::RaycastFields;
use crate::race::settings::{Mode, Rules};
use crate::race::track::DeclaredTrack;
use crate::race::venue::{Entry, Outgoing, Venue, Welcome};
use crate::race::view::{Beacon, You};
use crate::race::{CarId, TICK_RATE_HZ, Tick};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Message<'a> {
    Welcome(Box<WelcomeBody<'a>>),
    /// Without `cars`, which the bridge joins on.
    State {
        tick: Tick,
        session: Phase,
        #[serde(skip_serializing_if = "Option::is_none")]
        you: Option<WholeYou<'a>>,
    },
    Event {
        tick: Tick,
        #[serde(flatten)]
        event: &'a Event,
    },
    Leaderboard {
        track: &'a str,
        entries: &'a [Entry],
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WelcomeBody<'a> {
    protocol: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    car_id: Option<CarId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<&'a str>,
    tick_rate: Tick,
    session: Session,
    car: DeclaredCar,
    rules: Rules,
    sensors: DeclaredSensors,
    #[serde(flatten)]
    start_and_ranges: serde_json::Value,
    track: DeclaredTrack,
}

#[derive(Serialize)]
struct DeclaredCar {
    #[serde(flatten)]
    spec: CarSpec,
    #[serde(flatten)]
    grip: Option<DeclaredGrip>,
}

#[derive(Serialize)]
struct DeclaredGrip {
    model: &'static str,
    #[serde(flatten)]
    settings: GripCar,
    #[serde(flatten)]
    chassis: Chassis,
}

#[derive(Serialize)]
struct Session {
    state: Phase,
    laps: u32,
    mode: Mode,
}

#[derive(Serialize)]
struct DeclaredSensors {
    v2v: serde_json::Value,
    raycast: Option<RaycastFields>,
}

#[derive(Serialize)]
struct WholeYou<'a> {
    #[serde(flatten)]
    you: &'a You,
    #[serde(flatten)]
    turning: Option<Turning>,
    #[serde(skip_serializing_if = "<[f64]>::is_empty")]
    rays: &'a [f64],
}

#[derive(Serialize)]
struct BeaconWithSay<'a> {
    #[serde(flatten)]
    beacon: &'a Beacon,
    #[serde(skip_serializing_if = "Option::is_none")]
    say: Option<&'a str>,
}

pub fn write_outgoing(outgoing: &Outgoing, venue: &Venue, batch: &mut Batch) {
    let (to, message) = match outgoing {
        Outgoing::Welcome { conn, welcome } => {
            (vec![*conn], Message::Welcome(Box::new(welcome_body(welcome))))
        }
        Outgoing::Event { to, tick, event } => (to.clone(), Message::Event { tick: *tick, event }),
        Outgoing::Leaderboard { to, track, entries } => (to.clone(), Message::Leaderboard { track, entries }),
        Outgoing::Error { conn, message } => {
            return batch.send(vec![*conn], Class::Reliable, |out| write_error(out, message));
        }
        Outgoing::Close { conn, code, reason } => {
            return batch.send(vec![*conn], Class::Close(*code), |out| out.extend(reason.bytes()));
        }
        Outgoing::States => return write_states(venue, batch),
        Outgoing::Record(_)
        | Outgoing::Overtook { .. }
        | Outgoing::Ignored { .. }
        | Outgoing::Connection { .. } => return,
    };
    batch.send(to, Class::Reliable, |out| write_json(out, &message));
}

fn welcome_body(Welcome { car, phase, setup, rules }: &Welcome) -> WelcomeBody<'_> {
    let v2v = setup.sensors.v2v;
    // A typed client may read the rate as an integer, as in the protocol's example.
    let rate_hz: serde_json::Value =
        if v2v.rate_hz.fract() == 0.0 { (v2v.rate_hz as u32).into() } else { v2v.rate_hz.into() };
    let mut declared = serde_json::json!({ "range": v2v.range, "rateHz": rate_hz });
    if let Some(noise) = v2v.noise {
        declared["noise"] = serde_json::json!(noise);
    }
    let declare = |&settings| DeclaredGrip { model: setup.car.name(), settings, chassis: CHASSIS };
    let mut start_and_ranges = serde_json::json!({});
    setup.add_start_and_ranges(&mut start_and_ranges);
    WelcomeBody {
        protocol: PROTOCOL,
        car_id: car.as_ref().map(|(id, _)| *id),
        token: car.as_ref().map(|(_, token)| token.as_str()),
        tick_rate: TICK_RATE_HZ,
        session: Session { state: *phase, laps: setup.laps, mode: setup.mode },
        car: DeclaredCar { spec: CAR, grip: setup.car.grip_car().map(declare) },
        rules: *rules,
        sensors: DeclaredSensors { v2v: declared, raycast: setup.sensor_fields().raycast },
        start_and_ranges,
        track: setup.track.declared(rules.capacity),
    }
}

fn write_states(venue: &Venue, batch: &mut Batch) {
    let spectators: Vec<ConnId> = venue.spectators().collect();
    if spectators.is_empty() && venue.views().next().is_none() {
        return;
    }
    // Each beacon is written once, behind a comma that the first in a list leaves out.
    let beacons: Vec<Range<usize>> = (venue.transmissions().iter())
        .map(|sent| {
            batch.piece(|out| {
                out.push(b',');
                write_json(out, &BeaconWithSay { beacon: &sent.beacon, say: sent.say.as_deref() });
            })
        })
        .collect();
    let end = batch.piece(|out| out.extend(b"]}"));

    let mut send = |to, you, heard: &mut dyn Iterator<Item = usize>| {
        let mut pieces = vec![batch.piece(|out| {
            write_open_object(out, &Message::State { tick: venue.tick(), session: venue.shown_phase(), you });
            out.extend(br#","cars":["#);
        })];
        pieces.extend(heard.next().map(|first| beacons[first].start + 1..beacons[first].end));
        for piece in heard.map(|index| &beacons[index]).chain([&end]) {
            match pieces.last_mut() {
                Some(last) if last.end == piece.start => last.end = piece.end,
                _ => pieces.push(piece.clone()),
            }
        }
        batch.items.push(Item { to, class: Class::Newest, pieces });
    };
    for (conn, view) in venue.views() {
        send(
            vec![conn],
            Some(WholeYou { you: view.you, turning: view.turning, rays: view.rays }),
            &mut view.heard(),
        );
    }
    if !spectators.is_empty() {
        send(spectators, None, &mut (0..beacons.len()));
    }
}
