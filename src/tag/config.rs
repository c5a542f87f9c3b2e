//! `welcome.config`: the game's numbers, with their defaults and their limits.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::map::WORLD_SIZE;
use super::sensors::{GRID_SIZE, SENSOR_RANGE};
use super::{TEAM_SIZE, TICK_RATE_HZ, Tick};
use crate::json::{check_range, check_version, read_file};

const USUAL_ZONE_TARGET: u32 = 3600;

/// What a round is played for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
#[non_exhaustive]
pub enum Objective {
    /// The specification's game.
    #[default]
    Elimination,
    /// A team also scores for each tick that it holds a zone alone.
    Zones,
}

impl Objective {
    pub const ALL: [Self; 2] = [Self::Elimination, Self::Zones];

    pub fn name(self) -> &'static str {
        ["elimination", "zones"][self as usize]
    }
}

impl FromStr for Objective {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        named.ok_or_else(|| format!("the objective is elimination or zones, not {name:?}"))
    }
}

impl TryFrom<String> for Objective {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl From<Objective> for &str {
    fn from(objective: Objective) -> Self {
        objective.name()
    }
}

/// The constants of one match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Config {
    world_size: i32,
    team_size: usize,
    tick_rate: Tick,
    pub round_duration_ticks: Tick,
    pub rounds_per_match: u32,
    /// In cells a second.
    pub robot_speed: f64,
    /// In radians a second, as is the next.
    pub robot_turn_rate: f64,
    pub turret_slew_rate: f64,
    pub laser_damage: u32,
    pub laser_cooldown_ticks: Tick,
    pub laser_range: u32,
    pub robot_hit_radius: f64,
    sensor_range: i32,
    sensor_grid_size: usize,
    // The protocol leaves the rest to the server.
    pub robot_radius: f64,
    pub smoke_radius: f64,
    pub smoke_duration_ticks: Tick,
    pub invisibility_duration_ticks: Tick,
    pub laser_track_hit_radius: f64,
    pub starting_money: u32,
    pub buy_timeout_ms: u32,
    pub opponent_timeout_ms: u32,
    pub queue_timeout_ms: u32,
    #[serde(skip_serializing_if = "is_elimination")]
    pub objective: Objective,
    /// The zone score that wins a round. [`Self::zone_target`] fills in the usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    zone_target: Option<u32>,
}

fn is_elimination(objective: &Objective) -> bool {
    *objective == Objective::Elimination
}

/// The specification's game leaves out the fields of zones. A binary format cannot leave any out, so it holds the JSON.
impl Serialize for Config {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            let in_force = (self.objective == Objective::Zones).then(|| self.zone_target());
            Self::serialize(&Self { zone_target: in_force.or(self.zone_target), ..*self }, serializer)
        } else {
            let mut json = Vec::new();
            Self::serialize(self, &mut serde_json::Serializer::new(&mut json))
                .map_err(serde::ser::Error::custom)?;
            json.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Config {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Self::deserialize(deserializer)
        } else {
            serde_json::from_slice(&Vec::deserialize(deserializer)?).map_err(serde::de::Error::custom)
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            world_size: WORLD_SIZE,
            team_size: TEAM_SIZE,
            tick_rate: TICK_RATE_HZ,
            round_duration_ticks: 9000,
            rounds_per_match: 10,
            robot_speed: 4.0,
            robot_turn_rate: 2.5,
            turret_slew_rate: 4.0,
            laser_damage: 35,
            laser_cooldown_ticks: 90,
            laser_range: 150,
            robot_hit_radius: 0.5,
            sensor_range: SENSOR_RANGE,
            sensor_grid_size: GRID_SIZE,
            robot_radius: 0.4,
            smoke_radius: 3.0,
            smoke_duration_ticks: 600,
            invisibility_duration_ticks: 900,
            laser_track_hit_radius: 1.0,
            starting_money: 0,
            buy_timeout_ms: 10_000,
            opponent_timeout_ms: 600_000,
            queue_timeout_ms: 300_000,
            objective: Objective::Elimination,
            zone_target: None,
        }
    }
}

impl Config {
    pub fn zone_target(&self) -> u32 {
        self.zone_target.unwrap_or(USUAL_ZONE_TARGET)
    }

    pub fn set_zone_target(&mut self, score: u32) {
        self.zone_target = Some(score);
    }

    /// Reads the `objective` and the `config` of a venue file. An error names the field.
    pub fn from_venue_file(text: &str) -> Result<Self, String> {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct VenueFile {
            version: Option<u32>,
            objective: Option<Objective>,
            config: Config,
        }
        let keys = [&Self::keys()[..], &["version", "config"]].concat();
        let VenueFile { version, objective, mut config } = read_file(text, &keys)?;
        config.objective = objective.unwrap_or(config.objective);
        check_version(version)?;
        config.check().map(|()| config)
    }

    pub(super) fn keys() -> Vec<&'static str> {
        Self::default().ranges().into_iter().map(|(key, ..)| key).chain(["objective"]).collect()
    }

    pub fn check(&self) -> Result<(), String> {
        self.ranges().into_iter().try_for_each(|(key, value, low, high)| {
            if low == high && value != low {
                return Err(format!("config.{key} is fixed at {low}"));
            }
            check_range(&format!("config.{key}"), value, low, high)
        })
    }

    /// Each field's name, value and bounds.
    fn ranges(&self) -> [(&'static str, f64, f64, f64); 24] {
        const DAY_MS: f64 = 86_400_000.0;
        let fixed = |key, value: f64, only: f64| (key, value, only, only);
        [
            fixed("worldSize", self.world_size.into(), WORLD_SIZE.into()),
            fixed("teamSize", self.team_size as f64, TEAM_SIZE as f64),
            fixed("tickRate", self.tick_rate.into(), TICK_RATE_HZ.into()),
            fixed("sensorRange", self.sensor_range.into(), SENSOR_RANGE.into()),
            fixed("sensorGridSize", self.sensor_grid_size as f64, GRID_SIZE as f64),
            ("roundDurationTicks", self.round_duration_ticks.into(), 1.0, 1e7),
            ("roundsPerMatch", self.rounds_per_match.into(), 1.0, 1e6),
            // Together these keep a step shorter than a body's radius, so that no centre enters a wall.
            ("robotSpeed", self.robot_speed, 0.1, 10.0),
            ("robotRadius", self.robot_radius, 0.2, 0.49),
            ("robotTurnRate", self.robot_turn_rate, 0.1, 200.0),
            ("turretSlewRate", self.turret_slew_rate, 0.1, 200.0),
            ("laserDamage", self.laser_damage.into(), 0.0, 100.0),
            ("laserCooldownTicks", self.laser_cooldown_ticks.into(), 1.0, 1e7),
            ("laserRange", self.laser_range.into(), 1.0, 1e4),
            ("robotHitRadius", self.robot_hit_radius, 0.05, 5.0),
            ("laserTrackHitRadius", self.laser_track_hit_radius, 0.05, 5.0),
            ("smokeRadius", self.smoke_radius, 0.75, 24.0),
            ("smokeDurationTicks", self.smoke_duration_ticks.into(), 1.0, 1e7),
            ("invisibilityDurationTicks", self.invisibility_duration_ticks.into(), 1.0, 1e7),
            ("startingMoney", self.starting_money.into(), 0.0, 1e9),
            ("buyTimeoutMs", self.buy_timeout_ms.into(), 0.0, DAY_MS),
            ("opponentTimeoutMs", self.opponent_timeout_ms.into(), 1.0, DAY_MS),
            ("queueTimeoutMs", self.queue_timeout_ms.into(), 1.0, DAY_MS),
            ("zoneTarget", self.zone_target().into(), 1.0, 1e8),
        ]
    }
}
