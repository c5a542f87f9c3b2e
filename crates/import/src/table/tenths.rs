//! Finds out that a table which names no unit is in tenths or hundredths of a metre, as Formula 1's telemetry is.

use super::road::Road;
use super::vocabulary::letters;
use crate::clean::extent;
use crate::report::quote;
use crate::trace::{LikelyScale, Unit};

const DISTANCE_NAMES: [&str; 7] = ["distance", "distancem", "dist", "distm", "lapdistance", "lapdist", "sm"];
/// A thousand could as well be a distance in kilometres.
const PARTS: [(f64, &str); 2] = [(10.0, "tenths"), (100.0, "hundredths")];
/// A distance that was added up from speeds is this far from the path's length at most.
const TOLERANCE: f64 = 0.1;
/// The columns that each source has beside its positions.
const TELEMETRY: [(&str, [&str; 2]); 3] = [
    ("FastF1", ["sessiontime", "source"]),
    ("FastF1", ["ngear", "drs"]),
    ("OpenF1", ["sessionkey", "drivernumber"]),
];
/// Across its box. The smallest Formula 1 circuit is over 7000 in tenths, and the largest under 3000 in metres.
const MIN_EXTENT_IN_TENTHS: f64 = 4000.0;

pub fn scale(road: &Road, names: &[String], columns: &[Vec<f64>]) -> Option<LikelyScale> {
    if road.unit != Unit::Unnamed {
        return None;
    }
    let distances = names.iter().zip(columns).filter(|(name, _)| DISTANCE_NAMES.contains(&&*letters(name)));
    let by_distance = distances.into_iter().find_map(|(name, distances)| {
        // A distance may start again with each lap.
        let legs = road
            .points
            .windows(2)
            .zip(distances.windows(2))
            .map(|(at, s)| (at[0].distance(at[1]), s[1] - s[0]));
        let (drawn, driven) = legs
            .filter(|(leg, step)| !leg.is_nan() && *step >= 0.0)
            .fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let (parts, word) =
            PARTS.into_iter().find(|(parts, _)| (drawn / driven / parts - 1.0).abs() < TOLERANCE)?;
        let reason = format!(
            "The coordinates are {word} of a metre, since the path is {parts} times as long as {} says.",
            quote(name)
        );
        Some(LikelyScale { factor: 1.0 / parts, reason })
    });
    let has = |wanted: &&str| names.iter().any(|name| letters(name) == *wanted);
    let is_large =
        extent(&Vec::from_iter(road.points.iter().copied().filter(|it| !it.is_nan()))) > MIN_EXTENT_IN_TENTHS;
    let by_source =
        TELEMETRY.iter().find(|(_, columns)| columns.iter().all(has)).map(|(source, _)| LikelyScale {
            factor: 0.1,
            reason: format!("The coordinates are tenths of a metre, as {source} gives them."),
        });
    by_distance.or(by_source).filter(|_| is_large)
}
