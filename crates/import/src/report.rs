//! What an import read, assumed and changed, in sentences.

use crate::message::{Flag, Message, message};

const MAX_QUOTED_CHARS: usize = 40;

/// The notes of an import, for a reader that spells options its own way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    read: Vec<Message>,
    assumed: Vec<Message>,
    changed: Vec<Message>,
    warnings: Vec<Message>,
}

impl Notes {
    /// Every note, with its heading.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Message)> {
        with_headings([&self.warnings, &self.read, &self.assumed, &self.changed])
    }

    /// The reasons to doubt that the track is the one that the file means.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    pub(crate) fn warn(&mut self, note: impl Into<Message>) {
        self.warnings.push(note.into());
    }

    /// `way` completes "so it is raced".
    pub(crate) fn guessed_direction(&mut self, way: &str) {
        self.assumed(message![
            format!("The file does not say which way the track runs, so it is raced {way}. "),
            Flag::Reverse,
            " turns it round."
        ]);
    }

    pub(crate) fn read(&mut self, note: impl Into<Message>) {
        self.read.push(note.into());
    }

    pub(crate) fn assumed(&mut self, note: impl Into<Message>) {
        self.assumed.push(note.into());
    }

    pub(crate) fn changed(&mut self, note: impl Into<Message>) {
        self.changed.push(note.into());
    }

    pub(crate) fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    pub(crate) fn report(&self) -> Report {
        let worded = |notes: &[Message]| notes.iter().map(Message::to_string).collect();
        Report {
            read: worded(&self.read),
            assumed: worded(&self.assumed),
            changed: worded(&self.changed),
            warnings: worded(&self.warnings),
        }
    }
}

fn with_headings<T>(parts: [&[T]; 4]) -> impl Iterator<Item = (&'static str, &T)> {
    let parts = ["Warning", "Read", "Assumed", "Changed"].into_iter().zip(parts);
    parts.flat_map(|(heading, notes)| notes.iter().map(move |note| (heading, note)))
}

/// The notes of an import, with the command line's flags.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    pub read: Vec<String>,
    pub assumed: Vec<String>,
    pub changed: Vec<String>,
    pub warnings: Vec<String>,
}

impl Report {
    /// Every note, with its heading.
    pub fn notes(&self) -> impl Iterator<Item = (&'static str, &str)> {
        with_headings([&self.warnings, &self.read, &self.assumed, &self.changed])
            .map(|(heading, note)| (heading, note.as_str()))
    }
}

/// "1 point" or "2 points".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A piece of the file, cut to fit in a message.
pub fn quote(text: &str) -> String {
    let more = if text.chars().nth(MAX_QUOTED_CHARS).is_some() { "…" } else { "" };
    format!("“{}{more}”", String::from_iter(text.chars().take(MAX_QUOTED_CHARS)))
}

/// To three figures, or to a whole number if that has more.
pub fn figure(value: f64) -> String {
    if value.abs() >= 1e12 {
        return format!("{value:.2e}");
    }
    let decimals = (2.0 - libm::log10(value.abs()).floor()).clamp(0.0, 9.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}
