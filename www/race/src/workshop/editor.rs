//! What the pointer and the controls do to a draft. Places are in metres.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{self, HALF_WIDTH_M};
use botyard_core::race::track::sketch::{MAX_POINTS, PER_METRE, Sketch, snap};
use botyard_core::race::track::{MAX_LENGTH_M, ObstacleKind, Track};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::draft::{Draft, Step};
use super::{freehand, obstacles};

/// How near a press must come to a point.
const REACH_PIXELS: f64 = 16.0;
const COPY_TOLERANCE_M: f64 = 0.75;
const MIN_LENGTH_M: f64 = 100.0;

/// What the pointer does in the editor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    #[default]
    Sketch,
    Points,
    Line,
    Cones,
    Barriers,
}

impl Tool {
    /// What a click on the road adds.
    fn obstacle(self) -> Option<ObstacleKind> {
        match self {
            Self::Cones => Some(ObstacleKind::Cone),
            Self::Barriers => Some(ObstacleKind::USUAL_BARRIER),
            Self::Sketch | Self::Points | Self::Line => None,
        }
    }
}

/// One use of the editor's controls.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Edit {
    Tool(Tool),
    Undo,
    Redo,
    New,
    Reverse,
    /// This and the next two act on obstacles with a tool for those.
    RemovePoint,
    /// Selects the point this many places on.
    Select(isize),
    /// In pixels, with y up.
    Nudge([f64; 2]),
    /// In metres. It is not a step of its own until `commit`, so that a slider makes one.
    Width(f64),
    Length(f64),
    /// The selected barrier's length and angle.
    Barrier([f64; 2]),
    /// The number of obstacles and their seed, as typed.
    Scatter([String; 2]),
    Commit,
}

/// A draft, with the tool in hand and the point or the obstacle that is selected.
#[derive(Default)]
pub struct Editor {
    pub draft: Draft,
    pub tool: Tool,
    pub selected: Option<usize>,
    pub stroke: Vec<Vec2>,
    /// From the pointer to the point that it holds.
    grip: Vec2,
}

impl Editor {
    pub fn of(draft: Draft) -> Self {
        let mut editor = Self { draft, ..Self::default() };
        editor.pick_tool();
        editor
    }

    pub fn sketch(&self) -> &Sketch {
        &self.draft.now.sketch
    }

    pub fn selected_obstacle(&self) -> Option<usize> {
        self.selected.filter(|_| self.tool.obstacle().is_some())
    }

    /// Its length and its angle.
    pub fn selected_barrier(&self) -> Option<[f64; 2]> {
        match self.sketch().obstacles[self.selected_obstacle()?].0 {
            ObstacleKind::Barrier { length, angle_deg } => Some([length, angle_deg]),
            _ => None,
        }
    }

    /// `pixel` is the size of one in metres. An edit that is refused changes nothing.
    pub fn apply(&mut self, edit: Edit, pixel: f64) -> Result<(), String> {
        let (barrier, on_obstacles) =
            (self.selected_barrier().and(self.selected), self.tool.obstacle().is_some());
        let Step { sketch, picture, .. } = &mut self.draft.now;
        let count = if on_obstacles { sketch.obstacles.len() } else { sketch.points.len() };
        match edit {
            Edit::Tool(tool) => {
                self.selected.take_if(|_| tool.obstacle().is_some() != on_obstacles);
                self.tool = tool;
            }
            Edit::Undo | Edit::Redo => {
                self.draft.travel(if matches!(edit, Edit::Undo) { -1 } else { 1 });
                let tool = self.tool;
                self.pick_tool();
                // Whoever takes a cone back is still placing cones.
                self.tool = if on_obstacles && self.sketch().points.len() >= 3 { tool } else { self.tool };
            }
            Edit::New => self.start(Step::default()),
            Edit::Reverse => {
                sketch.line = sketch.line.or_else(|| timing_line(sketch));
                sketch.points.reverse();
                self.selected = None;
            }
            Edit::RemovePoint if on_obstacles => {
                self.selected.take().into_iter().for_each(|index| _ = sketch.obstacles.remove(index));
            }
            Edit::RemovePoint => drop(self.selected.take().map(|index| sketch.points.remove(index))),
            Edit::Select(offset) => {
                let next = self.selected.map_or(0, |index| index as isize + offset);
                self.selected = next.checked_rem_euclid(count as isize).map(|index| index as usize);
            }
            Edit::Nudge(pixels) => {
                let by = Vec2::from(pixels) * pixel.max(1.0 / PER_METRE);
                self.selected_point().into_iter().for_each(|point| *point = snap(*point + by));
            }
            Edit::Width(metres) => {
                sketch.half_width = half_width(metres / 2.0);
                return Ok(());
            }
            // A slip of the keyboard must not shrink the points onto each other.
            Edit::Length(metres) if !(MIN_LENGTH_M..MAX_LENGTH_M).contains(&metres) => {
                return Err(format!(
                    "“Lap length” must be a number of metres, from {MIN_LENGTH_M} to under {MAX_LENGTH_M}"
                ));
            }
            Edit::Length(metres) => {
                let scale = metres / sketch.track()?.length();
                sketch
                    .points
                    .iter_mut()
                    .chain(&mut sketch.line)
                    .chain(sketch.obstacles.iter_mut().map(|(_, point)| point))
                    .for_each(|point| *point = snap(*point * scale));
                picture
                    .iter_mut()
                    .for_each(|it| (it.centre, it.height) = (it.centre * scale, it.height * scale));
            }
            Edit::Barrier(shape) => {
                barrier.map_or(Ok(()), |index| obstacles::shape_barrier(sketch, index, shape))?
            }
            Edit::Scatter([count, seed]) => {
                obstacles::scatter(sketch, &count, &seed)?;
                self.selected = None;
            }
            Edit::Commit => {}
        }
        self.draft.commit();
        Ok(())
    }

    /// Replaces the draft, in a step that can be undone.
    pub fn start(&mut self, step: Step) {
        self.draft.now = step;
        self.draft.commit();
        self.pick_tool();
    }

    /// Whether the press takes hold of anything. If not, dragging pans.
    pub fn grab(&mut self, at: Vec2, pixel: f64) -> bool {
        let (sketch, reach) = (&mut self.draft.now.sketch, REACH_PIXELS * pixel);
        let on_road = sketch.nearest_leg(at).filter(|(_, away)| *away < reach.max(sketch.half_width));
        match self.tool {
            Tool::Sketch => self.stroke = vec![at],
            Tool::Line if on_road.is_some() => sketch.line = Some(snap(at)),
            Tool::Line => return false,
            Tool::Points => {
                let point =
                    shape::nearest(&sketch.points, at).filter(|&it| sketch.points[it].distance(at) < reach);
                let Some(index) = point.or_else(|| insert(sketch, on_road?.0 + 1, at)) else { return false };
                (self.selected, self.grip) = (Some(index), sketch.points[index] - at);
            }
            Tool::Cones | Tool::Barriers => {
                let Ok(track) = sketch.track() else { return false };
                let held = obstacles::nearest(&track, at, reach / 2.0);
                self.selected =
                    held.or_else(|| obstacles::add(sketch, on_road.and(self.tool.obstacle())?, at));
                self.grip = held.map_or(Vec2::ZERO, |index| track.solids()[index].outline.centre - at);
                return self.selected.is_some();
            }
        }
        true
    }

    pub fn drag(&mut self, to: Vec2) {
        let held_at = snap(to + self.grip);
        match self.tool {
            Tool::Sketch => self.stroke.push(to),
            Tool::Line => self.draft.now.sketch.line = Some(snap(to)),
            Tool::Points | Tool::Cones | Tool::Barriers => {
                self.selected_point().into_iter().for_each(|it| *it = held_at)
            }
        }
    }

    pub fn release(&mut self, pixel: f64) {
        let stroke = std::mem::take(&mut self.stroke);
        if let Some(path) = freehand::tidy(&stroke, pixel) {
            let Step { sketch, kept_as, .. } = &mut self.draft.now;
            sketch.follow(&path, freehand::TOLERANCE_PIXELS * pixel);
            (sketch.line, sketch.obstacles, *kept_as) = (None, Vec::new(), None);
            self.pick_tool();
        } else if let Some(&at) = stroke.first().filter(|_| self.sketch().points.is_empty()) {
            self.tool = Tool::Points;
            self.tap(at);
        }
        self.draft.commit();
    }

    /// A second finger came down, so the first was the start of a pinch.
    pub fn cancel(&mut self) {
        (self.stroke, self.selected) = (Vec::new(), None);
        self.draft.travel(0);
    }

    /// Off the road, a tap adds a point. It follows a selected last point, so that a row of taps lays out a loop.
    pub fn tap(&mut self, at: Vec2) {
        let sketch = &mut self.draft.now.sketch;
        if self.tool == Tool::Points {
            let last = self.selected.filter(|index| index + 1 == sketch.points.len());
            let after = last.or_else(|| Some(sketch.nearest_leg(at)?.0));
            self.selected = insert(sketch, after.map_or(0, |index| index + 1), at);
            self.draft.commit();
        }
    }

    pub fn hint(&self) -> &'static str {
        match (self.tool, self.sketch().points.len()) {
            (Tool::Sketch, 0) => "Draw a loop in one stroke, or click to place its points one by one.",
            (Tool::Sketch, _) => "Draw a new loop in one stroke. It replaces this one.",
            (Tool::Cones | Tool::Barriers, ..3) => "Obstacles need a road. Draw one with Sketch or Points.",
            (_, ..3) => "Click to place points, in the direction of travel. A loop needs three.",
            (Tool::Points, _) => "Drag a point, or pull a new one out of the road. Drag the grass to pan.",
            (Tool::Line, _) => "Click the road where the timing line should be.",
            (Tool::Cones, _) => "Click the road to place a cone. Drag an obstacle to move it.",
            (Tool::Barriers, _) => "Click the road to place a barrier. Drag an obstacle to move it.",
        }
    }

    fn selected_point(&mut self) -> Option<&mut Vec2> {
        let (index, sketch) = (self.selected?, &mut self.draft.now.sketch);
        Some(if self.tool.obstacle().is_some() {
            &mut sketch.obstacles[index].1
        } else {
            &mut sketch.points[index]
        })
    }

    fn pick_tool(&mut self) {
        self.selected = None;
        self.tool = if self.sketch().points.is_empty() { Tool::Sketch } else { Tool::Points };
    }
}

/// A sketch that follows a track which was not drawn.
pub fn copy_of(track: &Track) -> Sketch {
    let (mut sketch, points) = (Sketch::default(), &track.file().centerline);
    // Map coordinates are too large for a link.
    let origin = if points[0].length() > MAX_LENGTH_M { points[0] } else { Vec2::ZERO };
    sketch.follow(&Vec::from_iter(points.iter().map(|point| point - origin)), COPY_TOLERANCE_M);
    sketch.name = format!("{} edited", String::from_iter(track.name().chars().take(100)));
    (sketch.half_width, sketch.line) =
        (half_width(track.half_width()), Some(snap(track.pose(0.0, 0.0).0 - origin)));
    sketch.obstacles = obstacles::sketched(track, origin);
    sketch
}

fn half_width(metres: f64) -> f64 {
    ((metres * PER_METRE).round() / PER_METRE).max(*HALF_WIDTH_M.start()).min(*HALF_WIDTH_M.end())
}

fn timing_line(sketch: &Sketch) -> Option<Vec2> {
    Some(snap(sketch.track().ok()?.pose(0.0, 0.0).0))
}

fn insert(sketch: &mut Sketch, index: usize, at: Vec2) -> Option<usize> {
    (sketch.points.len() < MAX_POINTS).then(|| sketch.points.insert(index, snap(at))).map(|()| index)
}
