//! As much of a lesson's file as it takes to judge its goal. The page has the reader for all of it.

use botyard_core::lesson::LessonSetup;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag, TagEnd};
use serde_json::{Map, Value};

use crate::handins::{Code, Language};
use crate::pattern;

const VERSION: f64 = 2.0;
const MAX_BYTES: usize = 1_000_000;

pub struct Lesson {
    /// Of its file, without the folder and the ending.
    pub name: String,
    pub title: String,
    pub game: String,
    pub setup: LessonSetup,
    /// The fields that the student's bot is not shown.
    pub hidden: Vec<String>,
    pub has_library: bool,
    /// The given code of each bot of the setup.
    pub code: Vec<Code>,
}

#[derive(Default)]
struct Section {
    /// In lower case. It is empty for an explanation.
    kind: String,
    name: String,
    /// Each with its label in lower case.
    blocks: Vec<(String, String)>,
}

impl Section {
    fn block(&self, labels: &[&str]) -> Option<&str> {
        self.blocks.iter().find(|(label, _)| labels.contains(&&**label)).map(|(_, text)| &**text)
    }

    fn code(&self) -> Result<Code, String> {
        let of = |language, labels| self.block(labels).map(|text| Code::of_handlers(language, text));
        let code = of(Language::Js, &["js", "javascript", ""])
            .or(of(Language::Python, &["python", "py", "python3"]));
        code.ok_or_else(|| format!("its section “{}” has no code", self.kind))
    }
}

impl Lesson {
    /// Python cannot import a file with a dash in its name.
    pub fn is_called(&self, name: &str) -> bool {
        name.replace('_', "-").eq_ignore_ascii_case(&self.name.replace('_', "-"))
    }

    /// An error is a clause about "it".
    pub fn read(path: &str, markdown: &str) -> Result<Self, String> {
        if markdown.len() > MAX_BYTES {
            return Err("it is larger than 1 MB".into());
        }
        let (title, sections) =
            split(&pattern!(r"\r\n?").replace_all(markdown, "\n").replace("#\u{a0}", "# "));
        let [section] = Vec::from_iter(sections.iter().filter(|it| it.kind == "setup"))[..] else {
            return Err("it needs one section headed “## Setup”".into());
        };
        let json = section.block(&["json", ""]).ok_or("its setup needs a ```json block")?;
        let mut fields: Map<String, Value> =
            serde_json::from_str(json).map_err(|error| format!("its setup is not valid JSON: {error}"))?;
        fields.extend(section.block(&["map"]).map(|map| ("map".into(), map.into())));
        let mut take = |key: &str| {
            let written = fields.keys().find(|it| it.eq_ignore_ascii_case(key)).cloned();
            written.and_then(|key| fields.remove(&key)).unwrap_or_default()
        };
        let [version, game, hide, library] = ["version", "game", "hide", "library"].map(&mut take);
        if version.as_f64().is_some_and(|version| version > VERSION) {
            return Err("it needs a newer Botyard".into());
        }
        let hidden: Option<_> =
            serde_json::from_value(hide).map_err(|_| "its hide must be a list of fields")?;

        let is_player = |it: &&Section| pattern!("code|starter|rival").is_match(&it.kind);
        let players = Vec::from_iter(sections.iter().filter(is_player));
        let names = players.iter().map(|it| match (&*it.name, &*it.kind) {
            ("", "rival") => "Rival",
            ("", _) => super::BOT_NAME,
            (name, _) => name,
        });
        let mut setup = LessonSetup::new(&Value::Object(fields).to_string(), &Vec::from_iter(names));
        setup.pupil =
            players.iter().position(|it| it.kind != "rival").ok_or("it has no section “## Code”")?;
        Ok(Self {
            name: pattern!(r"(?i)^.*[/\\]|\.(md|markdown)(\.txt)?$").replace_all(path, "").into(),
            title: title.unwrap_or("Untitled".into()),
            game: game.as_str().unwrap_or("race").to_lowercase(),
            setup,
            hidden: hidden.unwrap_or_default(),
            has_library: library != false,
            code: players.iter().map(|it| it.code()).collect::<Result<_, _>>()?,
        })
    }
}

/// Only what lies outside lists and quotes counts, as in the page.
fn split(markdown: &str) -> (Option<String>, Vec<Section>) {
    let known =
        pattern!(r"(?i)^(setup|code|starter code|starter|rival|hint|solution)(?:\s*\d+)?\s*(?::\s*(.*))?$");
    let (mut title, mut sections, mut depth) = (None, vec![Section::default()], 0);
    let (mut label, mut text) = (String::new(), String::new());
    for (event, span) in Parser::new(markdown).into_offset_iter() {
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        match (event, depth) {
            (Event::Start(Tag::CodeBlock(kind)), 1) => {
                label = if let CodeBlockKind::Fenced(given) = kind {
                    given.to_lowercase()
                } else {
                    String::new()
                };
                text.clear();
            }
            (Event::Text(part), 1) => text += &part,
            (Event::End(TagEnd::CodeBlock), 0) => {
                sections.last_mut().into_iter().for_each(|it| it.blocks.push((label.clone(), text.clone())));
            }
            (Event::End(TagEnd::Heading(level)), 0) => {
                let heading = pattern!(r"^[\s#]+|(\s+#+|\n\s*[=-]+)?\s*$").replace_all(&markdown[span], "");
                match known.captures(&heading) {
                    _ if level == HeadingLevel::H1 && title.is_none() => title = Some(heading.to_string()),
                    Some(found) => {
                        let name = found.get(2).map_or("", |it| it.as_str()).into();
                        sections.push(Section { kind: found[1].to_lowercase(), name, blocks: Vec::new() });
                    }
                    None if level <= HeadingLevel::H2 => sections.push(Section::default()),
                    None => {}
                }
            }
            _ => {}
        }
    }
    (title, sections)
}
