//! What an import read, assumed and changed, in sentences.

const MAX_QUOTED_CHARS: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    pub read: Vec<String>,
    pub assumed: Vec<String>,
    pub changed: Vec<String>,
}

impl Report {
    /// Every note, with its heading.
    pub fn notes(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let parts = [("Read", &self.read), ("Assumed", &self.assumed), ("Changed", &self.changed)];
        parts.into_iter().flat_map(|(heading, notes)| notes.iter().map(move |note| (heading, note.as_str())))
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
