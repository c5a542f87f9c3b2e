//! Each student's points, from the outcomes of the games.

use std::collections::{BTreeMap, BTreeSet};

use botyard_core::names::file_stem;

use super::assignment::SetTask;
use super::{Entry, Marking, report, sheets};
use crate::handins::{NoBot, Student};
use crate::schedule::{ReadStored, ResultFile};
use crate::tournament::{Outcome, Placing};

pub const OVERVIEW_FILE: &str = "overview.html";

/// The marks of a whole class.
pub struct Marks<'a> {
    /// By name.
    pub rows: Vec<StudentMarks<'a>>,
    pub(super) marking: &'a Marking,
}

/// One student's marks.
#[non_exhaustive]
pub struct StudentMarks<'a> {
    pub student: &'a Student,
    /// `None` if a task has no points yet, and needs the teacher.
    pub mark: Option<f64>,
    /// `ok`, or what went wrong, and then any notes.
    pub status: String,
    pub tasks: Vec<TaskMark<'a>>,
    /// From the folder of the results.
    pub feedback_file: String,
}

/// One student's result in one task.
pub struct TaskMark<'a> {
    pub name: &'a str,
    pub points: Option<f64>,
    /// The result in words, or why there is none.
    pub summary: String,
    /// Whether the bot was missing, or did not play to the end.
    pub has_failed: bool,
    pub(super) set: &'a SetTask,
    pub(super) played: Option<(&'a Entry, &'a Placing)>,
}

pub fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

impl<'a> Marks<'a> {
    /// With an outcome for each game.
    pub fn new(marking: &'a Marking, outcomes: &'a [Outcome]) -> Self {
        let mut file_names = BTreeSet::new();
        let row = |(student, bots): (&'a Student, &'a Vec<_>)| {
            let tasks = marking.assignment.tasks.iter().zip(bots);
            let tasks = Vec::from_iter(tasks.map(|(set, bot)| TaskMark::new(set, bot, outcomes)));
            let stem =
                format!("feedback/{}-{}", file_stem(&student.name, "student"), file_stem(&student.id, ""));
            let stem = stem.trim_end_matches('-');
            let names =
                (1..).map(|n| if n == 1 { format!("{stem}.html") } else { format!("{stem}_{n}.html") });
            let feedback_file =
                names.into_iter().find(|name| file_names.insert(name.clone())).unwrap_or_default();
            let mark = tasks.iter().map(|task| task.points).sum::<Option<f64>>().map(rounded);
            StudentMarks { student, mark, status: status(student, &tasks), tasks, feedback_file }
        };
        Self { rows: marking.handins.students.iter().zip(&marking.bots).map(row).collect(), marking }
    }

    /// The groups of students who have handed in the same code.
    pub fn identical(&self) -> Vec<Vec<&StudentMarks<'a>>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for row in &self.rows {
            let bots = row.tasks.iter().map(|task| task.played.map(|(entry, _)| entry.found.code.likeness()));
            groups.entry(Vec::from_iter(bots)).or_default().push(row);
        }
        let has_copies =
            |(bots, rows): &(Vec<Option<u64>>, Vec<_>)| rows.len() > 1 && bots.iter().any(Option::is_some);
        let mut groups = Vec::from_iter(groups.into_iter().filter(has_copies).map(|(_, rows)| rows));
        groups.sort_by_key(|rows| &rows[0].feedback_file);
        groups
    }

    /// The sheets and the overview, and then each student's feedback.
    pub fn files(&self, stored: ReadStored) -> Vec<ResultFile> {
        let feedback =
            self.rows.iter().map(|row| (row.feedback_file.clone(), report::feedback(self, row, stored)));
        let own = sheets::all(self).into_iter().chain([(OVERVIEW_FILE.into(), report::overview(self))]);
        own.chain(feedback).map(|(path, text)| (path, text.into())).collect()
    }
}

impl<'a> TaskMark<'a> {
    fn new(set: &'a SetTask, bot: &'a Result<Entry, NoBot>, outcomes: &'a [Outcome]) -> Self {
        let failed =
            |points, summary| Self { name: &set.name, points, summary, has_failed: true, set, played: None };
        let entry = match bot {
            Ok(entry) => entry,
            Err(NoBot { why, needs_teacher }) => return failed((!needs_teacher).then_some(0.0), why.clone()),
        };
        let placings = &outcomes[entry.game].placings;
        let own = &placings[set.task.seat()];
        if let Some(rival) = placings.iter().find(|it| it.forfeit && !own.forfeit) {
            return failed(None, format!("the lesson's own bot {} failed. {}", rival.name, rival.summary));
        }
        let points = if own.forfeit { 0.0 } else { rounded(set.points * set.task.share(own)) };
        Self {
            has_failed: own.forfeit,
            played: Some((entry, own)),
            ..failed(Some(points), own.summary.clone())
        }
    }
}

fn status(student: &Student, tasks: &[TaskMark]) -> String {
    let first = |kind, test: fn(&TaskMark) -> bool| Some((kind, tasks.iter().position(test)?));
    let worst = (first("not marked", |task| task.points.is_none()))
        .or(first("failed", |task| task.has_failed))
        .or(first("no points", |task| task.points == Some(0.0) && task.set.points > 0.0));
    let failure = worst.map(|(kind, index)| {
        let numbers = (1..).zip(tasks).filter(|(_, task)| task.summary == tasks[index].summary);
        let numbers = Vec::from_iter(numbers.map(|(number, _)| format!("{number}")));
        let place = match numbers.len() {
            all if all == tasks.len() => String::new(),
            1 => format!(" in task {}", numbers[0]),
            _ => format!(" in tasks {}", numbers.join(", ")),
        };
        format!("{kind}{place}: {}", tasks[index].summary)
    });
    let notes = BTreeSet::from_iter(tasks.iter().filter_map(|task| task.played?.0.found.note.clone()));
    let parts = [failure.unwrap_or("ok".into())].into_iter().chain(student.is_late().then(|| "late".into()));
    Vec::from_iter(parts.chain(notes)).join("; ")
}
