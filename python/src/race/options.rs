//! The options of a racing environment, checked.

use botyard_core::race::house::Field;
use botyard_core::race::settings::{LAPS, MAX_CAPACITY, Noise, Settings};
use botyard_core::race::venue::Lab;
use botyard_core::race::{DT_S, TICK_RATE_HZ, Tick, ticks};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::Observer;
use super::physics::read_car;
use super::track::Choice;
use crate::arguments::{number, option, optional_number, whole, within};

const TICK_MS: u32 = 1000 / TICK_RATE_HZ as u32;

/// All that each episode of an environment is started from.
pub struct Options {
    pub observer: Observer,
    pub tracks: Vec<Choice>,
    /// All but the track and the seed.
    pub settings: Settings,
    /// Of the cars that Python drives.
    pub names: Vec<String>,
    pub lab: Lab,
    pub time_limit: Tick,
    pub ends_on_crash: bool,
}

impl Options {
    pub fn read(options: &Bound<PyAny>, names: Vec<String>) -> PyResult<Self> {
        within("cars", names.len(), 1..=MAX_CAPACITY)?;
        let mut settings = Settings::default();
        settings.setup.laps = whole(options, "laps", LAPS)?;
        settings.setup.car = read_car(&options.getattr("car")?)?;
        let (opponents, room) = (options.getattr("opponents")?, MAX_CAPACITY - names.len());
        let by_name =
            opponents.extract::<Vec<String>>().or_else(|_| opponents.extract().map(|name| vec![name]));
        if let Ok(drivers) = by_name {
            let unknown = |cause| PyValueError::new_err(format!("opponents: {cause}"));
            settings.setup.house_cars = within("the number of opponents", drivers.len(), 0..=room)?;
            settings.setup.field = Field::named(drivers).map_err(unknown)?;
        } else {
            settings.setup.house_cars = whole(options, "opponents", 0..=room as u32)? as usize;
        }
        settings.rules.capacity = settings.rules.capacity.max(settings.setup.house_cars + names.len());
        // An episode starts its own race.
        settings.min_drivers = usize::MAX;

        let v2v = &mut settings.setup.sensors.v2v;
        v2v.range = optional_number(options, "beacon_range", 0.0..=1e6)?;
        v2v.rate_hz = number(options, "beacon_rate", 0.1..=TICK_RATE_HZ as f64)?;
        let [pos, vel] = option(options, "beacon_noise", "two numbers, in m and m/s")?;
        let deviation = |value| within("each of beacon_noise", value, 0.0..=1000.0);
        v2v.noise =
            Some(Noise { pos: deviation(pos)?, vel: deviation(vel)? }).filter(|it| *it != Noise::default());

        let latency = whole(options, "latency", 1..=1 + Lab::MOST.delay_ms / TICK_MS)?;
        Ok(Self {
            observer: Observer::new(options)?,
            lab: Lab { delay_ms: (latency - 1) * TICK_MS, ..Lab::default() },
            time_limit: optional_number(options, "time_limit", DT_S..=1e6)?.map_or(Tick::MAX, ticks),
            ends_on_crash: option(options, "end_on_crash", "True or False")?,
            tracks: Choice::read_all(&options.getattr("track")?)?,
            settings,
            names,
        })
    }
}
