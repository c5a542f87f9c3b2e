//! With grip: the racing line's lap and its cost, the house drivers' laps, and how cleanly eight of them race.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::Instant;

use botyard_core::math::unit_vector;
use botyard_core::race::event::{Event, Obstacle, Phase};
use botyard_core::race::house::driver_names;
use botyard_core::race::line::RacingLine;
use botyard_core::race::model::CarModel;
use botyard_core::race::settings::Settings;
use botyard_core::race::track::random::{Difficulty, Seed};
use botyard_core::race::track::{Track, TrackFile, circuits, shape};
use botyard_core::race::venue::{Outgoing, Venue};

fn grip() -> CarModel {
    CarModel::Grip(Default::default())
}

/// The venue at the finish.
fn race(track: Arc<Track>, house: &str, laps: u32, mut hear: impl FnMut(Outgoing)) -> Venue {
    let mut settings = Settings::default();
    (settings.setup.track, settings.setup.car, settings.setup.laps) = (track, grip(), laps);
    settings.setup.choose_house_cars(house).expect("these drivers exist");
    let mut venue = Venue::new(settings).expect("the settings are valid");
    venue.start_race().expect("there are cars");
    while venue.phase() != Phase::Finished {
        venue.step();
        std::iter::from_fn(|| venue.poll()).for_each(&mut hear);
    }
    venue
}

fn timed_line(track: &Track) -> String {
    let start = Instant::now();
    let lap_s = RacingLine::find(track, &grip()).lap_time();
    format!("{lap_s:.2} s, found in {} ms", start.elapsed().as_millis())
}

fn wavy_ring(km: u32) -> Track {
    let (count, waves) = (1000 * km, f64::from(4 * km));
    let point = |at: f64| unit_vector(at) * (f64::from(count) / TAU + 20.0 * libm::sin(waves * at));
    let points = Vec::from_iter((0..count).map(|n| point(TAU * f64::from(n) / f64::from(count))));
    TrackFile::through("ring", &shape::resample(&points), 7.0, 0).try_into().expect("it is a valid track")
}

fn main() {
    for circuit in circuits::ALL {
        let lap = |name: &&str| {
            let best = race(circuit.track(), name, 2, drop).seats()[0].you().best_lap;
            format!("{name} {:.2} s", best.unwrap_or(f64::NAN))
        };
        let laps = Vec::from_iter(driver_names().iter().map(lap)).join(", ");
        println!("{}: line {}; {laps}", circuit.name, timed_line(&circuit.track()));
    }
    for km in [5, 20, 80] {
        println!("A ring of {km} km: line {}", timed_line(&wavy_ring(km)));
    }
    let (mut walls, mut penalties, mut passes) = (0, 0, 0);
    for (number, difficulty) in (0..20).zip(Difficulty::ALL.into_iter().cycle()) {
        race(Seed { number, difficulty }.track().into(), "8", 5, |sent| match sent {
            Outgoing::Event { event: Event::Collision { with: Obstacle::Wall, .. }, .. } => walls += 1,
            Outgoing::Event { event: Event::Penalty { .. }, .. } => penalties += 1,
            Outgoing::Overtook { .. } => passes += 1,
            _ => {}
        });
    }
    println!(
        "8 cars, 5 laps, 20 random circuits: {walls} wall hits, {penalties} penalties, {passes} overtakes"
    );
}
