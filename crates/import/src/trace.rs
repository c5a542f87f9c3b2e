//! What a reader finds in a file, before any clean-up.

use botyard_core::math::Vec2;

/// A file's paths in the file's own unit.
#[derive(Debug)]
pub struct Trace {
    pub paths: Vec<Path>,
    pub unit: Unit,
    /// The size that the kind of file suggests, for an import that is given none.
    pub likely_scale: Option<LikelyScale>,
    /// Where the paths start, in words for the report, if that is not at the file's first point.
    pub start: Option<&'static str>,
    /// Whether the file gives one and the same width, in metres, to the right and to the left of every point.
    pub is_even: bool,
}

#[derive(Debug)]
pub struct LikelyScale {
    pub factor: f64,
    /// A sentence for the report.
    pub reason: String,
}

/// With y up. A closed path repeats its first point.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub points: Vec<Vec2>,
    pub name: Option<String>,
    /// Whether the file marks it as a road: stroked in a drawing, or a raceway on a map.
    pub is_road: bool,
    /// How strongly the file marks it as the circuit: its stroke's width in a drawing, and 1 or 0 on a map.
    pub weight: f64,
    /// The sets of lines that it is in, each of which may be a circuit of its own.
    pub groups: Vec<Group>,
    /// Whether a receiver recorded it next after the path before it.
    pub continues: bool,
    /// The median, in the path's unit, or in metres where that is degrees.
    pub half_width: Option<f64>,
}

/// Lines that belong together: a relation on a map, or the strokes of one style in a drawing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    pub id: String,
    pub name: Option<String>,
}

/// What a trace's coordinates measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Metres,
    /// Metres, most likely.
    Unnamed,
    /// Longitude and latitude.
    Degrees,
    /// Pixels or the like, which say nothing of the size.
    Drawing,
}

impl Trace {
    pub fn new(mut paths: Vec<Path>, unit: Unit) -> Self {
        paths.retain(|path| path.points.len() > 1);
        Self { paths, unit, likely_scale: None, start: None, is_even: false }
    }

    pub fn points(&self) -> usize {
        self.paths.iter().map(|path| path.points.len()).sum()
    }
}

/// NaN is passed over.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
    let rank = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}
