//! Marks a class's hand-ins: an assignment's tasks, a game for each bot in each, and the marks that follow.

mod assignment;
mod attempt;
mod lesson;
mod lesson_task;
mod marks;
mod report;
mod sheets;

use botyard_core::names::file_stem;
use maud::Markup;
use serde_json::{Value, json};
use xxhash_rust::xxh64::xxh64;

pub use self::assignment::Assignment;
pub(crate) use self::attempt::{Attempt, Verdict, Watched};
pub(crate) use self::lesson::Lesson;
pub(crate) use self::lesson_task::LessonGame;
pub use self::marks::{Marks, OVERVIEW_FILE, StudentMarks, TaskMark};
use crate::handins::{Code, Found, Handins, NoBot, Wanted};
use crate::html::count;
use crate::schedule::{Participant, Runs, Schedule};
use crate::tournament::{Files, Placing, Sport, TournamentGame};
use crate::turn_clock::{Limits, Seat};

/// Every student's bot plays under this name, so that nothing but its code can make a difference.
pub(crate) const BOT_NAME: &str = "My bot";

/// What a student's bot is to do, in one game of its own.
pub(crate) trait Task: Sync {
    /// Such as "2 laps of oval".
    fn name(&self) -> String;

    /// How its points are earned, in a sentence.
    fn scoring(&self) -> String;

    /// All that the game depends on. Stored results are found by its hash.
    fn terms(&self) -> Value;

    /// The student's.
    fn seat(&self) -> Seat {
        0
    }

    fn participants<'a>(&'a self, code: &'a Code) -> Vec<Participant<'a>>;

    fn begin(&self) -> Box<dyn TournamentGame>;

    /// Of the points, from 0 to 1, for a bot that has not forfeited.
    fn share(&self, placing: &Placing) -> f64;

    /// What the student is told besides the placing's summary.
    fn feedback(&self, _placing: &Placing) -> Markup {
        Markup::default()
    }

    fn lesson(&self) -> Option<&Lesson> {
        None
    }
}

/// 1 at `full_at`, and falling evenly to 0 at `zero_at`.
pub(crate) fn share_between(value: f64, full_at: f64, zero_at: f64) -> f64 {
    ((value - zero_at) / (full_at - zero_at)).clamp(0.0, 1.0)
}

/// An assignment, a class, and the games that mark it. Identical bots share a game.
pub struct Marking {
    assignment: Assignment,
    handins: Handins,
    games: Vec<Game>,
    /// For each student and each task.
    bots: Vec<Vec<Result<Entry, NoBot>>>,
}

struct Game {
    id: String,
    task: usize,
    code: Code,
}

struct Entry {
    found: Found,
    game: usize,
}

impl Marking {
    /// A result from a run that was not `isolated` may rest on a classmate's file, so it is kept apart.
    pub fn new(assignment: Assignment, mut handins: Handins, files: &dyn Files, isolated: bool) -> Self {
        let Assignment { sport, limits, tasks, .. } = &assignment;
        let lessons = Vec::from_iter(tasks.iter().filter_map(|set| set.task.lesson()));
        handins.join_files_for(&lessons);
        let hash = |value: Value| xxh64(value.to_string().as_bytes(), 0);
        let rules = json!([
            sport.name,
            sport.rules_version,
            limits.connect_ms,
            limits.answer_ms,
            limits.mean_answer_ms,
            isolated
        ]);
        let terms = Vec::from_iter(tasks.iter().map(|set| hash(json!([rules, set.task.terms()]))));
        let (mut games, mut bots) = (Vec::<Game>::new(), Vec::new());
        for student in &handins.students {
            let entry = |(task, set): (usize, &assignment::SetTask)| {
                let wanted =
                    Wanted { sport, file: set.file.as_deref(), lesson: set.task.lesson(), lessons: &lessons };
                let found = student.find_bot(&wanted, files)?;
                let id = format!(
                    "{}-{:016x}",
                    file_stem(&set.task.name(), "task"),
                    hash(json!([terms[task], found.code.hash()]))
                );
                let game = games.iter().position(|game| game.id == id).unwrap_or_else(|| {
                    games.push(Game { id, task, code: found.code.clone() });
                    games.len() - 1
                });
                Ok(Entry { found, game })
            };
            bots.push(tasks.iter().enumerate().map(entry).collect());
        }
        Self { assignment, handins, games, bots }
    }

    pub fn title(&self) -> &str {
        &self.assignment.title
    }

    pub fn handins(&self) -> &Handins {
        &self.handins
    }

    /// Each student's name, and which of their files will be played or why none can.
    pub fn bots(&self) -> Vec<(&str, String)> {
        let describe = |bots: &Vec<Result<Entry, NoBot>>| {
            let mut texts = Vec::from_iter(
                bots.iter().map(|bot| bot.as_ref().map_or_else(|it| &*it.why, |it| &it.found.source)),
            );
            texts.dedup();
            texts.join("; ")
        };
        self.handins.students.iter().map(|it| &*it.name).zip(self.bots.iter().map(describe)).collect()
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    /// In words.
    pub fn size(&self) -> String {
        format!("{}, {}", count(self.handins.students.len(), "hand-in"), self.assignment.size())
    }

    fn task_of(&self, game: usize) -> &dyn Task {
        &*self.assignment.tasks[self.games[game].task].task
    }
}

impl Schedule for Marking {
    fn sport(&self) -> &'static Sport {
        self.assignment.sport
    }

    fn limits(&self) -> Limits {
        self.assignment.limits
    }

    fn game_id(&self, game: usize) -> &str {
        &self.games[game].id
    }

    fn participants(&self, game: usize) -> Vec<Participant<'_>> {
        self.task_of(game).participants(&self.games[game].code)
    }

    fn start(&self, game: usize) -> Box<dyn TournamentGame> {
        self.task_of(game).begin()
    }
}

/// The student's seat in a task that is no lesson.
pub(crate) fn student_with(code: &Code) -> Participant<'_> {
    Participant { name: BOT_NAME, runs: Runs::Code { code, has_library: true } }
}
