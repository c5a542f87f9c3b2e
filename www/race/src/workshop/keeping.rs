//! Where a track goes among the kept ones, for the page's scripts.

use botyard_core::race::track::Track;
use botyard_core::race::track::keeping::{self, KeptTrack};
use botyard_core::race::track::recipe::Recipe;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::thrown;
use botyard_web::to_js;

/// The id and the file under which a track is to be kept.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Placing {
    id: String,
    name: String,
    json: String,
    /// Whether it is there already, kept or built in.
    is_known: bool,
}

/// `kept` has each kept track's id and file. `own_id` is that of the one which this track replaces.
/// `name` takes the place of the file's own.
#[wasm_bindgen(js_name = placeTrack, unchecked_return_type = "Placing")]
pub fn place_track(
    json: &str,
    own_id: Option<String>,
    #[wasm_bindgen(unchecked_param_type = "[string, string][]")] kept: JsValue,
    name: Option<String>,
) -> Result<JsValue, JsError> {
    let files: Vec<(String, String)> = serde_wasm_bindgen::from_value(kept)?;
    let open = |(id, json): &(String, String)| {
        Some(KeptTrack { id: id.clone(), track: Track::from_json(json).ok()? })
    };
    let track = thrown(Track::from_json(json))?;
    let mut recipe = Recipe::in_file(json, &track);
    let track = thrown(track.renamed(name.as_deref().unwrap_or(track.name())))?;
    let placing = keeping::place(&track, own_id.as_deref(), &Vec::from_iter(files.iter().filter_map(open)));
    let KeptTrack { id, track } = placing.kept;
    if let Some(Recipe::Drawn(sketch)) = &mut recipe {
        sketch.name = track.name().into();
    }
    // A drawing is more than its road, so it takes the place of a copy that cannot be edited.
    let lacks_recipe =
        |(other, json): &(String, String)| *other == id && Recipe::in_file(json, &track).is_none();
    let is_known = placing.is_known && !(recipe.is_some() && files.iter().any(lacks_recipe));
    let (name, json) = (track.name().into(), track.to_json(recipe.as_ref()));
    Ok(to_js(&Placing { id, name, json, is_known }))
}
