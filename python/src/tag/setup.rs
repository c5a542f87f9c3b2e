//! The options of a laser tag environment, checked.

use std::path::PathBuf;

use botyard_core::tag::TEAM_SIZE;
use botyard_core::tag::map::Map;
use botyard_core::tag::shop::Item;
use botyard_core::tag::venue::Settings;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arguments::{option, whole, within};
use crate::files;

/// In the order of [`Item::ALL`].
const ITEMS: [&str; 4] = ["decoy", "smoke", "invisibility", "laser_track"];

/// All that each episode of an environment is started from.
#[derive(Clone)]
pub struct Setup {
    pub settings: Settings,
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
        let against_house: bool = option(options, "house", "True or False")?;

        let mut settings = Settings::default();
        settings.maps = vec![open_map(option(options, "map", "a name or a path")?)?];
        settings.config.rounds_per_match = 1;
        settings.config.round_duration_ticks = whole(options, "round_ticks", 1..=10_000_000)?;
        settings.config.starting_money = items.iter().map(|item| item.cost()).sum();
        Ok(Self { settings, teams: if against_house { 1 } else { 2 }, items })
    }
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
