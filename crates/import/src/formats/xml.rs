//! Tells the kinds of XML apart, and names those that Botyard does not read.

use roxmltree::{Document, Node, ParsingOptions};

use super::{FORMATS, gpx, kml, svg};
use crate::Notes;
use crate::message::Message;
use crate::report::quote;
use crate::trace::Trace;

const TORCS: &str = "it is a track for TORCS or Speed Dreams, which Botyard does not read. Log x and y over one lap \
    there and import that table, or trace over the track's outline picture in the page's editor";
const LANELET2: &str = "it is a Lanelet2 map, which Botyard does not read. Save the points of its bounds as a table \
    with the columns side, x and y, where side is left or right, and import that";
const OSM: &str = "it is OpenStreetMap's XML, which Botyard does not read. Export the circuit as GeoJSON, as \
    Overpass Turbo and JOSM can";
const OPENDRIVE: &str = "it is an OpenDRIVE road network, which Botyard does not read. Save the waypoints of one lap \
    as a table of x and y";

pub fn read(text: &str, notes: &mut Notes) -> Result<Trace, Message> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        // Its files take in others as entities, which are not here.
        if text.contains("<params") && text.contains("trackdef") {
            TORCS.into()
        } else {
            format!("not valid XML: {error}")
        }
    })?;
    let is_lanelet = |node: Node| {
        is(&node, "tag") && node.attribute("v").is_some_and(|it| it.eq_ignore_ascii_case("lanelet"))
    };
    match document.root_element().tag_name().name().to_lowercase().as_str() {
        "gpx" => gpx::read(&document, notes),
        "kml" => kml::read(&document, notes),
        "svg" => svg::read(&document, notes),
        "params" => Err(TORCS.into()),
        "osm" if document.descendants().any(is_lanelet) => Err(LANELET2.into()),
        "osm" => Err(OSM.into()),
        "opendrive" => Err(OPENDRIVE.into()),
        other => Err(format!("it is XML of the kind {}. {FORMATS}", quote(other)).into()),
    }
}

pub fn is(node: &Node, tag: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(tag)
}

/// The text of an element's `name` child.
pub fn name_of(node: Node) -> Option<String> {
    node.children().find(|it| is(it, "name"))?.text().map(String::from)
}

pub fn line_of(node: Node) -> u32 {
    node.document().text_pos_at(node.range().start).row
}
