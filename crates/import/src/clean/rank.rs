//! Orders a file's paths by how likely each is to be the circuit.

use std::f64::consts::TAU;
use std::iter::repeat;

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, path_length};

use super::{earth, extent, join};
use crate::message::{Flag, Message, message};
use crate::report::{count, figure, quote};
use crate::trace::{Path, Unit};

/// Line ends this close are joined first: about 5 m on a map, or a share of a drawing's size.
const TOUCH_DEGREES: f64 = 5e-5;
const TOUCH_SHARE: f64 = 0.005;
/// Anything shorter than this share of a loop round it is a detail of that loop.
const MIN_ENCLOSED_SHARE: f64 = 0.2;
const MAX_COMPARED: usize = 10;
const MAX_LISTED: usize = 6;
const MAX_COORDINATE: f64 = 1e12;

/// One of a file's paths that may be the circuit.
pub struct Candidate {
    pub path: Path,
    pub pieces: usize,
    pub length: f64,
}

/// The file's lines joined into paths, with the likeliest circuit first. That is the longest, but for backdrops.
pub fn candidates(mut paths: Vec<Path>, unit: Unit) -> Result<Vec<Candidate>, Message> {
    if unit == Unit::Degrees {
        // A receiver without a fix reports 0, 0.
        paths.iter_mut().for_each(|path| path.points.retain(|place| *place != Vec2::ZERO));
    }
    paths.retain(|path| path_length(&path.points) > 0.0);
    let all: Vec<Vec2> = paths.iter().flat_map(|path| path.points.iter().copied()).collect();
    if !all.iter().all(|point| point.abs().cmplt(Vec2::splat(MAX_COORDINATE)).all()) {
        return Err(format!("a coordinate is over {MAX_COORDINATE:e}").into());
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
    let top = &candidates[..candidates.len().min(MAX_COMPARED)];
    let backdrops: Vec<bool> =
        top.iter().map(|outer| top.iter().any(|inner| is_backdrop(outer, inner, unit))).collect();
    let mut ranked: Vec<_> = candidates.into_iter().zip(backdrops.into_iter().chain(repeat(false))).collect();
    ranked.sort_by_key(|(_, is_backdrop)| *is_backdrop);
    Ok(ranked.into_iter().map(|(candidate, _)| candidate).collect())
}

/// Whether one path is a frame, a lawn or a site's boundary round another.
fn is_backdrop(outer: &Candidate, inner: &Candidate, unit: Unit) -> bool {
    let [(min, max), (inner_min, inner_max)] =
        [outer, inner].map(|it| shape::corners(it.path.points.iter().copied()));
    let encloses = min.cmplt(inner_min).all() && max.cmpgt(inner_max).all();
    let is_frame = |it: &Candidate| unit == Unit::Drawing && is_upright_box(&it.path.points);
    if inner.length < MIN_ENCLOSED_SHARE * outer.length || !(encloses || is_frame(outer) && !is_frame(inner))
    {
        return false;
    }
    if outer.path.is_road != inner.path.is_road {
        return inner.path.is_road;
    }
    // In whole turns, where 1 is convex.
    let winding = |it: &Candidate| {
        shape::turns(&shape::spread(&it.path.points, 100)).iter().map(|turn| turn.abs()).sum::<f64>() / TAU
    };
    is_frame(outer) || winding(outer) < 1.1 && winding(inner) > 1.5
}

/// Its corners may be slightly rounded.
fn is_upright_box(path: &[Vec2]) -> bool {
    let (min, max) = shape::corners(path.iter().copied());
    let area: f64 = path.windows(2).map(|leg| (leg[0] - min).perp_dot(leg[1] - min) / 2.0).sum();
    area.abs() > 0.99 * (max - min).element_product()
}

pub fn listing(candidates: &[Candidate], unit: Unit) -> Message {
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
    message![Flag::Path, format!(" chooses among {}: {entries}{more}", count(candidates.len(), "path"))]
}
