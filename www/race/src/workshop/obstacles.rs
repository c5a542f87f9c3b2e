//! What the editor does to a sketch's cones and barriers.

use std::str::FromStr;

use botyard_core::math::{Vec2, seen_from};
use botyard_core::race::track::sketch::{Sketch, snap};
use botyard_core::race::track::{MAX_OBSTACLES, ObstacleKind, Track};

/// An empty field is 0.
pub fn typed_number<T: FromStr + Default>(name: &str, typed: &str) -> Result<T, String> {
    let refusal = |_| format!("{name} is a whole number from 0 up, not “{typed}”");
    if typed.trim().is_empty() { Ok(T::default()) } else { typed.trim().parse().map_err(refusal) }
}

/// A track's obstacles as a sketch holds them, for a sketch whose origin is the track's point `origin`.
pub fn sketched(track: &Track, origin: Vec2) -> Vec<(ObstacleKind, Vec2)> {
    let solids = track.obstacles().iter().zip(track.solids());
    solids.map(|(obstacle, solid)| (snapped(obstacle.kind), snap(solid.outline.centre - origin))).collect()
}

/// The index of the obstacle that is nearest to a point, if that is within `reach` of its outline.
pub fn nearest(track: &Track, at: Vec2, reach: f64) -> Option<usize> {
    let gaps = track.solids().iter().map(|solid| {
        let seen = seen_from(solid.outline.forward, at - solid.outline.centre);
        (seen.abs() - solid.outline.half).max(Vec2::ZERO).length()
    });
    gaps.enumerate()
        .filter(|(_, gap)| *gap < reach)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}

/// Returns its index, unless the sketch is full.
pub fn add(sketch: &mut Sketch, kind: ObstacleKind, at: Vec2) -> Option<usize> {
    let index = Some(sketch.obstacles.len()).filter(|count| *count < MAX_OBSTACLES)?;
    sketch.obstacles.push((kind, snap(at)));
    Some(index)
}

pub fn scatter(sketch: &mut Sketch, count: &str, seed: &str) -> Result<(), String> {
    let (count, seed) = (typed_number("The number of obstacles", count)?, typed_number("The seed", seed)?);
    let scattered = sketch
        .track()?
        .with_scattered_obstacles(count, seed)
        .map_err(|cause| format!("Too many: {cause}"))?;
    sketch.obstacles = sketched(&scattered, Vec2::ZERO);
    Ok(())
}

/// A length or an angle that is out of range changes nothing.
pub fn shape_barrier(sketch: &mut Sketch, index: usize, [length, angle_deg]: [f64; 2]) -> Result<(), String> {
    let [shortest, longest] = ObstacleKind::BARRIER_LENGTHS_M;
    if !(shortest..=longest).contains(&length) || !angle_deg.is_finite() {
        return Err(format!(
            "A barrier has a length from {shortest} to {longest} m, and an angle in degrees"
        ));
    }
    sketch.obstacles[index].0 =
        snapped(ObstacleKind::Barrier { length, angle_deg: angle_deg.rem_euclid(180.0) });
    Ok(())
}

/// As a link stores it.
fn snapped(kind: ObstacleKind) -> ObstacleKind {
    let ObstacleKind::Barrier { length, angle_deg } = kind else { return kind };
    let [length, angle_deg] = snap(Vec2::new(length, angle_deg)).to_array();
    ObstacleKind::Barrier { length, angle_deg }
}
