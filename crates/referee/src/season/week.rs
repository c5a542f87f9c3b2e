//! One tournament of a season, as its `standings.json` tells it.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::tournament::Files;

const NEWEST_VERSION: u32 = 1;

#[derive(Deserialize)]
pub struct Week {
    version: u32,
    pub title: String,
    pub standings: Vec<Entrant>,
    /// By name.
    #[serde(default)]
    pub ids: BTreeMap<String, String>,
    games: Vec<Contest>,
    /// Of a sprint, whose heats are ranked together.
    rounds: Option<Vec<Contest>>,
}

#[derive(Deserialize)]
pub struct Entrant {
    pub name: String,
    pub points: f64,
    pub games: f64,
}

#[derive(Deserialize)]
struct Contest {
    placings: Vec<Placing>,
}

#[derive(Deserialize)]
pub struct Placing {
    pub name: String,
    pub place: usize,
}

impl Week {
    /// `name` is of a tournament's file, or of the folder of its results. A file may have no results yet.
    pub fn find(name: &str, files: &dyn Files) -> Result<Option<Self>, String> {
        let stem =
            name.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("toml")).map(|it| it.0);
        let folder = stem.map_or(name.into(), |stem| format!("{stem}-results"));
        let path = format!("{folder}/standings.json");
        if stem.is_some() && files.check_folder(&folder).is_err() {
            return files.text(name).map(|_| None);
        }
        let week: Self = serde_json::from_str(&files.text(&path)?)
            .map_err(|error| format!("{path} is damaged: {error}"))?;
        (week.version <= NEWEST_VERSION).then_some(Some(week)).ok_or(format!("{path} needs a newer Botyard"))
    }

    /// In the order in which ratings were computed.
    pub fn contests(&self) -> impl Iterator<Item = &[Placing]> {
        self.rounds.as_ref().unwrap_or(&self.games).iter().map(|contest| &contest.placings[..])
    }
}
