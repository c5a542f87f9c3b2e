//! Reads JSON that people and their programs write, with errors that name the place.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_json::Value;

/// The deepest nesting that a bot's message may have.
pub const MAX_DEPTH: usize = 32;

/// Makes a bot's frame standard JSON: Python writes bare `NaN` and `Infinity`.
pub(crate) fn standardise(frame: &str) -> Result<Cow<'_, str>, String> {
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
                for (word, standard) in [("NaN", "null"), ("Infinity", "1e999")] {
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
    let mut value: Value = serde_json::from_str(text).map_err(|error| format!("not valid JSON: {error}"))?;
    if !value.is_object() {
        return Err("expected one JSON object, in braces".into());
    }
    respell(&mut value, keys)?;
    serde_path_to_error::deserialize(value).map_err(|error| match error.path().iter().next() {
        Some(_) => format!("{}: {}", error.path(), error.inner()),
        None => error.inner().to_string(),
    })
}

fn respell(value: &mut Value, keys: &[&str]) -> Result<(), String> {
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
        Err(format!("{field} must be from {low} to {high}, not {value}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_words_change_outside_strings_only() {
        let frame = r#"{"a":NaN,"é\"NaN":"\\","b":[-Infinity,"Infinity [[["]}"#;
        assert_eq!(standardise(frame).unwrap(), r#"{"a":null,"é\"NaN":"\\","b":[-1e999,"Infinity [[["]}"#);
    }

    #[test]
    fn nesting_is_refused_one_level_past_the_limit() {
        assert!(standardise(&"[".repeat(MAX_DEPTH)).is_ok());
        assert!(standardise(&"[".repeat(MAX_DEPTH + 1)).unwrap_err().contains("nested"));
    }
}
