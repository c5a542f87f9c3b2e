//! Joins a file's lines into paths, and numbers them.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::iter::repeat;

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, gap, path_length};

use super::lap::MAX_GAP_SHARE;
use super::{earth, extent, join, segments};
use crate::Notes;
use crate::message::{Flag, Message, message};
use crate::report::{count, figure, quote};
use crate::trace::{Group, Path, Unit};

/// Line ends this close are joined first: about 5 m on a map, or a share of a drawing's size.
const TOUCH_DEGREES: f64 = 5e-5;
const TOUCH_SHARE: f64 = 0.005;
/// Anything shorter than this share of a loop round it is a detail of that loop.
const MIN_ENCLOSED_SHARE: f64 = 0.2;
const MAX_COMPARED: usize = 10;
/// Of the paths that are no loops.
const MAX_LISTED: usize = 6;
/// Two paths that agree in length and in place to this share are one.
const COPY_SHARE: f64 = 0.002;
const MAX_GROUPS: usize = 50;
const MAX_COORDINATE: f64 = 1e12;

/// One of a file's paths that may be the circuit.
pub struct Candidate {
    pub path: Path,
    pub pieces: usize,
    pub length: f64,
}

impl Candidate {
    pub fn is_closed(&self) -> bool {
        gap(&self.path.points) <= MAX_GAP_SHARE * path_length(&self.path.points)
    }

    /// As a road and its halo are.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let corners = |it: &Self| shape::corners(it.path.points.iter().copied());
        (self.length - other.length).abs() <= COPY_SHARE * self.length && {
            let ((min, max), (other_min, other_max)) = (corners(self), corners(other));
            min.distance(other_min).max(max.distance(other_max)) <= COPY_SHARE * min.distance(max)
        }
    }
}

/// The file's lines joined into paths: the longest first, then backdrops, and last the loops that only a group of
/// lines makes. Scripts name a path by its place here, so the order must stay as it is.
pub fn candidates(mut paths: Vec<Path>, unit: Unit, notes: &mut Notes) -> Result<Vec<Candidate>, Message> {
    if unit == Unit::Degrees {
        paths.iter_mut().for_each(|path| path.points.retain(|place| *place != earth::NO_FIX));
    }
    paths.retain(|path| path_length(&path.points) > 0.0);
    let all: Vec<Vec2> = paths.iter().flat_map(|path| path.points.iter().copied()).collect();
    if !all.iter().all(|point| point.abs().cmplt(Vec2::splat(MAX_COORDINATE)).all()) {
        return Err(format!("a coordinate is over {MAX_COORDINATE:e}").into());
    }
    if unit == Unit::Degrees {
        paths = segments::join(paths, notes);
    }
    let touch = if unit == Unit::Degrees { TOUCH_DEGREES } else { TOUCH_SHARE * extent(&all) };
    let candidate = |(path, pieces): (Path, usize)| {
        let length = match unit {
            Unit::Degrees => path_length(&earth::project(&path.points, earth::middle(&path.points))),
            _ => path_length(&path.points),
        };
        Candidate { path, pieces, length }
    };
    let groups = groups(&paths);
    let mut candidates: Vec<Candidate> = join::paths(paths, touch)?.into_iter().map(candidate).collect();
    candidates.sort_by(|a, b| b.length.total_cmp(&a.length));
    let top = &candidates[..candidates.len().min(MAX_COMPARED)];
    let backdrops: Vec<bool> =
        top.iter().map(|outer| top.iter().any(|inner| is_backdrop(outer, inner, unit))).collect();
    let mut ranked: Vec<_> = candidates.into_iter().zip(backdrops.into_iter().chain(repeat(false))).collect();
    ranked.sort_by_key(|(_, is_backdrop)| *is_backdrop);
    let mut candidates = Vec::from_iter(ranked.into_iter().map(|(candidate, _)| candidate));
    for (Group { name, .. }, lines) in groups {
        for mut found in join::paths(lines, touch)?.into_iter().filter(|it| it.1 > 1).map(candidate) {
            found.path.name = name.clone().or(found.path.name);
            let is_known = candidates.iter().any(|it| it.is_copy_of(&found));
            candidates.extend((!is_known).then_some(found));
        }
    }
    Ok(candidates)
}

/// The lines of each group that has several, but not all.
fn groups(paths: &[Path]) -> Vec<(Group, Vec<Path>)> {
    let mut members: BTreeMap<&Group, Vec<&Path>> = BTreeMap::new();
    for path in paths {
        path.groups.iter().for_each(|group| members.entry(group).or_default().push(path));
    }
    let groups = members.into_iter().filter(|(_, lines)| (2..paths.len()).contains(&lines.len()));
    groups
        .take(MAX_GROUPS)
        .map(|(group, lines)| (group.clone(), lines.into_iter().cloned().collect()))
        .collect()
}

/// Whether one path is a frame, a lawn or a site's boundary round another.
pub fn is_backdrop(outer: &Candidate, inner: &Candidate, unit: Unit) -> bool {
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

/// The first few paths, and every one whose index is among the `loops`.
pub fn listing(candidates: &[Candidate], loops: &[usize], unit: Unit) -> Message {
    let entry = |(number, it): (usize, &Candidate)| {
        let name = it.path.name.as_deref().map_or(String::new(), |name| format!("{}, ", quote(name)));
        format!(
            "{number} ({name}{}{} long)",
            figure(it.length),
            if matches!(unit, Unit::Degrees | Unit::Metres) { " m" } else { "" }
        )
    };
    let listed =
        (1..).zip(candidates).filter(|(number, _)| *number <= MAX_LISTED || loops.contains(&(number - 1)));
    let entries = Vec::from_iter(listed.map(entry));
    let more = if candidates.len() > entries.len() { ", and others that are short or no loops" } else { "" };
    let entries = entries.join(", ");
    message![Flag::Path, format!(" chooses among {}: {entries}{more}", count(candidates.len(), "path"))]
}
