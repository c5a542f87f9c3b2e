//! The options of `botyard tag`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use botyard_core::tag::config::{Config, Objective};
use botyard_core::tag::house::Level;
use botyard_core::tag::venue::Settings;
use clap::{Parser, value_parser};

use crate::files;

const KEYS_VARIABLE: &str = "BOTYARD_API_KEYS";

/// The flags that set up a laser tag venue.
#[derive(Parser)]
#[command(allow_negative_numbers = true, next_help_heading = "Laser tag options")]
pub struct Tag {
    /// The port of the agents and of matchmaking; 0 takes a free one
    #[arg(long, default_value_t = crate::net::agents::PROTOCOL.usual_port)]
    pub port: u16,
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(help = with_default("The rounds of a match", |config| config.rounds_per_match))]
    rounds: Option<u32>,
    /// How long a tick waits for an agent before the match is aborted; 0 is for ever
    #[arg(long, value_name = "MS", default_value_t = super::default_timeout_ms())]
    pub timeout: u32,
    /// urban, industrial or a map file, for agents that name no map
    #[arg(long, value_name = "NAME|FILE", default_value = "urban")]
    map: PathBuf,
    #[arg(long, value_name = "MS")]
    #[arg(help = with_default("How long a buy phase waits", |config| config.buy_timeout_ms))]
    buy_timeout: Option<u32>,
    #[arg(long, value_name = "TICKS", value_parser = value_parser!(u32).range(1..))]
    #[arg(help = with_default("The length of a round", |config| config.round_duration_ticks))]
    round_ticks: Option<u32>,
    #[arg(long, value_name = "N")]
    #[arg(help = with_default("Each team's money at first", |config| config.starting_money))]
    start_money: Option<u32>,
    /// What a round is played for [default: elimination]
    #[arg(long, value_name = "elimination|zones")]
    objective: Option<Objective>,
    /// Seat a house team opposite any agent that registers alone. Without a name, it is house
    #[arg(long, value_name = "rookie|house|veteran", num_args = 0..=1, default_missing_value = "house")]
    house: Option<Level>,
    /// Varies the house team's routes
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    /// With --headless: exit once this many matches have ended
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub matches: Option<u32>,
    /// With --matches: the file to write their results to
    #[arg(long, value_name = "FILE.json", requires = "matches")]
    pub results: Option<PathBuf>,
    /// A JSON file with the game's constants; the options above win over it
    #[arg(long, value_name = "FILE")]
    venue: Option<PathBuf>,
    #[arg(long, value_name = "FILE")]
    #[arg(help = format!("Admit only agents with one of the keys in this file, or in {KEYS_VARIABLE}"))]
    api_keys: Option<PathBuf>,
}

fn with_default(help: &str, field: fn(Config) -> u32) -> String {
    format!("{help} [default: {}]", field(Config::default()))
}

impl Tag {
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        if let Some(path) = &self.venue {
            settings.config = files::read_venue(path, Config::from_venue_file)?;
        }
        let config = &mut settings.config;
        for (field, flag) in [
            (&mut config.rounds_per_match, self.rounds),
            (&mut config.buy_timeout_ms, self.buy_timeout),
            (&mut config.round_duration_ticks, self.round_ticks),
            (&mut config.starting_money, self.start_money),
        ] {
            *field = flag.unwrap_or(*field);
        }
        config.objective = self.objective.unwrap_or(config.objective);
        (settings.maps, settings.seed) = (files::read_maps(&self.map)?, self.seed);
        (settings.house, settings.house_level) = (self.house.is_some(), self.house.unwrap_or_default());
        Ok(settings)
    }

    /// Empty if none are configured.
    pub fn api_keys(&self) -> Result<Vec<String>> {
        let variable = std::env::var_os(KEYS_VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
        let mut keys = Vec::from_iter(
            variable.split([',', ';', ' ', '\t', '\r', '\n']).filter(|key| !key.is_empty()).map(String::from),
        );
        ensure!(
            variable.is_empty() || !keys.is_empty(),
            "{KEYS_VARIABLE} holds no key: give it some, or unset it"
        );
        if let Some(path) = &self.api_keys {
            keys.extend(files::read(
                "API keys",
                path,
                "put one key on each line, and start a note with #",
                read_keys,
            )?);
        }
        Ok(keys)
    }
}

/// A title or a column of names would become keys that anyone could guess, so a line of several words
/// is refused. No error quotes the file.
fn read_keys(text: &str) -> Result<Vec<String>, String> {
    let is_separator = |c: char| c.is_whitespace() || ",;\"".contains(c);
    let mut keys = Vec::new();
    for (line, written) in (1..).zip(text.lines()) {
        let key = written.split(" #").next().unwrap_or_default().trim_matches(is_separator);
        let is_heading = ["key", "keys", "apikey", "apikeys"]
            .contains(&&*key.replace(['_', '-', ' ', ':'], "").to_lowercase());
        if key.is_empty() || key.starts_with('#') || is_heading {
            continue;
        } else if key.contains(is_separator) {
            return Err(format!("line {line} has more than one word"));
        }
        keys.push(key.into());
    }
    if keys.is_empty() { Err("it holds no key".into()) } else { Ok(keys) }
}

#[cfg(test)]
mod tests {
    use super::read_keys;

    #[test]
    fn a_file_of_keys_is_read_as_people_save_it_or_refused_without_quoting_it() {
        for saved in ["k1\nk#2", "# Class 7b\r\n\r\n k1  # Ada\r\nk#2\r\n", "API Key\n\"k1\",\n\"k#2\",\n,\n"]
        {
            assert_eq!(read_keys(saved).unwrap(), ["k1", "k#2"], "{saved}");
        }
        assert_eq!(read_keys("k1\nAda,k2").unwrap_err(), "line 2 has more than one word");
        assert_eq!(read_keys("# none yet").unwrap_err(), "it holds no key");
    }
}
