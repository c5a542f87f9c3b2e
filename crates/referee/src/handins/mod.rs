//! A class's hand-ins as a teacher has downloaded them: whose each file is, and which file is the bot.

mod archive;
mod code;
mod exported;
mod finding;
mod layout;

use std::collections::{BTreeMap, BTreeSet};

use botyard_core::link::MAX_NAME_CHARS;

pub use self::archive::{FileTree, MAX_BYTES, is_clutter, pack};
pub use self::code::{Code, Language, Runner};
pub use self::finding::{Found, NoBot, Wanted};
use self::layout::Upload;
use crate::marking::Lesson;

const MAX_STUDENTS: usize = 2000;

/// The students, by name.
#[derive(Clone)]
#[non_exhaustive]
pub struct Handins {
    pub students: Vec<Student>,
    /// Files that are nobody's, such as a list of grades.
    pub ignored: Vec<String>,
    /// Of the zip or the folder, without an ending.
    name: String,
}

/// One student, and all that they have uploaded.
#[derive(Clone)]
pub struct Student {
    /// One line.
    pub name: String,
    /// The platform's. It is empty without one.
    pub id: String,
    pub platform: Option<Platform>,
    /// By path.
    uploads: BTreeMap<String, Upload>,
}

/// Where the hand-ins were downloaded from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Platform {
    Moodle,
    Canvas,
}

impl Handins {
    /// A zip, or else one student's one file. An error completes the name of the file.
    pub fn of_file(name: &str, bytes: Vec<u8>) -> Result<Self, String> {
        let mut tree = FileTree::default();
        if archive::is_zip(name) {
            tree.add_zip(&bytes)?;
        } else if archive::is_other_archive(name) {
            return Err("is not a zip: unpack it, and give the folder".into());
        } else {
            tree.add(name, bytes)?;
        }
        Self::of_tree(name, tree)
    }

    /// `name` is the folder's, or the zip's.
    pub fn of_tree(name: &str, tree: FileTree) -> Result<Self, String> {
        let handins = layout::sort_out(name, tree.into_files());
        match handins.students.len() {
            0 => Err("holds no hand-in".into()),
            1..=MAX_STUDENTS => Ok(handins),
            _ => Err(format!("holds more than {MAX_STUDENTS} hand-ins")),
        }
    }

    /// Loose files that are named after lessons are no students. With one other bot at most, they are one hand-in.
    pub(crate) fn join_files_for(&mut self, lessons: &[&Lesson]) {
        let is_lesson = |student: &&Student| lessons.iter().any(|lesson| lesson.is_called(&student.name));
        let others = self.students.iter().filter(|it| !is_lesson(it) && it.has_any_bot()).count();
        if self.students.iter().any(|it| is_lesson(&it))
            && others <= 1
            && self.students.iter().all(|it| it.platform.is_none())
        {
            let uploads = self.students.drain(..).flat_map(|student| student.uploads).collect();
            self.students.push(Student {
                name: self.name.clone(),
                id: String::new(),
                platform: None,
                uploads,
            });
        }
    }

    /// For each student, a name that a bot may have, and that neither another student has nor is `taken`.
    pub(crate) fn distinct_names(&self, taken: &[String]) -> Vec<String> {
        let mut taken = BTreeSet::from_iter(taken.iter().map(|name| name.to_lowercase()));
        let distinct = |student: &Student| {
            let namesakes =
                self.students.iter().filter(|it| it.name.to_lowercase() == student.name.to_lowercase());
            let own = if namesakes.count() > 1 { format!(" ({})", student.id) } else { String::new() };
            let ending = |number: usize| if number == 1 { own.clone() } else { format!(" ({number})") };
            let name = |ending: String| {
                let room = MAX_NAME_CHARS.saturating_sub(ending.len());
                // A program would take a leading dash for an option.
                let start = student.name.replacen('-', "–", usize::from(student.name.starts_with('-')));
                String::from_iter(start.chars().take(room)).trim_end().to_owned() + &ending
            };
            (1..).map(ending).map(name).find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
        };
        self.students.iter().map(distinct).collect()
    }
}

impl Student {
    pub fn is_late(&self) -> bool {
        self.uploads.values().any(|upload| upload.order.is_late)
    }

    /// Moodle numbers the students afresh for each assignment, and Canvas does not.
    pub(crate) fn lasting_id(&self) -> Option<String> {
        (self.platform == Some(Platform::Canvas)).then(|| self.id.clone())
    }
}
