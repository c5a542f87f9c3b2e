//! Which column holds what, and what those columns say of the road.

use botyard_core::json::short_number;
use botyard_core::math::Vec2;

use super::road::Road;
use crate::clean::earth;
use crate::message::{Flag, Message, message};
use crate::report::Notes;
use crate::trace::{Unit, median, quantile};

/// A circuit spans less than this many degrees.
const MAX_SPAN_DEGREES: f64 = 0.5;
/// A column that varies by less than this share of another is not the other's partner.
pub const MINOR_SHARE: f64 = 0.2;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    X,
    Y,
    Z,
    Longitude,
    Latitude,
    Width,
    HalfWidth,
    /// From the line to the edge of the road.
    ToRight,
    ToLeft,
    EdgeX,
    EdgeY,
    OtherEdgeX,
    OtherEdgeY,
}

/// The unit that a column's header names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Unnamed,
    Pixels,
    /// How many are in one of the column's units.
    Metres(f64),
}

/// What one column holds, and in which unit.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub role: Role,
    pub measure: Measure,
}

/// A meaning for some columns, of which two are coordinates.
pub struct Layout {
    columns: Vec<Option<Column>>,
    axes: [Role; 2],
}

/// The pairs that can place a point, the best first. Beside degrees, x and y are often an accelerometer's.
const AXES: [[Role; 2]; 4] =
    [[Role::Longitude, Role::Latitude], [Role::X, Role::Y], [Role::X, Role::Z], [Role::EdgeX, Role::EdgeY]];

/// Without the rare outlier.
pub fn span(values: &[f64]) -> f64 {
    let end = |share| quantile(values.iter().copied(), share).unwrap_or_default();
    end(0.98) - end(0.02)
}

/// Whether two columns keep to a tiny range far from the origin, as degrees do and metres never.
pub fn look_like_degrees(one: &[f64], other: &[f64]) -> bool {
    let span = span(one).max(span(other));
    let [one, other] = [one, other].map(|values| median(values.iter().copied()).unwrap_or_default().abs());
    span > 0.0 && span < MAX_SPAN_DEGREES && (3.0 * span..=180.0).contains(&one.max(other))
}

impl Layout {
    /// `None` if the columns place no point.
    pub fn new(columns: Vec<Option<Column>>) -> Result<Option<Self>, Message> {
        let holders = |role: Role| columns.iter().flatten().filter(|it| it.role == role).count();
        let Some(axes) = AXES.into_iter().find(|axes| axes.iter().all(|&role| holders(role) > 0)) else {
            return Ok(None);
        };
        if axes.iter().any(|&role| holders(role) > 1) {
            return Err(message![
                "two columns are the same coordinate. Choose with ",
                Flag::Columns,
                ", such as ",
                Flag::Columns,
                " skip,skip,x,y"
            ]);
        }
        Ok(Some(Self { columns, axes }))
    }

    pub fn used_columns(&self) -> impl Iterator<Item = usize> {
        let unused_axis = |role| {
            matches!(role, Role::X | Role::Y | Role::Z | Role::Longitude | Role::Latitude)
                && !self.axes.contains(&role)
        };
        (0..self.columns.len()).filter(move |&n| self.columns[n].is_some_and(|it| !unused_axis(it.role)))
    }

    pub fn coordinate_columns(&self) -> (usize, usize) {
        self.axes.map(|role| self.find(role).expect("a layout has its axes").0).into()
    }

    fn find(&self, role: Role) -> Option<(usize, Measure)> {
        let mut columns = self.columns.iter().enumerate();
        columns.find_map(|(n, column)| column.filter(|it| it.role == role).map(|it| (n, it.measure)))
    }

    pub fn road(&self, table: &[Vec<f64>], notes: &mut Notes) -> Result<Road, Message> {
        let measures = self.axes.into_iter().filter_map(|role| Some(self.find(role)?.1));
        let measure = measures.into_iter().find(|it| *it != Measure::Unnamed).unwrap_or(Measure::Unnamed);
        // A column that names no unit has that of the coordinates.
        let values = |role: Role| {
            let (column, own) = self.find(role)?;
            let metres = [own, measure]
                .into_iter()
                .find_map(|it| if let Measure::Metres(m) = it { Some(m) } else { None });
            Some(Vec::from_iter(table[column].iter().map(|value| value * metres.unwrap_or(1.0))))
        };
        let pairs = |x: &[f64], y: &[f64]| Vec::from_iter(x.iter().zip(y).map(|(&x, &y)| Vec2::new(x, y)));
        let [x, mut y] = self.axes.map(|role| values(role).unwrap_or_default());
        if let Some(z) =
            values(Role::Z).filter(|z| self.axes[1] == Role::Y && span(&y) < MINOR_SHARE * span(z))
            && !look_like_degrees(&x, &y)
        {
            notes.assumed("y is the height, since it hardly varies, and z points north.");
            y = z;
        }
        let mut points = pairs(&x, &y);

        let edge = |x, y| Some(pairs(&values(x)?, &values(y)?));
        let mut edges = edge(Role::EdgeX, Role::EdgeY).zip(edge(Role::OtherEdgeX, Role::OtherEdgeY));
        let sides = values(Role::ToRight).zip(values(Role::ToLeft));
        let is_even = measure == Measure::Metres(1.0)
            && sides
                .as_ref()
                .is_some_and(|(right, left)| right.iter().chain(left).all(|side| *side == right[0]));
        let halves = values(Role::Width).map(|widths| widths.iter().map(|width| width / 2.0).collect());
        let halves =
            halves.or_else(|| [Role::HalfWidth, Role::ToRight, Role::ToLeft].into_iter().find_map(values));

        let unit = match measure {
            _ if self.axes[0] == Role::Longitude => Unit::Degrees,
            Measure::Metres(_) => Unit::Metres,
            Measure::Pixels => {
                notes.changed("Flipped y, which points down in a picture.");
                let on_edges = edges.iter_mut().flat_map(|(one, other)| one.iter_mut().chain(other));
                points.iter_mut().chain(on_edges).for_each(|point| point.y = -point.y);
                Unit::Drawing
            }
            Measure::Unnamed if look_like_degrees(&x, &y) => {
                notes.assumed(message![
                    "x and y are longitude and latitude. If they are swapped, give ",
                    Flag::Columns,
                    "."
                ]);
                Unit::Degrees
            }
            Measure::Unnamed => Unit::Unnamed,
        };
        if let Some(point) =
            points.iter().find(|point| unit == Unit::Degrees && !point.is_nan() && !earth::is_place(**point))
        {
            return Err(message![
                format!(
                    "latitude {} and longitude {} are no place on Earth. ",
                    short_number(point.y),
                    short_number(point.x)
                ),
                "Name the columns with ",
                Flag::Columns
            ]);
        }
        let has_line = self.axes[0] != Role::EdgeX;
        Ok(Road { points, unit, has_line, edges, sides, halves, is_even })
    }
}
