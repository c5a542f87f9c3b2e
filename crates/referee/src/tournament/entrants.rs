//! A tournament's entrants: the file's `[[entrant]]` tables, and its hand-ins.

use std::collections::BTreeMap;

use botyard_core::link::MAX_NAME_CHARS;
use serde::Serialize;

use super::{Files, Mistake, Section, Sport};
use crate::handins::{Code, Handins, Wanted};

pub const MAX_ENTRANTS: usize = 256;
const SHELL_WORDS: [&str; 9] = ["&&", "||", "|", ";", "&", ">", ">>", "<", "2>&1"];

/// Stored results are found by a hash of this as JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entrant {
    pub name: String,
    pub bot: Bot,
}

/// Who plays for an entrant.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Bot {
    /// Indexes the game's house bots.
    House(usize),
    Program(Program),
}

/// An entrant's command, split into words, and the folder that it runs in.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Program {
    /// Never empty.
    pub words: Vec<String>,
    pub folder: String,
}

pub fn read(sections: Vec<Section>, sport: &Sport, files: &dyn Files) -> Result<Vec<Entrant>, Mistake> {
    let mut entrants: Vec<Entrant> = Vec::new();
    for mut section in sections {
        if entrants.len() == MAX_ENTRANTS {
            return Err(
                section.mistake_at("name", format!("a tournament has {MAX_ENTRANTS} entrants at most"))
            );
        }
        let entrant = read_one(&mut section, sport, files)?;
        if entrants.iter().any(|other| other.name.to_lowercase() == entrant.name.to_lowercase()) {
            return Err(
                section.mistake_at("name", format!("an earlier entrant is named {:?} too", entrant.name))
            );
        }
        entrants.push(entrant);
    }
    Ok(entrants)
}

/// The hand-ins that have a bot, and those that have none.
#[derive(Default)]
pub struct Class {
    /// By the entrant's index.
    pub code: BTreeMap<usize, Code>,
    /// By name, for the students whose id is the same every week.
    pub lasting_ids: BTreeMap<String, String>,
    /// Each name, with the reason.
    pub not_entered: Vec<(String, String)>,
}

/// Adds an entrant for each student who has a bot.
pub fn enter(handins: &Handins, wanted: &Wanted, files: &dyn Files, entrants: &mut Vec<Entrant>) -> Class {
    let mut class = Class::default();
    let taken = Vec::from_iter(entrants.iter().map(|it| it.name.clone()));
    for (student, name) in handins.students.iter().zip(handins.distinct_names(&taken)) {
        match student.find_bot(wanted, files) {
            Ok(found) => {
                let program = Program { words: vec![found.code.entry.clone()], folder: String::new() };
                class.code.insert(entrants.len(), found.code);
                class.lasting_ids.extend(student.lasting_id().map(|id| (name.clone(), id)));
                entrants.push(Entrant { name, bot: Bot::Program(program) });
            }
            Err(no_bot) => class.not_entered.push((name, no_bot.why)),
        }
    }
    class
}

fn read_one(section: &mut Section, sport: &Sport, files: &dyn Files) -> Result<Entrant, Mistake> {
    let name = section.text("name", read_name)?;
    let words = match section.is_list("command") {
        true => section.list("command", |word| Ok(word.into()))?,
        false => section.text("command", split)?,
    };
    let folder = section.text("folder", |folder| files.check_folder(folder).map(|()| folder.into()))?;
    let house_bots = (sport.house_bots)();
    let house = section.choice("house", house_bots.iter().copied().zip(0..))?;
    section.finish("; the tournament's own keys go above the first [[entrant]]")?;

    let bot = match (words, house) {
        (Some(words), None) => {
            let program = Program { words, folder: folder.unwrap_or_default() };
            files.check_program(&program).map_err(|what| section.mistake_at("command", what))?;
            Bot::Program(program)
        }
        (None, Some(house)) => Bot::House(house),
        _ => return Err(section.mistake_at("house", "an entrant needs either a command or a house")),
    };
    let name = name.or(house.map(|house| house_bots[house].into()));
    Ok(Entrant { name: name.ok_or_else(|| section.mistake_at("name", "this entrant needs a name"))?, bot })
}

fn read_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control) {
        Err(format!("a name is one line of 1 to {MAX_NAME_CHARS} characters"))
    } else if name.starts_with('-') {
        Err("a name cannot start with -, since its program would take it for an option".into())
    } else {
        Ok(name.into())
    }
}

/// As a shell would, but `#` stays, and so does a backslash, as in a Windows path.
fn split(command: &str) -> Result<Vec<String>, String> {
    const BACKSLASH: &str = "\u{1}";
    const HASH: &str = "\u{2}";
    let words = shlex::split(&command.replace('\\', BACKSLASH).replace('#', HASH))
        .ok_or("the command has a quote that is not closed")?;
    if let Some(word) = words.iter().find(|word| SHELL_WORDS.contains(&word.as_str())) {
        return Err(format!(
            "no shell runs the command, so {word} does nothing: use a script, or the key folder"
        ));
    } else if words.is_empty() {
        return Err("the command is empty".into());
    }
    Ok(words.iter().map(|word| word.replace(BACKSLASH, "\\").replace(HASH, "#")).collect())
}
