//! The keys that a tournament and a task have in common: the venue, the car, the sensors, the rules and the laps.

use botyard_core::race::model::CarModel;
use botyard_core::race::settings::{LAPS, Settings};
use serde_json::{Value, json};

use crate::tournament::{Files, Mistake, Section};

pub struct Conditions {
    pub settings: Settings,
    /// The venue file's text, and the sensors and the rules where they are given beside it.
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
        let sensors = as_in_venue_file("sensors")?.map(|read| read.setup.sensors);
        let rules = as_in_venue_file("rules")?.map(|read| read.rules);
        let is_file_alone = sensors.is_none() && rules.is_none();
        let venue_terms = if is_file_alone { json!(venue_file) } else { json!([venue_file, sensors, rules]) };
        settings.rules = rules.unwrap_or(settings.rules);
        let setup = &mut settings.setup;
        setup.sensors = sensors.unwrap_or(setup.sensors.clone());
        let car = |given: &Value| match given.as_str() {
            Some(name) => setup.car.switched_to(name),
            None => CarModel::read(given),
        };
        setup.car = section.json("car", car)?.unwrap_or(setup.car);
        setup.laps = section.number("laps", LAPS)?.unwrap_or(usual_laps);
        Ok(Self { settings, venue_terms })
    }
}
