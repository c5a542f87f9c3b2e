//! What a drawn or a random track is made from, as a short code for links, drafts and kept tracks.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::random::Seed;
use super::sketch::{MAX_POINTS, PER_METRE, Sketch};
use super::{MAX_NAME_CHARS, Track};
use crate::link;
use crate::math::Vec2;

const VERSION: &str = "1";
const MAX_CODE_CHARS: usize = 16_000;

/// A sketch or a seed, from which the same track can be made again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Recipe {
    Drawn(Sketch),
    Random(Seed),
}

/// Version 1, in postcard's encoding. Lengths are in tenths of a metre.
#[derive(Serialize, Deserialize)]
enum Packed {
    /// Each step is from the point before, which keeps the numbers short.
    Drawn {
        name: String,
        half_width: u8,
        steps: Vec<IVec2>,
        line: Option<IVec2>,
    },
    Random(Seed),
}

impl Recipe {
    pub fn track(&self) -> Result<Track, String> {
        match self {
            Self::Drawn(sketch) => sketch.track(),
            Self::Random(seed) => Ok(seed.track()),
        }
    }

    pub fn code(&self) -> String {
        let pack = |point: Vec2| (point * PER_METRE).round().as_ivec2();
        let packed = match self {
            Self::Random(seed) => Packed::Random(*seed),
            Self::Drawn(Sketch { name, half_width, points, line }) => {
                let step = |last: &mut IVec2, point| Some(point - std::mem::replace(last, point));
                Packed::Drawn {
                    name: name.clone(),
                    half_width: (half_width * PER_METRE).round() as u8,
                    steps: points.iter().copied().map(pack).scan(IVec2::ZERO, step).collect(),
                    line: line.map(pack),
                }
            }
        };
        format!("{VERSION}-{}", URL_SAFE_NO_PAD.encode(link::encode(&packed)))
    }

    pub fn from_code(code: &str) -> Result<Self, String> {
        const DAMAGED: &str = "its code is damaged or cut short";
        let (version, body) = code.split_once('-').filter(|_| code.len() <= MAX_CODE_CHARS).ok_or(DAMAGED)?;
        if version != VERSION {
            return Err(version.parse::<u32>().map_or(DAMAGED, |_| "it is from a newer Botyard").into());
        }
        let bytes = URL_SAFE_NO_PAD.decode(body).map_err(|_| DAMAGED)?;
        match link::decode(&bytes).map_err(|_| DAMAGED)? {
            Packed::Random(seed) => Ok(Self::Random(seed)),
            Packed::Drawn { name, steps, .. }
                if steps.len() > MAX_POINTS || name.chars().count() > MAX_NAME_CHARS =>
            {
                Err(DAMAGED.into())
            }
            Packed::Drawn { name, half_width, steps, line } => {
                let point = |sum: &mut Vec2, step: &IVec2| {
                    *sum += step.as_dvec2();
                    Some(*sum / PER_METRE)
                };
                Ok(Self::Drawn(Sketch {
                    name,
                    half_width: f64::from(half_width) / PER_METRE,
                    points: steps.iter().scan(Vec2::ZERO, point).collect(),
                    line: line.map(|line| line.as_dvec2() / PER_METRE),
                }))
            }
        }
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
