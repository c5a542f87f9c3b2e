//! The cards of the track picker.

use botyard_core::math::Vec2;
use botyard_core::race::feed::VenueSetup;
use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::{Track, circuits};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use botyard_web::camera::{Bounds, Shot};

/// The size of a thumbnail's `viewBox`.
const THUMBNAIL: Vec2 = Vec2::new(160.0, 90.0);
const THUMBNAIL_POINTS: u32 = 240;

/// One track's card.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TrackChoice {
    /// The same for two tracks of one name and one road.
    content_id: String,
    fingerprint: String,
    name: String,
    character: &'static str,
    size: String,
    /// SVG path data.
    outline: String,
    json: String,
}

/// The built-in circuits, and the venue's own tracks if they are others.
pub fn choices(live_setup: &VenueSetup) -> Vec<TrackChoice> {
    let built_in = circuits::ALL.iter().map(|circuit| (circuit.track(), circuit.character));
    let venues = [
        (live_setup.opening_track.clone(), "From the command line"),
        (live_setup.setup.track.clone(), "In use, not kept"),
    ];
    let mut choices: Vec<TrackChoice> = Vec::new();
    for (track, character) in built_in.chain(venues) {
        if choices.iter().all(|choice| choice.content_id != track.id()) {
            choices.push(TrackChoice::of(&track, character, track.to_json(None)));
        }
    }
    choices
}

/// The card of a kept track. Throws what is wrong with its file.
#[wasm_bindgen(js_name = keptTrack, unchecked_return_type = "TrackChoice")]
pub fn kept_track(json: String) -> Result<JsValue, JsError> {
    let track = Track::from_json(&json).map_err(|cause| JsError::new(&cause))?;
    let character = match Recipe::in_file(&json, &track) {
        Some(Recipe::Random(_) | Recipe::RandomWithObstacles(..)) => "Random",
        Some(_) => "Drawn",
        None => "Imported",
    };
    Ok(botyard_web::to_js(&TrackChoice::of(&track, character, json)))
}

impl TrackChoice {
    fn of(track: &Track, character: &'static str, json: String) -> Self {
        let s = |n: u32| track.length() * f64::from(n) / f64::from(THUMBNAIL_POINTS);
        let points: Vec<Vec2> = (0..THUMBNAIL_POINTS).map(|n| track.pose(s(n), 0.0).0).collect();
        let to_box =
            Shot::fitting(Bounds::around(points.iter().copied(), 1.0), THUMBNAIL - 10.0).to_screen(THUMBNAIL);
        let points = points.iter().map(|&point| to_box.transform_point2(point));
        let width = (track.half_width() * 20.0).round() / 10.0;
        let obstacles = match track.obstacles().len() {
            0 => String::new(),
            1 => ", 1 obstacle".into(),
            count => format!(", {count} obstacles"),
        };
        Self {
            content_id: track.id(),
            fingerprint: track.fingerprint(),
            name: track.name().into(),
            character,
            size: format!("{:.1} km long, {width} m wide{obstacles}", track.length() / 1000.0),
            outline: format!("M{}Z", String::from_iter(points.map(|at| format!("{:.1} {:.1} ", at.x, at.y)))),
            json,
        }
    }
}
