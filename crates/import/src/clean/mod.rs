//! Makes a road of the lines in a file.

mod bends;
mod choose;
pub mod earth;
mod edges;
mod jitter;
mod join;
mod lap;
mod rank;
mod scale;
mod strays;
mod width;

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, SPACING_M, loop_length};
use botyard_core::race::track::{MAX_LENGTH_M, MAX_NAME_CHARS, Track, TrackFile};

use self::choose::Circuit;
use crate::report::figure;
use crate::trace::{Trace, Unit};
use crate::{Options, Report};

const MIN_LENGTH_M: f64 = 40.0;
/// Larger coordinates would take the longest `welcome` past 1 MiB.
const MAX_COORDINATE_M: f64 = 30_000.0;
/// A grid that curls by more radians than this is in a bend.
const MAX_GRID_TURN: f64 = 1.5;
const GRID_POINTS: isize = 16;

pub fn road(trace: Trace, file_stem: &str, options: &Options, report: &mut Report) -> Result<Track, String> {
    let unit = trace.unit;
    let Circuit { mut lap, name, half_width } = choose::circuit(trace, options, report)?;
    let mut scale = scale::factor(&lap, half_width, unit, options, report);
    check_length(loop_length(&lap) * scale)?;
    if options.reverse {
        lap[1..].reverse();
        report.changed.push("Reversed the direction.".into());
    }

    let shape_at = |scale: f64| bends::centerline(&Vec::from_iter(lap.iter().map(|point| point * scale)));
    if let Some(length) = options.length {
        // Curves through the points are longer than their chords, and rounded corners are shorter.
        scale *= length / loop_length(&shape_at(scale).0);
    }
    let (mut centerline, rounded) = shape_at(scale);
    check_length(loop_length(&centerline))?;
    report.changed.extend(rounded);
    report.changed.push(format!("Resampled to {} points, {SPACING_M} m apart.", centerline.len()));
    move_near_origin(&mut centerline, report);

    let is_name = |name: &&str| {
        !name.is_empty() && !name.eq_ignore_ascii_case("untitled") && !name.contains('\u{fffd}')
    };
    let name =
        options.name.as_deref().or(name.as_deref().map(str::trim).filter(is_name)).unwrap_or(file_stem);
    let name = String::from_iter(name.chars().take(MAX_NAME_CHARS));
    let file = TrackFile::through(&name, &centerline, 0.0, timing_line(&centerline, unit, report));
    width::fit(file, half_width.map(|half_width| half_width * scale), options, report)
}

fn check_length(metres: f64) -> Result<(), String> {
    let remedy = "If that is not its size, give --scale or --length";
    if metres < MIN_LENGTH_M {
        Err(format!("the loop is {} m long, and a car needs {MIN_LENGTH_M} m. {remedy}", figure(metres)))
    } else if metres.round() <= MAX_LENGTH_M {
        Ok(())
    } else {
        Err(format!(
            "the lap is {} km long, past the limit of {} km. {remedy}",
            figure(metres / 1000.0),
            MAX_LENGTH_M / 1000.0
        ))
    }
}

fn move_near_origin(centerline: &mut [Vec2], report: &mut Report) {
    let (min, max) = shape::corners(centerline.iter().copied());
    if min.abs().max(max.abs()).max_element() > MAX_COORDINATE_M {
        let centre = min.midpoint(max).round();
        centerline.iter_mut().for_each(|point| *point -= centre);
        report.changed.push(format!("Moved the origin to ({}, {}).", centre.x, centre.y));
    }
}

/// A table starts at its timing line, but a drawing or a map starts wherever the pen came down.
fn timing_line(centerline: &[Vec2], unit: Unit, report: &mut Report) -> usize {
    let turns = shape::turns(centerline);
    let grid_turn: f64 = (-GRID_POINTS..=0).map(|offset| shape::at(&turns, 0, offset).abs()).sum();
    if unit == Unit::Drawing || unit == Unit::Degrees && grid_turn > MAX_GRID_TURN {
        report.assumed.push("The timing line is on the straightest stretch.".into());
        return shape::straightest(centerline);
    }
    report.assumed.push("The timing line is at the first point.".into());
    0
}

/// The diagonal of a box round the points.
fn extent(points: &[Vec2]) -> f64 {
    let (min, max) = shape::corners(points.iter().copied());
    min.distance(max)
}

fn steps(path: &[Vec2]) -> impl Iterator<Item = f64> {
    path.windows(2).map(|pair| pair[0].distance(pair[1]))
}
