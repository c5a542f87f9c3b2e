//! Which of a student's files is the bot. Where that is not certain, nothing is guessed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::archive::is_other_archive;
use super::code::Source;
use super::layout::Upload;
use super::{Code, Language, Runner, Student, exported};
use crate::marking::Lesson;
use crate::tournament::{Files, Sport};

const MAX_NAMED_FILES: usize = 4;

/// What a bot is looked for.
pub struct Wanted<'a> {
    pub(crate) sport: &'static Sport,
    /// Among several bots, the one of this name counts.
    pub(crate) file: Option<&'a str>,
    pub(crate) lesson: Option<&'a Lesson>,
    /// All of the assignment's. A file that is named after one of them is for that one alone.
    pub(crate) lessons: &'a [&'a Lesson],
}

/// A student's bot.
#[derive(Clone)]
#[non_exhaustive]
pub struct Found {
    pub code: Code,
    /// Where it was, in words.
    pub source: String,
    /// A choice that was made, which the teacher should know of.
    pub note: Option<String>,
}

/// Why a hand-in cannot be played.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NoBot {
    pub why: String,
    /// Whether there may well be a bot, so that no points would be unfair.
    pub needs_teacher: bool,
}

struct Candidate<'a> {
    path: &'a str,
    upload: &'a Upload,
    bytes: &'a Arc<[u8]>,
    source: Source,
}

impl NoBot {
    pub(super) fn missing(why: String) -> Self {
        Self { why, needs_teacher: false }
    }

    pub(crate) fn for_the_teacher(why: String) -> Self {
        Self { why, needs_teacher: true }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn listed<'a>(paths: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = paths.len().checked_sub(MAX_NAMED_FILES + 1).map(|more| format!(" and {} more", more + 1));
    Vec::from_iter(paths.take(MAX_NAMED_FILES)).join(", ") + &more.unwrap_or_default()
}

/// Keeps the candidates that pass the test, unless none does.
fn prefer<'a>(candidates: &mut Vec<&Candidate<'a>>, test: impl Fn(&Candidate<'a>) -> bool) {
    if candidates.iter().any(|it| test(it)) {
        candidates.retain(|it| test(it));
    }
}

impl Candidate<'_> {
    fn is_export(&self) -> bool {
        matches!(self.source, Source::ExportedWork)
    }

    fn is_for(&self, lesson: &Lesson) -> bool {
        let stem = file_name(&self.upload.first_path).split('.').next().unwrap_or_default();
        !self.is_export() && lesson.is_called(stem)
    }

    /// A program or a script that uses a file of handlers may well be a tool for tuning it, so that is not certain.
    fn is_part_of(&self, other: &Self) -> bool {
        let (Source::Bot { runner: own, .. }, Source::Bot { runner: others, .. }) =
            (&self.source, &other.source)
        else {
            return false;
        };
        let name = file_name(&self.upload.first_path);
        match (own, others) {
            _ if self.upload.first_path == other.upload.first_path => false,
            (Runner::Program(_) | Runner::Executable, Runner::Executable) => other.source.names(name),
            _ => own == others && other.source.imports(name),
        }
    }

    /// A program does not show which game it plays.
    fn may_play(&self, sport: &Sport) -> bool {
        let Source::Bot { runner: Runner::Handlers(language), text } = &self.source else { return true };
        language.handlers_in(text).any(|handler| sport.handlers.contains(&handler))
    }
}

impl Student {
    fn candidates(&self) -> impl Iterator<Item = Candidate<'_>> {
        let environments =
            Vec::from_iter(self.uploads.keys().filter_map(|path| path.strip_suffix("/pyvenv.cfg")));
        let is_students =
            move |path: &str| !environments.iter().any(|it| path.starts_with(&format!("{it}/")));
        self.uploads.iter().filter(move |(path, _)| is_students(path)).filter_map(|(path, upload)| {
            let bytes = upload.content.as_ref().ok()?;
            Some(Candidate { path, upload, bytes, source: Source::recognise(path, bytes)? })
        })
    }

    pub(super) fn has_any_bot(&self) -> bool {
        self.candidates().next().is_some()
    }

    pub(crate) fn find_bot(&self, wanted: &Wanted, files: &dyn Files) -> Result<Found, NoBot> {
        let all = Vec::from_iter(self.candidates());
        // What was refused may hold the bot, or a later one.
        let refused =
            self.uploads.iter().find_map(|(path, it)| Some(format!("{path} {}", it.content.as_ref().err()?)));
        if let Some(why) = refused {
            return Err(NoBot::for_the_teacher(why));
        }
        let (chosen, note) = match &narrow(&all, wanted)[..] {
            [] => return Err(self.why_none(wanted)),
            [only] => (*only, None),
            several => {
                let last = several.iter().max_by_key(|it| it.upload.order).expect("there are several");
                let is_earlier = |it: &&Candidate| {
                    it.upload.first_path == last.upload.first_path
                        || last.upload.order.is_late && !it.upload.order.is_late
                        || it.bytes == last.bytes
                };
                if !several.iter().all(is_earlier) {
                    let paths = listed(several.iter().map(|it| it.path));
                    return Err(NoBot::for_the_teacher(format!(
                        "it is ambiguous which file is the bot: {paths}. A line such as file = \"bot.py\" can choose"
                    )));
                }
                (*last, Some(format!("took {}, the last of {} uploads", last.path, several.len())))
            }
        };
        let found = match &chosen.source {
            Source::ExportedWork => exported::find_bot(chosen.path, chosen.bytes, wanted)?,
            Source::Bot { runner, text } => {
                Found { code: self.folder_of(chosen, *runner, text), source: chosen.path.into(), note: None }
            }
        };
        files
            .check_code(&found.code)
            .map_err(|why| NoBot::for_the_teacher(format!("{} {why}", chosen.path)))?;
        Ok(Found { note, ..found })
    }

    fn why_none(&self, wanted: &Wanted) -> NoBot {
        let is_unread = |path: &&String| is_other_archive(path) || path.to_lowercase().ends_with(".ipynb");
        if let Some(path) = self.uploads.keys().find(is_unread) {
            return NoBot::for_the_teacher(format!(
                "{path} may hold a bot, but only zips and plain files are read"
            ));
        }
        let (paths, [js, python]) = (listed(self.uploads.keys().map(|it| &**it)), wanted.sport.handlers);
        NoBot::missing(format!(
            "there is no bot in {paths}: no function {python} or {js}, and no program that connects"
        ))
    }

    /// The bot's file and all that lies beside it. A repeated upload also stands in for the first, which imports name.
    fn folder_of(&self, chosen: &Candidate, runner: Runner, text: &str) -> Code {
        let name = file_name(chosen.path);
        let folder = &chosen.path[..chosen.path.len() - name.len()];
        let mut beside = Vec::from_iter(self.uploads.iter().filter(|(path, _)| path.starts_with(folder)));
        beside.sort_by_key(|(_, upload)| upload.order);
        let mut files = BTreeMap::new();
        for (path, Upload { content, first_path, .. }) in beside {
            let first_path =
                first_path.splitn(folder.matches('/').count() + 1, '/').last().unwrap_or_default();
            for path in [&path[folder.len()..], first_path] {
                files.extend(content.clone().map(|bytes| (path.to_owned(), bytes)));
            }
        }
        let bytes = match runner.language() {
            // Only a file that is run by itself may start with `#!`.
            Some(Language::Js) if text.starts_with("#!") => text.replacen("#!", "//", 1).into_bytes().into(),
            Some(_) => text.as_bytes().into(),
            None => chosen.bytes.clone(),
        };
        let missing_ending = runner.language().filter(|_| Language::of_file(name).is_none());
        let entry = format!("{name}{}", missing_ending.map_or("", Language::ending));
        files.insert(entry.clone(), bytes);
        Code { runner, entry, files }
    }
}

fn narrow<'a>(all: &'a [Candidate<'a>], wanted: &Wanted) -> Vec<&'a Candidate<'a>> {
    let mut left = Vec::from_iter(all.iter().filter(|it| it.may_play(wanted.sport)));
    prefer(&mut left, |it| wanted.lesson.is_some_and(|lesson| it.is_for(lesson)));
    prefer(&mut left, |it| !wanted.lessons.iter().any(|lesson| it.is_for(lesson)));
    // Exported work has a lesson's code, and a file beside it is the bot for the other tasks.
    prefer(&mut left, |it| it.is_export() == wanted.lesson.is_some());
    let is_asked_for =
        |path: &str| wanted.file.is_some_and(|file| file_name(path).eq_ignore_ascii_case(file));
    prefer(&mut left, |it| is_asked_for(it.path) || is_asked_for(&it.upload.first_path));
    let rivals = left.clone();
    prefer(&mut left, |it| !rivals.iter().any(|other| it.is_part_of(other)));
    left
}
