//! The panels that follow each frame: the session's status, the lights, the tower and the telemetry.

use botyard_core::pace::Pace;
use botyard_core::race::event::Phase;
use botyard_core::race::feed::{CarFrame, Frame, Standing, VenueSetup, lap_time};
use botyard_core::race::grip::CHASSIS;
use botyard_core::race::settings::{Mode, Setup};
use botyard_core::race::venue::{DriverKind, Gap, Lab};
use botyard_core::race::view::Flag;
use botyard_core::race::{CarId, TICK_RATE_HZ, Tick, seconds};
use serde::Serialize;
use tsify::Tsify;

use super::ResultsCard;
use crate::camera_control::{CameraControl, CameraMode};
use crate::incident::IncidentCard;
use botyard_web::livery::Livery;

const LIGHTS: Tick = 3;

/// The text of every panel for one frame.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RacePanels {
    #[tsify(type = r#""open" | "countdown" | "racing" | "finished""#)]
    phase: Phase,
    /// Whether this is the live race.
    live: bool,
    track: String,
    car: String,
    pub has_grip: bool,
    pub shows_line: bool,
    headline: String,
    detail: String,
    /// How many red lights are lit, where 0 is green.
    lights: Option<Tick>,
    camera: CameraMode,
    driving: bool,
    /// The bots on the wire, drivers and spectators.
    pub connected: usize,
    /// The people and programs that have a car in the live venue.
    pub guests: usize,
    /// Of the race on show, or in the live venue of the last one.
    pub results: Option<ResultsCard>,
    /// Its name, and the chosen car's gap to it.
    pub ghost: Option<(String, String)>,
    pub incident: Option<IncidentCard>,
    tower: Vec<TowerRow>,
    telemetry: Option<Telemetry>,
}

/// One car's line in the timing tower.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TowerRow {
    #[tsify(type = "number")]
    car: CarId,
    livery: Livery,
    name: String,
    position: String,
    /// A word on what is unusual about the car.
    note: &'static str,
    gap: String,
    last: String,
    best: String,
    penalty: String,
    latency: String,
    fastest: bool,
    serving: bool,
    chosen: bool,
}

/// The figures of the chosen car.
#[derive(Serialize, Tsify)]
pub struct Telemetry {
    livery: Livery,
    name: String,
    /// The captions of the plots.
    values: Vec<String>,
    senses: Option<String>,
    /// The latency lab's delay, jitter and drops, each with the most that it may be.
    lab: Vec<(u32, u32)>,
    latency: String,
}

impl RacePanels {
    /// `live` is `None` in a review.
    pub fn of(
        setup: &Setup,
        live: Option<(&VenueSetup, Pace)>,
        frame: &Frame,
        camera_control: &CameraControl,
        own: Option<&CarFrame>,
    ) -> Self {
        let (headline, detail) = status(setup, live, frame);
        let fastest = frame.cars.iter().filter_map(|car| car.you.best_lap).reduce(f64::min);
        let row = |(car, position)| TowerRow::of(car, position, frame.phase, fastest, camera_control.chosen);
        Self {
            phase: frame.phase,
            live: live.is_some(),
            track: setup.track.name().into(),
            car: frame.conditions.car(setup.car).describe(),
            has_grip: !setup.car.is_kinematic(),
            shows_line: false,
            headline,
            detail,
            lights: match frame.phase {
                Phase::Countdown => {
                    frame.ticks_left.map(|left| (LIGHTS + 1).saturating_sub(left.div_ceil(TICK_RATE_HZ)))
                }
                _ => frame.race_ticks.filter(|&ticks| ticks < TICK_RATE_HZ).map(|_| 0),
            },
            camera: camera_control.mode,
            driving: own.is_some(),
            connected: 0,
            guests: 0,
            results: None,
            ghost: None,
            incident: None,
            tower: frame.cars.iter().zip(1..).map(row).collect(),
            telemetry: camera_control
                .chosen
                .and_then(|car| frame.car(car))
                .map(|car| Telemetry::of(car, frame, setup)),
        }
    }
}

pub fn connected(frame: &Frame) -> usize {
    frame.spectators + frame.cars.iter().filter(|car| car.driver == DriverKind::Connected).count()
}

pub fn guests(frame: &Frame) -> usize {
    frame
        .cars
        .iter()
        .filter(|car| matches!(car.driver, DriverKind::Connected | DriverKind::Person { .. }))
        .count()
}

fn status(setup: &Setup, live: Option<(&VenueSetup, Pace)>, frame: &Frame) -> (String, String) {
    let (laps, left) = (setup.laps as i32, frame.ticks_left.map(|ticks| ticks.div_ceil(TICK_RATE_HZ)));
    let contest = if setup.mode == Mode::Race { "race" } else { "sprint" };
    let (headline, detail) = match (frame.phase, left) {
        (Phase::Open, _) => {
            let outlook = match (live, left) {
                (None, _) => String::new(),
                (_, Some(left)) => format!("{contest} in {left} s"),
                (Some((live_setup, _)), _) if live_setup.min_drivers > live_setup.capacity => {
                    "no race planned".into()
                }
                (Some((live_setup, _)), _) => match (frame.cars.len(), live_setup.min_drivers.max(1)) {
                    (cars, wanted) if cars < wanted => format!("{cars} of {wanted} cars to start"),
                    _ => "ready to start".into(),
                },
            };
            ("Practice".into(), outlook)
        }
        (Phase::Countdown, _) => ("On the grid".into(), format!("{laps}-lap {contest}")),
        (Phase::Racing, _) => {
            let racers = frame.cars.iter().filter(|car| car.standing == Standing::Running);
            let lap = racers.map(|car| car.you.lap + 1).max().unwrap_or(1).clamp(1, laps);
            let clock = frame.race_ticks.unwrap_or(0) / TICK_RATE_HZ;
            let headline =
                if frame.chequered { "Chequered flag".into() } else { format!("Lap {lap} of {laps}") };
            (headline, format!("{contest} {}:{:02}", clock / 60, clock % 60))
        }
        (Phase::Finished, _) => (
            "Finished".into(),
            live.map_or(String::new(), |_| format!("practice in {} s", left.unwrap_or(0))),
        ),
    };
    (headline, detail + if live.is_some_and(|(_, pace)| pace.lockstep) { " · lockstep" } else { "" })
}

impl TowerRow {
    fn of(
        car: &CarFrame,
        position: usize,
        phase: Phase,
        fastest: Option<f64>,
        chosen: Option<CarId>,
    ) -> Self {
        let (you, time) = (&car.you, |time: Option<f64>| time.map_or("–".into(), lap_time));
        let note = match (car.standing, car.driver) {
            _ if you.flags.contains(&Flag::Dsq) => "DSQ",
            (Standing::DidNotFinish, _) => "DNF",
            (Standing::Finished, _) if phase == Phase::Racing => "done",
            (_, DriverKind::Dropped) => "offline",
            (Standing::Unclassified, _) => "next race",
            _ if you.flags.contains(&Flag::Stalled) => "stalled",
            _ if car.lab != Lab::default() => "lab",
            _ => "",
        };
        let classified = car.standing != Standing::Unclassified;
        Self {
            car: you.car_id,
            livery: Livery::of(car.livery),
            name: car.name.to_string(),
            position: if classified { position.to_string() } else { "–".into() },
            note,
            gap: match car.gap.filter(|_| classified) {
                Some(_) if position == 1 => "Leader".into(),
                Some(Gap::Ticks(ticks)) => format!("+{}", lap_time(seconds(ticks))),
                Some(Gap::Laps(laps)) => format!("+{laps} lap{}", if laps == 1 { "" } else { "s" }),
                None => "–".into(),
            },
            last: time(you.last_lap),
            best: time(you.best_lap),
            penalty: match (car.penalty_owed, car.penalty_issued) {
                (0, 0) => "–".into(),
                (0, issued) => format!("{} s", seconds(issued)),
                (owed, _) => format!("{:.1}", seconds(owed)),
            },
            latency: if car.driver == DriverKind::Connected || car.lab != Lab::default() {
                you.latency.min(999).to_string()
            } else {
                "–".into()
            },
            fastest: you.best_lap.is_some() && you.best_lap == fastest,
            serving: car.penalty_owed > 0,
            chosen: Some(you.car_id) == chosen,
        }
    }
}

/// With no sign on what rounds to zero, where it would flicker.
fn signed(value: f64, decimals: usize) -> String {
    let text = format!("{value:+.decimals$}");
    if text.parse() == Ok(0.0) { text[1..].into() } else { text }
}

impl Telemetry {
    fn of(car: &CarFrame, frame: &Frame, setup: &Setup) -> Self {
        let (you, sensors) = (&car.you, &setup.sensors);
        let mut values = vec![
            format!("{:.1} m/s", you.speed),
            format!("{:.2} / {:.2}", you.applied.throttle, you.applied.brake),
            signed(you.applied.steer, 2),
            signed(you.d, 1) + " m",
        ];
        if let Some(tyres) = car.tyres {
            values.push(format!("{:.0} / {:.0}%", 100.0 * tyres.usage[0], 100.0 * tyres.usage[1]));
            values.push(format!("{:.1} g", tyres.acceleration.length() / CHASSIS.gravity));
        }
        let rays = car
            .read_rays(setup, frame.cars.iter())
            .into_iter()
            .reduce(f64::min)
            .map(|least| format!("Rays: the shortest reads {least:.1} m."));
        let beacons = car.heard.as_ref().map(|heard| {
            let (others, all) = (heard.hears.len().saturating_sub(1), frame.cars.len() - 1);
            format!("Beacons, drawn as outlines: hears {others} of {all} cars at {} Hz.", sensors.v2v.rate_hz)
        });
        let senses = rays.into_iter().chain(beacons).reduce(|rays, beacons| format!("{rays}\n{beacons}"));
        let levels = |lab: Lab| [lab.delay_ms, lab.jitter_ms, lab.drop_percent];
        let lab = levels(car.lab).into_iter().zip(levels(Lab::MOST)).collect();
        let ticks = if you.latency == 1 { "tick" } else { "ticks" };
        let latency =
            format!("Latency now: {} {ticks}, or {:.0} ms.", you.latency, 1000.0 * seconds(you.latency));
        Self { livery: Livery::of(car.livery), name: car.name.to_string(), values, senses, lab, latency }
    }
}
