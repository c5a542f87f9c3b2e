//! Tells a file's format from its content, and hands it to that format's reader.

mod array;
mod geojson;
mod gpx;
mod keyed;
mod kml;
mod nmea;
mod occupancy;
pub mod own;
mod ros_map;
mod svg;
mod vbo;
mod xml;
mod yaml;

use std::borrow::Cow;
use std::collections::BTreeMap;

use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::{Track, TrackFile};
use serde::de::IgnoredAny;

pub use self::ros_map::{is_picture, picture_names};
use crate::message::{Message, message};
use crate::report::quote;
use crate::table::letters;
use crate::trace::Trace;
use crate::{File, Notes, Options, table};

pub const FORMATS: &str =
    "Botyard reads its own JSON, tables, cones, ROS maps, GPX, NMEA, VBO, KML, GeoJSON, SVG and npy";
const PICTURE: &str = "it is a picture, which you can trace over in the page's editor";
const FOREIGN_SIGNATURES: [(&[u8], &str); 4] = [
    (b"\x1f\x8b", "it is compressed: unpack it first"),
    (b"\xff\xd8\xff", PICTURE),
    (b"GIF8", PICTURE),
    (b"%PDF", "it is a PDF: save the drawing as SVG"),
];

/// What the files hold: a track of Botyard's own, or lines that still need cleaning up.
pub enum Content {
    Own(Track, Option<Recipe>),
    /// A table that Botyard wrote, which has no name.
    Exported(TrackFile),
    Foreign(Trace),
    /// Each with the name of its file.
    Edges([(String, Trace); 2]),
}

/// With the name for a track that has none of its own.
pub fn read_together(
    files: &[File],
    options: &Options,
    notes: &mut Notes,
) -> Result<(Content, String), Message> {
    match Vec::from_iter(files.iter().copied().filter(|file| ros_map::is_map(*file)))[..] {
        [] => {}
        [map] => return Ok((Content::Foreign(ros_map::read(map, files, notes)?), map.track_name())),
        _ => return Err("these are several ROS maps. Give one, with its picture".into()),
    }
    match *files {
        [file] => Ok((read(file, options, notes)?, file.track_name())),
        [one, other] => {
            let mut edge = |file: File| match read(file, options, notes) {
                Ok(Content::Foreign(trace)) => Ok((file.name.to_string(), trace)),
                Ok(_) => {
                    Err(format!("{} is a whole track, and no edge. Import it by itself", quote(file.name))
                        .into())
                }
                Err(cause) => Err(message![format!("in {}, ", quote(file.name)), cause]),
            };
            Ok((Content::Edges([edge(one)?, edge(other)?]), shared_name(one, other)))
        }
        _ => Err(format!(
            "a track is one file, a ROS map with its picture, or two files of edges, and these are {} files",
            files.len()
        )
        .into()),
    }
}

/// "monza" for "monza_left" and "monza_right".
fn shared_name(one: File, other: File) -> String {
    let (name, other_name) = (one.track_name(), other.track_name());
    let [words, other_words] = [&name, &other_name].map(|it| it.split_inclusive(['_', '-', ' ', '.']));
    let shared: String = words.zip(other_words).filter(|(a, b)| a == b).map(|(word, _)| word).collect();
    Some(shared.trim_matches(['_', '-', ' ', '.'])).filter(|it| !it.is_empty()).unwrap_or(&name).into()
}

/// Stray bytes in a title or a label do no harm to the numbers.
fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

fn read(file: File, options: &Options, notes: &mut Notes) -> Result<Content, Message> {
    let bytes = file.bytes;
    if bytes.starts_with(b"\x93NUMPY") {
        return array::read_npy(bytes, options, notes).map(Content::Foreign);
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return xml::read(text_of(&kml::unzip(bytes)?).trim_start(), notes).map(Content::Foreign);
    }
    if is_picture(bytes) {
        return Err(format!("{PICTURE}. If it is a ROS map, give its YAML file with it").into());
    }
    if let Some((_, refusal)) = FOREIGN_SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err((*refusal).into());
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    // A receiver may put binary messages between its sentences.
    if nmea::is_log(&text) {
        return nmea::read(&text, notes).map(Content::Foreign);
    }
    if text.contains('\0') {
        return Err(format!("it is not UTF-8 text. {FORMATS}").into());
    }
    let start = text.trim_start();
    let trace = match start.chars().next() {
        None => Err("it is empty".into()),
        Some('<') => xml::read(start, notes),
        Some('{') => match json_kind(&text)? {
            Json::Geo => geojson::read(&text, notes),
            Json::Own if malformed => Err("it is not Unicode text: save it as UTF-8".into()),
            Json::Own => return own::read(&text, &file.track_name(), options, notes),
            Json::Other => keyed::read_json(&text, notes),
        },
        Some('`' | '/') if start.lines().take(8).any(|line| line.starts_with('{')) => {
            Err("not valid JSON: there is text before its opening brace".into())
        }
        Some('[') if start[1..].trim_start().starts_with('{') => keyed::read_json(&text, notes),
        _ if vbo::is_log(&text) => vbo::read(&text, notes),
        _ if keyed::is_yaml_of_sides(&text) => keyed::read_yaml(&text, notes),
        _ => array::read_json(&text, options, notes).unwrap_or_else(|| table::read(&text, options, notes)),
    }?;
    // At another size its points would no longer be evenly spaced, so it is then cleaned up like any other.
    let keeps_size = options.scale.is_none() && options.length.is_none();
    Ok(own::exported(&trace, &text).filter(|_| keeps_size).map_or(Content::Foreign(trace), Content::Exported))
}

enum Json {
    Own,
    Geo,
    Other,
}

fn json_kind(text: &str) -> Result<Json, Message> {
    let keys: BTreeMap<String, IgnoredAny> =
        serde_json::from_str(text).map_err(|error| format!("not valid JSON: {error}"))?;
    let has = |key: &str| keys.keys().any(|it| letters(it) == key);
    // Both formats allow members of any other name.
    Ok(if has("centerline") && has("halfwidth") {
        Json::Own
    } else if ["features", "geometry", "geometries", "coordinates"].into_iter().any(has) {
        Json::Geo
    } else if keyed::has_sides(keys.keys().map(String::as_str)) || has("x") && has("y") {
        Json::Other
    } else if ["centerline", "halfwidth", "track"].into_iter().any(has) {
        Json::Own
    } else {
        Json::Other
    })
}

/// Of a text, whichever of the three ways they end.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}
