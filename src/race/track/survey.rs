//! What a driver would want to know of a track before racing it: tight bends, crossings and overlaps.

use std::ops::Range;

use super::crossings::SegmentTree;
use super::shape::{self, SPACING_M};
use super::{Crossing, ObstacleKind, Track};
use crate::math::Vec2;
use crate::race::car::{CAR, STEER_MAX_RAD};
use crate::sorting::SharedSort;

/// Road that is this many times farther to drive to than to fly to is another stretch. A hairpin's legs are.
const DETOUR: f64 = 1.5;
/// Stretches within 20 degrees of parallel are side by side.
const PARALLEL_SINE: f64 = 0.342;
/// Bounds the work on a scribble.
const MAX_NEIGHBOURS: usize = 128;
/// Obstacles within this many metres of road close it together.
const CLOSURE_M: f64 = 15.0;

/// The findings about one track.
#[derive(Clone, Debug)]
pub struct Survey<'a> {
    track: &'a Track,
    pub tightest: Bend,
    /// The bends that the car cannot follow along the centerline.
    pub too_tight: Vec<Bend>,
    pub crossings: Vec<Crossing>,
    /// The closest first.
    pub overlaps: Vec<Overlap>,
    /// The share of the lap that another stretch covers, at crossings too.
    pub shared_road: f64,
}

/// One bend: where it is, and how tight.
#[derive(Clone, Debug)]
pub struct Bend {
    pub s: f64,
    pub radius: f64,
    stretch: Range<f64>,
}

/// Where two stretches run side by side, closer than the road is wide.
#[derive(Clone, Debug)]
pub struct Overlap {
    pub s: f64,
    pub other_s: f64,
    /// Between the two centerlines, where they are closest.
    pub gap: f64,
    stretches: Vec<Range<f64>>,
}

/// One line of a survey in words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    pub text: String,
    /// For a problem, the road that it concerns. A stretch may run on past the lap's length.
    pub stretches: Vec<Range<f64>>,
}

impl Finding {
    pub fn is_problem(&self) -> bool {
        !self.stretches.is_empty()
    }
}

/// The radius of the car's path at full lock.
pub fn turning_radius() -> f64 {
    CAR.wheelbase / libm::tan(STEER_MAX_RAD)
}

/// The nearest point of another stretch of road.
#[derive(Clone, Copy)]
struct Neighbour {
    s: f64,
    gap: f64,
    alongside: bool,
}

impl Track {
    pub fn survey(&self) -> Survey<'_> {
        let count = (self.length / SPACING_M).round() as usize;
        let step = self.length / count as f64;
        let stations: Vec<Vec2> = (0..count).map(|n| self.pose(n as f64 * step, 0.0).0).collect();
        let radii: Vec<f64> = shape::turns(&stations).iter().map(|turn| step / turn.abs()).collect();
        let stretch = |run: &Range<usize>| (run.start as f64 - 1.0) * step..run.end as f64 * step;
        let bend = |run: Range<usize>| {
            let n =
                run.clone().map(|n| n % count).min_by(|a, b| radii[*a].total_cmp(&radii[*b])).unwrap_or(0);
            Bend { s: n as f64 * step, radius: radii[n], stretch: stretch(&run) }
        };
        let limit = turning_radius();
        let too_tight = runs(&radii, |radius| *radius < limit).into_iter().map(bend).collect();

        let tree = self.segment_tree();
        let crossings = self.crossings_in(&tree);
        let neighbours: Vec<_> = (0..count).map(|n| self.neighbour(&tree, n as f64 * step)).collect();
        let overlap = |run: Range<usize>| {
            let stretch = stretch(&run);
            if crossings
                .iter()
                .any(|it| self.covers(&stretch, it.lower_s) || self.covers(&stretch, it.upper_s))
            {
                return None;
            }
            let alongside =
                run.filter_map(|n| Some((n % count, neighbours[n % count].filter(|it| it.alongside)?)));
            let (n, other) = alongside.min_by(|a, b| a.1.gap.total_cmp(&b.1.gap))?;
            Some(Overlap { s: n as f64 * step, other_s: other.s, gap: other.gap, stretches: vec![stretch] })
        };
        let overlaps =
            self.pair_up(runs(&neighbours, Option::is_some).into_iter().filter_map(overlap).collect());
        let shared_road = neighbours.iter().flatten().count() as f64 / count as f64;
        Survey { track: self, tightest: bend(0..count), too_tight, crossings, overlaps, shared_road }
    }

    fn neighbour(&self, tree: &SegmentTree, s: f64) -> Option<Neighbour> {
        let ((pos, direction), width) = (self.pose(s, 0.0), 2.0 * self.half_width());
        let other_stretch = |index: usize| {
            let segment = &self.segments[index];
            let (foot, along) = segment.foot(pos);
            let (other_s, gap) = (segment.s + along, foot.distance(pos));
            let abreast = (foot - pos).dot(direction).abs() <= PARALLEL_SINE * gap + 1e-6;
            let alongside = abreast && segment.direction.perp_dot(direction).abs() < PARALLEL_SINE;
            let apart = self.ahead(s, other_s).abs() > DETOUR * gap + SPACING_M / 2.0;
            (apart && gap < width).then_some(Neighbour { s: other_s, gap, alongside })
        };
        let near = tree.locate_within_distance(pos.into(), width * width);
        near.filter_map(|it| other_stretch(it.data))
            .take(MAX_NEIGHBOURS)
            .min_by(|a, b| a.gap.total_cmp(&b.gap))
    }

    /// Each overlap is seen from both of its sides.
    fn pair_up(&self, mut sides: Vec<Overlap>) -> Vec<Overlap> {
        sides.shared_sort_by(|a, b| a.gap.total_cmp(&b.gap));
        let mut overlaps: Vec<Overlap> = Vec::new();
        for side in sides {
            match overlaps.iter_mut().find(|known| self.covers(&side.stretches[0], known.other_s)) {
                Some(known) => known.stretches.extend(side.stretches),
                None => overlaps.push(side),
            }
        }
        overlaps
    }

    fn covers(&self, stretch: &Range<f64>, s: f64) -> bool {
        (s - stretch.start).rem_euclid(self.length) <= stretch.end - stretch.start
    }
}

fn obstacle_count(track: &Track) -> Option<String> {
    let cones = track.obstacles.iter().filter(|obstacle| obstacle.kind == ObstacleKind::Cone).count();
    let counts =
        [(cones, "cone"), (track.obstacles.len() - cones, "barrier")].into_iter().filter(|it| it.0 > 0);
    let words = counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    (!track.obstacles.is_empty()).then(|| format!("The road has {}.", Vec::from_iter(words).join(" and ")))
}

/// The unbroken runs round a loop. One that wraps ends past the loop's length.
fn runs<T>(values: &[T], belongs: impl Fn(&T) -> bool) -> Vec<Range<usize>> {
    let first_outside = values.iter().position(|value| !belongs(value)).unwrap_or(0);
    let mut runs: Vec<Range<usize>> = Vec::new();
    for n in (first_outside..first_outside + values.len()).filter(|n| belongs(&values[n % values.len()])) {
        match runs.last_mut() {
            Some(run) if run.end == n => run.end += 1,
            _ => runs.push(n..n + 1),
        }
    }
    runs
}

impl Survey<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let (track, limit) = (self.track, turning_radius());
        let place = |s: f64| {
            let [x, y] = (track.pose(s, 0.0).0.round() + 0.0).to_array();
            format!("{s:.0} m ({x}, {y})")
        };
        let fact = |text: String| Finding { text, stretches: Vec::new() };
        let way = match (shape::turns(&track.file.centerline).iter().sum::<f64>() / std::f64::consts::TAU)
            .round()
        {
            1.0.. => "anticlockwise",
            0.0 => "turning both ways",
            _ => "clockwise",
        };
        let (width, Bend { s, radius, .. }) = ((track.half_width() * 200.0).round() / 100.0, &self.tightest);
        let mut findings = vec![
            fact(format!("The lap is {:.0} m long and {width} m wide, {way}.", track.length)),
            fact(format!(
                "The tightest radius is {radius:.1} m, at {}; the car turns in {limit:.0} m.",
                place(*s)
            )),
        ];
        findings.extend(self.crossings.iter().map(|it| {
            fact(format!("The road at {:.0} m crosses over the road at {}.", it.upper_s, place(it.lower_s)))
        }));
        let absent = match (self.crossings.is_empty(), self.overlaps.is_empty()) {
            (true, true) => Some("No crossings and no overlaps."),
            (true, false) => Some("No crossings."),
            (false, true) => Some("No overlaps."),
            (false, false) => None,
        };
        findings.extend(absent.map(|text| fact(text.into())));
        findings.extend(obstacle_count(track).map(fact));
        let mut closures = Vec::from_iter(track.closures());
        closures.shared_sort_by(f64::total_cmp);
        closures.dedup_by(|next, first| *next - *first < CLOSURE_M);
        findings.extend(closures.into_iter().map(|s| Finding {
            text: format!("The obstacles at {} leave no gap that a car fits through.", place(s)),
            stretches: vec![Range { start: s - SPACING_M, end: s + SPACING_M }],
        }));
        findings.extend(self.too_tight.iter().map(|bend| Finding {
            text: format!(
                "The bend at {} is too tight for the car: radius {:.1} m.",
                place(bend.s),
                bend.radius
            ),
            stretches: vec![bend.stretch.clone()],
        }));
        findings.extend(self.overlaps.iter().map(|it| Finding {
            text: format!(
                "The road at {} overlaps the road at {:.0} m: their centres are {:.1} m apart.",
                place(it.s),
                it.other_s,
                it.gap
            ),
            stretches: it.stretches.clone(),
        }));
        findings
    }
}
