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
#[wasm_bindgen(js_name = placeTrack, unchecked_return_type = "Placing")]
pub fn place_track(
    json: &str,
    own_id: Option<String>,
    #[wasm_bindgen(unchecked_param_type = "[string, string][]")] kept: JsValue,
) -> Result<JsValue, JsError> {
    let open = |(id, json): (String, String)| Some(KeptTrack { id, track: Track::from_json(&json).ok()? });
    let kept = Vec::from_iter(serde_wasm_bindgen::from_value::<Vec<_>>(kept)?.into_iter().filter_map(open));
    let track = thrown(Track::from_json(json))?;
    let (placing, mut recipe) =
        (keeping::place(&track, own_id.as_deref(), &kept), Recipe::in_file(json, &track));
    let KeptTrack { id, track } = placing.kept;
    if let Some(Recipe::Drawn(sketch)) = &mut recipe {
        sketch.name = track.name().into();
    }
    let (name, json) = (track.name().into(), track.to_json(recipe.as_ref()));
    Ok(to_js(&Placing { id, name, json, is_known: placing.is_known }))
}
