//! Joins the segments that a receiver made of one drive, when it lost its signal on the way.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::path_length;

use super::{earth, lap};
use crate::Notes;
use crate::report::{count, figure};
use crate::trace::Path;

/// A longer gap than this share of the recording is no loss of signal.
const MAX_GAP_SHARE: f64 = 0.25;
/// More are left to the joining of lines, which has a limit of its own.
const MAX_SEGMENTS: usize = 5000;

/// The paths are in degrees.
pub fn join(paths: Vec<Path>, notes: &mut Notes) -> Vec<Path> {
    let mut joined: Vec<Path> = Vec::new();
    let (mut gaps, mut widest) = (0, 0.0_f64);
    for recording in paths.chunk_by(|_, next| next.continues) {
        for (segment, gap) in recording.iter().zip(gaps_to_bridge(recording)) {
            match joined.last_mut().zip(gap) {
                Some((path, gap)) => {
                    path.points.extend(&segment.points);
                    (gaps, widest) = (gaps + 1, widest.max(gap));
                }
                None => joined.push(segment.clone()),
            }
        }
    }
    if gaps > 0 {
        notes.changed(format!(
            "Joined the track's segments across {} of up to {} m.",
            count(gaps, "gap"),
            figure(widest)
        ));
    }
    joined
}

/// For each segment, its distance from the one before, if it goes on from there.
fn gaps_to_bridge(recording: &[Path]) -> Vec<Option<f64>> {
    let apart = vec![None; recording.len()];
    if !(2..=MAX_SEGMENTS).contains(&recording.len()) {
        return apart;
    }
    let centre = earth::middle(&recording[0].points);
    let segments: Vec<Vec<Vec2>> = recording.iter().map(|it| earth::project(&it.points, centre)).collect();
    // A lap without a gap is better than any with one.
    if segments.iter().any(|segment| lap::is_within(segment)) {
        return apart;
    }
    let (whole, last) =
        (segments.iter().map(|it| path_length(it)).sum::<f64>(), |it: &[Vec2]| it[it.len() - 1]);
    let gap = |index: usize| {
        let end = last(&segments[index.checked_sub(1)?]);
        let gap = end.distance(segments[index][0]);
        // An editor may have stored them in another order or direction, which the joining of lines sorts out.
        let touches = |(other, it): (usize, &Vec<Vec2>)| {
            other != index - 1 && end.distance(it[0]).min(end.distance(last(it))) < gap / 4.0
        };
        (gap < MAX_GAP_SHARE * whole && !segments.iter().enumerate().any(touches)).then_some(gap)
    };
    (0..segments.len()).map(gap).collect()
}
