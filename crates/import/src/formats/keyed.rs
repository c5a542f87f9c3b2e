//! JSON and YAML whose keys say what their lists are: the two sides of a road, as FSSIM and PacSim give their cones,
//! or the columns of a table, as MPCC gives its tracks.

use botyard_core::math::Vec2;
use serde_json::Value;

use super::yaml::{self, member, number};
use crate::Notes;
use crate::clean::sides::Sides;
use crate::message::Message;
use crate::report::quote;
use crate::table::{self, Mark, letters};
use crate::trace::{Trace, Unit};

const OVERPASS: &str =
    "it is Overpass's raw JSON, which Botyard does not read. Export the circuit as GeoJSON";
const OTHER_JSON: &str = "this JSON is not GeoJSON, a track with a centerline, a bare list of [x, y], \
    lists named x and y, or lists of points named left and right";
const MAX_KEYS: usize = 100;
/// What marks the timing line, the best first.
const START_KEYS: [&str; 4] = ["tkdevice", "timekeeping", "conesorangebig", "bigorange"];

pub fn has_sides<'a>(keys: impl Iterator<Item = &'a str>) -> bool {
    let sides = Vec::from_iter(keys.filter_map(|key| Mark::named(key)?.is_left()));
    sides.contains(&true) && sides.contains(&false)
}

pub fn is_yaml_of_sides(text: &str) -> bool {
    let lists = yaml::keys(text).filter(|(_, rest)| rest.is_empty() || rest.starts_with(['[', '#', '&']));
    has_sides(Vec::from_iter(lists.map(|(key, _)| key)).iter().map(String::as_str))
}

pub fn read_yaml(text: &str, notes: &mut Notes) -> Result<Trace, Message> {
    read_sides(&yaml::parse(text)?, notes)
        .unwrap_or(Err("its left and right sides are no lists of points".into()))
}

pub fn read_json(text: &str, notes: &mut Notes) -> Result<Trace, Message> {
    let tree: Value = serde_json::from_str(text).map_err(|error| format!("not valid JSON: {error}"))?;
    let tree = as_columns(&tree).unwrap_or(tree);
    let refusal = if member(&tree, "elements").is_some() { OVERPASS } else { OTHER_JSON };
    read_columns(&tree, notes).or_else(|| read_sides(&tree, notes)).unwrap_or(Err(refusal.into()))
}

/// A list of records, as OpenF1 gives, with a list for each key of the first.
fn as_columns(tree: &Value) -> Option<Value> {
    let records = tree.as_array()?;
    let keys = records.first()?.as_object()?.keys().take(MAX_KEYS);
    Some(keys.map(|key| (key, Value::from_iter(records.iter().map(|record| record[key].clone())))).collect())
}

fn read_columns(tree: &Value, notes: &mut Notes) -> Option<Result<Trace, Message>> {
    let is_flat = |list: &&Vec<Value>| list.iter().all(|it| !it.is_array() && !it.is_object());
    let lists =
        tree.as_object()?.iter().filter_map(|(key, it)| Some((key.as_str(), it.as_array().filter(is_flat)?)));
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    table::read_named(&Vec::from_iter(lists.map(|(key, list)| (key, list.iter().map(cell).collect()))), notes)
}

/// From the first object, at any depth, that has a list for each side.
fn read_sides(tree: &Value, notes: &mut Notes) -> Option<Result<Trace, Message>> {
    let object = tree.as_object()?;
    let lists = || object.iter().filter_map(|(key, it)| Some((key.as_str(), it.as_array()?)));
    if !has_sides(lists().map(|(key, _)| key)) {
        return object.values().find_map(|it| read_sides(it, notes));
    }
    let mut sides = Sides::default();
    for (key, list) in lists() {
        for (place, entry) in (1..).zip(list) {
            // PacSim may list all its cones as `unknown`, and give their colours.
            let class = member(entry, "class").and_then(Value::as_str);
            let side_of = |word: &str| Mark::named(word)?.is_left();
            let Some(is_left) = side_of(key).or_else(|| side_of(class?)) else { continue };
            let Some(point) = point(entry) else {
                return Some(Err(
                    format!("entry {place} of {} is no point with an x and a y", quote(key)).into()
                ));
            };
            sides.add(is_left, point);
            sides.are_cones |= class.is_some();
        }
        sides.are_cones |= letters(key).contains("cone") || Mark::named(key).is_some_and(Mark::is_cone);
    }
    let marks = START_KEYS.iter().filter_map(|key| member(tree, key)?.as_array()).flatten();
    sides.start = marks.filter_map(point).collect();
    let unit = if sides.are_cones { Unit::Metres } else { Unit::Unnamed };
    Some(sides.trace(unit, notes))
}

/// `[x, y]` or `{x, y}`, perhaps as the `position` of something.
fn point(entry: &Value) -> Option<Vec2> {
    let place = member(entry, "position").unwrap_or(entry);
    let coordinate = |index: usize, name: &str| number(place.get(index).or_else(|| member(place, name))?);
    Some(Vec2::new(coordinate(0, "x")?, coordinate(1, "y")?))
}
