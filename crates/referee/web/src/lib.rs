//! The referee, for marking and tournaments in the page. The page runs the bots, and stores the results.

mod game;
mod inputs;
mod job;

use botyard_referee::handins;
use botyard_referee::schedule::ResultFile;
use botyard_referee::tournament::toml_as_json;
use js_sys::{Map, Uint8Array};
use wasm_bindgen::prelude::*;

fn refusal(cause: impl ToString) -> JsError {
    JsError::new(&cause.to_string())
}

fn to_map<'a>(files: impl IntoIterator<Item = (&'a String, &'a [u8])>) -> Map {
    files.into_iter().fold(Map::new(), |map, (path, bytes)| map.set(&path.into(), &Uint8Array::from(bytes)))
}

fn results_to_map(files: &[ResultFile]) -> Map {
    to_map(files.iter().map(|(path, bytes)| (path, &bytes[..])))
}

fn from_map(files: &Map) -> impl Iterator<Item = ResultFile> {
    let bytes = |path: &JsValue| Uint8Array::from(files.get(path)).to_vec();
    files.keys().into_iter().flatten().map(move |path| (path.as_string().unwrap_or_default(), bytes(&path)))
}

#[wasm_bindgen(js_name = tomlAsJson)]
pub fn toml_to_json(text: &str) -> Result<String, JsError> {
    toml_as_json(text).map(|json| json.to_string()).map_err(refusal)
}

#[wasm_bindgen]
pub fn zip(#[wasm_bindgen(unchecked_param_type = "Map<string, Uint8Array>")] files: &Map) -> Vec<u8> {
    handins::pack(from_map(files))
}

#[wasm_bindgen(js_name = maxHandinBytes)]
pub fn max_handin_bytes() -> f64 {
    handins::MAX_BYTES as f64
}

#[wasm_bindgen(js_name = isClutter)]
pub fn is_clutter(name: &str) -> bool {
    handins::is_clutter(name)
}

#[wasm_bindgen(js_name = builtInPlaces)]
pub fn built_in_places(game: &str) -> Vec<String> {
    match game {
        "tag" => botyard_core::tag::map::Map::built_in().iter().map(|map| map.id().into()).collect(),
        _ => botyard_core::race::track::circuits::ALL.iter().map(|circuit| circuit.name.into()).collect(),
    }
}
