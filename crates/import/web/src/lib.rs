//! The importer, for the page's import worker.

use botyard_import::{Options, import};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct Imported {
    json: String,
    /// Each with its heading.
    notes: Vec<(&'static str, String)>,
}

/// `options` are pairs of a flag's name and what was typed for it. Throws the cause of a refusal.
#[wasm_bindgen(js_name = importTrack, unchecked_return_type = "Imported")]
pub fn import_track(
    bytes: &[u8],
    file_name: &str,
    #[wasm_bindgen(unchecked_param_type = "[string, string][]")] options: JsValue,
) -> Result<JsValue, JsError> {
    let typed: Vec<(String, String)> = serde_wasm_bindgen::from_value(options)?;
    let mut options = Options::default();
    let set = typed.iter().try_for_each(|(flag, value)| options.set(flag, value));
    let done = set.and_then(|()| import(bytes, file_name, &options)).map_err(|cause| JsError::new(&cause))?;
    let notes = done.report.notes().map(|(heading, text)| (heading, text.into())).collect();
    Ok(serde_wasm_bindgen::to_value(&Imported { json: done.track.to_json(done.recipe.as_ref()), notes })?)
}
