//! What a drawn or a random track is made from, as a short code for links, drafts and kept tracks.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::random::Seed;
use super::sketch::{MAX_POINTS, PER_METRE, Sketch};
use super::{MAX_NAME_CHARS, MAX_OBSTACLES, ObstacleKind, Track};
use crate::link;
use crate::math::Vec2;

/// The second adds obstacles. A track without any keeps the first, which every release opens.
const VERSIONS: [&str; 2] = ["1", "2"];
const MAX_CODE_CHARS: usize = 32_000;

/// A sketch or a seed, from which the same track can be made again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Recipe {
    Drawn(Sketch),
    Random(Seed),
    /// With this many obstacles, which its number scatters.
    RandomWithObstacles(Seed, usize),
}

/// In postcard's encoding. Lengths are in tenths of a metre.
#[derive(Serialize, Deserialize)]
enum Packed {
    Drawn(PackedSketch),
    Random(Seed),
    RandomWithObstacles(Seed, usize),
    DrawnWithObstacles(PackedSketch, Vec<PackedObstacle>),
}

/// Each step is from the point before, which keeps the numbers short.
#[derive(Serialize, Deserialize)]
struct PackedSketch {
    name: String,
    half_width: u8,
    steps: Vec<IVec2>,
    line: Option<IVec2>,
}

/// Its point, and for a barrier its length and its angle in tenths of a degree.
type PackedObstacle = (IVec2, Option<IVec2>);

fn pack(point: Vec2) -> IVec2 {
    (point * PER_METRE).round().as_ivec2()
}

fn unpack(packed: IVec2) -> Vec2 {
    packed.as_dvec2() / PER_METRE
}

fn pack_obstacle(&(kind, point): &(ObstacleKind, Vec2)) -> PackedObstacle {
    match kind {
        ObstacleKind::Cone => (pack(point), None),
        ObstacleKind::Barrier { length, angle_deg } => {
            (pack(point), Some(pack(Vec2::new(length, angle_deg))))
        }
    }
}

fn unpack_obstacle((point, barrier): PackedObstacle) -> (ObstacleKind, Vec2) {
    let barrier = barrier.map(unpack).map(|it| ObstacleKind::Barrier { length: it.x, angle_deg: it.y });
    (barrier.unwrap_or(ObstacleKind::Cone), unpack(point))
}

impl PackedSketch {
    fn of(Sketch { name, half_width, points, line, .. }: &Sketch) -> Self {
        let step = |last: &mut IVec2, point| Some(point - std::mem::replace(last, point));
        Self {
            name: name.clone(),
            half_width: (half_width * PER_METRE).round() as u8,
            steps: points.iter().copied().map(pack).scan(IVec2::ZERO, step).collect(),
            line: line.map(pack),
        }
    }

    /// `None` if it is past a limit.
    fn unpack(self, obstacles: Vec<PackedObstacle>) -> Option<Sketch> {
        let Self { name, half_width, steps, line } = self;
        let point = |sum: &mut Vec2, step: &IVec2| {
            *sum += step.as_dvec2();
            Some(*sum / PER_METRE)
        };
        let fits = steps.len() <= MAX_POINTS
            && name.chars().count() <= MAX_NAME_CHARS
            && obstacles.len() <= MAX_OBSTACLES;
        fits.then(|| Sketch {
            name,
            half_width: f64::from(half_width) / PER_METRE,
            points: steps.iter().scan(Vec2::ZERO, point).collect(),
            line: line.map(unpack),
            obstacles: obstacles.into_iter().map(unpack_obstacle).collect(),
        })
    }
}

impl Recipe {
    pub fn track(&self) -> Result<Track, String> {
        match self {
            Self::Drawn(sketch) => sketch.track(),
            Self::Random(seed) => Ok(seed.track()),
            Self::RandomWithObstacles(seed, count) => {
                seed.track().with_scattered_obstacles(*count, seed.number)
            }
        }
    }

    pub fn code(&self) -> String {
        let packed = match self {
            Self::Random(seed) => Packed::Random(*seed),
            Self::RandomWithObstacles(seed, count) => Packed::RandomWithObstacles(*seed, *count),
            Self::Drawn(sketch) if sketch.obstacles.is_empty() => Packed::Drawn(PackedSketch::of(sketch)),
            Self::Drawn(sketch) => Packed::DrawnWithObstacles(
                PackedSketch::of(sketch),
                sketch.obstacles.iter().map(pack_obstacle).collect(),
            ),
        };
        let version = VERSIONS[usize::from(!matches!(packed, Packed::Drawn(_) | Packed::Random(_)))];
        format!("{version}-{}", URL_SAFE_NO_PAD.encode(link::encode(&packed)))
    }

    pub fn from_code(code: &str) -> Result<Self, String> {
        const DAMAGED: &str = "its code is damaged or cut short";
        let (version, body) = code.split_once('-').filter(|_| code.len() <= MAX_CODE_CHARS).ok_or(DAMAGED)?;
        if !VERSIONS.contains(&version) {
            return Err(version.parse::<u32>().map_or(DAMAGED, |_| "it is from a newer Botyard").into());
        }
        let bytes = URL_SAFE_NO_PAD.decode(body).map_err(|_| DAMAGED)?;
        let recipe = match link::decode(&bytes).map_err(|_| DAMAGED)? {
            Packed::Random(seed) => Some(Self::Random(seed)),
            Packed::RandomWithObstacles(seed, count) => Some(Self::RandomWithObstacles(seed, count)),
            Packed::Drawn(sketch) => sketch.unpack(Vec::new()).map(Self::Drawn),
            Packed::DrawnWithObstacles(sketch, obstacles) => sketch.unpack(obstacles).map(Self::Drawn),
        };
        recipe.ok_or(DAMAGED.into())
    }

    /// The recipe that a track's file holds or its name gives, unless the track has been edited since.
    pub fn in_file(json: &str, track: &Track) -> Option<Self> {
        #[derive(Deserialize)]
        struct File {
            recipe: String,
        }
        let stated =
            serde_json::from_str(json).ok().and_then(|file: File| Self::from_code(&file.recipe).ok());
        let recipe = stated.or_else(|| Seed::named(track.name())?.ok().map(Self::Random))?;
        (recipe.track().ok()?.fingerprint() == track.fingerprint()).then_some(recipe)
    }
}
