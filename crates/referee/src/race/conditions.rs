//! The keys that a tournament and a task have in common: the venue, what else a venue file has, and the laps.

use botyard_core::race::model::CarModel;
use botyard_core::race::settings::{LAPS, Settings};
use serde_json::{Value, json};

use crate::tournament::{Files, Mistake, Section};

pub struct Conditions {
    pub settings: Settings,
    /// The venue file's text, and those of its keys that are given beside it.
    pub venue_terms: Value,
}

impl Conditions {
    pub fn read(section: &mut Section, files: &dyn Files, usual_laps: u32) -> Result<Self, Mistake> {
        let mut settings = Settings::default();
        let venue_file = section.text("venue", |name| {
            let text = files.text(name)?;
            settings.read_venue_file(&text).map_err(|cause| format!("{name}: {cause}"))?;
            Ok(text)
        })?;
        let mut as_in_venue_file = |key: &'static str| {
            section.json(key, |given| {
                let mut read = Settings::default();
                read.read_venue_file(&json!({key: given}).to_string()).map(|()| read)
            })
        };
        let sensors = as_in_venue_file("sensors")?.map(|read| read.setup.sensor_fields());
        let rules = as_in_venue_file("rules")?.map(|read| read.rules);
        let start = as_in_venue_file("start")?.map(|read| read.setup.start);
        let ranges = as_in_venue_file("ranges")?.map(|read| read.setup.ranges);
        let is_file_alone = sensors.is_none() && rules.is_none();
        let mut venue_terms =
            if is_file_alone { json!(venue_file) } else { json!([venue_file, sensors, rules]) };
        if start.is_some() || ranges.is_some() {
            venue_terms = json!([venue_terms, start.map(|it| it.to_json()), ranges.map(|it| it.to_json())]);
        }
        settings.rules = rules.unwrap_or(settings.rules);
        let setup = &mut settings.setup;
        sensors.into_iter().for_each(|sensors| setup.set_sensor_fields(sensors));
        (setup.start, setup.ranges) = (start.unwrap_or(setup.start), ranges.unwrap_or(setup.ranges));
        let car = |given: &Value| match given.as_str() {
            Some(name) => setup.car.switched_to(name),
            None => CarModel::read(given),
        };
        setup.car = section.json("car", car)?.unwrap_or(setup.car);
        setup.laps = section.number("laps", LAPS)?.unwrap_or(usual_laps);
        let place = if ranges.is_some() { "ranges" } else { "venue" };
        setup.check_naming(str::to_owned).map_err(|cause| section.mistake_at(place, &cause))?;
        Ok(Self { settings, venue_terms })
    }
}
