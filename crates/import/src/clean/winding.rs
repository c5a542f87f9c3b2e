//! Judges a loop by the ground that it goes round, and by how often it does.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{at, corners, loop_length};

const SCAN_LINES: usize = 64;
/// A circuit with a curl in it goes twice round much less of its ground.
const MIN_SHARE_TWICE: f64 = 0.4;
/// Of its length squared. Two straights of 4 km that are 10 m apart enclose 0.0006.
const MIN_AREA_SHARE: f64 = 0.0002;

/// As two laps do, or a road's two edges, however far they drift apart.
pub fn runs_twice_round(lap: &[Vec2]) -> bool {
    let [enclosed, twice] = areas(lap);
    twice > MIN_SHARE_TWICE * enclosed
}

/// Whether it is one line, there and back.
pub fn runs_out_and_back(lap: &[Vec2]) -> bool {
    areas(lap)[0] < MIN_AREA_SHARE * loop_length(lap) * loop_length(lap)
}

/// That the loop goes round at least once, and at least twice.
fn areas(lap: &[Vec2]) -> [f64; 2] {
    let (min, max) = corners(lap.iter().copied());
    let (pitch, mut areas) = ((max.y - min.y) / SCAN_LINES as f64, [0.0; 2]);
    for line in 0..SCAN_LINES {
        let y = min.y + (line as f64 + 0.5) * pitch;
        let legs = (0..lap.len()).map(|n| (lap[n], at(lap, n, 1))).filter(|(a, b)| (a.y < y) != (b.y < y));
        let crossing =
            |(a, b): (Vec2, Vec2)| (a.lerp(b, (y - a.y) / (b.y - a.y)).x, if a.y < y { 1_i32 } else { -1 });
        let mut crossings = Vec::from_iter(legs.map(crossing));
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut turns = 0;
        for pair in crossings.windows(2) {
            turns += pair[0].1;
            areas
                .iter_mut()
                .take(turns.unsigned_abs() as usize)
                .for_each(|area| *area += (pair[1].0 - pair[0].0) * pitch);
        }
    }
    areas
}
