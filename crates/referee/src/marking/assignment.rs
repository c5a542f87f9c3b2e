//! An assignment's file.

use super::Task;
use super::lesson_task::LessonTask;
use crate::html::count;
use crate::tournament::{Files, Mistake, Section, Sport, read_limits, read_sport};
use crate::turn_clock::Limits;

const VERSION: u32 = 1;
const MAX_TASKS: usize = 50;
const MAX_POINTS: f64 = 10_000.0;

/// The tasks that each hand-in is marked on.
pub struct Assignment {
    pub title: String,
    pub(super) sport: &'static Sport,
    pub(super) limits: Limits,
    pub(super) tasks: Vec<SetTask>,
}

/// A task, and what it is worth.
pub(super) struct SetTask {
    pub name: String,
    pub points: f64,
    /// The name of the file that counts, where a hand-in has several bots.
    pub file: Option<String>,
    pub task: Box<dyn Task>,
}

impl Assignment {
    /// `title` is for a file that has none.
    pub fn read(file: &str, title: &str, files: &dyn Files) -> Result<Self, Mistake> {
        let mut top = Section::parse(file)?;
        let (title, sport) = (top.version_and_title(VERSION, title)?, read_sport(&mut top)?);
        let (limits, file) = (read_limits(&mut top)?, top.text("file", trimmed)?);
        let sections = top.sections("task")?;
        top.finish("; a task's keys go below a line [[task]]")?;
        if !(1..=MAX_TASKS).contains(&sections.len()) {
            let what = format!("an assignment has 1 to {MAX_TASKS} tasks, each after a line [[task]]");
            return Err(top.mistake_at("task", what));
        }
        let read_task = |mut section: Section| {
            let name = section.text("name", trimmed)?;
            let points = section.decimal("points", 0.0..=MAX_POINTS)?;
            let file = section.text("file", trimmed)?.or(file.clone());
            let task: Box<dyn Task> =
                match section.text("lesson", |name| LessonTask::open(name, sport, files))? {
                    Some(lesson) => Box::new(lesson),
                    None => (sport.read_task)(&mut section, files)?,
                };
            section.finish("")?;
            let points = points
                .ok_or_else(|| section.mistake_at("points", "this task needs points, as in points = 10"))?;
            Ok(SetTask { name: name.unwrap_or_else(|| task.name()), points, file, task })
        };
        Ok(Self {
            title,
            sport,
            limits,
            tasks: sections.into_iter().map(read_task).collect::<Result<_, _>>()?,
        })
    }

    pub fn points(&self) -> f64 {
        super::marks::rounded(self.tasks.iter().map(|task| task.points).sum())
    }

    /// In words.
    pub fn size(&self) -> String {
        format!("{} for {}", count(self.tasks.len(), "task"), points(self.points()))
    }

    /// A line for each task, with how its points are earned.
    pub fn describe_tasks(&self) -> Vec<String> {
        let line = |set: &SetTask| format!("{}, {}. {}", set.name, points(set.points), set.task.scoring());
        self.tasks.iter().map(line).collect()
    }
}

fn points(points: f64) -> String {
    format!("{points} point{}", if points == 1.0 { "" } else { "s" })
}

fn trimmed(text: &str) -> Result<String, String> {
    Ok(text.trim().into())
}
