//! Tries to take a lap from each of a file's likelier paths, and finds the likeliest of those laps.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{loop_length, spread};

use super::rank::{Candidate, is_backdrop};
use super::{distance_to, earth, extent, lap, steps, winding};
use crate::message::Message;
use crate::trace::Unit;
use crate::{Notes, Options};

/// The first paths are tried even if they are open, down to this share of the first one's length.
const MIN_LEADING_SHARE: f64 = 0.3;
const MAX_LEADING: usize = 10;
/// A loop with less than this share of another's length is a detail beside it.
const MIN_LOOP_SHARE: f64 = 0.15;
/// A shorter raceway beside a loop of streets is a kart track.
const MIN_RACEWAY_SHARE: f64 = 0.4;
const MAX_LOOPS: usize = 40;
/// A triangle's side. A loop with a longer step is a bent line whose ends were joined.
const MAX_STEP_SHARE: f64 = 0.45;
/// Loops that are marked within this ratio of each other are marked alike.
const ALIKE: f64 = 1.02;

/// The lap that one path gave.
pub struct Attempt {
    /// Among the candidates.
    pub index: usize,
    /// In metres round the path's middle where the file has degrees, and otherwise in the file's unit.
    pub lap: Vec<Vec2>,
    pub length: f64,
    /// The import's notes, with what this lap adds.
    pub notes: Notes,
    /// Whether it could be a circuit, unlike a line that was drawn twice.
    pub is_loop: bool,
    /// Whether its path is one of the first.
    leads: bool,
}

/// Some points of a file, in the plane of one of its paths.
pub fn in_plane(points: &[Vec2], of: &Candidate, unit: Unit) -> Vec<Vec2> {
    match unit {
        Unit::Degrees => earth::project(points, earth::middle(&of.path.points)),
        _ => points.to_vec(),
    }
}

/// The laps of the path that the options name, or else of all the likelier ones. The error is that of the first
/// path, if it gave no lap.
pub fn all(
    candidates: &[Candidate],
    unit: Unit,
    options: &Options,
    notes: &Notes,
) -> (Vec<Attempt>, Option<Message>) {
    let is_long = |it: &Candidate, share: f64| it.length >= share * candidates[0].length;
    let leading = candidates.iter().take(MAX_LEADING).take_while(|it| is_long(it, MIN_LEADING_SHARE)).count();
    let mut closed =
        Vec::from_iter((leading..candidates.len()).filter(|&index| candidates[index].is_closed()));
    closed.sort_by(|&a, &b| candidates[b].length.total_cmp(&candidates[a].length));
    closed.truncate(MAX_LOOPS);
    closed.sort();
    let tried = options.path.map_or_else(|| (0..leading).chain(closed).collect(), |number| vec![number - 1]);
    let attempt = |&index: &usize| {
        let (candidate, mut notes) = (&candidates[index], notes.clone());
        let lap = lap::one(in_plane(&candidate.path.points, candidate, unit), unit, options, &mut notes)?;
        let length = loop_length(&lap);
        let longest_step = steps(&lap).fold(lap[0].distance(lap[lap.len() - 1]), f64::max);
        let is_loop =
            tried.len() == 1 || longest_step < MAX_STEP_SHARE * length && !winding::runs_out_and_back(&lap);
        Ok(Attempt { index, lap, length, notes, is_loop, leads: index < leading || options.path.is_some() })
    };
    let outcomes: Vec<Result<Attempt, Message>> = tried.iter().map(attempt).collect();
    let refusal = outcomes.first().and_then(|it| it.as_ref().err().cloned());
    (outcomes.into_iter().flatten().collect(), refusal)
}

/// The first of the leading paths to give a loop, or else to give any lap.
pub fn first(attempts: &[Attempt]) -> Option<&Attempt> {
    let leading = || attempts.iter().filter(|it| it.leads);
    leading().find(|it| it.is_loop).or(leading().next())
}

/// The loop that the file marks most, by its weight times its length, if that is more than it marks `first`.
pub fn more_marked<'a>(
    first: Option<&Attempt>,
    attempts: &'a [Attempt],
    candidates: &[Candidate],
    unit: Unit,
) -> Option<&'a Attempt> {
    let marks = |it: &Attempt| if it.is_loop { candidates[it.index].path.weight * it.length } else { 0.0 };
    let beats = |it: &&Attempt| {
        let Some(first) = first else {
            return marks(it) > 0.0 && it.length >= MIN_LOOP_SHARE * candidates[0].length;
        };
        let [own, other] = [it, first].map(|it| &candidates[it.index]);
        // A map's tags are in the weights already.
        let may_be_backdrop = unit == Unit::Drawing || own.path.is_road == other.path.is_road;
        let may_be_for_karts = unit == Unit::Degrees && own.path.is_road && first.is_loop;
        let least_share = if may_be_for_karts { MIN_RACEWAY_SHARE } else { MIN_LOOP_SHARE };
        marks(it) > ALIKE * marks(first)
            && it.length >= least_share * first.length
            && !(first.is_loop && unit == Unit::Drawing && is_variant(it, first))
            && !(first.is_loop && may_be_backdrop && is_backdrop(own, other, unit))
    };
    let most = attempts
        .iter()
        .filter(beats)
        .reduce(|best, it| if marks(it) > ALIKE * marks(best) { it } else { best });
    most.filter(|it| !first.is_some_and(|first| candidates[it.index].is_copy_of(&candidates[first.index])))
}

/// Whether most of a loop runs along another, as a short layout that a drawing highlights does.
fn is_variant(short: &Attempt, full: &Attempt) -> bool {
    let (points, reach) = (spread(&short.lap, 100), 0.005 * extent(&full.lap));
    2 * points.iter().filter(|&&point| distance_to(&full.lap, point) < reach).count() > points.len()
}

/// The loops that are worth showing beside the chosen one, with that one, and without copies.
pub fn alternatives<'a>(
    chosen: &'a Attempt,
    attempts: &'a [Attempt],
    candidates: &[Candidate],
) -> Vec<&'a Attempt> {
    let mut loops = vec![chosen];
    for it in attempts.iter().filter(|it| it.is_loop && it.length >= MIN_LOOP_SHARE * chosen.length) {
        if !loops.iter().any(|known| candidates[known.index].is_copy_of(&candidates[it.index])) {
            loops.push(it);
        }
    }
    loops.sort_by_key(|it| it.index);
    loops
}
