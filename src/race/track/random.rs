//! Random circuits: a short tour of scattered corners, each rounded. People hand seeds round and set records
//! on them, so the circuit that a seed gives must never change.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::shape::{self, at};
use super::{Track, TrackFile};
use crate::math::{Vec2, uniform, unit_vector};

/// Room for the grid and a run to the first bend.
const MIN_MAIN_STRAIGHT_M: f64 = 130.0;
/// The grass between two stretches of road.
const MIN_VERGE_M: f64 = 6.0;
const ARC_STEPS: u32 = 256;

/// How long, narrow and winding a random circuit is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Easy,
    #[default]
    Medium,
    Hard,
}

/// Names one circuit, as `random:7` or `random:7:hard`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed {
    pub number: u64,
    pub difficulty: Difficulty,
}

struct Character {
    corners: Range<f64>,
    /// The box that the corners lie in, and the least distance between two.
    field: Vec2,
    spacing: f64,
    radii: Range<f64>,
    half_width: f64,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard"][self as usize]
    }

    fn character(self) -> Character {
        let (corners, field, spacing, radii, half_width) = match self {
            Self::Easy => (6.0..10.0, [600.0, 380.0], 130.0, 40.0..110.0, 10.0),
            Self::Medium => (11.0..16.0, [640.0, 400.0], 90.0, 20.0..75.0, 7.5),
            Self::Hard => (19.0..26.0, [660.0, 420.0], 60.0, 10.0..40.0, 5.5),
        };
        Character { corners, field: field.into(), spacing, radii, half_width }
    }
}

impl FromStr for Difficulty {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| format!("the difficulty is easy, medium or hard, not “{text}”"))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "random:{}", self.number)?;
        if self.difficulty == Difficulty::default() {
            Ok(())
        } else {
            write!(out, ":{}", self.difficulty.name())
        }
    }
}

impl Seed {
    /// `None` if the text does not ask for a random circuit at all.
    pub fn named(text: &str) -> Option<Result<Self, String>> {
        let mut parts = text.splitn(3, ':');
        parts.next().filter(|word| word.eq_ignore_ascii_case("random"))?;
        Some(Self::typed(parts.next().unwrap_or_default(), parts.next()))
    }

    pub fn typed(number: &str, difficulty: Option<&str>) -> Result<Self, String> {
        let refusal = |_| format!("the seed is a whole number from 0 up, as in random:7, not “{number}”");
        let difficulty = difficulty.map_or(Ok(Difficulty::default()), str::parse)?;
        Ok(Self { number: number.trim().parse().map_err(refusal)?, difficulty })
    }

    /// It has no crossing, no overlap, and no bend under its difficulty's radius.
    pub fn track(self) -> Track {
        (0..).find_map(|attempt| self.attempt(attempt)).expect("the attempts do not run out")
    }

    fn attempt(self, attempt: u64) -> Option<Track> {
        let (character, mut draws) = (self.difficulty.character(), 0..);
        let mut between = |range: &Range<f64>| {
            let key = [self.number, self.difficulty as u64, attempt, draws.next().unwrap_or_default()];
            range.start + (range.end - range.start) * uniform(key)
        };
        let (count, mut corners) = (between(&character.corners) as usize, Vec::<Vec2>::new());
        for _ in 0..10 * count {
            let corner = Vec2::new(between(&(0.0..1.0)), between(&(0.0..1.0))) * character.field;
            if corners.len() < count && corners.iter().all(|it| it.distance(corner) >= character.spacing) {
                corners.push(corner);
            }
        }
        untangle(&mut corners);
        let radii: Vec<f64> = corners.iter().map(|_| between(&character.radii)).collect();
        let centerline = shape::resample(&round_off(&corners, &radii, character.radii.start)?);

        let (name, line) = (self.to_string(), shape::straightest(&centerline));
        let with_half_width =
            |metres| Track::try_from(TrackFile::through(&name, &centerline, metres, line)).ok();
        let with_verges = with_half_width(character.half_width + MIN_VERGE_M / 2.0)?;
        let survey = with_verges.survey();
        (survey.crossings.is_empty() && survey.overlaps.is_empty())
            .then(|| with_half_width(character.half_width))?
    }
}

/// Reverses parts of a loop for as long as that shortens it, which leaves no crossing.
fn untangle(corners: &mut [Vec2]) {
    let count = corners.len();
    let shortens = |corners: &[Vec2], (from, to): (usize, usize)| {
        let (a, b, c, d) = (corners[from], corners[from + 1], corners[to], at(corners, to, 1));
        a.distance(c) + b.distance(d) < a.distance(b) + c.distance(d) - 1e-6
    };
    let pairs = || (0..count).flat_map(|from| (from + 2..count).map(move |to| (from, to)));
    while let Some((from, to)) = pairs().find(|&pair| shortens(corners, pair)) {
        corners[from + 1..=to].reverse();
    }
}

/// Replaces each corner with an arc, smaller than wished where the legs are short. `None` if one would be
/// under `min_radius`, or no main straight is left.
fn round_off(corners: &[Vec2], wished_radii: &[f64], min_radius: f64) -> Option<Vec<Vec2>> {
    let (turns, mut path) = (shape::turns(corners), Vec::new());
    for (index, (&corner, &turn)) in corners.iter().zip(&turns).enumerate() {
        let (entry, exit) = (corner - at(corners, index, -1), at(corners, index, 1) - corner);
        let cut_per_metre = libm::tan(turn.abs() / 2.0);
        // A kink gets a long sweep.
        let wished = wished_radii[index] / turn.abs().clamp(0.3, 1.0);
        let radius = wished.min(0.48 * entry.length().min(exit.length()) / cut_per_metre);
        if radius < min_radius {
            return None;
        }
        let inward = entry.normalize().perp() * radius.copysign(turn);
        let centre = corner - entry.normalize() * radius * cut_per_metre + inward;
        let point =
            |step: u32| centre - unit_vector(turn * f64::from(step) / f64::from(ARC_STEPS)).rotate(inward);
        path.extend((0..=ARC_STEPS).map(point));
    }
    path.windows(2).any(|leg| leg[0].distance(leg[1]) >= MIN_MAIN_STRAIGHT_M).then_some(path)
}
