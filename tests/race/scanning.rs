//! The fast rays against the exact ones.

use std::f64::consts::TAU;
use std::sync::Arc;

use botyard_core::math::{Vec2, uniform, unit_vector};
use botyard_core::race::track::random::{Difficulty, Seed};
use botyard_core::race::track::{Scanner, Track, circuits};
use proptest::prelude::*;

use crate::support::*;

/// From `places` spots all over the road, in all directions: sparse or dense, and turning either way.
fn assert_scans_as_rays(track: Arc<Track>, places: u64) {
    let scanner = Scanner::new(track.clone());
    for n in 0..places {
        let [along, across, turn] = [0, 1, 2].map(|stream| uniform([n, stream, 0, 0]));
        let slot = track.slot_at(along * track.length(), (2.0 * across - 1.0) * track.half_width());
        let (origin, place) = (slot.body.pos, track.place_at(slot.place.s, slot.place.d));
        let count: i32 = [36, -36, 7, 200, -200][n as usize % 5];
        let directions =
            (0..count.abs()).map(|n| unit_vector(TAU * (turn + f64::from(n)) / f64::from(count)));
        for (direction, metres) in directions.clone().zip(scanner.scan(origin, place, directions, 150.0)) {
            let ray = track.ray(origin, slot.place, direction, 150.0);
            assert!((metres - ray).abs() < 1e-5, "{}: {metres}, not {ray}, at {slot:?}", track.name());
        }
    }
}

#[test]
fn scans_agree_with_rays_on_our_circuits() {
    let random = Difficulty::ALL.map(|difficulty| Arc::new(Seed { number: 3, difficulty }.track()));
    for track in circuits::ALL.iter().map(|circuit| circuit.track()).chain(random).chain([stadium(&[])]) {
        assert_scans_as_rays(track, 600);
    }
}

#[test]
fn a_scan_measures_a_straight_road() {
    let (track, degrees) = (stadium(&[]), [90.0, -90.0, 30.0, 0.0, -150.0_f64]);
    let (slot, scanner) = (track.slot_at(0.0, 4.0), Scanner::new(track.clone()));
    let directions = degrees.into_iter().map(|angle| unit_vector(angle.to_radians()));
    let metres = scanner.scan(slot.body.pos, slot.place, directions, 80.0);
    assert_eq!(Vec::from_iter(metres.map(|it| (it * 1e6).round() / 1e6)), [6.0, 14.0, 12.0, 80.0, 28.0]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    /// Random walks have crossings, spikes, and bends far tighter than the road is wide.
    #[test]
    fn scans_agree_with_rays_on_any_track(
        legs in prop::collection::vec((1.0..5.0_f64, -1.0..1.0_f64), 8..90),
        sharpness in 0.1..3.0_f64,
        half_width in 2.5..12.0,
    ) {
        let (mut point, mut heading) = (Vec2::ZERO, 0.0);
        let points = legs.iter().map(|(length, turn)| {
            heading += turn * sharpness;
            point += unit_vector(heading) * (2.0 + length * length);
            point
        });
        assert_scans_as_rays(track(points.collect(), half_width, &[]), 25);
    }
}
