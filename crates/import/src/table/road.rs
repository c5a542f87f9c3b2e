//! Makes the middle of a road from a table's line, edges and widths.

use botyard_core::math::Vec2;

use crate::Notes;
use crate::clean::sides::Sides;
use crate::clean::{area, earth};
use crate::report::{count, figure};
use crate::trace::{Path, Trace, Unit, median};

/// A line that is on average farther than this share of the half width from the middle is no centerline. Surveyed
/// centerlines come to about 0.03, and racing lines to over 0.4.
const MAX_OFF_CENTRE: f64 = 0.25;
/// The cosine of the least angle between an edge and the way to the other edge's point in the same row.
const ABREAST: f64 = 0.7;

/// What a table's columns say, row by row. NaN is a missing value.
pub struct Road {
    pub points: Vec<Vec2>,
    pub unit: Unit,
    /// Otherwise the points are an edge's.
    pub has_line: bool,
    pub edges: Option<(Vec<Vec2>, Vec<Vec2>)>,
    /// From the line to the right and to the left edge.
    pub sides: Option<(Vec<f64>, Vec<f64>)>,
    pub halves: Option<Vec<f64>>,
    pub is_even: bool,
}

impl Road {
    pub fn trace(mut self, notes: &mut Notes) -> Trace {
        if let Some(trace) = self.edges_out_of_step().and_then(|sides| sides.whole_road(self.unit, notes)) {
            return self.directed(trace);
        }
        let half_width = self.half_width();
        if let Some(middle) = self.middle() {
            let apart = Vec::from_iter(
                self.points.iter().zip(&middle).map(|(a, b)| a.distance(*b)).filter(|it| !it.is_nan()),
            );
            let off_centre = apart.iter().sum::<f64>() / apart.len() as f64 * self.metres_in_a_unit();
            if !self.has_line {
                self.points = middle;
            } else if let Some(half) = half_width.filter(|half| off_centre > MAX_OFF_CENTRE * half) {
                let share = figure((100.0 * off_centre / half).round());
                notes.changed(format!(
                    "Laid the centerline midway between the edges. The file's own line is off it by {share}% of the half width, on average."
                ));
                self.points = middle;
            }
        }
        let rows = self.points.len();
        self.points.retain(|point| !point.is_nan());
        if self.points.len() < rows {
            notes.changed(format!("Skipped {} without coordinates.", count(rows - self.points.len(), "row")));
        }
        let path = Path { points: self.points, half_width, ..Path::default() };
        Trace { is_even: self.is_even, ..Trace::new(vec![path], self.unit) }
    }

    fn half_width(&self) -> Option<f64> {
        let by_sides = self
            .sides
            .as_ref()
            .map(|(right, left)| right.iter().zip(left).map(|(a, b)| (a.abs() + b.abs()) / 2.0).collect());
        let by_edges = self
            .edges
            .as_ref()
            .map(|(one, other)| one.iter().zip(other).map(|(a, b)| a.distance(*b) / 2.0).collect());
        let halves: Vec<f64> = by_sides.or(by_edges).or(self.halves.clone())?;
        median(halves.into_iter().filter(|half| *half > 0.0))
    }

    /// The places midway between the edges, if the table gives both.
    fn middle(&self) -> Option<Vec<Vec2>> {
        if let Some((one, other)) =
            self.edges.as_ref().filter(|_| self.unit != Unit::Degrees || !self.has_line)
        {
            return Some(one.iter().zip(other).map(|(one, other)| one.midpoint(*other)).collect());
        }
        let ((right, left), points) = (self.sides.as_ref()?, &self.points);
        let in_metres = self.metres_in_each_axis();
        let placed = Vec::from_iter((0..points.len()).filter(|&n| !points[n].is_nan()));
        let mut middle = points.clone();
        for (place, &n) in placed.iter().enumerate() {
            let [before, after] =
                [place.saturating_sub(1), (place + 1).min(placed.len() - 1)].map(|it| points[placed[it]]);
            let to_left = ((after - before) * in_metres).normalize_or_zero().perp();
            middle[n] += to_left * (left[n].abs() - right[n].abs()) / 2.0 / in_metres;
        }
        Some(middle)
    }

    /// Widths are in metres even where the points are in degrees.
    fn metres_in_each_axis(&self) -> Vec2 {
        const STEP: f64 = 1e-4;
        if self.unit != Unit::Degrees {
            return Vec2::ONE;
        }
        let centre = earth::middle(&self.points);
        earth::project(&[centre + STEP], centre)[0] / STEP
    }

    fn metres_in_a_unit(&self) -> f64 {
        self.metres_in_each_axis().element_sum() / 2.0
    }

    /// The two edges, if each was sampled by itself, so that the points of a row do not face each other.
    fn edges_out_of_step(&self) -> Option<Sides> {
        let (one, other) = self.edges.as_ref().filter(|_| self.unit != Unit::Degrees)?;
        let slant = |(leg, across): (&[Vec2], &Vec2)| {
            (leg[1] - leg[0]).normalize().dot((across - leg[0]).normalize()).abs()
        };
        let filled = |edge: &[Vec2]| edge.iter().filter(|it| !it.is_nan()).count();
        // A polygon's corners are slanted, however well they are paired.
        let is_slanted = one.len() > 30 && median(one.windows(2).zip(other).map(slant))? > ABREAST;
        if !is_slanted && (self.has_line || filled(one) == filled(other)) {
            return None;
        }
        let mut sides = Sides::default();
        one.iter().for_each(|&point| sides.add(true, point));
        other.iter().for_each(|&point| sides.add(false, point));
        Some(sides)
    }

    /// Inner and outer do not say which is on the left, but the rows are in the order of travel.
    fn directed(&self, mut trace: Trace) -> Trace {
        let rows = Vec::from_iter(self.points.iter().copied().filter(|it| !it.is_nan()));
        for path in trace.paths.iter_mut().filter(|path| area(&path.points) * area(&rows) < 0.0) {
            path.points.reverse();
        }
        trace
    }
}
