//! `botyard check-driver` and `check-agent`: runs a program through its game's exam, and prints the marks.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use botyard_core::names::file_stem;
use botyard_core::replay::file::EXTENSION;
use botyard_referee::exam::{CANDIDATE, Exam, Mark, Marks, Trial, Verdict};
use serde::Serialize;
use serde_json::json;

use crate::cli::{Check, Cli};
use crate::entrants::{self, EndedProgram, Launch};
use crate::net::Protocol;
use crate::{awake, files, signals, terminal};

const JSON_VERSION: u32 = 1;
const SHOWN_OUTPUT_LINES: usize = 8;

/// What is kept of a trial in which a duty failed.
#[derive(Serialize)]
struct Record {
    #[serde(skip)]
    trial: &'static str,
    replay: Option<String>,
    output: Option<String>,
    #[serde(rename = "lastOutput")]
    last_lines: Vec<String>,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(
    exam: &'static Exam,
    protocol: &'static Protocol,
    options: &Check,
    cli: &Cli,
) -> Result<ExitCode> {
    let launch = Launch::new(options.command.clone(), ".".into(), CANDIDATE);
    launch.check()?;
    let folder = cli.data_dir()?.join("checks");
    let (marks, records) = tokio::select! {
        sat = sit(exam, protocol, launch, &folder, &cli.allow_origin) => sat?,
        () = signals::stop_requested()? => bail!("the check was stopped"),
    };
    let record = |mark: &Mark| records.iter().find(|record| Some(record.trial) == mark.trial);
    let marked = marks.marks().map(|mark| (record(&mark), mark));
    if options.json {
        _ = writeln!(std::io::stdout(), "{}", as_json(&marks, &marked));
    } else {
        as_lines(exam, &marks, &marked).iter().for_each(|line| terminal::print(line));
    }
    Ok(if marks.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn sit(
    exam: &'static Exam,
    protocol: &'static Protocol,
    launch: Launch,
    folder: &Path,
    allowed_origins: &[String],
) -> Result<(Marks, Vec<Record>)> {
    let (mut marks, mut records, launches) = (Marks::new(exam), Vec::new(), [Some(&launch)]);
    let progress = terminal::progress_bar(exam.trials.len(), 0, "{msg}");
    for trial in exam.trials {
        if marks.wants(trial) {
            progress.set_message(trial.name);
            let (ended, mut findings) = loop {
                let (mut sitting, suspensions) = ((trial.begin)(&marks), awake::read().suspensions);
                let mut ended_programs =
                    entrants::play(&mut *sitting, protocol, &launches, exam.limits(), allowed_origins)
                        .await?;
                // The bot may have given up on us meanwhile.
                if awake::read().suspensions == suspensions {
                    break (ended_programs.remove(0).expect("it was launched"), sitting.finish());
                }
            };
            let replay = std::mem::take(&mut findings.replay);
            if marks.enter(trial, findings, &ended.exit) {
                records.push(progress.suspend(|| keep(exam, trial, &replay, &ended, folder)));
            }
        }
        progress.inc(1);
    }
    Ok((marks, records))
}

/// Each trial's files replace those of its last failure.
fn keep(exam: &Exam, trial: &Trial, replay: &[u8], ended: &EndedProgram, folder: &Path) -> Record {
    let stem = folder.join(file_stem(&format!("{} {}", exam.bot, trial.name), "trial"));
    let write = |extension, bytes: &[u8]| {
        let path = stem.with_extension(extension);
        let written = std::fs::create_dir_all(folder).and_then(|()| files::write(&path, bytes));
        let remedy = "give --data-dir another folder";
        let complain =
            |error| terminal::complain(&format!("{} cannot be written: {error}; {remedy}", path.display()));
        written.map_err(complain).ok().map(|()| path.display().to_string())
    };
    Record {
        trial: trial.name,
        replay: write(EXTENSION, replay),
        output: write("log", ended.output.as_bytes()),
        last_lines: ended.last_lines(SHOWN_OUTPUT_LINES),
    }
}

fn as_json(marks: &Marks, marked: &[(Option<&Record>, Mark)]) -> String {
    let duties = marked.iter().map(|(record, mark)| {
        let mut duty = json!(mark);
        for key in ["replay", "output", "lastOutput"] {
            duty[key] = json!(record)[key].take();
        }
        duty
    });
    let (passed, duties) = (marks.passed(), Vec::from_iter(duties));
    format!(
        "{:#}",
        json!({"version": JSON_VERSION, "passed": passed, "duties": duties, "notes": marks.notes()})
    )
}

fn as_lines(exam: &Exam, marks: &Marks, marked: &[(Option<&Record>, Mark)]) -> Vec<String> {
    let mut lines = Vec::new();
    for (record, mark) in marked {
        let verdict = match mark.verdict {
            Verdict::Pass => "pass",
            Verdict::Fail => "FAIL",
            Verdict::Untested => "untested",
        };
        lines.push(format!("{verdict:<9}{}. {}", mark.duty, mark.title));
        let Some(record) = record else { continue };
        let details = [
            ("Trial", record.trial.into()),
            ("Evidence", mark.evidence.clone().unwrap_or_default()),
            ("Likely cause", mark.cause.clone().unwrap_or_default()),
            ("Last output", record.last_lines.join("\n")),
            ("Replay", record.replay.clone().unwrap_or_default()),
        ];
        for (heading, text) in details {
            let headings = std::iter::once(heading).chain(std::iter::repeat(""));
            lines.extend(
                headings.zip(text.lines()).map(|(heading, line)| format!("{:12}{heading:<14}{line}", "")),
            );
        }
    }
    lines.extend(marks.notes().iter().map(|note| format!("{:<9}{note}", "note")));
    let untested = marked.iter().any(|(_, mark)| mark.verdict == Verdict::Untested);
    lines.push(String::new());
    lines.push(match (marks.passed(), untested) {
        (true, _) => format!("The {} meets all six duties.", exam.bot),
        (false, false) => {
            format!("The {} fails. To watch a replay, run botyard and drop the file on its page.", exam.bot)
        }
        (false, true) => {
            format!("The {} fails. The untested duties can be tested once that is mended.", exam.bot)
        }
    });
    lines
}
