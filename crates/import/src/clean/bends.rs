//! Lays a centerline through a lap's points, and rounds only the corners that the car could not take.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, Cubic, Knot, SPACING_M, at};

use crate::report::count;

/// How far a curve may bow out from the straight line between two of the file's points.
const MAX_BOW_M: f64 = 2.0;
/// Legs this long that meet at over 60 degrees are the sides of a corner, and no curve.
const SIDE_M: f64 = 15.0;
/// A little over the car's turning radius. A corner under it is rounded to the second.
const MIN_RADIUS_M: f64 = 4.4;
const ROUNDED_RADIUS_M: f64 = 5.5;
/// How many points on each side of a corner its rounding may take.
const MAX_REACH: usize = 16;
const CURVE_STEP_M: f64 = 0.5;
const MAX_ROUNDS: usize = 3;

/// Returns a note too, if it rounded any corner.
pub fn centerline(lap: &[Vec2]) -> (Vec<Vec2>, Option<String>) {
    let handle = |knot: Knot| {
        let bow_per_metre = 0.75 * ((1.0 - knot.cosine) / 2.0).max(1e-12).sqrt();
        let is_corner = knot.cosine < 0.5 && knot.leg.min(knot.other_leg) > SIDE_M;
        let handle = knot.round_handle(knot.leg.min(3.0 * knot.other_leg));
        if is_corner { 0.0 } else { handle.min(MAX_BOW_M / bow_per_metre) }
    };
    let curves = shape::spline(lap, handle).flat_map(|curve| curve.points(CURVE_STEP_M));
    let (mut line, mut corners, mut moved) = (shape::resample(&Vec::from_iter(curves)), 0, 0.0_f64);
    for round in 0..MAX_ROUNDS {
        let (rounded, moves) = round_corners(&line);
        if moves.is_empty() {
            break;
        }
        corners = if round == 0 { moves.len() } else { corners };
        (line, moved) = (shape::resample(&rounded), moves.into_iter().fold(moved, f64::max));
    }
    let note = format!("Rounded {} too sharp for the car, by up to {moved:.1} m.", count(corners, "corner"));
    (line, (corners > 0).then_some(note))
}

/// The new line, and how far each rounding moved it.
fn round_corners(line: &[Vec2]) -> (Vec<Vec2>, Vec<f64>) {
    let turns: Vec<f64> = shape::turns(line).into_iter().map(f64::abs).collect();
    let mut sharp: Vec<usize> = (0..line.len()).filter(|&n| turns[n] > SPACING_M / MIN_RADIUS_M).collect();
    sharp.sort_by(|&a, &b| turns[b].total_cmp(&turns[a]));
    let (mut points, mut taken, mut moves) = (line.to_vec(), vec![false; line.len()], Vec::new());
    for corner in sharp {
        let free =
            |reach: &usize| [-1, 0, 1].iter().all(|side| !at(&taken, corner, side * (*reach as isize - 1)));
        let mut reaches = (1..=MAX_REACH.min(line.len() / 6)).take_while(free);
        let Some(arc) = reaches.find_map(|reach| arc_across(&points, corner, reach as isize)) else {
            continue;
        };
        moves.push(arc.iter().map(|point| point.distance(line[corner])).fold(f64::MAX, f64::min));
        for (step, &point) in arc.iter().enumerate() {
            let index = (corner + line.len() + step - arc.len() / 2) % line.len();
            (points[index], taken[index]) = (point, true);
        }
    }
    (points, moves)
}

/// New places for the points within `reach` of a corner, if the car can follow them.
fn arc_across(line: &[Vec2], corner: usize, reach: isize) -> Option<Vec<Vec2>> {
    let [before, from, to, after] =
        [-reach - 1, -reach, reach, reach + 1].map(|offset| at(line, corner, offset));
    let (entry, exit) = ((from - before).try_normalize()?, (after - to).try_normalize()?);
    let chord = from.distance(to);
    let handle = Knot { leg: chord, other_leg: chord, cosine: entry.dot(exit) }.round_handle(chord);
    let curve = Cubic([from, from + entry * handle, to - exit * handle, to]);
    let fine = Vec::from_iter(curve.points(CURVE_STEP_M).chain([to]));
    let gentle = |it: &[Vec2]| {
        shape::turn(it[0], it[1], it[2]).abs() * ROUNDED_RADIUS_M <= shape::path_length(it) / 2.0
    };
    (chord > SPACING_M && fine.windows(3).all(gentle)).then(|| shape::divide(&fine, 2 * reach as usize))
}
