//! Finds the circuit among a file's lines, which may also be its frame, labels, pit lane or two edges.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape;

use super::attempts::{self, Attempt, in_plane};
use super::edges::{self, between};
use super::rank::{Candidate, candidates, listing};
use super::{doubts, earth, extent};
use crate::message::{Flag, Message, message};
use crate::trace::{LikelyScale, Trace, Unit};
use crate::{Notes, Options};

const MAX_PARTNERS: usize = 3;
const OUTLINE_POINTS: usize = 160;

/// The loop that was chosen, with the width that the file gives it.
pub struct Circuit {
    /// In metres where the file has degrees, and otherwise in the file's unit.
    pub lap: Vec<Vec2>,
    pub unit: Unit,
    pub name: Option<String>,
    pub half_width: Option<f64>,
    pub likely_scale: Option<LikelyScale>,
    pub start: Option<&'static str>,
    /// Empty unless there are several.
    pub loops: Vec<Loop>,
}

/// One of the loops that a file has to choose from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loop {
    /// What [`Options::path`] chooses it by.
    pub number: usize,
    pub name: Option<String>,
    /// In metres, if the file has a scale.
    pub length: Option<f64>,
    /// A few of its points, with y up, in the same plane as the file's other loops.
    pub outline: Vec<Vec2>,
    /// Whether it is the one that the import took.
    pub is_chosen: bool,
}

/// A second loop that keeps a steady distance from the first.
struct Partner {
    index: usize,
    middle: Vec<Vec2>,
    apart: f64,
    /// Otherwise it is the same loop again.
    is_other_edge: bool,
}

pub fn circuit(trace: Trace, options: &Options, notes: &mut Notes) -> Result<Circuit, Message> {
    let Trace { paths, unit, likely_scale, start, .. } = trace;
    let candidates = candidates(paths, unit, notes)?;
    if options.path.is_some_and(|number| !(1..=candidates.len()).contains(&number)) {
        return Err(message![Flag::Path, format!(" must be from 1 to {} for this file", candidates.len())]);
    }
    if candidates.is_empty() {
        return Err("it has no line of two points or more, and so no loop".into());
    }
    if unit == Unit::Degrees {
        notes.changed("Projected latitude and longitude to metres.");
    }
    let (attempts, refusal) = attempts::all(&candidates, unit, options, notes);
    let partner_of = |it: &Attempt| options.path.is_none().then(|| partner(it, &candidates, unit)).flatten();
    let first = attempts::first(&attempts);
    // A road that is drawn by its two edges needs no stroke to mark it.
    let marked = attempts::more_marked(first, &attempts, &candidates, unit)
        .filter(|_| !first.and_then(partner_of).is_some_and(|it| it.is_other_edge));
    let Some(chosen) = marked.or(first) else {
        let loops = Vec::from_iter(attempts.iter().filter(|it| it.is_loop).map(|it| it.index));
        let others = (candidates.len() > 1).then(|| message![". ", listing(&candidates, &loops, unit)]);
        return Err(refusal.unwrap_or_default().and(others.unwrap_or_default()));
    };
    *notes = chosen.notes.clone();

    let (candidate, partner) = (&candidates[chosen.index], partner_of(chosen));
    if candidate.pieces > 1 {
        notes.changed(format!("Joined {} lines end to end.", candidate.pieces));
    }
    let mut loops = attempts::alternatives(chosen, &attempts, &candidates);
    loops.retain(|it| partner.as_ref().is_none_or(|partner| partner.index != it.index));
    let listing = listing(&candidates, &Vec::from_iter(loops.iter().map(|it| it.index)), unit);
    if unit == Unit::Drawing && options.path.is_none() && !candidate.path.is_road && partner.is_none() {
        let others = (loops.len() > 1).then(|| message![". ", listing.clone()]);
        check_not_an_outline(chosen, &candidates).map_err(|cause| cause.and(others.unwrap_or_default()))?;
    }

    let is_only_pair = partner.is_some() && candidates.len() == 2;
    let (mut lap, mut half_width) = (chosen.lap.clone(), candidate.path.half_width);
    let has_edges = partner.as_ref().is_some_and(|it| it.is_other_edge);
    if let Some(Partner { middle, apart, .. }) = partner.filter(|_| has_edges) {
        notes.assumed("Two loops are the road's edges, and the track runs between them.");
        // A drawn road is as wide as looks good.
        (lap, half_width) = (middle, Some(apart / 2.0).filter(|_| unit != Unit::Drawing));
    } else if is_only_pair {
        notes.assumed("The two loops are one, drawn twice.");
    }
    let why = if marked.is_some() { ", which the file marks most strongly" } else { "" };
    if loops.len() > 1 || candidates.len() > 1 && !is_only_pair && !has_edges {
        notes.assumed(message![format!("The track is path {}{why}. ", chosen.index + 1), listing, "."]);
    }
    if options.path.is_none() && !is_only_pair {
        let points = Vec::from_iter(candidates.iter().flat_map(|it| it.path.points.iter().copied()));
        doubts::check_share(&lap, &points, |points| in_plane(points, candidate, unit), notes);
    }
    let described =
        loops.iter().filter(|_| loops.len() > 1).map(|it| describe(it, chosen, &candidates, unit));
    let name = candidate.path.name.clone();
    Ok(Circuit { lap, unit, name, half_width, likely_scale, start, loops: described.collect() })
}

/// The longest other paths, with their indices, in the plane of an attempt.
fn others(of: &Attempt, candidates: &[Candidate], unit: Unit) -> impl Iterator<Item = (usize, Vec<Vec2>)> {
    let own = &candidates[of.index];
    let others = candidates
        .iter()
        .enumerate()
        .filter(|(index, it)| *index != of.index && it.length > 0.25 * own.length);
    others.take(MAX_PARTNERS).map(move |(index, it)| (index, in_plane(&it.path.points, own, unit)))
}

/// Lines that are closer than this are one.
fn hair(lap: &[Vec2]) -> f64 {
    1e-3 * extent(lap)
}

fn partner(of: &Attempt, candidates: &[Candidate], unit: Unit) -> Option<Partner> {
    // A path with a width is the middle of a road.
    others(of, candidates, unit).filter(|(index, _)| candidates[*index].path.half_width.is_none()).find_map(
        |(index, other)| {
            let (middle, apart) = between(&of.lap, &other)?;
            Some(Partner { index, middle, apart, is_other_edge: apart > hair(&of.lap) })
        },
    )
}

fn check_not_an_outline(shape: &Attempt, candidates: &[Candidate]) -> Result<(), Message> {
    let is_inner_edge = |(_, other): (usize, Vec<Vec2>)| {
        between(&other, &shape.lap).is_some_and(|(_, apart)| apart > hair(&shape.lap))
    };
    if edges::is_open_stroke(&shape.lap) || others(shape, candidates, Unit::Drawing).any(is_inner_edge) {
        return Err(message![
            "it is the outline of a road that is broken or crosses itself, and no simple loop. Save the road \
            as a stroke, or trace over a picture of it in the editor. ",
            Flag::Path,
            format!(" {} races the outline itself", shape.index + 1)
        ]);
    }
    Ok(())
}

fn describe(attempt: &Attempt, chosen: &Attempt, candidates: &[Candidate], unit: Unit) -> Loop {
    let path = &candidates[attempt.index].path;
    let origin = match unit {
        Unit::Degrees => in_plane(&[earth::middle(&path.points)], &candidates[chosen.index], unit)[0],
        _ => Vec2::ZERO,
    };
    Loop {
        number: attempt.index + 1,
        name: path.name.clone(),
        length: matches!(unit, Unit::Degrees | Unit::Metres).then_some(attempt.length),
        outline: shape::spread(&attempt.lap, OUTLINE_POINTS)
            .into_iter()
            .map(|point| point + origin)
            .collect(),
        is_chosen: attempt.index == chosen.index,
    }
}
