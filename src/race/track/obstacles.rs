//! Cones and barriers on the road: how a file gives them, and where they stand.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Place, Track};
use crate::json::{check_range, read_fields, respelled_object};
use crate::math::{Vec2, angle_of, unit_vector};
use crate::race::rectangle::Rectangle;

pub const MAX_OBSTACLES: usize = 500;
/// The side of a cone's square base, and the thickness of a barrier.
pub const OBSTACLE_WIDTH_M: f64 = 0.6;

/// The shape of an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ObstacleKind {
    Cone,
    /// `angle_deg` is from the road's direction, so 90 lies across the road.
    Barrier {
        length: f64,
        angle_deg: f64,
    },
}

/// Something solid on the road, by the place of its centre.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub s: f64,
    pub d: f64,
}

/// A car or an obstacle, with its place, which tells the levels of a crossing apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    pub outline: Rectangle,
    pub place: Place,
}

impl Solid {
    pub fn of_car(pos: Vec2, heading: f64, place: Place) -> Self {
        Self { outline: Rectangle::of_car(pos, unit_vector(heading)), place }
    }
}

/// An obstacle as JSON has it. The last three fields spare a bot some geometry, and are not read.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ObstacleFields {
    kind: String,
    s: f64,
    #[serde(default)]
    d: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    angle_deg: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pos: Option<Vec2>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heading: Option<f64>,
}

impl ObstacleKind {
    /// The shortest and the longest.
    pub const BARRIER_LENGTHS_M: [f64; 2] = [OBSTACLE_WIDTH_M, 50.0];
    const USUAL_LENGTH_M: f64 = 4.0;
    const ACROSS_DEG: f64 = 90.0;
    pub const USUAL_BARRIER: Self =
        Self::Barrier { length: Self::USUAL_LENGTH_M, angle_deg: Self::ACROSS_DEG };

    pub fn name(self) -> &'static str {
        if self == Self::Cone { "cone" } else { "barrier" }
    }

    fn length_and_angle(self) -> (f64, f64) {
        match self {
            Self::Cone => (OBSTACLE_WIDTH_M, 0.0),
            Self::Barrier { length, angle_deg } => (length, angle_deg),
        }
    }
}

impl Obstacle {
    pub fn new(kind: ObstacleKind, s: f64, d: f64) -> Self {
        Self { kind, s, d }
    }

    /// All that sets it apart from another.
    pub(super) fn numbers(&self) -> [f64; 4] {
        let (length, angle_deg) = self.kind.length_and_angle();
        [self.s, self.d, length, angle_deg]
    }

    fn check(&self, track: &Track) -> Result<(), String> {
        let (length, angle_deg) = self.kind.length_and_angle();
        check_range("s", self.s, 0.0, track.length.ceil())?;
        check_range("d", self.d, -track.half_width(), track.half_width())?;
        check_range(
            "length",
            length,
            ObstacleKind::BARRIER_LENGTHS_M[0],
            ObstacleKind::BARRIER_LENGTHS_M[1],
        )?;
        check_range("angleDeg", angle_deg, -360.0, 360.0)
    }

    fn solid(&self, track: &Track) -> Solid {
        let ((centre, road), (length, angle_deg)) =
            (track.pose(self.s, self.d), self.kind.length_and_angle());
        let forward = road.rotate(unit_vector(angle_deg.to_radians()));
        let outline = Rectangle { centre, forward, half: Vec2::new(length, OBSTACLE_WIDTH_M) / 2.0 };
        Solid { outline, place: track.place_at(self.s, self.d) }
    }
}

impl From<&Obstacle> for ObstacleFields {
    fn from(&Obstacle { kind, s, d }: &Obstacle) -> Self {
        let (length, angle_deg) = (kind != ObstacleKind::Cone).then(|| kind.length_and_angle()).unzip();
        Self { kind: kind.name().into(), s, d, length, angle_deg, width: None, pos: None, heading: None }
    }
}

impl ObstacleFields {
    fn obstacle(&self) -> Result<Obstacle, String> {
        let kind = match self.kind.trim().to_lowercase().as_str() {
            "cone" if self.length.is_some_and(|length| length != OBSTACLE_WIDTH_M) => {
                return Err(format!(
                    "length: a cone is {OBSTACLE_WIDTH_M} m long, and only a barrier can be longer"
                ));
            }
            "cone" => ObstacleKind::Cone,
            "barrier" => ObstacleKind::Barrier {
                length: self.length.unwrap_or(ObstacleKind::USUAL_LENGTH_M),
                angle_deg: self.angle_deg.unwrap_or(ObstacleKind::ACROSS_DEG),
            },
            _ => return Err(format!(r#"kind must be "cone" or "barrier", not {:?}"#, self.kind)),
        };
        Ok(Obstacle { kind, s: self.s, d: self.d })
    }
}

impl Track {
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// The outline of each of [`Self::obstacles`].
    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    /// The same road with these obstacles, in place of any that it had.
    pub fn with_obstacles(mut self, obstacles: Vec<Obstacle>) -> Result<Self, String> {
        check_range("the number of obstacles", obstacles.len() as f64, 0.0, MAX_OBSTACLES as f64)?;
        for (index, obstacle) in obstacles.iter().enumerate() {
            obstacle.check(&self).map_err(|cause| format!("obstacles[{index}].{cause}"))?;
        }
        self.solids = obstacles.iter().map(|obstacle| obstacle.solid(&self)).collect();
        self.obstacles = obstacles;
        Ok(self)
    }

    /// Takes a file's `obstacles`: a list of them, a number to scatter, or an object of `count` and `seed`.
    pub fn with_obstacles_of(self, given: &Value) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct File<T> {
            obstacles: T,
        }
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Scatter {
            count: usize,
            #[serde(default)]
            seed: u64,
        }
        let keys = ["kind", "s", "d", "length", "angleDeg", "count", "seed"];
        let file = |given: &Value| respelled_object(json!({ "obstacles": given }), &keys);
        match given {
            Value::Null => Ok(self),
            Value::Number(count) => self.with_obstacles_of(&json!({ "count": count })),
            Value::Object(_) => {
                let Scatter { count, seed } = read_fields::<File<_>>(file(given)?)?.obstacles;
                self.with_scattered_obstacles(count, seed)
            }
            _ => {
                let listed: Vec<ObstacleFields> = read_fields::<File<_>>(file(given)?)?.obstacles;
                let read = |(index, fields): (usize, &ObstacleFields)| {
                    fields.obstacle().map_err(|cause| format!("obstacles[{index}].{cause}"))
                };
                self.with_obstacles(listed.iter().enumerate().map(read).collect::<Result<_, _>>()?)
            }
        }
    }

    /// `welcome.track.obstacles`, which [`Self::with_obstacles_of`] reads too.
    pub fn obstacles_as_json(&self) -> Value {
        json!(self.declared_obstacles())
    }

    pub(super) fn declared_obstacles(&self) -> Vec<ObstacleFields> {
        let declare = |(obstacle, Solid { outline, .. }): (&Obstacle, &Solid)| ObstacleFields {
            length: Some(2.0 * outline.half.x),
            width: Some(OBSTACLE_WIDTH_M),
            pos: Some(outline.centre),
            heading: Some(angle_of(outline.forward)),
            ..obstacle.into()
        };
        self.obstacles.iter().zip(&self.solids).map(declare).collect()
    }

    /// The index of an obstacle that an outline at `place` overlaps.
    pub fn obstacle_under(&self, outline: &Rectangle, place: Place) -> Option<usize> {
        let reach = outline.half.element_sum() + OBSTACLE_WIDTH_M;
        self.solids.iter().position(|solid| {
            let (centre, near) = (solid.outline.centre, reach + solid.outline.half.x);
            centre.distance_squared(outline.centre) < near * near
                && outline.overlaps(&solid.outline)
                && self.same_level((outline.centre, place), (centre, solid.place))
        })
    }
}
