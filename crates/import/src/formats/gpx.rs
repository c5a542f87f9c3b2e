//! GPX: its tracks, or else its routes, or else its waypoints. It is read as plain XML, because lap timers
//! add elements that the schema, and so a GPX parser, refuses.

use std::collections::BTreeMap;

use botyard_core::math::Vec2;
use roxmltree::{Document, Node};

use super::xml::{is, line_of, name_of};
use crate::clean::earth;
use crate::message::Message;
use crate::report::Notes;
use crate::report::{count, quote};
use crate::trace::{Path, Trace, Unit};

/// The element of a path, that of its points, and what people call those.
const KINDS: [(&str, &str, &str); 3] =
    [("trkseg", "trkpt", "track point"), ("rte", "rtept", "route point"), ("gpx", "wpt", "waypoint")];

pub fn read(document: &Document, notes: &mut Notes) -> Result<Trace, Message> {
    for (path_tag, point_tag, noun) in KINDS {
        let path = |node: Node, names: &mut BTreeMap<usize, Option<String>>| {
            let points = node.children().filter(|child| is(child, point_tag)).map(place);
            let owner = node.ancestors().take(2).find(|it| is(it, "trk") || is(it, "rte"));
            let before = node.prev_sibling_element().filter(|it| is(it, "trkseg"));
            Ok(Path {
                points: points.collect::<Result<_, Message>>()?,
                name: owner
                    .and_then(|it| names.entry(it.id().get_usize()).or_insert_with(|| name_of(it)).clone()),
                continues: before.is_some(),
                ..Path::default()
            })
        };
        let names = &mut BTreeMap::new();
        let paths = document.descendants().filter(|node| is(node, path_tag)).map(|node| path(node, names));
        let trace = Trace::new(paths.collect::<Result<_, Message>>()?, Unit::Degrees);
        if !trace.paths.is_empty() {
            let labels =
                document.root_element().children().filter(|it| is(it, "wpt") && point_tag != "wpt").count();
            let left_out =
                if labels > 0 { format!(", and {} left out", count(labels, "waypoint")) } else { "".into() };
            notes.read(format!("GPX with {}{left_out}.", count(trace.points(), noun)));
            return Ok(trace);
        }
    }
    Err("the GPX file has no track and no route, and so no loop".into())
}

fn place(node: Node) -> Result<Vec2, Message> {
    let text = |name: &str| {
        node.attributes().find(|it| it.name().eq_ignore_ascii_case(name)).map_or("", |it| it.value())
    };
    // Some loggers write the decimal mark of their locale.
    let degrees = |name: &str| text(name).trim().replace(',', ".").parse().unwrap_or(f64::NAN);
    Some(Vec2::new(degrees("lon"), degrees("lat"))).filter(|place| earth::is_place(*place)).ok_or_else(|| {
        let line = line_of(node);
        format!(
            "line {line}: lat {} and lon {} are no place on Earth",
            quote(text("lat")),
            quote(text("lon"))
        )
        .into()
    })
}
