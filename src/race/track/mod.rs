//! A track's geometry: a closed centerline of straight segments, and one width.

pub mod circuits;
mod crossings;
mod export;
mod file;
pub(crate) mod grid;
pub mod keeping;
mod obstacles;
pub(crate) mod passages;
mod projection;
pub mod random;
mod rays;
pub mod recipe;
mod scan;
mod scatter;
pub mod shape;
pub mod sketch;
pub mod survey;
mod wall;

use xxhash_rust::xxh64::xxh64;

pub use self::crossings::Crossing;
pub(crate) use self::file::DeclaredTrack;
pub use self::file::{MAX_FILE_BYTES, MAX_LENGTH_M, MAX_NAME_CHARS, TrackFile};
pub use self::grid::Slot;
use self::obstacles::ObstacleFields;
pub use self::obstacles::{MAX_OBSTACLES, OBSTACLE_WIDTH_M, Obstacle, ObstacleKind, Solid};
pub use self::projection::Place;
pub use self::scan::{Cell, Scanner};
use crate::math::Vec2;
use crate::sorting::SharedSort;

/// How far each way along the road [`Track::curvature`] looks, which smooths a polygon's corners.
const CURVATURE_REACH_M: f64 = 5.0;

/// A valid track.
#[derive(Clone, Debug)]
pub struct Track {
    file: TrackFile,
    segments: Vec<Segment>,
    length: f64,
    obstacles: Vec<Obstacle>,
    solids: Vec<Solid>,
}

#[derive(Clone, Copy, Debug)]
struct Segment {
    start: Vec2,
    end: Vec2,
    direction: Vec2,
    length: f64,
    /// The arc length from the timing line to `start`.
    s: f64,
    /// Whether the road round it bends so little that a projection need not look past the nearest segment.
    is_gentle: bool,
}

impl Track {
    /// Measures a file whose points and `start_finish` have been checked.
    fn measure(file: TrackFile) -> Self {
        let points = &file.centerline;
        let mut segments: Vec<Segment> = (0..points.len())
            .map(|index| {
                let (start, end) = (points[index], points[(index + 1) % points.len()]);
                let length = start.distance(end);
                Segment { start, end, direction: (end - start) / length, length, s: 0.0, is_gentle: false }
            })
            .collect();
        let mut length = 0.0;
        let (before_line, after_line) = segments.split_at_mut(file.start_finish);
        for segment in after_line.iter_mut().chain(before_line) {
            segment.s = length;
            length += segment.length;
        }
        projection::mark_gentle(&mut segments, file.half_width);
        Self { file, segments, length, obstacles: Vec::new(), solids: Vec::new() }
    }

    /// The road alone, without its obstacles.
    pub fn file(&self) -> &TrackFile {
        &self.file
    }

    pub fn name(&self) -> &str {
        &self.file.name
    }

    pub fn half_width(&self) -> f64 {
        self.file.half_width
    }

    /// One lap of the centerline, in metres.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// How far `to` lies ahead of `from` along the road, the short way round.
    pub fn ahead(&self, from: f64, to: f64) -> f64 {
        let gap = to - from;
        gap - (gap / self.length).round() * self.length
    }

    /// The point `d` to the left of arc length `s`, which wraps, and the road's direction there.
    pub fn pose(&self, s: f64, d: f64) -> (Vec2, Vec2) {
        let s = self.wrap(s);
        let segment = &self.segments[self.segment_at(s)];
        let direction = segment.direction;
        (segment.start + direction * (s - segment.s) + direction.perp() * d, direction)
    }

    /// The same arc length within the lap.
    pub fn wrap(&self, s: f64) -> f64 {
        // The remainder is slow, and seldom needed.
        if (0.0..self.length).contains(&s) { s } else { s.rem_euclid(self.length) }
    }

    /// The place that a state's `s` and `d` name.
    pub fn place_at(&self, s: f64, d: f64) -> Place {
        let s = self.wrap(s);
        let index = self.segment_at(s);
        // Outside a vertex two segments tie, and a projection takes the lower.
        Place { s, d, segment: if s == self.segments[index].s { index.saturating_sub(1) } else { index } }
    }

    /// The same as [`Self::place_at`] for a place's own `s` and `d`, and most often without a search.
    #[inline]
    pub fn place_as_told(&self, place: Place) -> Place {
        let segment = &self.segments[place.segment];
        let is_inside = segment.s < place.s && place.s < segment.s + segment.length;
        if is_inside { place } else { self.place_at(place.s, place.d) }
    }

    /// Of the centerline round arc length `s`, in 1/m and positive to the left.
    pub fn curvature(&self, s: f64) -> f64 {
        let [before, here, after] =
            [-1.0, 0.0, 1.0].map(|side| self.pose(s + side * CURVATURE_REACH_M, 0.0).0);
        shape::turn(before, here, after) / CURVATURE_REACH_M
    }

    /// The road's direction at a place.
    pub fn direction(&self, place: Place) -> Vec2 {
        self.segments[place.segment].direction
    }

    /// Names the road and its obstacles, so that records follow a renamed track and not an edited one.
    /// Stored records depend on this value, so it must never change.
    pub fn fingerprint(&self) -> String {
        let (before_line, after_line) = self.file.centerline.split_at(self.file.start_finish);
        let road = after_line.iter().chain(before_line).flat_map(Vec2::to_array).chain([self.half_width()]);
        let mut obstacles = Vec::from_iter(self.obstacles.iter().map(Obstacle::numbers));
        obstacles.shared_sort_by(|a, b| a.partial_cmp(b).expect("they have been checked"));
        let numbers = road.chain(obstacles.into_iter().flatten());
        // Adding zero turns -0 into 0.
        let bytes: Vec<u8> = numbers.flat_map(|number| (number + 0.0).to_le_bytes()).collect();
        format!("{:016x}", xxh64(&bytes, 0))
    }

    fn segment_at(&self, s: f64) -> usize {
        let line = self.file.start_finish;
        let wrapped = line > 0 && s >= self.segments[0].s;
        let run = if wrapped { 0..line } else { line..self.segments.len() };
        run.start + self.segments[run].partition_point(|segment| segment.s <= s).saturating_sub(1)
    }
}

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file && self.obstacles == other.obstacles
    }
}
