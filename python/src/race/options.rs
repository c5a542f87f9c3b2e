//! The options of a racing environment, checked.

use botyard_core::race::conditions::{LATENCY, Ranges, Span};
use botyard_core::race::house::Field;
use botyard_core::race::rays::MAX_NOISE_M;
use botyard_core::race::settings::{LAPS, MAX_CAPACITY, Noise, Settings, Setup};
use botyard_core::race::start::Start;
use botyard_core::race::{DT_S, TICK_RATE_HZ, Tick, ticks};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::Observer;
use super::physics::read_car;
use super::report::Layout;
use super::reward::Weights;
use super::track_choice::TrackChoice;
use crate::arguments::{as_json, number, option, optional_number, whole, within};

/// All that each episode of an environment is started from.
pub struct Options {
    pub observer: Observer,
    pub tracks: TrackChoice,
    /// All but the track and the seed.
    pub settings: Settings,
    /// Of the cars that Python drives. The first `policy_opponents` of them are opponents.
    pub names: Vec<String>,
    pub policy_opponents: usize,
    /// Whether a car that is done waits for the end of its race before it says so.
    pub cars_wait: bool,
    pub ray_noise: f64,
    pub time_limit: Tick,
    pub ends_on_crash: bool,
    pub weights: Weights,
    pub layout: Layout,
}

impl Options {
    /// `names` are those of the agents' cars.
    pub fn read(options: &Bound<PyAny>, names: Vec<String>, cars_wait: bool) -> PyResult<Self> {
        within("cars", names.len(), 1..=MAX_CAPACITY)?;
        let mut settings = Settings::default();
        // An episode starts its own race.
        settings.min_drivers = usize::MAX;
        let setup = &mut settings.setup;
        setup.laps = whole(options, "laps", LAPS)?;
        setup.car = read_car(&options.getattr("car")?)?;
        let policy_opponents = read_opponents(options, MAX_CAPACITY - names.len(), setup)?;
        let names =
            Vec::from_iter((1..=policy_opponents).map(|number| format!("Opponent {number}")).chain(names));
        settings.rules.capacity = settings.rules.capacity.max(setup.house_cars + names.len());

        let v2v = &mut setup.sensors.v2v;
        v2v.range = optional_number(options, "beacon_range", 0.0..=1e6)?;
        v2v.rate_hz = number(options, "beacon_rate", 0.1..=TICK_RATE_HZ as f64)?;
        let [pos, vel] = option(options, "beacon_noise", "two numbers, in m and m/s")?;
        let deviation = |value| within("each of beacon_noise", value, 0.0..=1000.0);
        v2v.noise =
            Some(Noise { pos: deviation(pos)?, vel: deviation(vel)? }).filter(|it| *it != Noise::default());

        let in_python = |field: &str| field.replace("rayNoise", "ray_noise");
        let ranges = Ranges::read(&as_json("ranges", &options.getattr("ranges")?)?, in_python);
        let ranges = ranges.map_err(|cause| PyValueError::new_err(in_python(&cause)))?;
        let latency = whole(options, "latency", LATENCY[0] as u32..=LATENCY[1] as u32)?.into();
        setup.ranges.latency = Some(Span::new(latency, latency)).filter(|_| latency > 1.0);
        (setup.start, setup.ranges) =
            (read_start(&options.getattr("start")?)?, setup.ranges.overridden_by(ranges));
        setup.check_naming(in_python).map_err(PyValueError::new_err)?;

        let weights = Weights::read(options)?;
        Ok(Self {
            observer: Observer::new(options)?,
            ray_noise: number(options, "ray_noise", 0.0..=MAX_NOISE_M)?,
            time_limit: optional_number(options, "time_limit", DT_S..=1e6)?.map_or(Tick::MAX, ticks),
            ends_on_crash: option(options, "end_on_crash", "True or False")?,
            tracks: TrackChoice::read(options)?,
            layout: Layout::new(options.py(), weights.is_some(), &ranges, cars_wait),
            weights: weights.unwrap_or(Weights::PROGRESS_ALONE),
            settings,
            names,
            policy_opponents,
            cars_wait,
        })
    }
}

pub fn read_start(start: &Bound<PyAny>) -> PyResult<Start> {
    Start::read(&as_json("start", start)?).map_err(PyValueError::new_err)
}

/// Gives `setup` the house cars, and returns how many of the opponents are policies.
fn read_opponents(options: &Bound<PyAny>, room: usize, setup: &mut Setup) -> PyResult<usize> {
    let given = options.getattr("opponents")?;
    let is_one = given.is_callable() || given.extract::<String>().is_ok();
    let Ok(entries) = (if is_one { Ok(vec![given]) } else { given.extract::<Vec<Bound<PyAny>>>() }) else {
        setup.house_cars = whole(options, "opponents", 0..=room as u32)? as usize;
        return Ok(0);
    };
    within("the number of opponents", entries.len(), 0..=room)?;
    let name = |entry: &Bound<PyAny>| {
        let wrong = |_| {
            PyTypeError::new_err(format!(
                "each of opponents must be a house driver's name or a policy, not {entry:?}"
            ))
        };
        entry.extract::<String>().map_err(wrong)
    };
    let names: Vec<String> =
        entries.iter().filter(|entry| !entry.is_callable()).map(name).collect::<PyResult<_>>()?;
    setup.house_cars = names.len();
    setup.field =
        Field::named(&names).map_err(|cause| PyValueError::new_err(format!("opponents: {cause}")))?;
    Ok(entries.len() - names.len())
}
