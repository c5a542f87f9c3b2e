use std::f64::consts::TAU;

use botyard_core::math::{uniform, unit_vector};
use botyard_core::race::track::random::{Difficulty, Seed};
use botyard_core::race::track::{TrackFile, circuits};

use super::*;

const RANGE_M: f64 = 150.0;

/// A random walk has crossings, spikes, and bends far tighter than the road is wide.
fn scribble(seed: u64) -> Option<Track> {
    let draw = |n, stream| uniform([seed, n, stream, 0]);
    let (mut point, mut heading) = (Vec2::ZERO, 0.0);
    let points = (0..8 + seed % 80).map(|n| {
        heading += (2.0 * draw(n, 0) - 1.0) * 3.0 * draw(0, 1);
        point += unit_vector(heading) * (3.0 + 24.0 * draw(n, 2) * draw(n, 2));
        point
    });
    TrackFile::through("", &Vec::from_iter(points), 2.5 + 9.5 * draw(0, 3), 0).try_into().ok()
}

/// Each with the number of places to try it from.
fn tracks() -> impl Iterator<Item = (Arc<Track>, u64)> {
    let random = Difficulty::ALL.map(|difficulty| Arc::new(Seed { number: 3, difficulty }.track()));
    let circuits = circuits::ALL.iter().map(|circuit| circuit.track()).chain(random);
    circuits.map(|track| (track, 200)).chain((0..300).filter_map(scribble).map(|track| (track.into(), 10)))
}

/// All over the road and in all directions: sparse or dense, and turning either way.
fn look(track: &Track, n: u64) -> (Eye, Directions) {
    let [along, across, turn] = [0, 1, 2].map(|stream| uniform([n, stream, 0, 0]));
    let slot = track.slot_at(along * track.length(), (2.0 * across - 1.0) * track.half_width());
    let place = track.place_at(slot.place.s, slot.place.d);
    let count: i32 = [19, -36, 1, 7, 150, -150, 0][n as usize % 7];
    let directions = (0..count.abs()).map(|n| unit_vector(TAU * f64::from(n) / f64::from(count)));
    (
        Eye { pos: slot.body.pos, place, forward: unit_vector(TAU * turn) },
        Directions::new(directions.collect()),
    )
}

/// Those that this processor has.
fn instruction_sets() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [Some(Level::baseline())];
    lesser.into_iter().flatten().chain([best]).collect()
}

#[test]
fn a_scan_agrees_with_the_exact_rays() {
    let mut room = Vec::new();
    for (track, places) in tracks() {
        let scanner = BatchScanner::new(track.clone());
        for (eye, directions) in (0..places).map(|n| look(&track, n)) {
            let readings = scanner.scan(&eye, &directions, RANGE_M, &mut room);
            assert_eq!(readings.len(), directions.units().len());
            for (&direction, metres) in directions.units().iter().zip(&*readings) {
                let exact = track.ray(eye.pos, eye.place, eye.forward.rotate(direction), RANGE_M);
                assert!(
                    (metres - exact).abs() < 1e-5,
                    "{}: {metres}, not {exact}, from {eye:?}",
                    track.name()
                );
            }
        }
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let sum_of_bits = |level: Level| {
        let (mut sum, mut room) = (0_u64, Vec::new());
        for (track, places) in tracks().take(40) {
            let scanner = BatchScanner { level, ..BatchScanner::new(track.clone()) };
            for (eye, directions) in (0..places).map(|n| look(&track, n)) {
                let readings = scanner.scan(&eye, &directions, RANGE_M, &mut room);
                sum = readings
                    .iter()
                    .fold(sum, |sum, metres| sum.rotate_left(1).wrapping_add(metres.to_bits()));
            }
        }
        sum
    };
    // Pinned, so that a processor of another kind is held to the same bits too.
    for level in instruction_sets() {
        assert_eq!(sum_of_bits(level), 10_965_158_971_083_683_454, "{level:?}");
    }
}
