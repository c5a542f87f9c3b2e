//! Takes exactly one lap from a path, which may stop short of its start, run past it, or go round many times.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, gap, path_length};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::{extent, jitter, steps, strays, winding};
use crate::message::{Flag, Message, message};
use crate::report::figure;
use crate::trace::{Unit, median, quantile};
use crate::{Notes, Options};

/// A gap is small up to this share of the path's length, or up to about the path's own longest step.
pub const MAX_GAP_SHARE: f64 = 0.05;
/// Two passes of one place are within this many metres. Where the unit may be another, that is kept between
/// these shares of the path's size.
const SAME_PLACE: f64 = 12.0;
const SAME_PLACE_SHARES: [f64; 2] = [0.001, 0.01];
/// The cosine of the angle within which they head the same way.
const SAME_WAY: f64 = 0.85;
/// A path that passes this share of its places again has several laps.
const REPEATED_SHARE: f64 = 0.25;
/// A phone's position drifts between laps, so these multiples of that distance are tried too.
const DRIFTS: [f64; 2] = [2.0, 4.0];
const DRIFT_PROBES: usize = 100;
const OUTLINE_POINTS: usize = 100;
/// Of the usual length. A shorter loop cuts across the circuit.
const MIN_DRIFTED_SHARE: f64 = 0.85;
/// A lap with more than this share missing is in doubt.
const DOUBTFUL_GAP_SHARE: f64 = 0.15;
const MAX_STATIONS: f64 = 400_000.0;
const MAX_PROBES: usize = 2000;

/// The loop does not repeat its first point.
pub fn one(
    mut path: Vec<Vec2>,
    unit: Unit,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Vec2>, Message> {
    let in_metres = matches!(unit, Unit::Degrees | Unit::Metres);
    let length = |value: f64| format!("{} {}", figure(value), if in_metres { "m" } else { "units" });
    let is_closed = gap(&path) == 0.0;
    strays::drop_repeats(&mut path, notes);
    strays::drop_outliers(&mut path, notes);
    strays::check_order(&path)?;
    let usual_step = quantile(steps(&path), 0.95).unwrap_or_default();
    if let Some(hole) =
        steps(&path).filter(|step| *step > 8.0 * usual_step && unit != Unit::Drawing).reduce(f64::max)
    {
        notes.assumed(format!("The road runs straight on where the points are {} apart.", length(hole)));
    }
    if let Some(noise) = jitter::smooth(&mut path) {
        notes.changed(format!("Smoothed away jitter of about {}.", length(noise)));
    }
    if path.len() < 3 {
        return Err("a loop needs three different points or more".into());
    }

    let (whole, gap) = (path_length(&path), gap(&path));
    let longest_step = steps(&path).fold(0.0, f64::max);
    let ends_meet = is_closed || gap <= (MAX_GAP_SHARE * whole).max(1.5 * longest_step);
    let [least, most] = SAME_PLACE_SHARES.map(|share| share * extent(&path));
    let near = if unit == Unit::Degrees { SAME_PLACE } else { SAME_PLACE.min(most) }.max(least);
    if let Some(lap) = single_lap(&path, near, ends_meet, unit, notes) {
        notes.changed(match whole / lap.length() {
            1.5.. => format!("Took one lap from a path {} long.", length(whole)),
            _ => format!("Dropped {} that run past the lap.", length(whole - lap.length())),
        });
        path = lap.cut_from(&path);
    } else if !ends_meet && !options.close {
        return Err(message![
            format!(
                "the path is not a loop: it is {} long, and ends {} from its start. ",
                length(whole),
                length(gap)
            ),
            "To join its ends anyway, give ",
            Flag::Close
        ]);
    } else if gap <= 1e-9 * whole {
        path.pop();
    } else if gap > 2.0 * median(steps(&path)).unwrap_or_default() {
        notes.changed(format!("Closed a gap of {} between the ends.", length(gap)));
        if gap > DOUBTFUL_GAP_SHARE * (whole + gap) && !options.close {
            notes.warn(format!(
                "The file has no points for {:.0}% of the lap, which is one straight here.",
                100.0 * gap / (whole + gap)
            ));
        }
    }
    strays::drop_steps_back(&mut path, notes);
    if path.len() < 3 { Err(super::width::OUT_AND_BACK.into()) } else { Ok(path) }
}

/// Whether a receiver's path, in metres, comes round to where it has been.
pub fn is_within(path: &[Vec2]) -> bool {
    let whole = path_length(path);
    whole > 8.0 * SAME_PLACE
        && (gap(path) <= MAX_GAP_SHARE * whole || Stations::along(path, SAME_PLACE).lap(false).is_some())
}

/// `None` unless the path holds more than one whole lap.
fn single_lap(path: &[Vec2], near: f64, ends_meet: bool, unit: Unit, notes: &mut Notes) -> Option<Lap> {
    let closest = Stations::along(path, near).lap(ends_meet);
    let cut = |lap: Lap| lap.cut_from(path);
    if unit != Unit::Degrees || !winding::runs_twice_round(&closest.map_or_else(|| path.to_vec(), cut)) {
        return closest;
    }
    let drifted = drifted_lap(path, near);
    if drifted.is_some() {
        notes.assumed(format!(
            "The laps drift over {} m apart, so the shape is no more exact than that.",
            figure(near)
        ));
    }
    drifted.or(closest)
}

/// Of the laps that end farther than `near` from their start, the one that turns least, and so has no visit to the
/// paddock in it.
fn drifted_lap(path: &[Vec2], near: f64) -> Option<Lap> {
    let within = |drift: f64| {
        let stations = Stations::along(path, drift * near);
        let probes = (0..stations.points.len()).step_by(stations.points.len() / DRIFT_PROBES + 1);
        Vec::from_iter(probes.filter_map(|probe| stations.lap_from(probe)))
    };
    let outlines = DRIFTS
        .into_iter()
        .flat_map(within)
        .map(|lap| (lap, shape::spread(&lap.cut_from(path), OUTLINE_POINTS)));
    let once = Vec::from_iter(outlines.filter(|(_, outline)| !winding::runs_twice_round(outline)));
    let usual = median(once.iter().map(|(lap, _)| lap.length()))?;
    let turning = |outline: &[Vec2]| shape::turns(outline).into_iter().map(f64::abs).sum::<f64>();
    let whole = once.iter().filter(|(lap, _)| lap.length() > MIN_DRIFTED_SHARE * usual);
    // The closer a lap ends to its start, the less it is bent to meet it.
    let costs = whole.map(|(lap, outline)| (turning(outline) + lap.miss.length() / near, *lap));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, lap)| lap)
}

/// Evenly spaced points along a path.
struct Stations {
    points: Vec<Vec2>,
    step: f64,
    near: f64,
    tree: RTree<GeomWithData<[f64; 2], usize>>,
}

/// A stretch of the path, by distance along it, that ends where it began.
#[derive(Clone, Copy)]
struct Lap {
    from: f64,
    to: f64,
    start: Vec2,
    /// From its end to its start, across the road.
    miss: Vec2,
}

impl Stations {
    fn along(path: &[Vec2], near: f64) -> Self {
        let count = (2.0 * path_length(path) / near).clamp(16.0, MAX_STATIONS) as usize;
        let (points, step) = (shape::divide(path, count), path_length(path) / count as f64);
        let entries =
            points.iter().enumerate().map(|(index, point)| GeomWithData::new(point.to_array(), index));
        Self { tree: RTree::bulk_load(entries.collect()), points, step, near }
    }

    fn heading(&self, index: usize) -> Vec2 {
        (self.points[(index + 1).min(self.points.len() - 1)] - self.points[index.saturating_sub(1)])
            .normalize_or_zero()
    }

    /// The lap from a station to the next time that the path passes it.
    fn lap_from(&self, index: usize) -> Option<Lap> {
        let (start, reach) = (self.points[index], (self.near / self.step).ceil() as usize);
        let around =
            self.tree.locate_within_distance(start.to_array(), self.near * self.near).map(|it| it.data);
        let passes =
            |&it: &usize| it > index + 8 * reach && self.heading(it).dot(self.heading(index)) > SAME_WAY;
        let first = around.filter(passes).min()?;
        let pass =
            first + shape::nearest(&self.points[first..self.points.len().min(first + 2 * reach + 1)], start)?;
        let (way, offset) = (self.heading(pass), start - self.points[pass]);
        let (from, to) = (index as f64 * self.step, pass as f64 * self.step + offset.dot(way));
        let whole = (self.points.len() - 1) as f64 * self.step;
        (to < whole * (1.0 - 1e-6)).then_some(Lap { from, to, start, miss: offset - way * offset.dot(way) })
    }

    /// `None` unless the path holds more than one whole lap.
    fn lap(&self, ends_meet: bool) -> Option<Lap> {
        let probes = (0..self.points.len()).step_by(self.points.len() / MAX_PROBES + 1);
        let (whole, laps) = (
            self.points.len() as f64 * self.step,
            Vec::from_iter(probes.clone().filter_map(|it| self.lap_from(it))),
        );
        let over = |share: f64| laps.iter().filter(move |lap| lap.length() > share * whole);
        let usual = if laps.len() as f64 > REPEATED_SHARE * probes.len() as f64 {
            median(laps.iter().map(Lap::length))?
        } else if ends_meet {
            // Anywhere but at the path's ends, it is a crossing at a shallow angle.
            over(0.5).find(|lap| lap.from == 0.0 || lap.to > whole - 4.0 * self.step)?.length()
        } else {
            // The way to the circuit may be longer than the lap.
            median(over(0.2).map(Lap::length))?
        };
        let typical = laps.iter().filter(|lap| (lap.length() - usual).abs() < 0.02 * usual + self.near);
        typical.min_by_key(|lap| (20.0 * lap.miss.length() / self.near) as u32).copied()
    }
}

impl Lap {
    fn length(&self) -> f64 {
        self.to - self.from
    }

    /// It starts as near as it can to where the path does.
    fn cut_from(&self, path: &[Vec2]) -> Vec<Vec2> {
        let along = std::iter::once(0.0).chain(steps(path).scan(0.0, |sum, step| {
            *sum += step;
            Some(*sum)
        }));
        // The last stretch drifts across to meet the start, where a step would make a kink.
        let drift = (40.0 * self.miss.length()).clamp(f64::MIN_POSITIVE, self.length() / 4.0);
        let margin = 1e-4 * self.length();
        let inside = path.iter().zip(along).filter(|(_, s)| *s > self.from + margin && *s < self.to - margin);
        let points = inside.map(|(point, s)| point + self.miss * (1.0 - (self.to - s) / drift).max(0.0));
        let mut lap: Vec<Vec2> = std::iter::once(self.start).chain(points).collect();
        let first = shape::nearest(&lap, path[0]).unwrap_or(0);
        lap.rotate_left(first);
        lap
    }
}
