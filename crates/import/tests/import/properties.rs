//! What holds for any input.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::HALF_WIDTH_M;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

/// Whatever a file holds, the outcome is a refusal or a track within the limits.
fn check(file: &[u8], flags: &str) {
    match try_with(file, flags) {
        Ok(import) => {
            assert!(HALF_WIDTH_M.contains(&import.track.half_width()) && !import.report.read.is_empty())
        }
        Err(refusal) => assert!((8..600).contains(&refusal.len()), "{refusal}"),
    }
}

proptest! {
    #![proptest_config(Config { cases: 120, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_path_makes_the_importer_panic(
        points in prop::collection::vec((-4..5_i32, -4..5_i32), 0..40),
        size in select(vec![1e-300, 1e-4, 1.0, 30.0, 1e9]),
        flags in select(vec!["", "close", "length=300 reverse"]),
    ) {
        let points = Vec::from_iter(points.iter().map(|&(x, y)| Vec2::new(x.into(), y.into()) * size));
        check(rows(&points, |_, at| format!("{:e};{:e}", at.x, at.y)).as_bytes(), flags);
        let strokes = rows(&points, |n, at| format!("{}{:e} {:e}", if n % 3 == 0 { "M" } else { "L" }, at.x, at.y));
        check(format!(r#"<svg xmlns="http://www.w3.org/2000/svg"><path d="{strokes}"/></svg>"#).as_bytes(), flags);
    }

    #[test]
    fn no_damage_to_a_file_makes_the_importer_panic(
        is_table: bool,
        edits in prop::collection::vec((any::<Index>(), select(&b"\n\",;. #-e9<x\xff"[..])), 1..12),
    ) {
        let points = line("oval", 20.0);
        let mut file = if is_table { table(&points) } else { gpx(&points) }.into_bytes();
        for (at, byte) in edits {
            *at.get_mut(&mut file) = byte;
        }
        check(&file, "");
    }
}
