//! Makes a road of the lines in a file.

mod attempts;
mod bends;
mod choose;
mod doubts;
pub mod earth;
mod edges;
mod jitter;
mod join;
mod lap;
mod rank;
mod scale;
mod segments;
pub mod sides;
mod strays;
pub mod triangles;
mod two_files;
mod width;
mod winding;

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, SPACING_M, loop_length};
use botyard_core::race::track::{MAX_LENGTH_M, MAX_NAME_CHARS, Track, TrackFile};

pub use self::choose::{Circuit, Loop, circuit};
pub use self::two_files::circuit_between;
use crate::message::{Flag, Message, message};
use crate::options::MIN_LENGTH_M;
use crate::report::figure;
use crate::trace::Unit;
use crate::{Notes, Options};

/// Larger coordinates would take the longest `welcome` past 1 MiB.
const MAX_COORDINATE_M: f64 = 30_000.0;
/// A grid that curls by more radians than this is in a bend.
const MAX_GRID_TURN: f64 = 1.5;
const GRID_POINTS: isize = 16;

pub fn road(
    circuit: Circuit,
    file_stem: &str,
    options: &Options,
    notes: &mut Notes,
) -> Result<Track, Message> {
    let mut scale = scale::factor(&circuit, options, notes);
    let Circuit { mut lap, name, half_width, unit, start, .. } = circuit;
    check_length(loop_length(&lap) * scale)?;
    doubts::check_shape(&lap, notes);
    if options.reverse {
        lap[1..].reverse();
        notes.changed("Reversed the direction.");
    }

    let shape_at = |scale: f64| bends::centerline(&Vec::from_iter(lap.iter().map(|point| point * scale)));
    if let Some(length) = options.length {
        // Curves through the points are longer than their chords, and rounded corners are shorter.
        scale *= length / loop_length(&shape_at(scale).0);
    }
    let (mut centerline, rounded) = shape_at(scale);
    check_length(loop_length(&centerline))?;
    rounded.into_iter().for_each(|note| notes.changed(note));
    notes.changed(format!("Resampled to {} points, {SPACING_M} m apart.", centerline.len()));
    move_near_origin(&mut centerline, notes);

    let is_name = |name: &&str| {
        !name.is_empty() && !name.eq_ignore_ascii_case("untitled") && !name.contains('\u{fffd}')
    };
    let name =
        options.name.as_deref().or(name.as_deref().map(str::trim).filter(is_name)).unwrap_or(file_stem);
    let name = String::from_iter(name.chars().take(MAX_NAME_CHARS));
    let file = TrackFile::through(&name, &centerline, 0.0, timing_line(&centerline, unit, start, notes));
    width::fit(file, half_width.map(|half_width| half_width * scale), options, notes)
}

fn check_length(metres: f64) -> Result<(), Message> {
    let remedy = message![". If that is not its size, give ", Flag::Scale, " or ", Flag::Length];
    if metres.round() < MIN_LENGTH_M {
        Err(message![
            format!("the loop is {} m long, and a car needs {MIN_LENGTH_M} m", figure(metres)),
            remedy
        ])
    } else if metres.round() <= MAX_LENGTH_M {
        Ok(())
    } else {
        Err(message![
            format!(
                "the lap is {} km long, past the limit of {} km",
                figure(metres / 1000.0),
                MAX_LENGTH_M / 1000.0
            ),
            remedy
        ])
    }
}

fn move_near_origin(centerline: &mut [Vec2], notes: &mut Notes) {
    let (min, max) = shape::corners(centerline.iter().copied());
    if min.abs().max(max.abs()).max_element() > MAX_COORDINATE_M {
        let centre = min.midpoint(max).round();
        centerline.iter_mut().for_each(|point| *point -= centre);
        notes.changed(format!("Moved the origin to ({}, {}).", centre.x, centre.y));
    }
}

/// A table starts at its timing line, but a drawing or a map starts wherever the pen came down.
fn timing_line(centerline: &[Vec2], unit: Unit, start: Option<&str>, notes: &mut Notes) -> usize {
    let turns = shape::turns(centerline);
    let grid_turn: f64 = (-GRID_POINTS..=0).map(|offset| shape::at(&turns, 0, offset).abs()).sum();
    if unit == Unit::Drawing || unit == Unit::Degrees && grid_turn > MAX_GRID_TURN {
        notes.assumed("The timing line is on the straightest stretch.");
        return shape::straightest(centerline);
    }
    notes.assumed(format!("The timing line is {}.", start.unwrap_or("at the first point")));
    0
}

/// The diagonal of a box round the points.
pub fn extent(points: &[Vec2]) -> f64 {
    let (min, max) = shape::corners(points.iter().copied());
    min.distance(max)
}

/// Of a loop. It is positive if the loop runs anticlockwise.
pub fn area(lap: &[Vec2]) -> f64 {
    lap.windows(2).map(|leg| (leg[0] - lap[0]).perp_dot(leg[1] - lap[0]) / 2.0).sum()
}

/// From a point to a loop.
fn distance_to(lap: &[Vec2], point: Vec2) -> f64 {
    let feet = (0..lap.len()).map(|n| shape::foot(point, lap[n], lap[(n + 1) % lap.len()]));
    feet.map(|foot| foot.distance_squared(point)).fold(f64::MAX, f64::min).sqrt()
}

fn steps(path: &[Vec2]) -> impl Iterator<Item = f64> {
    path.windows(2).map(|pair| pair[0].distance(pair[1]))
}
