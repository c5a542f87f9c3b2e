//! Roads that a file gives by the points along their two sides: cones, or the pieces of two edges.

use std::ops::RangeInclusive;

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, path_length};

use super::triangles::{Strip, Triangles, start_at};
use super::{earth, extent};
use crate::Notes;
use crate::message::Message;
use crate::report::{count, figure};
use crate::trace::{LikelyScale, Path, Trace, Unit};

const MAX_POINTS: usize = 200_000;
const MAX_COORDINATE: f64 = 1e12;
/// A whole road passes between at least this share of the points.
const MIN_USED_SHARE: f64 = 0.9;
/// A track's width stays within these multiples of its median.
const USUAL_WIDTH_RATIOS: RangeInclusive<f64> = 0.4..=2.2;
/// In half widths. The inner edge of a tighter bend would have next to no radius.
const MIN_RADIUS: f64 = 1.3;
/// Cones are scaled by the least whole number that gives this half width, unless they are over the second.
const SCALED_HALF_WIDTH_M: f64 = 6.0;
const MAX_NARROW_HALF_WIDTH_M: f64 = 3.0;
/// An edge that is taken as a line gets a point at least this often, as a share of the circuit's size.
const FILLED_STEP_SHARE: f64 = 0.002;

/// The points of a road's two sides, in any order.
#[derive(Default)]
pub struct Sides {
    /// In runs that follow each other in the file, each with whether it is on the left.
    runs: Vec<(bool, Vec<Vec2>)>,
    /// What marks the timing line, the best first.
    pub start: Vec<Vec2>,
    pub are_cones: bool,
}

/// The middle of the road.
struct Middle {
    path: Path,
    is_closed: bool,
    /// Of the points.
    used_share: f64,
    /// The first place where the road is far wider or narrower than usual, or else has a kink.
    odd_place: Option<Vec2>,
}

impl Middle {
    fn is_whole(&self) -> bool {
        self.is_closed && self.used_share >= MIN_USED_SHARE
    }
}

impl Sides {
    pub fn add(&mut self, is_left: bool, point: Vec2) {
        match self.runs.last_mut() {
            _ if point.is_nan() => {}
            Some((side, run)) if *side == is_left => run.push(point),
            _ => self.runs.push((is_left, vec![point])),
        }
    }

    fn on(&self, is_left: bool) -> impl Iterator<Item = Vec2> {
        self.runs.iter().filter(move |run| run.0 == is_left).flat_map(|run| run.1.iter().copied())
    }

    /// The track runs with the left side on its left.
    pub fn trace(mut self, mut unit: Unit, notes: &mut Notes) -> Result<Trace, Message> {
        let (noun, kind) = if self.are_cones {
            ("cone", "blue and yellow cones")
        } else {
            ("point", "left and right edges")
        };
        let [left, right] = [true, false].map(|side| self.on(side).count());
        let sizes = format!("{} on the left and {right} on the right", count(left, noun));
        if left.min(right) < 3 {
            return Err(format!(
                "it has {sizes}, and a road between {kind} needs three or more on each side"
            )
            .into());
        }
        if left + right > MAX_POINTS {
            return Err(format!("it has over {MAX_POINTS} {noun}s along its edges").into());
        }
        let all = Vec::from_iter(self.on(true).chain(self.on(false)));
        if all.iter().any(|point| point.abs().max_element() >= MAX_COORDINATE) {
            return Err(format!("a coordinate is over {MAX_COORDINATE:e}").into());
        }
        if unit == Unit::Degrees {
            let centre = earth::middle(&all);
            for points in self.runs.iter_mut().map(|run| &mut run.1).chain([&mut self.start]) {
                *points = earth::project(points, centre);
            }
            notes.changed("Projected latitude and longitude to metres.");
            unit = Unit::Metres;
        }

        // An edge with few points on its straights needs the lines between them, which scattered cones do not have.
        let as_points = middle(&self.runs);
        let as_lines = || middle(&self.filled()).filter(Middle::is_whole);
        let found = if as_points.as_ref().is_some_and(Middle::is_whole) {
            as_points
        } else {
            as_lines().or(as_points)
        };
        let Some(Middle { mut path, is_closed: true, used_share, odd_place }) =
            found.filter(|it| it.used_share > 0.5 * MIN_USED_SHARE)
        else {
            return Err(format!(
                "its {kind} enclose no loop: the road between them is open or crosses itself, as a skidpad does, or some {noun}s are on the wrong side"
            ).into());
        };
        notes.read(format!(
            "{}{}. The track runs between them.",
            sizes,
            if self.are_cones { "" } else { " edge" }
        ));
        if used_share < MIN_USED_SHARE {
            notes.warn(format!(
                "Only {:.0}% of the {noun}s lie along the track. It may be a part of the course.",
                100.0 * used_share
            ));
        }
        if let Some(Vec2 { x, y }) = odd_place.filter(|_| self.are_cones) {
            notes.warn(format!("The road has a kink or a leap in width near ({x:.0}, {y:.0}) in the file. A cone there may have the wrong colour."));
        }
        let half_width = path.half_width.unwrap_or_default();
        start_at(&mut path, self.timing_line(half_width));
        let factor = (SCALED_HALF_WIDTH_M / half_width).ceil();
        let reason = format!(
            "The cones stand {} m apart across the road, which is narrow for the car.",
            figure(2.0 * half_width)
        );
        let is_narrow = self.are_cones && half_width < MAX_NARROW_HALF_WIDTH_M && unit != Unit::Drawing;
        Ok(Trace {
            start: (!self.start.is_empty()).then_some("where the file marks the start"),
            likely_scale: is_narrow.then_some(LikelyScale { factor, reason }),
            ..Trace::new(vec![path], unit)
        })
    }

    /// As [`Self::trace`], for points that may be something else. `None` unless a road passes between nearly all.
    pub fn whole_road(self, unit: Unit, notes: &mut Notes) -> Option<Trace> {
        let mut noted = notes.clone();
        let trace = self.trace(unit, &mut noted).ok().filter(|_| noted.warnings() == notes.warnings())?;
        *notes = noted;
        Some(trace)
    }

    /// Among the marks that stand together with the first. Others may mark sectors.
    fn timing_line(&self, half_width: f64) -> Vec2 {
        let Some(first) = self.start.first() else { return self.runs[0].1[0] };
        let gate = Vec::from_iter(self.start.iter().filter(|mark| mark.distance(*first) <= 6.0 * half_width));
        gate.iter().copied().sum::<Vec2>() / gate.len() as f64
    }

    fn filled(&self) -> Vec<(bool, Vec<Vec2>)> {
        let size = extent(&Vec::from_iter(self.on(true).chain(self.on(false))));
        let length: f64 = self.runs.iter().map(|run| path_length(&run.1)).sum();
        let step = (FILLED_STEP_SHARE * size).max(length / MAX_POINTS as f64);
        let fill = |run: &[Vec2]| match (path_length(run) / step) as usize {
            0 => run.to_vec(),
            steps => shape::divide(run, steps),
        };
        self.runs.iter().map(|(is_left, run)| (*is_left, fill(run))).collect()
    }
}

fn middle(runs: &[(bool, Vec<Vec2>)]) -> Option<Middle> {
    let mut marked =
        Vec::from_iter(runs.iter().flat_map(|(is_left, run)| run.iter().map(|point| (*point, *is_left))));
    // Pieces share their ends, and the order of the rows must not matter.
    marked.sort_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.0.y.total_cmp(&b.0.y)));
    marked.dedup();
    let (points, is_left): (Vec<Vec2>, Vec<bool>) = marked.into_iter().unzip();
    let triangles = Triangles::new(&points);
    let strip: Strip =
        triangles.strips(|index| is_left[index]).into_iter().max_by_key(|it| it.crossings.len())?;
    let mut used = strip.crossings.concat();
    used.sort_unstable();
    used.dedup();
    let used_share = used.len() as f64 / points.len() as f64;
    let path = triangles.middle(&strip)?;
    let usual = 2.0 * path.half_width?;
    let odd = strip.widths.iter().position(|width| !USUAL_WIDTH_RATIOS.contains(&(width / usual)));
    let odd_place = odd
        .map(|index| strip.crossings[index].map(|end| points[end]))
        .map(|[left, right]| left.midpoint(right));
    let is_kink =
        |it: &&[Vec2]| shape::turn(it[0], it[1], it[2]).abs() * MIN_RADIUS * usual > path_length(it);
    let odd_place = odd_place.or(path.points.windows(3).find(is_kink).map(|it| it[1]));
    Some(Middle { path, is_closed: strip.is_closed, used_share, odd_place })
}
