//! The keys that a tournament and a task have in common: the venue, and the numbers of a match.

use botyard_core::tag::Arena;
use botyard_core::tag::config::Config;
use botyard_core::tag::map::Map;
use serde_json::{Value, json};

use crate::tournament::{Files, Mistake, Section};

type Field = fn(&mut Config) -> &mut u32;

/// As the options of `botyard tag`.
const NUMBERS: [(&str, Field); 4] = [
    ("rounds", |config| &mut config.rounds_per_match),
    ("round_ticks", |config| &mut config.round_duration_ticks),
    ("start_money", |config| &mut config.starting_money),
    ("buy_timeout", |config| &mut config.buy_timeout_ms),
];

pub struct Conditions {
    pub config: Config,
    venue_file: Option<String>,
}

impl Conditions {
    pub fn read(section: &mut Section, files: &dyn Files) -> Result<Self, Mistake> {
        let mut config = Config::default();
        let venue_file = section.text("venue", |name| {
            let text = files.text(name)?;
            config = Config::from_venue_file(&text).map_err(|cause| format!("{name}: {cause}"))?;
            Ok(text)
        })?;
        for (key, field) in NUMBERS {
            let given = section.number(key, 0..=u32::MAX)?;
            *field(&mut config) = given.unwrap_or(*field(&mut config));
            config.check().map_err(|what| section.mistake_at(key, what))?;
        }
        config.objective = section.text("objective", str::parse)?.unwrap_or(config.objective);
        Ok(Self { config, venue_file })
    }

    /// A map that suits the objective.
    pub fn map(&self, name: &str, files: &dyn Files) -> Result<Map, String> {
        let arena = Arena { config: self.config, map: files.map(name)? };
        arena.check().map(|()| arena.map)
    }

    pub fn terms(&self, map: &Map) -> Value {
        let Config { rounds_per_match, round_duration_ticks, starting_money, .. } = self.config;
        // The rows have the zones only if those are played for, so they also tell the objectives apart.
        let rows = Arena { config: self.config, map: map.clone() }.map_rows();
        json!([rows, rounds_per_match, round_duration_ticks, starting_money, self.venue_file])
    }
}
