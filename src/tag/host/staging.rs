//! A match from a lesson's setup, and that setup from a match.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::Host;
use crate::console::ConsoleCommand;
use crate::json::{check_version, read_file};
use crate::link::{self, ConnId, Hosting, Inbound};
use crate::scene::{Examiner, Scene, Staging};
use crate::tag::Arena;
use crate::tag::config::Config;
use crate::tag::feed::Command;
use crate::tag::goal::{Exam, Goal};
use crate::tag::map::Map;
use crate::tag::venue::Settings;

const KEYS: &[&str] = &["version", "game", "camera", "map", "config", "goal"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SetupFile {
    version: Option<u32>,
    /// This and the next are the page's business.
    #[serde(rename = "game")]
    _game: IgnoredAny,
    #[serde(rename = "camera")]
    _camera: IgnoredAny,
    /// A built-in map's name, or the text of a map file.
    map: Option<String>,
    config: Config,
    goal: Option<Goal>,
}

impl Staging for Host {
    fn stage(scene: &Scene, now_ms: f64) -> Result<(Self, Option<Examiner<Self>>), String> {
        let SetupFile { version, map, mut config, goal, .. } =
            read_file(&scene.setup, &[KEYS, Goal::KEYS, &Config::keys()].concat())?;
        check_version(version)?;
        goal.iter().try_for_each(Goal::check)?;
        if goal.is_some() {
            config.rounds_per_match = 1;
        }
        let map = map.as_deref().map(read_map).transpose().map_err(|cause| format!("map: {cause}"))?;
        let maps = map.map_or_else(Map::built_in, |map| vec![map]);
        let settings = Settings { config, maps, house: scene.cast.len() == 1, saves_replays: false };
        let mut host = Self::resume(&Self::opening(settings, scene.pace(true))?, false, now_ms)?;
        scene.seat_cast(&mut host, "register");
        let seat_of = |bot| host.venue().seat_of(Scene::conn(bot)).map(|(room, team)| (room.number(), team));
        if scene.cast.len() > 2 || (0..scene.cast.len()).any(|bot| seat_of(bot).is_none()) {
            return Err("a match takes two teams at most, with names of up to 64 characters".into());
        }
        let Some(goal) = goal else { return Ok((host, None)) };
        let (room, team) = seat_of(scene.pupil).ok_or("a goal needs code to grade")?;
        scene.mark_goal(&mut host, goal.marks());
        let mut exam = Exam::new(goal, team);
        // The exam ends with the match at the latest, and a room outlives its match.
        Ok((
            host,
            Some(Box::new(move |host| exam.grade(host.venue().room(room).expect("its room is there")))),
        ))
    }

    fn pause(&mut self, conn: ConnId) {
        let command = link::encode(&Command::Console(ConsoleCommand::Pause(true))).into();
        self.handle_local(Inbound::Command { conn, command });
    }
}

fn read_map(text: &str) -> Result<Map, String> {
    if text.trim().contains('\n') {
        return Map::from_text("lesson", text);
    }
    Map::named(text).ok_or_else(|| format!("{text:?} is none of urban, industrial and a map of 48 rows"))
}

/// The setup of a lesson that gives this arena again.
pub fn describe(Arena { config, map }: &Arena) -> String {
    let built_in = read_map(map.id()).is_ok_and(|named| named == *map);
    let map = if built_in { map.id().into() } else { map.to_rows().join("\n") };
    json!({"version": 1, "game": "tag", "map": map, "config": config}).to_string()
}
