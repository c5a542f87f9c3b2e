//! GeoJSON: its lines and outlines, or else its points in order.

use botyard_core::math::Vec2;
use geojson::{Feature, GeoJson, GeometryValue, JsonObject, Position};

use crate::Report;
use crate::clean::earth;
use crate::report::count;
use crate::trace::{Path, Trace, Unit};

#[derive(Default)]
struct Found {
    paths: Vec<Path>,
    markers: Vec<Vec2>,
}

pub fn read(text: &str, report: &mut Report) -> Result<Trace, String> {
    let file: GeoJson = serde_json::from_str(text).map_err(|error| format!("not valid GeoJSON: {error}"))?;
    let (mut found, mut web_mercator) = (Found::default(), false);
    match &file {
        GeoJson::Geometry(geometry) => found.add(&geometry.value, None),
        GeoJson::Feature(feature) => found.add_feature(feature),
        GeoJson::FeatureCollection(collection) => {
            collection.features.iter().for_each(|feature| found.add_feature(feature));
            let system = collection.foreign_members.as_ref().and_then(|members| members.get("crs"));
            web_mercator = system.is_some_and(|system| system.to_string().contains(":3857"));
        }
    }
    let Found { mut paths, markers } = found;
    if paths.is_empty() {
        paths.push(Path { points: markers, name: None });
    }
    if web_mercator {
        paths.iter_mut().flat_map(|path| &mut path.points).for_each(|at| *at = earth::from_web_mercator(*at));
    }
    let in_degrees = paths.iter().flat_map(|path| &path.points).all(|point| earth::is_place(*point));
    let trace = Trace::new(paths, if in_degrees { Unit::Degrees } else { Unit::Unnamed });
    report.read.push(format!(
        "GeoJSON with {} in {}.",
        count(trace.points(), "point"),
        count(trace.paths.len(), "line")
    ));
    Ok(trace)
}

impl Found {
    fn add_feature(&mut self, feature: &Feature) {
        let name = feature.properties.as_ref().and_then(name_in);
        feature.geometry.iter().for_each(|geometry| self.add(&geometry.value, name));
    }

    fn add(&mut self, geometry: &GeometryValue, name: Option<&str>) {
        let point = |position: &Position| position.as_slice().first_chunk().copied().map(Vec2::from);
        let line = |positions: &Vec<Position>| Path {
            points: positions.iter().filter_map(point).collect(),
            name: name.map(String::from),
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
                geometries.iter().for_each(|geometry| self.add(&geometry.value, name));
            }
        }
    }
}

fn name_in(properties: &JsonObject) -> Option<&str> {
    properties.iter().find(|(key, _)| key.eq_ignore_ascii_case("name"))?.1.as_str()
}
