//! A match from a lesson's setup, and that setup from a match.

use serde::Deserialize;
use serde_json::json;

use super::Host;
use crate::lesson::{Grader, LessonHost, LessonSetup};
use crate::link::Hosting;
use crate::tag::config::{Config, Objective};
use crate::tag::feed::Command;
use crate::tag::goal::{Goal, GoalTracker};
use crate::tag::house::Level;
use crate::tag::map::Map;
use crate::tag::venue::Settings;
use crate::tag::{Arena, Team};

const KEYS: &[&str] = &["map", "config", "goal", "house"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SetupFile {
    /// A built-in map's name, or the text of a map file.
    map: Option<String>,
    objective: Option<Objective>,
    house: Level,
    config: Config,
    goal: Option<Goal>,
}

/// A laser tag lesson's setup, checked.
#[derive(Clone, Debug)]
pub struct TagLesson {
    pub config: Config,
    /// `None` leaves the choice to the venue.
    pub map: Option<Map>,
    /// The opponent of a bot that is alone.
    pub house: Level,
    goal: Option<Goal>,
}

impl TagLesson {
    pub fn read(lesson: &LessonSetup) -> Result<Self, String> {
        let SetupFile { map, objective, house, mut config, goal } =
            lesson.read(&[KEYS, Goal::KEYS, &Config::keys()])?;
        config.objective = objective.unwrap_or(config.objective);
        goal.iter().try_for_each(|goal| goal.check(config.objective))?;
        if goal.is_some() {
            config.rounds_per_match = 1;
        }
        config.check()?;
        let map = map.as_deref().map(read_map).transpose().map_err(|cause| format!("map: {cause}"))?;
        map.iter().try_for_each(|map| Arena { config, map: map.clone() }.check())?;
        Ok(Self { config, map, house, goal })
    }

    /// A demonstration has none.
    pub fn tracker(&self, team: Team) -> Option<GoalTracker> {
        self.goal.clone().map(|goal| GoalTracker::new(goal, team))
    }
}

impl LessonHost for Host {
    type Command = Command;

    fn start_lesson(lesson: &LessonSetup, now_ms: f64) -> Result<(Self, Option<Grader<Self>>), String> {
        let TagLesson { config, map, house: house_level, goal } = TagLesson::read(lesson)?;
        let maps = map.map_or_else(Map::built_in, |map| vec![map]);
        let settings = Settings {
            config,
            maps,
            house: lesson.bots.len() == 1,
            saves_replays: false,
            seed: 0,
            house_level,
        };
        let mut host = Self::resume(&Self::opening(settings, lesson.pace(true))?, false, now_ms)?;
        lesson.seat_bots(&mut host, "register");
        let seat_of =
            |bot| host.venue().seat_of(LessonSetup::conn(bot)).map(|(room, team)| (room.number(), team));
        if lesson.bots.len() > 2 || (0..lesson.bots.len()).any(|bot| seat_of(bot).is_none()) {
            return Err("a match takes two teams at most, with names of up to 64 characters".into());
        }
        let Some(goal) = goal else { return Ok((host, None)) };
        let (room, team) = seat_of(lesson.pupil).ok_or("a goal needs code to grade")?;
        lesson.mark_goal(&mut host, goal.marks());
        let mut tracker = GoalTracker::new(goal, team);
        // The grading ends with the match at the latest, and a room outlives its match.
        Ok((
            host,
            Some(Box::new(move |host| tracker.grade(host.venue().room(room).expect("its room is there")))),
        ))
    }
}

fn read_map(text: &str) -> Result<Map, String> {
    if text.trim().contains('\n') {
        return Map::from_text("lesson", text);
    }
    Map::named(text).ok_or_else(|| format!("{text:?} is none of urban, industrial and a map of 48 rows"))
}

/// The setup of a lesson that gives this arena again.
pub fn describe(arena @ Arena { config, map }: &Arena) -> String {
    let rows = arena.map_rows();
    let built_in = read_map(map.id()).is_ok_and(|map| Arena { config: *config, map }.map_rows() == rows);
    let map = if built_in { map.id().into() } else { rows.join("\n") };
    json!({"version": 1, "game": "tag", "map": map, "config": config}).to_string()
}
