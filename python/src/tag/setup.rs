//! The options of a laser tag environment, checked.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use botyard_core::math::Vec2;
use botyard_core::tag::config::Objective;
use botyard_core::tag::house::Level;
use botyard_core::tag::map::{Map, Zone};
use botyard_core::tag::shop::{Item, Order};
use botyard_core::tag::venue::Settings;
use botyard_core::tag::{Arena, TEAM_SIZE, Team, robots_of};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arguments::{option, whole, within};
use crate::{choose, files};

/// In the order of [`Item::ALL`].
const ITEMS: [&str; 4] = ["decoy", "smoke", "invisibility", "laser_track"];

/// All that each episode of an environment is started from.
#[derive(Clone)]
pub struct Setup {
    pub settings: Settings,
    pub arena: Arc<Arena>,
    pub zone_spots: Vec<Vec2>,
    /// How many of the teams Python plays.
    pub teams: usize,
    /// What each of those teams buys, robot by robot.
    pub items: Vec<Item>,
}

impl Setup {
    pub fn read(options: &Bound<PyAny>) -> PyResult<Self> {
        let names: Vec<String> = option(options, "items", "a list of item names")?;
        within("the number of items", names.len(), 0..=TEAM_SIZE)?;
        let items: Vec<Item> = names.iter().map(|name| item_named(name)).collect::<PyResult<_>>()?;
        let house = match options.getattr("house")?.extract::<bool>() {
            Ok(plays) => plays.then(Level::default),
            Err(_) => Some(named(options, "house", "True, False or a house team's name")?),
        };

        let mut settings = Settings::default();
        settings.maps = vec![open_map(option(options, "map", "a name or a path")?)?];
        settings.config.rounds_per_match = 1;
        settings.config.round_duration_ticks = whole(options, "round_ticks", 1..=10_000_000)?;
        settings.config.starting_money = items.iter().map(|item| item.cost()).sum();
        settings.config.objective = named(options, "objective", r#""elimination" or "zones""#)?;
        if !options.getattr("zone_target")?.is_none() {
            if settings.config.objective != Objective::Zones {
                return Err(PyValueError::new_err(r#"zone_target needs objective="zones""#));
            }
            settings.config.set_zone_target(whole(options, "zone_target", 1..=100_000_000)?);
        }
        settings.house_level = house.unwrap_or_default();
        settings.check().map_err(PyValueError::new_err)?;
        let arena = Arena { config: settings.config, map: settings.maps[0].clone() }.into();
        let zone_spots = settings.maps[0].zones().iter().map(Zone::spot).collect();
        Ok(Self { settings, arena, zone_spots, teams: if house.is_some() { 1 } else { 2 }, items })
    }

    pub fn orders(&self, team: Team) -> impl Iterator<Item = Order> {
        robots_of(team).zip(&self.items).map(|(robot, &item)| Order { robot, item })
    }

    /// How many zones are observed, if any are played for.
    pub fn zones(&self) -> Option<usize> {
        (self.arena.config.objective == Objective::Zones).then(|| self.arena.map.zones().len())
    }
}

/// Varies the house team's routes from episode to episode.
pub fn house_seed(seed: u64, episode: u64) -> u64 {
    choose(seed, episode, 0, u32::MAX.into())
}

fn named<T: FromStr<Err = String>>(options: &Bound<PyAny>, name: &str, kind: &str) -> PyResult<T> {
    option::<String>(options, name, kind)?.parse().map_err(PyValueError::new_err)
}

pub fn name_of(item: Item) -> &'static str {
    ITEMS[Item::ALL.iter().position(|known| *known == item).expect("these are all the items")]
}

pub fn item_named(name: &str) -> PyResult<Item> {
    let index = ITEMS.iter().position(|known| known.eq_ignore_ascii_case(name));
    let refuse =
        || PyValueError::new_err(format!("each of items is one of {}, not {name:?}", ITEMS.join(", ")));
    Ok(Item::ALL[index.ok_or_else(refuse)?])
}

fn open_map(source: PathBuf) -> PyResult<Map> {
    let maps = Map::built_in();
    if let Some(map) = maps.iter().find(|map| source.as_os_str().eq_ignore_ascii_case(map.id())) {
        return Ok(map.clone());
    }
    let bytes = files::read("map", &source, maps.iter().map(Map::id))?;
    let id = source.file_stem().unwrap_or_default().to_string_lossy();
    Map::from_text(&id, &encoding_rs::UTF_8.decode(&bytes).0)
        .map_err(|cause| PyValueError::new_err(format!("map {}: {cause}", source.display())))
}
