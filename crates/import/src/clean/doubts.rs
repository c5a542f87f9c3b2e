//! The last guard: warns of a result that is a loop, but hardly the circuit that its file means.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, at};

use super::{distance_to, extent, winding};
use crate::Notes;

/// In radians: a corner, and a turn that nearly reverses.
const SHARP: f64 = 1.0;
const REVERSAL: f64 = 2.3;
/// A circuit that was typed as a polygon has fewer of each.
const MIN_ZIGZAGS: usize = 12;
const MIN_REVERSALS: usize = 4;
/// A point within this share of the loop's size lies along it.
const ALONG_SHARE: f64 = 0.04;
const MIN_USED_SHARE: f64 = 0.4;
const SAMPLES: usize = 400;

pub fn check_shape(lap: &[Vec2], notes: &mut Notes) {
    if winding::runs_twice_round(lap) {
        notes.warn(
            "The track runs twice round, or more. The file may hold several laps, or both edges of the road, as one line.",
        );
    }
    let turns = shape::turns(lap);
    let zigzags =
        |&n: &usize| turns[n] * at(&turns, n, 1) < 0.0 && turns[n].abs().min(at(&turns, n, 1).abs()) > SHARP;
    if (0..turns.len()).filter(zigzags).count() >= MIN_ZIGZAGS
        || turns.iter().filter(|turn| turn.abs() > REVERSAL).count() >= MIN_REVERSALS
    {
        notes.warn("The track zigzags. The file's points may be out of order, or belong to several lines.");
    }
}

/// `in_plane` takes some of the file's `points` to the plane of the lap.
pub fn check_share(
    lap: &[Vec2],
    points: &[Vec2],
    in_plane: impl Fn(&[Vec2]) -> Vec<Vec2>,
    notes: &mut Notes,
) {
    let sample = in_plane(&Vec::from_iter(points.iter().copied().step_by(points.len() / SAMPLES + 1)));
    let (outline, reach) = (shape::spread(lap, SAMPLES), ALONG_SHARE * extent(lap));
    let share = sample.iter().filter(|&&point| distance_to(&outline, point) < reach).count() as f64
        / sample.len() as f64;
    if share < MIN_USED_SHARE {
        notes.warn(format!(
            "Only {:.0}% of the file's points lie along the track. It may be a part of the circuit, or another loop.",
            100.0 * share
        ));
    }
}
