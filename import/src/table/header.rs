//! What the names in a header mean.

use super::layout::{Column, Layout, Measure, Role};
use super::number;
use super::separator::SEPARATORS;
use super::sheet::Sheet;
use crate::Report;
use crate::report::quote;

/// Words that add nothing to a name. Each comes before any that it contains.
const FILLERS: [&str; 20] = [
    "centerline",
    "centreline",
    "center",
    "centre",
    "coordinate",
    "coord",
    "position",
    "pos",
    "waypoint",
    "point",
    "track",
    "border",
    "bound",
    "edge",
    "world",
    "local",
    "gps",
    "utm",
    "ref",
    "tr",
];

const ROLES: [(Role, &[&str]); 13] = [
    (Role::X, &["x", "east", "easting"]),
    (Role::Y, &["y", "north", "northing"]),
    (Role::Z, &["z"]),
    (Role::Longitude, &["lon", "lng", "long", "longitude"]),
    (Role::Latitude, &["lat", "latitude"]),
    (Role::Width, &["w", "width"]),
    (Role::HalfWidth, &["hw", "halfwidth"]),
    (Role::ToRight, &["right", "wr", "wright", "widthright", "rightwidth"]),
    (Role::ToLeft, &["left", "wl", "wleft", "widthleft", "leftwidth"]),
    (Role::EdgeX, &["innerx", "xinner", "leftx", "xleft"]),
    (Role::EdgeY, &["innery", "yinner", "lefty", "yleft"]),
    (Role::OtherEdgeX, &["outerx", "xouter", "rightx", "xright"]),
    (Role::OtherEdgeY, &["outery", "youter", "righty", "yright"]),
];

const MEASURES: [(Measure, &[&str]); 10] = [
    (Measure::Metres(1.0), &["m", "metres", "meters", "metre", "meter"]),
    (Measure::Metres(0.001), &["mm"]),
    (Measure::Metres(0.01), &["cm"]),
    (Measure::Metres(1000.0), &["km"]),
    (Measure::Metres(0.0254), &["in", "inch", "inches"]),
    (Measure::Metres(0.3048), &["ft", "feet"]),
    (Measure::Metres(0.9144), &["yd", "yards"]),
    (Measure::Metres(1609.344), &["mi", "miles"]),
    (Measure::Pixels, &["px", "pixel", "pixels"]),
    (Measure::Unnamed, &["deg", "degrees", "dd"]),
];

/// The layout that the table's own header gives. It may be a comment, with another separator than the rows.
pub fn find(sheet: &Sheet, report: &mut Report) -> Result<Option<Layout>, String> {
    let width = sheet.columns.len();
    for (index, (line, text)) in sheet.preamble.iter().enumerate().rev() {
        // "#" may also name a column of row numbers.
        let texts = || number::comment(text).into_iter().chain([text.as_str()]);
        let splits = |separator: char| texts().map(move |text| names(text, separator));
        let exact = SEPARATORS.iter().flat_map(|(it, _)| splits(*it)).filter(|names| names.len() == width);
        let longer = splits(sheet.separator).filter(|names| names.len() > width && sheet.separator != ' ');
        for names in exact.chain(longer) {
            let mut columns: Vec<_> = names.iter().take(width).map(|name| column(name)).collect();
            if let Some((_, units)) = sheet.preamble.get(index + 1) {
                for (column, unit) in columns.iter_mut().zip(self::names(units, sheet.separator)) {
                    column
                        .iter_mut()
                        .for_each(|it| it.measure = measure(&letters(unit)).unwrap_or(it.measure));
                }
            }
            let Some(layout) = Layout::new(columns).map_err(|cause| format!("line {line}: {cause}"))? else {
                continue;
            };
            let used: Vec<String> = layout.used_columns().map(|column| quote(names[column])).collect();
            report.read.push(format!("The columns {}.", used.join(", ")));
            return Ok(Some(layout));
        }
        if let Some(count) = count_names(text) {
            return Err(format!(
                "line {line} names {count} columns, but the rows have {width}. \
                Name each with --columns, such as --columns skip,x,y"
            ));
        }
    }
    Ok(None)
}

/// The layout that `--columns` gives.
pub fn given(text: &str, width: usize) -> Result<Layout, String> {
    let names: Vec<&str> = text.split([',', ';', ' ']).filter(|name| !name.is_empty()).collect();
    if names.len() > width {
        return Err(format!("--columns names {} columns, but the rows have {width}", names.len()));
    }
    let skips = |name: &str| name == "-" || name.eq_ignore_ascii_case("skip");
    if let Some(unknown) = names.iter().find(|name| column(name).is_none() && !skips(name)) {
        let known = "x, y, lat, lon, width, half_width, left, right and skip";
        return Err(format!("--columns does not know {}: it takes {known}", quote(unknown)));
    }
    Layout::new(names.into_iter().map(column).collect())?
        .ok_or("--columns needs x and y, or lat and lon".into())
}

/// How many columns a line names, if it is a header. With spaces between them, it may well be a sentence.
pub fn count_names(line: &str) -> Option<usize> {
    let line = number::comment(line).filter(|rest| !rest.starts_with([',', ';'])).unwrap_or(line);
    let is_header =
        |names: &Vec<&str>| !matches!(Layout::new(names.iter().map(|it| column(it)).collect()), Ok(None));
    let separators = SEPARATORS.iter().filter(|(it, _)| *it != ' ');
    separators.map(|(it, _)| names(line, *it)).find(is_header).map(|names| names.len())
}

fn names(line: &str, separator: char) -> Vec<&str> {
    // The space in "x (m)" separates nothing.
    let separates = |at: usize| separator != ' ' || !line[at..].trim_start().starts_with(['(', '[']);
    let ends =
        line.match_indices(separator).map(|(at, _)| at).filter(|&at| separates(at)).chain([line.len()]);
    let cells = ends.scan(0, |start, end| Some(&line[std::mem::replace(start, end + 1)..end]));
    let mut names: Vec<&str> = cells.map(|name| name.trim().trim_matches('"')).collect();
    names.retain(|name| separator != ' ' || !name.is_empty());
    names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
    names
}

fn letters(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

fn measure(word: &str) -> Option<Measure> {
    MEASURES.iter().find(|(_, words)| words.contains(&word)).map(|(measure, _)| *measure)
}

/// "x", "X (mm)", "pos_x_m" and "xCoord" all name x.
fn column(name: &str) -> Option<Column> {
    let letters = Some(letters(name)).filter(|letters| letters.len() < 64)?;
    (1..=letters.len()).rev().filter_map(|end| letters.split_at_checked(end)).find_map(|(stem, unit)| {
        let measure = if unit.is_empty() { Measure::Unnamed } else { measure(unit)? };
        let stem = FILLERS.iter().fold(stem.to_string(), |stem, filler| stem.replace(filler, ""));
        ROLES.iter().find(|(_, words)| words.contains(&&*stem)).map(|&(role, _)| Column { role, measure })
    })
}
