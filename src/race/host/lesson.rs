//! A race from a lesson's setup, and that setup from a race.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Host;
use crate::lesson::{Grader, LessonHost, LessonSetup};
use crate::link::Hosting;
use crate::race::CarId;
use crate::race::conditions::Ranges;
use crate::race::feed::{Command, Frame};
use crate::race::goal::{Goal, GoalTracker};
use crate::race::house::Field;
use crate::race::model::CarModel;
use crate::race::settings::{Mode, SensorFields, Sensors, Settings, Setup};
use crate::race::start::Start;
use crate::race::track::random::Seed;
use crate::race::track::recipe::Recipe;
use crate::race::track::{Track, circuits};
use crate::race::venue::{Lab, Venue};

const KEYS: &[&str] = &[
    "track",
    "car",
    "mode",
    "houseCars",
    "sensors",
    "latency",
    "delayMs",
    "jitterMs",
    "dropPercent",
    "goal",
    "obstacles",
    "start",
    "ranges",
    "seed",
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct SetupFile {
    track: Option<Value>,
    laps: Option<u32>,
    mode: Option<Mode>,
    /// A number, or a list of names.
    house_cars: Value,
    car: Value,
    sensors: SensorFields,
    /// In place of the track's own.
    obstacles: Value,
    start: Value,
    ranges: Value,
    seed: u64,
    /// By a car's name.
    latency: BTreeMap<String, Lab>,
    goal: Option<Goal>,
}

/// A racing lesson's setup, checked.
#[derive(Clone, Debug)]
pub struct RaceLesson {
    pub settings: Settings,
    latency: BTreeMap<String, Lab>,
    goal: Option<Goal>,
}

impl RaceLesson {
    pub fn read(lesson: &LessonSetup) -> Result<Self, String> {
        let file: SetupFile = lesson.read(&[KEYS, Sensors::KEYS, Goal::KEYS])?;
        file.goal.iter().try_for_each(Goal::check)?;
        Ok(Self { settings: file.settings()?, latency: file.latency, goal: file.goal })
    }

    /// Once all the cars are there.
    pub fn add_latency(&self, venue: &mut Venue) -> Result<(), String> {
        self.latency.iter().try_for_each(|(name, &lab)| {
            let seat = venue.seats().iter().find(|seat| seat.name.to_lowercase() == name.to_lowercase());
            let car = seat.ok_or_else(|| format!("latency: no car is called {name:?}"))?.car;
            venue.set_lab(car, lab).map_err(|cause| format!("latency: {cause}"))
        })
    }

    /// A demonstration has none.
    pub fn tracker(&self, car: CarId) -> Option<GoalTracker> {
        self.goal.clone().map(|goal| GoalTracker::new(goal, car))
    }
}

impl LessonHost for Host {
    type Command = Command;

    fn start_lesson(lesson: &LessonSetup, now_ms: f64) -> Result<(Self, Option<Grader<Self>>), String> {
        let file = RaceLesson::read(lesson)?;
        let opening = Self::opening(file.settings.clone(), lesson.pace(file.goal.is_some()))?;
        let mut host = Self::resume(&opening, false, now_ms)?;
        lesson.seat_bots(&mut host, "hello");
        let venue = &mut host.journal.game_mut().venue;
        let car_of = |bot| venue.seats().iter().find(|seat| seat.conn() == Some(LessonSetup::conn(bot)));
        if let Some(refused) = (0..lesson.bots.len()).find(|&bot| car_of(bot).is_none()) {
            return Err(format!(
                "{:?} gets no car: its name is too long, or the race is full",
                lesson.bots[refused]
            ));
        }
        let pupil = car_of(lesson.pupil).map(|seat| seat.car);
        file.add_latency(venue)?;
        let Some(goal) = file.goal else { return Ok((host, None)) };
        let marks = goal.marks(venue.world().track());
        lesson.mark_goal(&mut host, marks);
        host.hurries_countdown = true;
        let mut tracker = GoalTracker::new(goal, pupil.ok_or("a goal needs code to grade")?);
        Ok((host, Some(Box::new(move |host| tracker.grade(host.venue())))))
    }
}

impl SetupFile {
    fn settings(&self) -> Result<Settings, String> {
        let Settings { setup: usual, .. } = Settings::default();
        let track =
            self.track.as_ref().map(read_track).transpose().map_err(|cause| format!("track: {cause}"))?;
        let track = Arc::unwrap_or_clone(track.unwrap_or(usual.track)).with_obstacles_of(&self.obstacles)?;
        let (sensors, ray_options) = self.sensors.clone().split();
        let mut setup = Setup {
            track: track.into(),
            laps: self.laps.max(self.goal.as_ref().map(|goal| goal.laps.unwrap_or(1))).unwrap_or(usual.laps),
            mode: self.mode.unwrap_or(usual.mode),
            house_cars: 0,
            sensors,
            ray_options,
            start: Start::read(&self.start)?,
            ranges: Ranges::read(&self.ranges, str::to_owned)?,
            car: CarModel::read(&self.car)?,
            field: usual.field,
        };
        let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        let choice = match &self.house_cars {
            Value::Null => String::new(),
            Value::Array(names) => Vec::from_iter(names.iter().map(word)).join(","),
            other => word(other),
        };
        setup.choose_house_cars(&choice).map_err(|cause| format!("houseCars: {cause}"))?;
        setup.check_naming(str::to_owned)?;
        Ok(Settings {
            setup,
            seed: self.seed,
            min_drivers: 1,
            start_delay: 0,
            saves_replays: false,
            ..Settings::default()
        })
    }
}

/// A built-in circuit's name, a random one's, a track link or its code, or a whole track file.
fn read_track(track: &Value) -> Result<Arc<Track>, String> {
    let Some(name) = track.as_str().map(str::trim) else {
        return Track::from_json(&track.to_string()).map(Arc::new);
    };
    let code = name.rsplit('/').next().filter(|code| code.starts_with(|first: char| first.is_ascii_digit()));
    match (circuits::named(name), Seed::named(name), code) {
        (Some(circuit), ..) => Ok(circuit.track()),
        (_, Some(seed), _) => Ok(seed?.track().into()),
        (.., Some(code)) => Recipe::from_code(code)?.track().map(Arc::new),
        _ => {
            let known = Vec::from_iter(circuits::ALL.iter().map(|circuit| circuit.name)).join(", ");
            Err(format!("{name:?} is none of {known}, random:SEED and a track's link"))
        }
    }
}

/// The setup of a lesson that gives this race again, with the latency of its house cars and of `bots`.
pub fn describe(setup: &Setup, frame: &Frame, bots: &[String]) -> String {
    let by_name = Value::from(setup.track.name());
    let track = match read_track(&by_name) {
        Ok(named) if named.id() == setup.track.id() => by_name,
        _ => serde_json::from_str(&setup.track.to_json(None)).expect("a track's file is JSON"),
    };
    let stays = |car: &&crate::race::feed::CarFrame| {
        car.driver == crate::race::venue::DriverKind::House || bots.iter().any(|name| **name == *car.name)
    };
    let delayed = frame.cars.iter().filter(stays).filter(|car| car.lab != Lab::default());
    let latency = BTreeMap::from_iter(delayed.map(|car| (&*car.name, car.lab)));
    let Setup { laps, mode, house_cars, car, field, .. } = setup;
    let mut file = json!({
        "version": 1, "game": "race", "track": track, "laps": laps, "mode": mode, "houseCars": house_cars,
        "sensors": setup.sensor_fields(), "latency": latency,
    });
    setup.add_start_and_ranges(&mut file);
    if !car.is_kinematic() {
        file["car"] = car.to_json();
    }
    if *field != Field::default() {
        file["houseCars"] = field.names().into_iter().cycle().take(*house_cars).collect();
    }
    file.to_string()
}
