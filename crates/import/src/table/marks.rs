//! Tables whose rows are no line to follow, but cones or points that each belong to one side of the road.

use super::road::Road;
use super::vocabulary::letters;
use crate::Notes;
use crate::clean::sides::Sides;
use crate::message::Message;
use crate::report::count;
use crate::trace::Trace;

/// Words that add nothing to a mark. Each comes before any that it contains.
const FILLERS: [&str; 12] = [
    "cones", "cone", "boundary", "bounds", "bound", "border", "edge", "side", "track", "lane", "small",
    "points",
];
/// In a column's name, they say that its lefts and rights are edges, and not bends.
const EDGE_WORDS: [&str; 4] = ["bound", "border", "edge", "side"];
const MIN_MARKED_SHARE: f64 = 0.8;

/// What a word says a point is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Left,
    Right,
    /// Formula Student's rules put these on the left.
    Blue,
    Yellow,
    /// These stand at the timing line.
    BigOrange,
    CarStart,
    /// One that marks no side.
    OtherCone,
    /// A planner's point, or a line down the middle.
    Middle,
}

impl Mark {
    pub fn named(word: &str) -> Option<Self> {
        let letters = Some(word).filter(|it| it.len() < 64).map(letters)?;
        Some(match &*FILLERS.iter().fold(letters, |rest, filler| rest.replace(filler, "")) {
            "left" | "l" | "inner" | "inside" => Self::Left,
            "right" | "r" | "outer" | "outside" => Self::Right,
            "blue" => Self::Blue,
            "yellow" => Self::Yellow,
            "bigorange" | "orangebig" | "largeorange" | "orangelarge" => Self::BigOrange,
            "carstart" => Self::CarStart,
            "orange" | "unknown" => Self::OtherCone,
            "midpoint" | "middle" | "center" | "centre" | "centerline" | "centreline" => Self::Middle,
            _ => return None,
        })
    }

    /// `None` if it marks neither side.
    pub fn is_left(self) -> Option<bool> {
        match self {
            Self::Left | Self::Blue => Some(true),
            Self::Right | Self::Yellow => Some(false),
            _ => None,
        }
    }

    pub fn is_cone(self) -> bool {
        matches!(self, Self::Blue | Self::Yellow | Self::BigOrange)
    }
}

/// The mark of each row.
pub struct Marks {
    rows: Vec<Option<Mark>>,
    /// Whether the table says that its rows are edges. Otherwise a left or a right may be a bend of a centerline.
    are_edges: bool,
    are_cones: bool,
}

impl Marks {
    /// From the first column that is mostly marks. `names` may be empty.
    pub fn find(names: &[String], columns: &[Vec<&str>]) -> Option<Self> {
        columns.iter().enumerate().filter(|(_, cells)| !cells.is_empty()).find_map(|(column, cells)| {
            let sample = cells.iter().step_by(cells.len() / 100 + 1);
            let marked = sample.clone().filter_map(|cell| Mark::named(cell)).count();
            if (marked as f64) < MIN_MARKED_SHARE * sample.count() as f64 {
                return None;
            }
            let (rows, name) = (
                Vec::from_iter(cells.iter().map(|cell| Mark::named(cell))),
                names.get(column).map(|it| letters(it)).unwrap_or_default(),
            );
            let has = |mark: Mark| rows.contains(&Some(mark));
            let are_cones = has(Mark::Blue) && has(Mark::Yellow)
                || has(Mark::BigOrange)
                || has(Mark::CarStart)
                || name.contains("cone");
            let has_sides = has(Mark::Left) && has(Mark::Right);
            let are_edges = are_cones || EDGE_WORDS.iter().any(|word| name.contains(word));
            (are_cones || has_sides).then_some(Self { rows, are_edges, are_cones })
        })
    }

    /// FSDS has columns `left` and `right`, with a 1 in that of the cone's side.
    pub fn of_flags(road: &Road) -> Option<Self> {
        let (right, left) = road.sides.as_ref()?;
        let mark = |flags: (&f64, &f64)| match flags {
            (0.0, 1.0) => Some(Some(Mark::Left)),
            (1.0, 0.0) => Some(Some(Mark::Right)),
            (0.0, 0.0) => Some(None),
            _ => None,
        };
        let rows: Vec<Option<Mark>> = right.iter().zip(left).map(mark).collect::<Option<_>>()?;
        let has_both = [Mark::Left, Mark::Right].iter().all(|mark| rows.contains(&Some(*mark)));
        has_both.then_some(Self { rows, are_edges: true, are_cones: true })
    }

    pub fn are_cones(&self) -> bool {
        self.are_cones
    }

    /// `None` if the rows are a centerline after all.
    pub fn trace(&self, road: &Road, notes: &mut Notes) -> Option<Result<Trace, Message>> {
        let marked = || {
            self.rows
                .iter()
                .zip(&road.points)
                .filter(|it| !it.1.is_nan())
                .filter_map(|(mark, point)| Some(((*mark)?, *point)))
        };
        let mut sides = Sides::default();
        sides.are_cones = self.are_cones;
        for (mark, point) in marked() {
            mark.is_left().into_iter().for_each(|is_left| sides.add(is_left, point));
        }
        for wanted in [Mark::BigOrange, Mark::CarStart] {
            if sides.start.is_empty() {
                sides.start.extend(marked().filter(|it| it.0 == wanted).map(|it| it.1));
            }
        }
        if self.are_edges {
            let unknown = self.rows.iter().filter(|mark| mark.is_none()).count();
            if unknown > 0 {
                notes.changed(format!(
                    "Skipped {} with no side or colour that Botyard knows.",
                    count(unknown, "row")
                ));
            }
            Some(sides.trace(road.unit, notes))
        } else {
            sides.whole_road(road.unit, notes).map(Ok)
        }
    }
}
