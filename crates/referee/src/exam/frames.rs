//! Frames in an exam: the strange ones that a bot is sent, and the flaws in its own.

use botyard_core::link::Class;
use serde_json::{Value, json};

use crate::turn_clock::SeatMessage;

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

pub fn to_candidate(message: &str) -> SeatMessage {
    SeatMessage { seat: 0, class: Class::Reliable, bytes: message.into() }
}

/// The same message, with two more fields in it and in each object at these JSON pointers.
pub fn with_unknown_fields(original: SeatMessage, pointers: &[&str]) -> SeatMessage {
    let mut message: Value = serde_json::from_slice(&original.bytes).expect("the venue writes JSON");
    for pointer in [""].iter().chain(pointers) {
        if let Some(Value::Object(fields)) = message.pointer_mut(pointer) {
            fields.insert("humidity".into(), json!(0.4));
            fields.insert("sponsor".into(), json!({"name": "Botyard", "colours": [1, 2]}));
        }
    }
    SeatMessage { bytes: message.to_string().into(), ..original }
}

impl Flaw {
    /// The frame as standard JSON.
    pub fn read(frame: &str) -> Result<Value, Self> {
        serde_json::from_str(frame).map_err(|_| Self::not_a_number("A value is NaN or infinite"))
    }

    /// Of an object that may have these fields. Another is a flaw only if it starts like one that is missing.
    pub fn find(object: &Value, numbers: &[&str], others: &[&str]) -> Result<(), Self> {
        if let Some(key) = numbers.iter().find(|key| object.get(key).is_some_and(Value::is_null)) {
            return Err(Self::not_a_number(&format!("{key} is null, which is how JavaScript writes NaN")));
        }
        let (fields, start) =
            ([numbers, others].concat(), |key: &str| key.to_lowercase().get(..3).map(String::from));
        for key in
            object.as_object().into_iter().flat_map(|it| it.keys()).filter(|key| !fields.contains(&&***key))
        {
            if let Some(meant) =
                fields.iter().find(|field| object.get(field).is_none() && start(field) == start(key))
            {
                let what = format!("It has {:?} and lacks {meant:?}", quote(Some(key)));
                return Err(Self {
                    what,
                    cause: format!("A field is misspelt. They are {}.", fields.join(", ")),
                });
            }
        }
        Ok(())
    }

    fn not_a_number(what: &str) -> Self {
        let cause =
            "A calculation divides by zero, perhaps at a standstill, or reads a field that is not there.";
        Self { what: what.into(), cause: cause.into() }
    }
}
