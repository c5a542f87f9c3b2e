//! Google Earth's KML, and the KMZ that zips it: its paths, outlines and recorded tracks, or else its pins in order.
//! It is read as plain XML, because the `kml` crate does not know the `gx:Track` that lap timers write.

use std::io::{Cursor, Read};

use botyard_core::math::Vec2;
use botyard_core::race::track::MAX_FILE_BYTES;
use roxmltree::{Document, Node};
use zip::ZipArchive;

use super::xml::{is, line_of, name_of};
use crate::Notes;
use crate::clean::earth;
use crate::message::Message;
use crate::report::{count, quote};
use crate::trace::{Path, Trace, Unit};

const OTHER_ZIP: &str =
    "it is a zip archive with no KML in it, such as xlsx or npz: unpack it, or save the track as CSV or npy";

/// The main KML file of a KMZ.
pub fn unzip(bytes: &[u8]) -> Result<Vec<u8>, Message> {
    let damaged = |error: &dyn std::error::Error| format!("it is a zip archive that does not open: {error}");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let names = archive.file_names().map(|name| name.unwrap_or_default().to_lowercase()).enumerate();
    let documents = names.filter(|(_, name)| name.ends_with(".kml") && !name.starts_with("__macosx"));
    let (index, _) =
        documents.min_by_key(|(_, name)| (name != "doc.kml", name.contains('/'))).ok_or(OTHER_ZIP)?;
    let mut document = Vec::new();
    let file = archive.by_index(index).map_err(|error| damaged(&error))?;
    // The size that an archive declares may be false.
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut document).map_err(|error| damaged(&error))?;
    if document.len() > MAX_FILE_BYTES {
        return Err(format!("its KML unpacks to more than {} MB", MAX_FILE_BYTES / 1_000_000).into());
    }
    Ok(document)
}

pub fn read(document: &Document, notes: &mut Notes) -> Result<Trace, Message> {
    let (mut paths, mut pins, mut is_drawn) = (Vec::new(), Vec::new(), false);
    let mut name = None;
    for node in document.descendants() {
        if is(&node, "Placemark") {
            // Google Earth's own name for a new one.
            name = name_of(node).filter(|name| !name.to_lowercase().starts_with("untitled"));
        } else if is(&node, "Point") {
            pins.extend(places(node)?);
        } else if ["LineString", "LinearRing", "Track"].iter().any(|tag| is(&node, tag)) {
            let (mut points, is_recorded) = (places(node)?, is(&node, "Track"));
            points.extend(
                points.first().copied().filter(|it| is(&node, "LinearRing") && points.last() != Some(it)),
            );
            let continues = is_recorded && node.prev_sibling_element().is_some_and(|it| is(&it, "Track"));
            paths.push(Path { points, name: name.clone(), continues, ..Path::default() });
            is_drawn |= !is_recorded;
        }
    }
    if paths.is_empty() {
        paths.push(Path { points: pins, ..Path::default() });
    }
    let trace = Trace::new(paths, Unit::Degrees);
    if trace.paths.is_empty() {
        let links = document.descendants().any(|node| is(&node, "NetworkLink"));
        let cause = if links {
            "only links to a map elsewhere: export the map's own data"
        } else {
            "has no path, and so no loop"
        };
        return Err(format!("the KML file {cause}").into());
    }
    notes.read(format!(
        "KML with {} in {}.",
        count(trace.points(), "point"),
        count(trace.paths.len(), "line")
    ));
    if is_drawn {
        notes.guessed_direction("the way that it was drawn");
    }
    Ok(trace)
}

/// `coordinates` has many places with commas inside each, and a track's `coord` has one with spaces.
fn places(shape: Node) -> Result<Vec<Vec2>, Message> {
    let mut places = Vec::new();
    for node in shape.children() {
        let text = String::from_iter(node.children().filter(Node::is_text).filter_map(|it| it.text()));
        let joined = match node {
            _ if is(&node, "coord") => Vec::from_iter(text.split_whitespace()).join(","),
            // People type a space after a comma.
            _ if is(&node, "coordinates") => Vec::from_iter(text.split(',').map(str::trim)).join(","),
            _ => continue,
        };
        for tuple in joined.split_whitespace() {
            let numbers = Vec::from_iter(tuple.split(',').map(|it| it.parse().unwrap_or(f64::NAN)));
            let place = numbers
                .first_chunk()
                .copied()
                .map(Vec2::from)
                .filter(|it| earth::is_place(*it) && numbers.len() <= 3);
            places.push(place.ok_or_else(|| {
                format!(
                    "in the coordinates from line {}, {} is no longitude and latitude",
                    line_of(node),
                    quote(tuple)
                )
            })?);
        }
    }
    Ok(places)
}
