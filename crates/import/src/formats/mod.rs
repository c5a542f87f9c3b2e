//! Tells a file's format from its content, and hands it to that format's reader.

mod array;
mod geojson;
mod gpx;
pub mod own;
mod svg;

use std::collections::BTreeMap;

use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::{Track, TrackFile};
use roxmltree::{Document, ParsingOptions};
use serde::de::IgnoredAny;

use crate::message::Message;
use crate::report::quote;
use crate::trace::Trace;
use crate::{Notes, Options, table};

const FORMATS: &str = "Botyard reads its own JSON, tables, GeoJSON, GPX, SVG and npy";
const OTHER_JSON: &str = "this JSON is not GeoJSON, a track with a centerline, or a bare list of [x, y]";
const PICTURE: &str = "it is a picture, which you can trace over in the page's editor";
const FOREIGN_SIGNATURES: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "it is a zip archive, such as xlsx, kmz or npz: save the track as CSV, GPX or npy"),
    (b"\x1f\x8b", "it is compressed: unpack it first"),
    (b"\x89PNG", PICTURE),
    (b"\xff\xd8\xff", PICTURE),
    (b"GIF8", PICTURE),
    (b"%PDF", "it is a PDF: save the drawing as SVG"),
];

/// What a file holds: a track of Botyard's own, or lines that still need cleaning up.
pub enum Content {
    Own(Track, Option<Recipe>),
    /// A table that Botyard wrote, which has no name.
    Exported(TrackFile),
    Foreign(Trace),
}

pub fn read(
    bytes: &[u8],
    default_name: &str,
    options: &Options,
    notes: &mut Notes,
) -> Result<Content, Message> {
    if bytes.starts_with(b"\x93NUMPY") {
        return array::read_npy(bytes, options, notes).map(Content::Foreign);
    }
    if let Some((_, refusal)) = FOREIGN_SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err((*refusal).into());
    }
    // Stray bytes in a title or a label do no harm to the numbers.
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(format!("it is not UTF-8 text. {FORMATS}").into());
    }
    let start = text.trim_start();
    let trace = match start.chars().next() {
        None => Err("it is empty".into()),
        Some('<') => read_xml(start, notes),
        Some('{') if is_geojson(&text)? => geojson::read(&text, notes),
        Some('{') if malformed => Err("it is not Unicode text: save it as UTF-8".into()),
        Some('`' | '/') if start.lines().take(8).any(|line| line.starts_with('{')) => {
            Err("not valid JSON: there is text before its opening brace".into())
        }
        Some('[') if start[1..].trim_start().starts_with('{') => Err(OTHER_JSON.into()),
        Some('{') => return own::read(&text, default_name, options, notes),
        _ => array::read_json(&text, options, notes).unwrap_or_else(|| table::read(&text, options, notes)),
    }?;
    // At another size its points would no longer be evenly spaced, so it is then cleaned up like any other.
    let keeps_size = options.scale.is_none() && options.length.is_none();
    Ok(own::exported(&trace, &text).filter(|_| keeps_size).map_or(Content::Foreign(trace), Content::Exported))
}

fn is_geojson(text: &str) -> Result<bool, Message> {
    let keys: BTreeMap<String, IgnoredAny> =
        serde_json::from_str(text).map_err(|error| format!("not valid JSON: {error}"))?;
    let has = |key: &str| keys.keys().any(|it| it.replace(['_', '-'], "").eq_ignore_ascii_case(key));
    if ["features", "geometry", "geometries", "coordinates"].into_iter().any(has) {
        // Both formats allow members of any other name.
        Ok(!(has("centerline") && has("halfWidth")))
    } else if ["centerline", "halfWidth", "track"].into_iter().any(has) {
        Ok(false)
    } else {
        Err(OTHER_JSON.into())
    }
}

fn read_xml(text: &str, notes: &mut Notes) -> Result<Trace, Message> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        Document::parse_with_options(text, options).map_err(|error| format!("not valid XML: {error}"))?;
    match document.root_element().tag_name().name().to_lowercase().as_str() {
        "gpx" => gpx::read(&document, notes),
        "svg" => svg::read(&document, notes),
        other => Err(format!("it is XML of the kind {}. {FORMATS}", quote(other)).into()),
    }
}
