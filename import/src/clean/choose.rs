//! Finds the circuit among a file's lines, which may also be its frame, labels, pit lane or two edges.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, loop_length, path_length};

use super::{earth, extent, join, lap};
use crate::report::{count, figure, quote};
use crate::trace::{Path, Trace, Unit, quantile};
use crate::{Options, Report};

/// Line ends this close are joined first: about 5 m on a map, or a share of a drawing's size.
const TOUCH_DEGREES: f64 = 5e-5;
const TOUCH_SHARE: f64 = 0.005;
/// A loop with less than this share of the longest line's length is a detail beside it.
const MIN_LENGTH_SHARE: f64 = 0.3;
const MAX_TRIED: usize = 10;
const MAX_LISTED: usize = 6;
const MAX_COORDINATE: f64 = 1e12;
const EDGE_POINTS: usize = 2000;

pub struct Circuit {
    /// In metres where the file has degrees, and otherwise in the file's unit.
    pub lap: Vec<Vec2>,
    pub name: Option<String>,
    pub half_width: Option<f64>,
}

pub fn circuit(trace: Trace, options: &Options, report: &mut Report) -> Result<Circuit, String> {
    let Trace { paths, unit, mut half_width } = trace;
    let candidates = candidates(paths, unit)?;
    let in_plane = |path: &Path, beside: &Path| match unit {
        Unit::Degrees => earth::project(&path.points, earth::middle(&beside.points)),
        _ => path.points.clone(),
    };
    if unit == Unit::Degrees {
        report.changed.push("Projected latitude and longitude to metres.".into());
    }
    let tried = match options.path {
        Some(number) if (1..=candidates.len()).contains(&number) => number - 1..number,
        Some(_) => return Err(format!("--path must be from 1 to {} for this file", candidates.len())),
        None => {
            0..candidates
                .iter()
                .take(MAX_TRIED)
                .take_while(|it| it.length >= MIN_LENGTH_SHARE * candidates[0].length)
                .count()
        }
    };
    let mut attempts = tried.map(|index| {
        let (path, mut notes) = (&candidates[index].path, report.clone());
        lap::one(in_plane(path, path), unit, options, &mut notes).map(|lap| (index, lap, notes))
    });
    let first = attempts.next().ok_or("it has no line of two points or more, and so no loop")?;
    let (index, mut lap, notes) = first.or_else(|refusal| {
        let others =
            if candidates.len() > 1 { format!(". {}", listing(&candidates, unit)) } else { String::new() };
        attempts.flatten().next().ok_or(refusal + &others)
    })?;
    *report = notes;

    let Candidate { path, pieces, length } = &candidates[index];
    if *pieces > 1 {
        report.changed.push(format!("Joined {pieces} lines end to end."));
    }
    let partner = candidates.get(index + 1).filter(|it| options.path.is_none() && it.length > 0.5 * length);
    match partner.and_then(|partner| between(&lap, &in_plane(&partner.path, path))) {
        Some((middle, apart)) if apart > 1e-3 * extent(&lap) => {
            report
                .assumed
                .push("The two longest loops are the road's edges, and the track runs between them.".into());
            // A drawn road is as wide as looks good.
            (lap, half_width) = (middle, Some(apart / 2.0).filter(|_| unit != Unit::Drawing));
        }
        Some(_) if candidates.len() == 2 => report.assumed.push("The two loops are one, drawn twice.".into()),
        _ if candidates.len() > 1 => {
            report.assumed.push(format!("The track is path {}. {}.", index + 1, listing(&candidates, unit)));
        }
        _ => {}
    }
    Ok(Circuit { lap, name: path.name.clone(), half_width })
}

struct Candidate {
    path: Path,
    pieces: usize,
    length: f64,
}

/// The file's lines joined into paths, with the longest first and frames last.
fn candidates(mut paths: Vec<Path>, unit: Unit) -> Result<Vec<Candidate>, String> {
    if unit == Unit::Degrees {
        // A receiver without a fix reports 0, 0.
        paths.iter_mut().for_each(|path| path.points.retain(|place| *place != Vec2::ZERO));
    }
    paths.retain(|path| path_length(&path.points) > 0.0);
    let all: Vec<Vec2> = paths.iter().flat_map(|path| path.points.iter().copied()).collect();
    if !all.iter().all(|point| point.abs().cmplt(Vec2::splat(MAX_COORDINATE)).all()) {
        return Err(format!("a coordinate is over {MAX_COORDINATE:e}"));
    }
    let touch = if unit == Unit::Degrees { TOUCH_DEGREES } else { TOUCH_SHARE * extent(&all) };
    let candidate = |(path, pieces): (Path, usize)| {
        let length = match unit {
            Unit::Degrees => path_length(&earth::project(&path.points, earth::middle(&path.points))),
            _ => path_length(&path.points),
        };
        Candidate { path, pieces, length }
    };
    let mut candidates: Vec<Candidate> = join::paths(paths, touch)?.into_iter().map(candidate).collect();
    candidates.sort_by(|a, b| b.length.total_cmp(&a.length));
    let longest = candidates.first().map_or(0.0, |it| it.length);
    let is_frame = |it: &Candidate| unit == Unit::Drawing && is_upright_box(&it.path.points);
    if candidates.iter().any(|it| !is_frame(it) && it.length > 0.1 * longest) {
        candidates.sort_by_key(is_frame);
    }
    Ok(candidates)
}

/// Its corners may be slightly rounded.
fn is_upright_box(path: &[Vec2]) -> bool {
    let (min, max) = shape::corners(path.iter().copied());
    let (size, area) =
        (max - min, path.windows(2).map(|leg| (leg[0] - min).perp_dot(leg[1] - min) / 2.0).sum::<f64>());
    area.abs() > 0.99 * size.x * size.y && size.min_element() > 0.0
}

fn listing(candidates: &[Candidate], unit: Unit) -> String {
    let entry = |(number, it): (usize, &Candidate)| {
        let name = it.path.name.as_deref().map_or(String::new(), |name| format!("{}, ", quote(name)));
        format!(
            "{number} ({name}{}{} long)",
            figure(it.length),
            if unit == Unit::Degrees { " m" } else { "" }
        )
    };
    let entries = Vec::from_iter((1..).zip(candidates).take(MAX_LISTED).map(entry)).join(", ");
    let more = if candidates.len() > MAX_LISTED { " and so on" } else { "" };
    format!("--path chooses among {}: {entries}{more}", count(candidates.len(), "path"))
}

/// The loop half-way between two that keep a steady, small distance, and that distance.
fn between(one: &[Vec2], other: &[Vec2]) -> Option<(Vec<Vec2>, f64)> {
    let (one, other) = (shape::spread(one, EDGE_POINTS), shape::spread(other, EDGE_POINTS));
    let facing = |point: Vec2, edge: &[Vec2]| {
        let nearest = shape::nearest(edge, point).unwrap_or(0);
        let feet = [-1, 1].map(|side| shape::foot(point, edge[nearest], shape::at(edge, nearest, side)));
        feet[usize::from(feet[1].distance(point) < feet[0].distance(point))]
    };
    let feet: Vec<Vec2> = one.iter().map(|&point| facing(point, &other)).collect();
    let apart = |share| quantile(one.iter().zip(&feet).map(|(a, b)| a.distance(*b)), share);
    let (least, usual, most) = (apart(0.1)?, apart(0.5)?, apart(0.98)?);
    let steady = most < 3.0 * least + 1e-3 * extent(&one) && usual < 0.04 * loop_length(&one);
    steady.then(|| (one.iter().zip(feet).map(|(point, foot)| point.midpoint(foot)).collect(), usual))
}
