//! The marks as CSV: for the teacher, and for the gradebook of the platform that the hand-ins came from.

use botyard_core::sheet::{Sheet, inert};

use super::{Marks, StudentMarks};
use crate::handins::Platform;

/// Each with its file's name.
pub fn all(marks: &Marks) -> Vec<(String, String)> {
    // An empty cell would wipe out a mark that the teacher has given by hand.
    let marked_on = |platform| {
        let rows = marks.rows.iter().filter(move |row| row.student.platform == Some(platform));
        Vec::from_iter(rows.filter(|row| row.mark.is_some()))
    };
    let (on_moodle, on_canvas) = (marked_on(Platform::Moodle), marked_on(Platform::Canvas));
    let sheets = [
        Some(("marks.csv", own(marks))),
        (!on_moodle.is_empty()).then(|| ("moodle.csv", moodle(&on_moodle))),
        (!on_canvas.is_empty()).then(|| ("canvas.csv", canvas(marks, &on_canvas))),
    ];
    sheets.into_iter().flatten().map(|(name, sheet)| (name.into(), sheet.finish())).collect()
}

fn cell(points: Option<f64>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

fn own(marks: &Marks) -> Sheet {
    let tasks = (1..).zip(&marks.marking.assignment.tasks);
    let tasks = Vec::from_iter(tasks.map(|(number, task)| format!("task {number}: {}", task.name)));
    let mut sheet =
        Sheet::new(["student", "id", "mark", "status"].into_iter().chain(tasks.iter().map(|it| &**it)));
    for StudentMarks { student, mark, status, tasks, .. } in &marks.rows {
        let start = [inert(&student.name), student.id.clone(), cell(*mark), inert(status)];
        sheet.add_row(start.into_iter().chain(tasks.iter().map(|task| cell(task.points))));
    }
    sheet
}

/// An offline grading worksheet. Moodle refuses one that lacks the identifier, the grade or its date.
fn moodle(rows: &[&StudentMarks]) -> Sheet {
    let mut sheet = Sheet::new(["Identifier", "Full name", "Grade", "Last modified (grade)"]);
    for StudentMarks { student, mark, .. } in rows {
        sheet.add_row([
            format!("Participant {}", student.id),
            inert(&student.name),
            cell(*mark),
            String::new(),
        ]);
    }
    sheet
}

/// Canvas wants all five columns about the student, and matches by the second.
fn canvas(marks: &Marks, rows: &[&StudentMarks]) -> Sheet {
    let assignment = &marks.marking.assignment;
    let mut sheet =
        Sheet::new(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", &assignment.title]);
    let mut add = |name: &str, id: &str, points| {
        sheet.add_row([&inert(name), id, "", "", "", &cell(points)].map(Into::into))
    };
    add("Points Possible", "", Some(assignment.points()));
    rows.iter().for_each(|row| add(&row.student.name, &row.student.id, row.mark));
    sheet
}
