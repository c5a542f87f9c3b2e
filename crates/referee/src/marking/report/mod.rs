//! The teacher's overview, and each student's page of feedback.

use base64::prelude::{BASE64_STANDARD, Engine};
use botyard_core::names::file_stem;
use maud::{Markup, html};

use super::{Marks, StudentMarks, TaskMark};
use crate::html::{bar, report};
use crate::schedule::{ReadStored, Schedule, game_file};
use crate::tournament::{REPLAY_FILE, output_file};

const STYLE: &str = include_str!("marking.css");
const PRINTED_LINES: usize = 30;
const LINE_CHARS: usize = 300;

fn shown(points: Option<f64>) -> String {
    points.map_or("–".into(), |points| format!("{points:.2}"))
}

fn link(row: &StudentMarks) -> Markup {
    html! { a href=(row.feedback_file) { bdi { (row.student.name) } } }
}

pub fn overview(marks: &Marks) -> String {
    let (marking, assignment) = (marks.marking, &marks.marking.assignment);
    let mean = |points: &dyn Fn(&StudentMarks) -> Option<f64>| {
        let all = Vec::from_iter(marks.rows.iter().filter_map(points));
        (!all.is_empty()).then(|| all.iter().sum::<f64>() / all.len() as f64)
    };
    let (unmarked, identical) =
        (Vec::from_iter(marks.rows.iter().filter(|it| it.mark.is_none())), marks.identical());
    let about =
        html! { (marking.size()) @if let Some(it) = mean(&|row| row.mark) { (format!(" · mean {it:.2}")) } };
    let sections = html! {
        @if !unmarked.is_empty() {
            section #unmarked {
                h2 { "Not marked" }
                p.muted { "These need your decision. They are left out of the gradebook's file." }
                @for row in unmarked {
                    @let task = row.tasks.iter().find(|task| task.points.is_none());
                    p { (link(row)) ": " span.muted { (task.map_or("", |task| &task.summary)) } }
                }
            }
        }
        @if !identical.is_empty() {
            section #identical {
                h2 { "Identical hand-ins" }
                p.muted { "Their code differs in spacing and comments at most. It may be the code that you gave out." }
                @for group in identical {
                    p { @for (index, row) in group.iter().enumerate() { @if index > 0 { ", " } (link(row)) } }
                }
            }
        }
        section #marks {
            h2 { "Marks" }
            table {
                thead { tr {
                    th.text { "Student" } th { "Mark" } td.bar {}
                    @for (number, task) in (1..).zip(&assignment.tasks) { th.wide title=(task.name) { "Task " (number) } }
                    th.text { "Status" }
                } }
                tbody {
                    @for row in &marks.rows {
                        tr {
                            th.text scope="row" { (link(row)) }
                            td.points { (shown(row.mark)) }
                            td.bar { (bar(row.mark.unwrap_or(0.0) / assignment.points().max(f64::EPSILON))) }
                            @for task in &row.tasks { td.wide.alert[task.has_failed] title=(task.summary) { (shown(task.points)) } }
                            td.text.status.muted { (if row.mark.is_some() { &row.status } else { "not marked" }) }
                        }
                    }
                }
            }
        }
        section #tasks {
            h2 { "Tasks" }
            ol {
                @for (index, set) in assignment.tasks.iter().enumerate() {
                    li {
                        b { (set.name) } ": mean " (shown(mean(&|row| row.tasks[index].points))) " of " (set.points) ". "
                        span.muted { (set.task.scoring()) }
                    }
                }
            }
            @if !marking.handins.ignored.is_empty() {
                p.muted { "Files that are nobody's hand-in: " (marking.handins.ignored.join(", ")) }
            }
        }
    };
    report("marks", &assignment.title, about, STYLE, sections)
}

/// It holds the replays, so that it can be sent alone, and nothing of any other student's.
pub fn feedback(marks: &Marks, row: &StudentMarks, stored: ReadStored) -> String {
    let assignment = &marks.marking.assignment;
    let about =
        html! { bdi.student { (row.student.name) } @if row.student.is_late() { " · handed in late" } };
    let sections = html! {
        p.mark {
            @if let Some(mark) = row.mark { b { (mark) } " of " (assignment.points()) " points" } @else { "Not marked yet" }
        }
        @for (number, task) in (1..).zip(&row.tasks) {
            section {
                div.heading {
                    h2 { span.muted { "Task " (number) ": " } (task.name) }
                    p.points { (task.points.map_or("–".into(), |it| it.to_string())) span.muted { " of " (task.set.points) } }
                }
                p.result.alert[task.has_failed] {
                    (task.summary)
                    @if let Some((entry, _)) = task.played { span.muted { " · with " bdi { (entry.found.source) } } }
                }
                (game(marks, task, stored))
            }
        }
    };
    report("feedback", &assignment.title, about, STYLE, sections)
}

fn game(marks: &Marks, task: &TaskMark, stored: ReadStored) -> Markup {
    let Some((entry, placing)) = task.played else { return Markup::default() };
    let read = |file: &str| stored(&game_file(marks.marking.game_id(entry.game), file)).unwrap_or_default();
    let (replay, output) = (read(REPLAY_FILE), read(&output_file(task.set.task.seat(), &placing.name)));
    let output = String::from_utf8_lossy(&output);
    // The runtime's last word is not the bot's own.
    let mut printed = Vec::from_iter(output.lines().filter(|line| !line.starts_with("Stopped.")));
    printed.dedup();
    let printed = &printed[printed.len().saturating_sub(PRINTED_LINES)..];
    html! {
        @if let Some(at) = placing.figures.get("errorAt") {
            pre.line { span.muted { (at["line"]) "  " } (at["text"].as_str().unwrap_or_default()) }
        }
        @if !placing.forfeit { (task.set.task.feedback(placing)) }
        @if !printed.is_empty() {
            details open[placing.forfeit] {
                summary { "The last that it printed" }
                pre { @for line in printed { (String::from_iter(line.chars().take(LINE_CHARS))) "\n" } }
            }
        }
        p.muted.small { (task.set.task.scoring()) }
        @if !replay.is_empty() {
            p {
                a download={ (file_stem(task.name, "replay")) ".botyard" }
                    href={ "data:application/octet-stream;base64," (BASE64_STANDARD.encode(replay)) } { "The replay" }
                span.muted { " · to watch it, drop it on Botyard's page" }
            }
        }
    }
}
