//! The house teams. They know the map and the constants from `welcome`, and the rest from each `tick`.

mod memory;
mod navigator;
mod regular;
mod rookie;
mod tactics;
mod veteran;

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use self::regular::Regular;
use self::rookie::Rookie;
use self::veteran::Veteran;
use super::map::{Cell, centre_of};
use super::round::Command;
use super::sensors::Sensors;
use super::shop::Order;
use super::zones::Zones;
use super::{Arena, TEAM_SIZE, Team};
use crate::draw::{Drawing, Length, Point, Shape};
use crate::math::Vec2;

const PLAN_POINTS: usize = 8;

/// One of the house teams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
#[non_exhaustive]
pub enum Level {
    Rookie,
    #[default]
    House,
    Veteran,
}

impl Level {
    /// The weakest first.
    pub const ALL: [Self; 3] = [Self::Rookie, Self::House, Self::Veteran];

    /// As an option gives it.
    pub fn name(self) -> &'static str {
        ["rookie", "house", "veteran"][self as usize]
    }

    /// As a scoreboard shows it.
    pub fn title(self) -> &'static str {
        ["Rookie", "House", "Veteran"][self as usize]
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        named.ok_or_else(|| format!("the house team is rookie, house or veteran, not {name:?}"))
    }
}

impl TryFrom<String> for Level {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl From<Level> for &str {
    fn from(level: Level) -> Self {
        level.name()
    }
}

/// What a house team remembers from tick to tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HouseTeam(Players);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Players {
    Rookie(Rookie),
    Regular(Regular),
    Veteran(Box<Veteran>),
}

impl HouseTeam {
    /// The usual one. `seed` varies its routes.
    pub fn new(seed: u64) -> Self {
        Self::of_level(Level::House, seed)
    }

    pub fn of_level(level: Level, seed: u64) -> Self {
        Self(match level {
            Level::Rookie => Players::Rookie(Rookie::new(seed)),
            Level::House => Players::Regular(Regular::new(seed)),
            Level::Veteran => Players::Veteran(Veteran::new(seed).into()),
        })
    }

    pub fn buy(&mut self, team: Team, money: u32) -> Vec<Order> {
        match &mut self.0 {
            Players::Rookie(_) => Vec::new(),
            Players::Regular(players) => players.buy(team, money),
            Players::Veteran(_) => veteran::buy(team, money),
        }
    }

    pub fn play(&mut self, arena: &Arena, sensors: &Sensors) -> [Command; TEAM_SIZE] {
        self.play_with_zones(arena, sensors, None)
    }

    /// It plays for the zones if it is told how they stand.
    pub fn play_with_zones(
        &mut self,
        arena: &Arena,
        sensors: &Sensors,
        zones: Option<&Zones>,
    ) -> [Command; TEAM_SIZE] {
        match &mut self.0 {
            Players::Rookie(players) => players.play(arena, sensors, zones.is_some()),
            Players::Regular(players) => players.play(arena, sensors, zones),
            Players::Veteran(players) => players.play(arena, sensors, zones),
        }
    }

    /// Each robot's way to its goal, and the foes that the team remembers.
    pub fn draw(&self, sensors: &Sensors) -> Drawing {
        match &self.0 {
            Players::Rookie(players) => players.draw(sensors),
            Players::Regular(players) => players.draw(sensors),
            Players::Veteran(players) => players.draw(sensors),
        }
    }
}

fn plan_drawing(
    paths: impl Iterator<Item = impl Iterator<Item = Vec2>>,
    foes: impl Iterator<Item = Cell>,
) -> Drawing {
    let lines = paths.map(|path| Shape::Line(path.step_by(2).take(PLAN_POINTS).map(Point::new).collect()));
    let rings = Vec::from_iter(
        foes.map(|cell| Shape::Circle { at: Point::new(centre_of(cell)), radius: Length::new(1.0) }),
    );
    let plots = vec![("foes remembered".into(), rings.len() as f32)];
    Drawing { layer: 0, shapes: lines.chain(rings).map(|shape| (shape, None)).collect(), plots }
}
