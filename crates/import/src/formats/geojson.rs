//! GeoJSON: its lines and outlines, or else its points in order.

use botyard_core::math::Vec2;
use geojson::{Feature, GeoJson, GeometryValue, JsonObject, JsonValue, Position};

use crate::clean::earth;
use crate::message::Message;
use crate::report::Notes;
use crate::report::count;
use crate::trace::{Group, Path, Trace, Unit};

/// EPSG's code for Web Mercator, and the older ones that mean the same.
const WEB_MERCATOR_CODES: [&str; 4] = ["3857", "3785", "900913", "102100"];

/// What marks a relation of any type as a circuit.
const CIRCUIT_TAGS: [(&str, &str); 3] = [("highway", "raceway"), ("route", "raceway"), ("sport", "motor")];
/// That one street is a part of.
const MAX_CIRCUITS: usize = 16;

#[derive(Default)]
struct Found {
    paths: Vec<Path>,
    markers: Vec<Vec2>,
}

pub fn read(text: &str, notes: &mut Notes) -> Result<Trace, Message> {
    let file: GeoJson = serde_json::from_str(text).map_err(|error| format!("not valid GeoJSON: {error}"))?;
    let mut found = Found::default();
    let extras = match &file {
        GeoJson::Geometry(geometry) => {
            found.add(&geometry.value, &Path::default());
            &geometry.foreign_members
        }
        GeoJson::Feature(feature) => {
            found.add_feature(feature);
            &feature.foreign_members
        }
        GeoJson::FeatureCollection(collection) => {
            collection.features.iter().for_each(|feature| found.add_feature(feature));
            &collection.foreign_members
        }
    };
    let web_mercator = extras.iter().filter_map(|it| it.get("crs")).any(is_web_mercator);
    let Found { mut paths, markers } = found;
    if paths.is_empty() {
        paths.push(Path { points: markers, ..Path::default() });
    }
    if web_mercator {
        paths.iter_mut().flat_map(|path| &mut path.points).for_each(|at| *at = earth::from_web_mercator(*at));
    }
    let in_degrees = paths.iter().flat_map(|path| &path.points).all(|point| earth::is_place(*point));
    let trace = Trace::new(paths, if in_degrees { Unit::Degrees } else { Unit::Unnamed });
    notes.read(format!(
        "GeoJSON with {} in {}.",
        count(trace.points(), "point"),
        count(trace.paths.len(), "line")
    ));
    notes.guessed_direction("the way that it was drawn");
    Ok(trace)
}

/// The code may end a name, a URN or a URI, or stand alone.
fn is_web_mercator(crs: &JsonValue) -> bool {
    crs.to_string().split(|it: char| !it.is_ascii_digit()).any(|code| WEB_MERCATOR_CODES.contains(&code))
}

impl Found {
    fn add_feature(&mut self, feature: &Feature) {
        let text = |key| feature.properties.as_ref().and_then(|properties| text_in(properties, key));
        let groups = feature.properties.as_ref().map(circuits_of).unwrap_or_default();
        let is_road = text("highway") == Some("raceway");
        let weight = f64::from(is_road || !groups.is_empty());
        let labels =
            Path { name: text("name").map(String::from), is_road, weight, groups, ..Path::default() };
        feature.geometry.iter().for_each(|geometry| self.add(&geometry.value, &labels));
    }

    fn add(&mut self, geometry: &GeometryValue, labels: &Path) {
        let point = |position: &Position| position.as_slice().first_chunk().copied().map(Vec2::from);
        let line = |positions: &Vec<Position>| Path {
            points: positions.iter().filter_map(point).collect(),
            ..labels.clone()
        };
        let ring = |positions: &Vec<Position>| {
            let mut path = line(positions);
            path.points
                .extend(path.points.first().copied().filter(|first| path.points.last() != Some(first)));
            path
        };
        match geometry {
            GeometryValue::Point { coordinates } => self.markers.extend(point(coordinates)),
            GeometryValue::MultiPoint { coordinates } => {
                self.markers.extend(coordinates.iter().filter_map(point))
            }
            GeometryValue::LineString { coordinates } => self.paths.push(line(coordinates)),
            GeometryValue::MultiLineString { coordinates } => self.paths.extend(coordinates.iter().map(line)),
            GeometryValue::Polygon { coordinates } => self.paths.extend(coordinates.iter().map(ring)),
            GeometryValue::MultiPolygon { coordinates } => {
                self.paths.extend(coordinates.iter().flatten().map(ring))
            }
            GeometryValue::GeometryCollection { geometries } => {
                geometries.iter().for_each(|geometry| self.add(&geometry.value, labels));
            }
        }
    }
}

/// OpenStreetMap gathers a circuit's streets in a relation. An export makes that a feature of its own, or lists it
/// with each street.
fn circuits_of(properties: &JsonObject) -> Vec<Group> {
    let circuit = |tags: &JsonObject, id: Option<&JsonValue>| {
        let has =
            |(key, value): (&str, &str)| text_in(tags, key).is_some_and(|it| it.eq_ignore_ascii_case(value));
        let is_circuit =
            has(("type", "circuit")) || text_in(tags, "type").is_some() && CIRCUIT_TAGS.into_iter().any(has);
        let name = text_in(tags, "name").map(String::from);
        is_circuit.then(|| Group { id: id.map(JsonValue::to_string).unwrap_or_default(), name })
    };
    let listed =
        ["@relations", "relations"].into_iter().filter_map(|key| properties.get(key)?.as_array()).flatten();
    let member = |relation: &JsonValue| {
        let is_pit_lane = relation["role"].as_str().is_some_and(|role| role.to_lowercase().contains("pit"));
        circuit(relation["reltags"].as_object().filter(|_| !is_pit_lane)?, relation.get("rel"))
    };
    circuit(properties, properties.get("@id"))
        .into_iter()
        .chain(listed.filter_map(member))
        .take(MAX_CIRCUITS)
        .collect()
}

fn text_in<'a>(properties: &'a JsonObject, key: &str) -> Option<&'a str> {
    properties.iter().find(|(written, _)| written.eq_ignore_ascii_case(key))?.1.as_str()
}
