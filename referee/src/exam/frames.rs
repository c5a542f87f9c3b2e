//! Frames in an exam: the strange ones that a bot is sent, and the flaws in its own.

use botyard_core::link::Class;
use serde_json::{Value, json};

use crate::desk::Letter;

const MAX_QUOTED_CHARS: usize = 200;

/// What a server passes over in silence, but no author means.
#[derive(Debug, PartialEq)]
pub struct Flaw {
    pub what: String,
    pub cause: String,
}

pub fn quote(frame: Option<&str>) -> String {
    let text = frame.unwrap_or("a binary frame");
    let cut = text.char_indices().nth(MAX_QUOTED_CHARS);
    cut.map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

pub fn letter(message: &str) -> Letter {
    Letter { seat: 0, class: Class::Reliable, bytes: message.into() }
}

/// The same message, with two more fields in it and in each object at these JSON pointers.
pub fn with_unknown_fields(letter: Letter, pointers: &[&str]) -> Letter {
    let mut message: Value = serde_json::from_slice(&letter.bytes).expect("the venue writes JSON");
    for pointer in [""].iter().chain(pointers) {
        if let Some(Value::Object(fields)) = message.pointer_mut(pointer) {
            fields.insert("humidity".into(), json!(0.4));
            fields.insert("sponsor".into(), json!({"name": "Botyard", "colours": [1, 2]}));
        }
    }
    Letter { bytes: message.to_string().into(), ..letter }
}

impl Flaw {
    /// The frame as standard JSON.
    pub fn read(frame: &str) -> Result<Value, Self> {
        serde_json::from_str(frame).map_err(|_| Self::not_a_number("A value is NaN or infinite"))
    }

    /// `fields` are those that the object should have. Another is a flaw only in the place of one of them.
    pub fn find(object: &Value, fields: &[&str], optional: &[&str]) -> Result<(), Self> {
        if let Some(key) = fields.iter().find(|key| object.get(key).is_some_and(Value::is_null)) {
            return Err(Self::not_a_number(&format!("{key} is null, which is how JavaScript writes NaN")));
        }
        let is_known = |key: &&String| fields.iter().chain(optional).any(|known| known == key);
        let unknown = object.as_object().and_then(|object| object.keys().find(|key| !is_known(key)));
        match (unknown, fields.iter().find(|key| object.get(key).is_none())) {
            (Some(unknown), Some(missing)) => Err(Self {
                what: format!("It has {:?} and lacks {missing:?}", quote(Some(unknown))),
                cause: format!("A field is misspelt. They are {}.", fields.join(", ")),
            }),
            _ => Ok(()),
        }
    }

    fn not_a_number(what: &str) -> Self {
        let cause =
            "A calculation divides by zero, perhaps at a standstill, or reads a field that is not there.";
        Self { what: what.into(), cause: cause.into() }
    }
}
