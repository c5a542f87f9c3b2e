//! Racelogic's VBO, which many lap timers export: sections under names in brackets, of which one is a table.

use botyard_core::math::Vec2;

use super::lines;
use crate::clean::earth;
use crate::message::Message;
use crate::report::count;
use crate::table::{letters, number};
use crate::trace::{Path, Trace, Unit};
use crate::{Decimal, Notes};

/// A header names each channel on a line of its own.
const MAX_HEADER_LINES: usize = 2000;
/// Positions are in minutes of arc, with west positive.
const MINUTES_IN_A_DEGREE: Vec2 = Vec2::new(-60.0, 60.0);

fn opens(line: &str, section: &str) -> bool {
    line.trim_start_matches('"').starts_with('[') && letters(line) == section
}

/// The lines under a section's name.
fn section<'a>(text: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    lines(text).skip_while(move |line| !opens(line, name)).skip(1).take_while(|line| !line.starts_with('['))
}

/// Other tables have a `[data]` section too, but not these.
pub fn is_log(text: &str) -> bool {
    let has = |name: &str| lines(text).take(MAX_HEADER_LINES).any(|line| opens(line, name));
    has("columnnames")
        || has("header") && has("data") && section(text, "header").any(|line| letters(line) == "satellites")
}

pub fn read(text: &str, notes: &mut Notes) -> Result<Trace, Message> {
    let mut names = Vec::from_iter(
        section(text, "columnnames")
            .flat_map(|line| line.split(|it: char| it.is_whitespace() || ";,".contains(it))),
    );
    names.retain(|name| !name.is_empty());
    if names.is_empty() {
        names.extend(section(text, "header"));
    }
    let column = |known: &[&str]| names.iter().position(|name| known.contains(&&*letters(name)));
    let (Some(lon), Some(lat)) = (column(&["long", "longitude", "lon"]), column(&["lat", "latitude"])) else {
        return Err("the VBO file has no columns lat and long".into());
    };
    let rows = Vec::from_iter(section(text, "data").map(cells));
    let width = rows.get(rows.len() / 2).map_or(0, Vec::len);
    let value =
        |cell: &str| number::read(cell, Decimal::Point).or_else(|| number::read(cell, Decimal::Comma));
    // A row that was cut short may end in half a number.
    let whole = rows.iter().filter(|row| row.len() == width);
    let mut points =
        Vec::from_iter(whole.filter_map(|row| Some(Vec2::new(value(row.get(lon)?)?, value(row.get(lat)?)?))));
    points.retain(|point| *point != earth::NO_FIX);
    // As minutes, they would be in the Gulf of Guinea.
    if !points.is_empty() && points.iter().all(|point| point.x.abs() <= 180.0 && point.y.abs() <= 90.0) {
        notes.assumed("Its positions are degrees with east positive, and not VBO's usual minutes.");
    } else {
        points.iter_mut().for_each(|point| *point /= MINUTES_IN_A_DEGREE);
        points.retain(|place| earth::is_place(*place));
    }
    if points.len() < 3 {
        return Err(format!(
            "the VBO file has {} with a position, of {} under [data]",
            count(points.len(), "row"),
            rows.len()
        )
        .into());
    }
    notes.read(format!("A VBO log with {}.", count(points.len(), "position")));
    if points.len() < rows.len() {
        notes.changed(format!(
            "Skipped {} without a whole position.",
            count(rows.len() - points.len(), "row")
        ));
    }
    Ok(Trace::new(vec![Path { points, ..Path::default() }], Unit::Degrees))
}

/// A comma is a decimal mark in a row that has no points.
fn cells(row: &str) -> Vec<&str> {
    let has_points = row.contains('.');
    row.split(|it: char| it.is_whitespace() || it == ';' || it == ',' && has_points)
        .filter(|it| !it.is_empty())
        .collect()
}
