//! YAML as the same tree that JSON gives, and the keys that tell its kinds apart.

use serde_json::Value;

use super::lines;
use crate::message::Message;
use crate::table::letters;

/// A thousand times a Formula Student track.
const MAX_BYTES: usize = 5_000_000;

/// Each key that begins a line, in lower case and without punctuation, with the rest of its line.
pub fn keys(text: &str) -> impl Iterator<Item = (String, &str)> {
    lines(text)
        .filter_map(|line| line.split_once(':'))
        .filter(|(key, _)| key.len() < 64 && !key.starts_with('#'))
        .map(|(key, rest)| (letters(key), rest.trim()))
}

/// The parser has limits of its own on nesting, and on what aliases may repeat.
pub fn parse(text: &str) -> Result<Value, Message> {
    if text.len() > MAX_BYTES {
        return Err(format!("it is a YAML file of more than {} MB", MAX_BYTES / 1_000_000).into());
    }
    serde_saphyr::from_str(text)
        .map_err(|error| format!("not valid YAML: {}", error.without_snippet()).into())
}

/// A member of an object, by its name in lower case and without punctuation.
pub fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find(|(key, _)| letters(key) == name).map(|(_, value)| value)
}

/// It may be in quotes.
pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|it| it.is_finite())
}
