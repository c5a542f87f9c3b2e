//! The importer, for the page's import worker.

use botyard_import::{Flag, Message, Options};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A track file, and what the importer has to say about it.
#[derive(Serialize, Tsify)]
pub struct Imported {
    json: String,
    /// Each with its heading.
    notes: Vec<(&'static str, String)>,
}

/// One of `imported` and `refusal` is there.
#[derive(Default, Serialize, Tsify)]
pub struct ImportOutcome {
    #[tsify(optional)]
    imported: Option<Imported>,
    #[tsify(optional)]
    refusal: Option<String>,
    /// The names of the form's fields that the refusal points to.
    fields: Vec<&'static str>,
}

/// The form labels its first fields in words, and has the flag beside each of the rarer ones.
fn in_forms_words(message: &Message) -> String {
    message.worded(|flag| match flag {
        Flag::Scale => "Scale".into(),
        Flag::Length => "Length".into(),
        Flag::HalfWidth => "Half width".into(),
        Flag::Obstacles => "“Obstacles to scatter”".into(),
        Flag::ObstacleSeed => "“Their seed”".into(),
        _ => flag.to_string(),
    })
}

fn import(bytes: &[u8], file_name: &str, typed: &[(String, String)]) -> Result<Imported, Message> {
    let mut options = Options::default();
    for (name, value) in typed {
        options.set_flag(Flag::named(name).ok_or_else(|| format!("there is no option {name}"))?, value)?;
    }
    let done = botyard_import::read(bytes, file_name, &options)?;
    let notes = done.notes.iter().map(|(heading, note)| (heading, in_forms_words(note))).collect();
    Ok(Imported { json: done.track.to_json(done.recipe.as_ref()), notes })
}

/// `options` are pairs of a flag's name and what was typed for it.
#[wasm_bindgen(js_name = importFile, unchecked_return_type = "ImportOutcome")]
pub fn import_file(
    bytes: &[u8],
    file_name: &str,
    #[wasm_bindgen(unchecked_param_type = "[string, string][]")] options: JsValue,
) -> Result<JsValue, JsError> {
    let typed: Vec<(String, String)> = serde_wasm_bindgen::from_value(options)?;
    let outcome = match import(bytes, file_name, &typed) {
        Ok(imported) => ImportOutcome { imported: Some(imported), ..Default::default() },
        Err(cause) => ImportOutcome {
            imported: None,
            refusal: Some(in_forms_words(&cause)),
            fields: cause.flags().map(Flag::name).collect(),
        },
    };
    Ok(serde_wasm_bindgen::to_value(&outcome)?)
}
