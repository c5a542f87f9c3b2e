//! The importer, for the page's import worker.

use botyard_import::{File, Flag, Loop, Message, Options};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A track file, and what the importer has to say about it.
#[derive(Serialize, Tsify)]
pub struct Imported {
    json: String,
    /// Each with its heading.
    notes: Vec<(&'static str, String)>,
    /// Empty unless the file has several, and no path was chosen.
    loops: Vec<ShownLoop>,
}

/// One of a file's loops, for a button that chooses it.
#[derive(Serialize, Tsify)]
pub struct ShownLoop {
    number: usize,
    #[tsify(optional)]
    name: Option<String>,
    /// In metres.
    #[tsify(optional)]
    length: Option<f64>,
    /// With y up.
    outline: Vec<[f64; 2]>,
    chosen: bool,
}

impl From<Loop> for ShownLoop {
    fn from(Loop { number, name, length, outline, is_chosen, .. }: Loop) -> Self {
        Self {
            number,
            name,
            length,
            outline: outline.into_iter().map(Into::into).collect(),
            chosen: is_chosen,
        }
    }
}

#[derive(Deserialize)]
struct GivenFile {
    name: String,
    bytes: ByteBuf,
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
    /// Whether the one file is a ROS map's YAML file or picture, so that the next may be its other half.
    #[tsify(optional)]
    incomplete: bool,
}

/// The form labels its first fields in words, and has the flag beside each of the rarer ones.
fn in_forms_words(message: &Message) -> String {
    message.worded(|flag| match flag {
        Flag::Scale => "Scale".into(),
        Flag::Length => "Length".into(),
        Flag::HalfWidth => "Half width".into(),
        Flag::Reverse => "“Reverse the direction”".into(),
        Flag::Obstacles => "“Obstacles to scatter”".into(),
        Flag::ObstacleSeed => "“Their seed”".into(),
        _ => flag.to_string(),
    })
}

fn import(files: &[File], typed: &[(String, String)]) -> Result<Imported, Message> {
    let mut options = Options::default();
    for (name, value) in typed {
        options.set_flag(Flag::named(name).ok_or_else(|| format!("there is no option {name}"))?, value)?;
    }
    let done = botyard_import::read_together(files, &options)?;
    let notes = done.notes.iter().map(|(heading, note)| (heading, in_forms_words(note))).collect();
    let loops = done.loops.into_iter().map(Into::into).collect();
    Ok(Imported { json: done.track.to_json(done.recipe.as_ref()), notes, loops })
}

/// `options` are pairs of a flag's name and what was typed for it.
#[wasm_bindgen(js_name = importFiles, unchecked_return_type = "ImportOutcome")]
pub fn import_files(
    #[wasm_bindgen(unchecked_param_type = "{ name: string, bytes: ArrayBuffer }[]")] files: JsValue,
    #[wasm_bindgen(unchecked_param_type = "[string, string][]")] options: JsValue,
) -> Result<JsValue, JsError> {
    let typed: Vec<(String, String)> = serde_wasm_bindgen::from_value(options)?;
    let given: Vec<GivenFile> = serde_wasm_bindgen::from_value(files)?;
    let files = Vec::from_iter(given.iter().map(|it| File { name: &it.name, bytes: &it.bytes }));
    let outcome = match import(&files, &typed) {
        Ok(imported) => ImportOutcome { imported: Some(imported), ..Default::default() },
        Err(cause) => ImportOutcome {
            imported: None,
            refusal: Some(in_forms_words(&cause)),
            fields: cause.flags().map(Flag::name).collect(),
            incomplete: matches!(files[..], [file] if file.is_half_of_a_map()),
        },
    };
    Ok(serde_wasm_bindgen::to_value(&outcome)?)
}
