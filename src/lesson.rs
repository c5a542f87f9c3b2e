//! A game that is set up from a lesson for one page alone, and graded against the lesson's goal.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::console::ConsoleCommand;
use crate::json::{check_range, check_version, read_fields, read_object};
use crate::link::{self, ConnId, Hosting, Inbound};
use crate::pace::Pace;

const DEFAULT_LIMIT_S: f64 = 120.0;
const MAX_LIMIT_S: f64 = 3600.0;
/// Every game's setup may have these. The page reads the last two.
const COMMON_KEYS: [&str; 3] = ["version", "game", "camera"];

/// What the page asks for when it starts a lesson's game.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct LessonSetup {
    /// The lesson's "Setup" section, whose fields depend on the game.
    pub json: String,
    /// The bots' names, in the order in which they join. Each has the socket of [`Self::conn`].
    pub bots: Vec<String>,
    /// Which of them the goal is for.
    pub pupil: usize,
    pub speed: f64,
    pub paused: bool,
}

/// Looks at a host after each of its batches.
pub type Grader<H> = Box<dyn FnMut(&H) -> Grade>;

/// A host that can run a lesson.
pub trait LessonHost: Hosting {
    /// What a page sends to this host.
    type Command: Serialize + From<ConsoleCommand>;

    /// A host with the bots seated, and a grader if there is a goal. An error names the field.
    fn start_lesson(lesson: &LessonSetup, now_ms: f64) -> Result<(Self, Option<Grader<Self>>), String>;

    /// Pauses as if this page had asked.
    fn pause(&mut self, page: ConnId) {
        let command = link::encode(&Self::Command::from(ConsoleCommand::Pause(true))).into();
        self.handle_local(Inbound::Command { conn: page, command });
    }
}

/// How a bot stands against a lesson's goal.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Grade {
    /// The time limit is the last.
    pub aims: Vec<Aim>,
    pub seconds: f64,
    /// `None` while it could go either way.
    pub passed: Option<bool>,
}

/// One part of a goal.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Aim {
    pub text: String,
    pub progress: String,
    pub state: AimState,
}

/// How one part of a goal stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AimState {
    /// Still to be done.
    Open,
    /// A rule that has not been broken so far.
    Kept,
    Met,
    Missed,
}

impl LessonSetup {
    pub fn new(json: &str, bots: &[&str]) -> Self {
        let bots = bots.iter().map(|&name| name.into()).collect();
        Self { json: json.into(), bots, pupil: 0, speed: 1.0, paused: false }
    }

    /// The page has socket 0.
    pub fn conn(bot: usize) -> ConnId {
        ConnId(bot as u64 + 1)
    }

    /// Checks the fields that every game's setup has, and reads the game's own. `keys` are all of their keys.
    pub(crate) fn read<T: DeserializeOwned>(&self, keys: &[&[&str]]) -> Result<T, String> {
        #[derive(Deserialize)]
        struct Common {
            version: Option<u32>,
        }
        let mut object = read_object(&self.json, &[&COMMON_KEYS, keys.concat().as_slice()].concat())?;
        check_version(read_fields::<Common>(object.clone())?.version)?;
        object.as_object_mut().into_iter().for_each(|it| it.retain(|key, _| !COMMON_KEYS.contains(&&**key)));
        read_fields(object)
    }

    /// A grade must not depend on how fast the computer is, so a goal brings lockstep.
    pub(crate) fn pace(&self, graded: bool) -> Pace {
        Pace { speed: self.speed, lockstep: graded, timeout_ms: None, paused: self.paused }
    }

    /// `greeting` is the `type` of a bot's first message.
    pub(crate) fn seat_bots(&self, host: &mut impl Hosting, greeting: &str) {
        for (bot, name) in self.bots.iter().enumerate() {
            let conn = Self::conn(bot);
            host.handle_local(Inbound::local_bot_opened(conn));
            let text = serde_json::json!({"type": greeting, "name": name}).to_string();
            host.handle_local(Inbound::Text { conn, text });
        }
    }

    /// Draws the goal on the pupil's top layer.
    pub(crate) fn mark_goal(&self, host: &mut impl Hosting, shapes: Vec<serde_json::Value>) {
        let message = serde_json::json!({"type": "draw", "layer": crate::draw::LAYERS - 1, "shapes": shapes});
        host.handle_local(Inbound::Text { conn: Self::conn(self.pupil), text: message.to_string() });
    }
}

impl Aim {
    pub(crate) fn task(text: String, progress: String, done: bool) -> Self {
        Self { text, progress, state: if done { AimState::Met } else { AimState::Open } }
    }

    pub(crate) fn rule(text: String, progress: String, broken: bool) -> Self {
        Self { text, progress, state: if broken { AimState::Missed } else { AimState::Kept } }
    }
}

/// A goal's `withinSeconds`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct TimeLimit(f64);

impl Default for TimeLimit {
    fn default() -> Self {
        Self(DEFAULT_LIMIT_S)
    }
}

impl TimeLimit {
    pub fn check(self) -> Result<(), String> {
        check_range("goal.withinSeconds", self.0, 1.0, MAX_LIMIT_S)
    }

    /// A goal is passed when all its tasks are done at once, with no rule broken. `over` says that the game is.
    pub fn grade(self, mut aims: Vec<Aim>, seconds: f64, over: bool) -> Grade {
        let any = |aims: &[Aim], state| aims.iter().any(|aim| aim.state == state);
        let (open, broken) = (any(&aims, AimState::Open), any(&aims, AimState::Missed));
        let late = open && seconds >= self.0;
        let passed = if broken || late || open && over { Some(false) } else { (!open).then_some(true) };
        aims.push(Aim::rule(format!("Within {} s", self.0), format!("{seconds:.1} s"), late));
        for aim in &mut aims {
            aim.state = match (aim.state, passed) {
                (AimState::Kept, Some(true)) => AimState::Met,
                (AimState::Open, Some(false)) if !broken => AimState::Missed,
                (state, _) => state,
            };
        }
        Grade { aims, seconds, passed }
    }
}
