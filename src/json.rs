//! JSON as people and their programs write it, read with errors that name the place.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The deepest nesting that a bot's message may have.
pub const MAX_DEPTH: usize = 32;

/// Makes a bot's frame standard JSON: Python writes bare `NaN` and `Infinity`. `nan` replaces the first.
pub(crate) fn standardise<'a>(frame: &'a str, nan: &str) -> Result<Cow<'a, str>, String> {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    let (mut rewritten, mut copied) = (String::new(), 0);
    for (at, byte) in frame.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' if depth == MAX_DEPTH => {
                return Err(format!("the message is nested more than {MAX_DEPTH} levels deep"));
            }
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            b'N' | b'I' => {
                for (word, standard) in [("NaN", nan), ("Infinity", "1e999")] {
                    if at >= copied && frame[at..].starts_with(word) {
                        rewritten.extend([&frame[copied..at], standard]);
                        copied = at + word.len();
                    }
                }
            }
            _ => {}
        }
    }
    Ok(if copied == 0 { frame.into() } else { (rewritten + &frame[copied..]).into() })
}

/// Reads a file's object. A key that differs from one of `keys` only in case, `_` or `-` counts as it.
pub(crate) fn read_file<T: DeserializeOwned>(text: &str, keys: &[&str]) -> Result<T, String> {
    read_fields(read_object(text, keys)?)
}

pub(crate) fn read_object(text: &str, keys: &[&str]) -> Result<Value, String> {
    respelled_object(serde_json::from_str(text).map_err(|error| format!("not valid JSON: {error}"))?, keys)
}

/// As [`read_object`], for what has been parsed already.
pub(crate) fn respelled_object(mut value: Value, keys: &[&str]) -> Result<Value, String> {
    if !value.is_object() {
        return Err("expected one JSON object, in braces".into());
    }
    respell(&mut value, keys).map(|()| value)
}

pub(crate) fn read_fields<T: DeserializeOwned>(object: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(object).map_err(|error| {
        let cause = in_plain_words(error.inner().to_string());
        if error.path().iter().next().is_some() { format!("{}: {cause}", error.path()) } else { cause }
    })
}

/// serde names Rust's types.
fn in_plain_words(cause: String) -> String {
    let Some((found, expected)) = cause.rsplit_once(", expected ") else { return cause };
    let plain = match expected {
        "u32" | "u64" | "usize" | "i32" => "a whole number from 0 up",
        "f64" => "a number",
        _ if expected.starts_with("struct ") => "an object",
        _ => expected,
    };
    format!("{found}, expected {plain}")
}

fn respell(value: &mut Value, keys: &[&str]) -> Result<(), String> {
    // Programs write 40.0 for 40.
    if let Some(whole) = value.as_f64().filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number))
    {
        *value = (whole as u64).into();
    }
    if let Value::Array(items) = value {
        return items.iter_mut().filter(|item| item.is_object()).try_for_each(|item| respell(item, keys));
    }
    let Value::Object(object) = value else { return Ok(()) };
    for (written, mut member) in std::mem::take(object) {
        respell(&mut member, keys)?;
        let bare = written.replace(['_', '-'], "");
        let key = keys.iter().copied().find(|key| key.eq_ignore_ascii_case(&bare)).unwrap_or(&written);
        if object.insert(key.into(), member).is_some() {
            return Err(format!("{key} is given twice, in different spellings"));
        }
    }
    Ok(())
}

/// Names the field unless its value lies within the bounds.
pub(crate) fn check_range(field: &str, value: f64, low: f64, high: f64) -> Result<(), String> {
    if (low..=high).contains(&value) {
        Ok(())
    } else {
        Err(format!("{field} must be from {low} to {high}, not {}", short_number(value)))
    }
}

/// For a message that repeats a number it was given: `1e308` has 309 digits when it is written out.
pub fn short_number(value: f64) -> String {
    if value == 0.0 || (1e-7..1e16).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// Every file format is at version 1, which a file may leave unsaid.
pub(crate) fn check_version(version: Option<u32>) -> Result<(), String> {
    version
        .filter(|&version| version != 1)
        .map_or(Ok(()), |version| Err(format!("version must be 1, not {version}")))
}

pub(crate) fn write_json(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("messages have string keys, and a Vec takes any write");
}

/// Without the closing brace, so that more fields can follow.
pub(crate) fn write_open_object(out: &mut Vec<u8>, object: &impl Serialize) {
    write_json(out, object);
    out.pop();
}

/// The `error` message, which is the same in both games.
pub fn write_error(out: &mut Vec<u8>, message: &str) {
    out.extend(br#"{"type":"error","message":"#);
    write_json(out, &message);
    out.push(b'}');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_words_change_outside_strings_only() {
        let frame = r#"{"a":NaN,"é\"NaN":"\\","b":[-Infinity,"Infinity [[["]}"#;
        assert_eq!(
            standardise(frame, "null").unwrap(),
            r#"{"a":null,"é\"NaN":"\\","b":[-1e999,"Infinity [[["]}"#
        );
    }

    #[test]
    fn nesting_is_refused_one_level_past_the_limit() {
        assert!(standardise(&"[".repeat(MAX_DEPTH), "").is_ok());
        assert!(standardise(&"[".repeat(MAX_DEPTH + 1), "").unwrap_err().contains("nested"));
    }
}
