//! The track file, which is also `welcome.track`, and what makes one valid.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{Obstacle, ObstacleFields, Track};
use crate::json::{check_range, read_fields, read_object};
use crate::math::Vec2;

/// Of a track in any format.
pub const MAX_FILE_BYTES: usize = 20_000_000;
pub const MAX_NAME_CHARS: usize = 200;
const MAX_POINTS: usize = 200_000;
pub const MAX_LENGTH_M: f64 = 100_000.0;
/// Room for projected map coordinates.
const MAX_COORDINATE_M: f64 = 1e8;
const MAX_GIVEN_SLOTS: usize = 256;
/// Closer points give no usable direction.
const SAME_POINT_M: f64 = 1e-6;

/// A track's road as JSON has it, before it is checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TrackFile {
    pub name: String,
    #[serde(default = "first_version")]
    pub version: u32,
    pub half_width: f64,
    pub centerline: Vec<Vec2>,
    pub start_finish: usize,
    /// `[x, y, heading]`, from the front of the grid.
    #[serde(default)]
    pub grid_slots: Vec<[f64; 3]>,
}

fn first_version() -> u32 {
    1
}

impl Track {
    /// Reads a track file. An error names the field at fault.
    pub fn from_json(text: &str) -> Result<Self, String> {
        let (file, obstacles) = TrackFile::with_obstacles_from_json(text, None)?;
        Self::try_from(file)?.with_obstacles_of(&obstacles)
    }

    /// `welcome.track`, with a slot for each of `cars`.
    pub(crate) fn declared(&self, cars: usize) -> DeclaredTrack {
        WholeFile { road: self.file_with_grid(cars), obstacles: self.declared_obstacles() }
    }
}

pub(crate) type DeclaredTrack = WholeFile<TrackFile>;

#[derive(Serialize)]
pub(crate) struct WholeFile<Road> {
    #[serde(flatten)]
    road: Road,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    obstacles: Vec<ObstacleFields>,
}

/// As text it is a track file. The link's encoding cannot leave a field out, so there it is a pair.
impl Serialize for Track {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            let obstacles = self.obstacles.iter().map(Into::into).collect();
            WholeFile { road: &self.file, obstacles }.serialize(serializer)
        } else {
            (&self.file, &self.obstacles).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Track {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let track = if deserializer.is_human_readable() {
            Self::from_json(&Value::deserialize(deserializer)?.to_string())
        } else {
            let (file, obstacles) = <(TrackFile, Vec<Obstacle>)>::deserialize(deserializer)?;
            Self::try_from(file).and_then(|road| road.with_obstacles(obstacles))
        };
        track.map_err(D::Error::custom)
    }
}

impl TryFrom<TrackFile> for Track {
    type Error = String;

    fn try_from(mut file: TrackFile) -> Result<Self, String> {
        check_range("the length of name", file.name.chars().count() as f64, 0.0, MAX_NAME_CHARS as f64)?;
        // The least width in which a car can stand at any angle.
        check_range("halfWidth", file.half_width, 2.5, 100.0)?;
        let points = file.centerline.len() as f64;
        check_range("the number of centerline points", points, 3.0, MAX_POINTS as f64)?;
        check_range("startFinish, an index into centerline,", file.start_finish as f64, 0.0, points - 1.0)?;
        check_range("the number of gridSlots", file.grid_slots.len() as f64, 0.0, MAX_GIVEN_SLOTS as f64)?;
        let too_far = |point: &Vec2| !point.is_finite() || point.abs().max_element() > MAX_COORDINATE_M;
        if let Some(index) = file.centerline.iter().position(too_far) {
            return Err(format!("centerline[{index}] is over {MAX_COORDINATE_M} m from the origin"));
        }
        file.drop_repeated_points();
        check_range("the number of distinct centerline points", file.centerline.len() as f64, 3.0, points)?;

        let track = Self::measure(file);
        check_range("the lap's length in metres", track.length.round(), 30.0, MAX_LENGTH_M)?;
        for (index, &[x, y, heading]) in track.file.grid_slots.iter().enumerate() {
            if !heading.is_finite() || track.locate(Vec2::new(x, y)).is_none() {
                return Err(format!("gridSlots[{index}] is not on the road"));
            }
        }
        Ok(track)
    }
}

impl TrackFile {
    /// Reads a track file or a saved `welcome`, whose values are yet to be checked.
    pub fn from_json(text: &str) -> Result<Self, String> {
        Self::with_obstacles_from_json(text, None).map(|(file, _)| file)
    }

    /// The same, and what the file gives for [`Track::with_obstacles_of`]. With a `default_name`, the file
    /// needs no name of its own.
    pub fn with_obstacles_from_json(text: &str, default_name: Option<&str>) -> Result<(Self, Value), String> {
        #[derive(Deserialize)]
        struct Welcome {
            track: TrackFile,
        }
        let keys =
            ["track", "name", "version", "halfWidth", "centerline", "startFinish", "gridSlots", "obstacles"];
        let mut object = read_object(text, &keys)?;
        let is_welcome = object["track"].is_object();
        let track = if is_welcome { &mut object["track"] } else { &mut object };
        if let Some(name) = default_name.filter(|_| track["name"].is_null()) {
            track["name"] = name.into();
        }
        let obstacles = track.get("obstacles").cloned().unwrap_or_default();
        if is_welcome {
            read_fields(object).map(|it: Welcome| (it.track, obstacles))
        } else {
            read_fields(object).map(|file| (file, obstacles))
        }
    }

    /// A track through these points, to the millimetre.
    pub fn through(name: &str, points: &[Vec2], half_width: f64, start_finish: usize) -> Self {
        // Adding zero turns -0 into 0.
        let centerline = points.iter().map(|point| (point * 1000.0).round() / 1000.0 + 0.0).collect();
        Self { name: name.into(), version: 1, half_width, centerline, start_finish, grid_slots: Vec::new() }
    }

    /// People often close a loop by repeating its first point. The geometry is the same without it.
    fn drop_repeated_points(&mut self) {
        let mut kept: Vec<Vec2> = Vec::with_capacity(self.centerline.len());
        let mut line = 0;
        for (index, &point) in self.centerline.iter().enumerate() {
            if kept.last().is_none_or(|last| last.distance(point) > SAME_POINT_M) {
                kept.push(point);
            }
            if index == self.start_finish {
                line = kept.len() - 1;
            }
        }
        while kept.len() > 1 && kept[0].distance(kept[kept.len() - 1]) <= SAME_POINT_M {
            kept.pop();
        }
        self.start_finish = if line < kept.len() { line } else { 0 };
        self.centerline = kept;
    }
}
