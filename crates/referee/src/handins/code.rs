//! A bot's files, ready to be run, and how a bot is told from other files.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use xxhash_rust::xxh64::Xxh64;

use crate::pattern;

const MAX_SOURCE_BYTES: usize = 20_000_000;
/// What **Download** in the page puts around a bot's code.
const CODE_START: &str = "// ---- The code from the page ----";
const CODE_END: &str = "---- What connects it ----";

/// A bot's own folder, and how to start it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Code {
    pub runner: Runner,
    /// The name of the file to start. If that has a language, the name has its ending and the file is UTF-8.
    pub entry: String,
    /// By their paths in the folder.
    pub files: BTreeMap<String, Arc<[u8]>>,
}

/// What starts a bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Runner {
    /// Botyard's runtime, which calls the file's handlers.
    Handlers(Language),
    /// The language's interpreter. The program connects by itself.
    Program(Language),
    /// The system.
    Executable,
}

/// The languages that Botyard has a runtime for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Js,
    Python,
}

/// A file that could be a student's bot.
pub(super) enum Source {
    Bot { runner: Runner, text: String },
    ExportedWork,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::Js, Self::Python];

    pub fn ending(self) -> &'static str {
        [".js", ".py"][self as usize]
    }

    pub fn of_file(name: &str) -> Option<Self> {
        let ending = pattern!(r"(?i)\.(py|[cm]?js)$").captures(name)?;
        Some(if ending[1].eq_ignore_ascii_case("py") { Self::Python } else { Self::Js })
    }

    /// The names of the functions that are defined at the top level of a file, as far as they are handlers.
    pub(super) fn handlers_in(self, text: &str) -> impl Iterator<Item = &str> {
        let definition = match self {
            Self::Js => pattern!(
                r"(?:^|[;}\n])\s*(?:export\s+|async\s+)*(?:function|const|let|var)\s+(on(?:State|Tick))\b"
            ),
            Self::Python => pattern!(r"(?m)^(?:async\s+)?(?:def\s+)?(on_(?:state|tick))\s*[(=]"),
        };
        definition.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
    }
}

impl Runner {
    pub fn language(self) -> Option<Language> {
        match self {
            Self::Handlers(language) | Self::Program(language) => Some(language),
            Self::Executable => None,
        }
    }
}

impl Code {
    /// A bot of one file, as it is typed in the page.
    pub(crate) fn of_handlers(language: Language, text: &str) -> Self {
        let entry = format!("bot{}", language.ending());
        // In the page a bot without handlers stands still, as some rivals are meant to. A file would be refused.
        let idle = ["\nvar onState = () => {}, onTick = () => {};", "\non_state = on_tick = lambda _: None"];
        let text =
            [text, if language.handlers_in(text).next().is_none() { idle[language as usize] } else { "" }]
                .concat();
        Self {
            runner: Runner::Handlers(language),
            files: [(entry.clone(), text.as_bytes().into())].into(),
            entry,
        }
    }

    /// Of every file, since the bot may read any of them.
    pub fn hash(&self) -> u64 {
        let mut hash = Xxh64::new(0);
        let sizes = Vec::from_iter(self.files.iter().map(|(path, bytes)| (path, bytes.len())));
        hash.update(serde_json::json!([self.runner, self.entry, sizes]).to_string().as_bytes());
        self.files.values().for_each(|bytes| hash.update(bytes));
        hash.digest()
    }

    /// The same for two bots whose source files differ only in their names, spacing and lines of comment.
    pub(crate) fn likeness(&self) -> u64 {
        let is_source = |path: &String| *path == self.entry || Language::of_file(path).is_some();
        let bare = |bytes: &[u8]| String::from_iter(without_comments(&decode(bytes)).split_whitespace());
        let mut sources = Vec::from_iter(self.files.iter().filter(|it| is_source(it.0)).map(|it| bare(it.1)));
        sources.sort();
        xxhash_rust::xxh64::xxh64(sources.concat().as_bytes(), 0)
    }
}

impl Source {
    pub fn recognise(path: &str, bytes: &[u8]) -> Option<Self> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let (named, start) = (Language::of_file(name), decode(&bytes[..bytes.len().min(100)]));
        if path.split('/').any(|part| part == "node_modules") {
            return None;
        } else if name.to_lowercase().contains(".botyard-work") || start.contains(r#""botyard-work""#) {
            return Some(Self::ExportedWork);
        } else if bytes.starts_with(b"\x7fELF") {
            let is_library = pattern!(r"\.(o|so[.\d]*|node)$").is_match(name);
            return (!is_library).then_some(Self::Bot { runner: Runner::Executable, text: String::new() });
        }
        let is_script = named.is_none() && start.starts_with("#!");
        let may_be_source = named.is_some() || pattern!(r"(?i)^[^.]*$|\.txt$").is_match(name);
        if !(is_script || may_be_source) || bytes.len() > MAX_SOURCE_BYTES {
            return None;
        }
        let text = without_download_wrapping(decode(bytes));
        let has_handlers =
            |it: &Language| named.is_none_or(|own| own == *it) && it.handlers_in(&text).next().is_some();
        let code = without_comments(&text);
        let takes_server = pattern!(r#"["']--server["']"#).is_match(&code);
        let connects =
            || pattern!(r"(?i)websocket|\bbotyard\b[\s\S]*\bdrive\b|process\.argv").is_match(&code);
        let runner = match (Language::ALL.into_iter().find(has_handlers), named) {
            (_, Some(language)) if takes_server => Runner::Program(language),
            (Some(language), _) => Runner::Handlers(language),
            (_, Some(language)) if connects() => Runner::Program(language),
            _ if is_script => Runner::Executable,
            _ => return None,
        };
        Some(Self::Bot { runner, text })
    }

    /// Whether it imports the module or the package of this name.
    pub fn imports(&self, name: &str) -> bool {
        let Self::Bot { text, .. } = self else { return false };
        let statement = pattern!(
            r#"(?m)^\s*(?:from\s+([\w.]+)\s+import|import\s+([\w., ]+))|(?:from\s*|require\()["']\./([^"'./]+)"#
        );
        let lists = statement
            .captures_iter(text)
            .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
        lists
            .flat_map(|list| list.split([' ', ',', '.']))
            .any(|module| name.split('.').next() == Some(module))
    }

    /// Whether a line of its code has this file's name.
    pub fn names(&self, name: &str) -> bool {
        let Self::Bot { text, .. } = self else { return false };
        name.contains('.')
            && without_comments(text)
                .split(|c: char| c.is_whitespace() || "\"'/".contains(c))
                .any(|word| word == name)
    }
}

pub(super) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into()
}

fn without_comments(text: &str) -> String {
    let is_code = |line: &&str| !line.trim_start().starts_with('#') && !line.trim_start().starts_with("//");
    text.split_inclusive('\n').filter(is_code).collect()
}

/// Of a program that the page has made, only the handlers, at their own lines. Then the page can run it too.
fn without_download_wrapping(text: String) -> String {
    let Some(end) = text.find(CODE_END).and_then(|at| text[..at].rfind('\n')) else { return text };
    let start = text[..end].find(CODE_START).unwrap_or(0);
    "\n".repeat(text[..start].matches('\n').count()) + &text[start..end]
}
