//! What an import tells a person. It may name options, which the command line, the page and Python each spell their
//! own way.

use std::fmt;

/// An option of an import.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flag {
    Scale,
    Length,
    HalfWidth,
    Path,
    Columns,
    Decimal,
    Name,
    Reverse,
    Close,
    Obstacles,
    ObstacleSeed,
}

impl Flag {
    pub const ALL: &[Self] = &[
        Self::Scale,
        Self::Length,
        Self::HalfWidth,
        Self::Path,
        Self::Columns,
        Self::Decimal,
        Self::Name,
        Self::Reverse,
        Self::Close,
        Self::Obstacles,
        Self::ObstacleSeed,
    ];

    /// As on the command line, without the dashes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scale => "scale",
            Self::Length => "length",
            Self::HalfWidth => "half-width",
            Self::Path => "path",
            Self::Columns => "columns",
            Self::Decimal => "decimal",
            Self::Name => "name",
            Self::Reverse => "reverse",
            Self::Close => "close",
            Self::Obstacles => "obstacles",
            Self::ObstacleSeed => "obstacle-seed",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|flag| flag.name() == name)
    }

    /// Whether it is on or off, and takes no value.
    pub fn is_switch(self) -> bool {
        matches!(self, Self::Reverse | Self::Close)
    }
}

/// As on the command line.
impl fmt::Display for Flag {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "--{}", self.name())
    }
}

/// A refusal or a note: text, with the options that it names kept apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Text(String),
    Flag(Flag),
}

/// Joins texts, flags and other messages into one.
macro_rules! message {
    ($($part:expr),+ $(,)?) => { $crate::Message::default()$(.and($part))+ };
}
pub(crate) use message;

impl Message {
    /// The options that it names.
    pub fn flags(&self) -> impl Iterator<Item = Flag> {
        self.0.iter().filter_map(|part| if let Part::Flag(flag) = part { Some(*flag) } else { None })
    }

    /// The whole text, with each option as `spell` writes it.
    pub fn worded(&self, spell: impl Fn(Flag) -> String) -> String {
        let words = self.0.iter().map(|part| match part {
            Part::Text(text) => text.clone(),
            Part::Flag(flag) => spell(*flag),
        });
        words.collect()
    }

    pub(crate) fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

/// With the command line's flags.
impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.worded(|flag| flag.to_string()))
    }
}

impl std::error::Error for Message {}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Flag> for Message {
    fn from(flag: Flag) -> Self {
        Self(vec![Part::Flag(flag)])
    }
}
