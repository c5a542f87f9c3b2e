//! What the name of a column means.

use super::layout::{Column, Measure, Role};

/// Words that add nothing to a name. Each comes before any that it contains.
const FILLERS: &str = "centerline centreline center centre coordinate koordinate coord position pos waypoint point \
    track road lane distance dist border bound edge world local gps utm ref tr";

const ROLES: [(Role, &[&str]); 13] = [
    (Role::X, &["x", "east", "easting"]),
    (Role::Y, &["y", "north", "northing"]),
    (Role::Z, &["z"]),
    (Role::Longitude, &["lon", "lng", "long", "longitude"]),
    (Role::Latitude, &["lat", "latitude"]),
    (Role::Width, &["w", "width"]),
    (Role::HalfWidth, &["hw", "halfwidth"]),
    (Role::ToRight, &["right", "wr", "wright", "widthright", "rightwidth", "widthr", "dright"]),
    (Role::ToLeft, &["left", "wl", "wleft", "widthleft", "leftwidth", "widthl", "dleft"]),
    (Role::EdgeX, &["innerx", "xinner", "leftx", "xleft", "xi"]),
    (Role::EdgeY, &["innery", "yinner", "lefty", "yleft", "yi"]),
    (Role::OtherEdgeX, &["outerx", "xouter", "rightx", "xright", "xo"]),
    (Role::OtherEdgeY, &["outery", "youter", "righty", "yright", "yo"]),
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

pub fn letters(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

pub fn measure(word: &str) -> Option<Measure> {
    MEASURES.iter().find(|(_, words)| words.contains(&word)).map(|(measure, _)| *measure)
}

/// "x", "X (mm)", "pos_x_m" and "xCoord" all name x.
pub fn column(name: &str) -> Option<Column> {
    let letters = Some(letters(name)).filter(|letters| letters.len() < 64)?;
    (1..=letters.len()).rev().filter_map(|end| letters.split_at_checked(end)).find_map(|(stem, unit)| {
        let measure = if unit.is_empty() { Measure::Unnamed } else { measure(unit)? };
        let stem = FILLERS.split(' ').fold(stem.to_string(), |stem, filler| stem.replace(filler, ""));
        ROLES.iter().find(|(_, words)| words.contains(&&*stem)).map(|&(role, _)| Column { role, measure })
    })
}

/// A wider reading, for a header in which nothing else is a coordinate: "N", "cy", "xc_ft" or "Wert Y".
pub fn loose_column(name: &str) -> Option<Column> {
    let words: Vec<String> =
        name.split(|c: char| !c.is_alphanumeric()).map(letters).filter(|it| !it.is_empty()).collect();
    let role = |word: &String| match word.as_str() {
        "x" | "xc" | "cx" | "px" | "xs" | "e" => Some(Role::X),
        "y" | "yc" | "cy" | "py" | "ys" | "n" => Some(Role::Y),
        _ => column(word).map(|it| it.role).filter(|role| matches!(role, Role::Latitude | Role::Longitude)),
    };
    let measure = words.iter().skip(1).find_map(|word| measure(word)).unwrap_or(Measure::Unnamed);
    column(name).or_else(|| Some(Column { role: words.iter().find_map(role)?, measure }))
}
