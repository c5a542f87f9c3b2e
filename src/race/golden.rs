//! One scripted, eventful race, whose hash must be the same on every platform.

use serde::Serialize;
use xxhash_rust::xxh64::Xxh64;

use super::car::{Controls, pursuit_curvature};
use super::event::{Event, Obstacle};
use super::grip::GripCar;
use super::model::CarModel;
use super::settings::{Noise, Raycast, Settings};
use super::track::{Track, circuits};
use super::venue::{Hello, Outgoing, Request, Venue};
use super::view::View;
use crate::link::{Batch, ConnId};

/// The hash, and figures that show a reader what changed when it does.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// Of every byte that the race put on the wire.
    pub hash: String,
    pub winning_time: f64,
    pub contacts: u32,
    pub wall_hits: u32,
    pub black_flags: u32,
}

/// Each driver's speed in m/s, and how far it weaves from the centre in metres.
const SCRIPTS: [(f64, f64); 6] =
    [(22.0, 0.0), (24.0, 1.0), (26.0, 0.5), (30.0, 8.5), (45.0, 0.0), (33.0, 3.0)];

pub fn run() -> Summary {
    run_with(CarModel::Kinematic, 0)
}

/// The same scripts with grip, behind house cars, so that the hash covers the racing line too.
pub fn run_with_grip() -> Summary {
    run_with(CarModel::Grip(GripCar::default()), 2)
}

fn run_with(car: CarModel, house_cars: usize) -> Summary {
    let mut settings = Settings { seed: 7, min_drivers: SCRIPTS.len(), ..Settings::default() };
    settings.setup.track = circuits::named("figure-eight").expect("it is built in").track();
    (settings.setup.laps, settings.setup.house_cars, settings.setup.car) = (2, house_cars, car);
    settings.setup.sensors.v2v.noise = Some(Noise { pos: 0.3, vel: 0.1 });
    settings.setup.sensors.raycast = Some(Raycast { angles_deg: vec![-40.0, 0.0, 75.0], range: 60.0 });
    let track = settings.setup.track.clone();
    let mut venue = Venue::new(settings).expect("these settings are valid");
    for conn in (0..SCRIPTS.len() as u64).map(ConnId) {
        venue.handle_open(conn, format!("{:032}", conn.0));
        venue.handle_request(conn, Request::Hello(Hello::default()));
    }

    let (mut summary, mut hash) = (Summary::default(), Xxh64::new(0));
    while summary.winning_time == 0.0 {
        venue.step();
        let mut batch = Batch::default();
        while let Some(outgoing) = venue.poll() {
            super::wire::write_outgoing(&outgoing, &venue, &mut batch);
            summary.count(&outgoing);
        }
        hash.update(&batch.bytes);
        let replies: Vec<_> = venue.views().map(|(conn, view)| (conn, scripted(&track, &view))).collect();
        replies.into_iter().for_each(|(conn, reply)| venue.handle_request(conn, reply));
    }
    Summary { hash: format!("{:016x}", hash.digest()), ..summary }
}

fn scripted(track: &Track, View { you, tick, .. }: &View) -> Request {
    let (speed, weave) = SCRIPTS[you.car_id as usize % SCRIPTS.len()];
    let (target, _) = track.pose(you.s + 5.0 + 0.25 * you.speed, weave * libm::sin(you.s / 45.0));
    let controls =
        Controls::aiming_for(you.speed, speed, 0.2, pursuit_curvature(you.pos, you.heading, target));
    Request::Control { controls, tick: Some(*tick) }
}

impl Summary {
    fn count(&mut self, outgoing: &Outgoing) {
        let Outgoing::Event { event, .. } = outgoing else { return };
        match event {
            Event::Collision { with: Obstacle::Wall, .. } => self.wall_hits += 1,
            Event::Collision { car_id, with: Obstacle::Car(other) } if car_id < other => self.contacts += 1,
            Event::BlackFlag { .. } => self.black_flags += 1,
            Event::Finish { results } => self.winning_time = results[0].time,
            _ => {}
        }
    }
}
