//! `botyard mark`: plays the games that have no stored result yet, and writes the marks and the feedback.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use botyard_referee::marking::{Assignment, Marking, Marks};
use botyard_referee::schedule::{ResultFile, Schedule};
use botyard_referee::tournament::Outcome;
use indicatif::HumanDuration;

use super::folder::Folder;
use super::launches::Launches;
use super::named_files::NamedFiles;
use super::{read_toml, workers};
use crate::cli::{Mark, Playing};
use crate::terminal::print;
use crate::tracks::KeptTracks;

pub fn run(Mark { file, handins, playing }: &Mark, kept: Option<&KeptTracks>) -> Result<()> {
    let is_toml = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    ensure!(!handins.as_deref().is_some_and(is_toml), "give the assignment first, and then the hand-ins");
    let named_files = NamedFiles::new(file, kept);
    let assignment =
        read_toml("assignment", file, |text, title| Assignment::read(text, title, &named_files))?;
    if playing.check {
        print(&format!("{} is valid: {}.", file.display(), assignment.size()));
        (1..)
            .zip(assignment.describe_tasks())
            .for_each(|(number, task)| print(&format!("{number:>3}. {task}")));
    }
    let Some(handins) = handins else { return Ok(()) };
    let marking = Marking::new(assignment, named_files.handins_at(handins)?, &named_files, !playing.trust);
    if !marking.handins().ignored.is_empty() {
        print(&format!("Files that are nobody's hand-in: {}", marking.handins().ignored.join(", ")));
    }
    if playing.check {
        marking.bots().iter().for_each(|(name, bot)| print(&format!("{name}: {bot}")));
        print(&format!("{}: {} games.", marking.size(), marking.games()));
        return Ok(());
    }
    let folder = Folder::open("marking", playing.output(file), false)?;
    let outcomes = play_missing(&marking, &named_files, &folder, playing)?;
    let marks = Marks::new(&marking, &outcomes);
    let written = marks.files(&|path| folder.read(path));
    folder.write(&written)?;
    remove_stale_reports(&folder, &written);

    table(&marks).iter().for_each(|line| print(line));
    for group in marks.identical() {
        print(&format!(
            "Identical: {}",
            Vec::from_iter(group.iter().map(|row| &*row.student.name)).join(", ")
        ));
    }
    if outcomes.iter().any(Outcome::has_forfeit) {
        print("If a bot failed for want of a package or of time, mend that, and add --retry-forfeits.");
    }
    let (for_teacher, feedback) = written.split_at(written.len() - marks.rows.len());
    let feedback = if let [(only, _)] = feedback { only } else { "feedback" };
    for name in for_teacher.iter().map(|(name, _)| &**name).chain([feedback]) {
        print(&format!("Wrote {}", folder.path(name).display()));
    }
    Ok(())
}

fn play_missing(
    marking: &Marking,
    named_files: &NamedFiles,
    folder: &Folder,
    playing: &Playing,
) -> Result<Vec<Outcome>> {
    let launches = match playing.trust {
        true => Launches::trusting(named_files),
        false => Launches::isolating(named_files, &folder.path(""), &[])?,
    };
    let counts = |outcome: &Outcome| !(playing.retry_forfeits && outcome.has_forfeit());
    let stored = |game| Ok(folder.load(marking, game, marking.game_id(game))?.filter(counts));
    let (total, start) = (marking.games(), Instant::now());
    let mut outcomes = (0..total).map(stored).collect::<Result<Vec<_>>>()?;
    let due = Vec::from_iter((0..total).filter(|&game| outcomes[game].is_none()));
    print(&format!("{}: {}. Games: {total}, {} to play.", marking.title(), marking.size(), due.len()));
    if !due.is_empty() {
        let games = workers::Games {
            schedule: marking,
            total,
            tells_forfeits: false,
            launches: &launches,
            folder,
            allowed_origins: &[],
        };
        workers::play_all(games, &due, &mut outcomes, playing.jobs())?;
        print(&format!("The games took {}.", HumanDuration(start.elapsed())));
    }
    Ok(outcomes.into_iter().flatten().collect())
}

/// Those of an earlier class could be uploaded or sent by mistake. Its games stay, so they are quick to make again.
fn remove_stale_reports(folder: &Folder, written: &[ResultFile]) {
    let pages =
        std::fs::read_dir(folder.path("feedback")).into_iter().flatten().flatten().map(|it| it.path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "html"));
    for path in pages.chain(["moodle.csv", "canvas.csv"].map(|name| folder.path(name))) {
        if !written.iter().any(|(name, _)| folder.path(name) == path) {
            _ = std::fs::remove_file(path);
        }
    }
}

/// One student alone gets a line for each task too.
fn table(marks: &Marks) -> Vec<String> {
    let line = |points: Option<f64>, name: &str, result: &str| {
        format!("{:>7}  {name}: {result}", points.map_or("–".into(), |points| format!("{points:.2}")))
    };
    let tasks = if let [only] = &marks.rows[..] { &only.tasks[..] } else { &[] };
    let tasks = tasks.iter().map(|task| line(task.points, task.name, &task.summary));
    let rows = marks.rows.iter().map(|row| line(row.mark, &row.student.name, &row.status));
    ["".into()]
        .into_iter()
        .chain(tasks)
        .chain(["   Mark  Student".into()])
        .chain(rows)
        .chain(["".into()])
        .collect()
}
