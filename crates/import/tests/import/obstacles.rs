//! Obstacles through an import.

use crate::support::*;

const FILE: &str = include_str!("../../../../tests/fixtures/track-obstacles-v1.json");

#[test]
fn a_tracks_own_obstacles_stay_on_their_spots_when_it_is_scaled_or_reversed() {
    let given = read(FILE).track;
    assert_eq!(given.to_json(None), botyard_core::race::track::Track::from_json(FILE).unwrap().to_json(None));
    for (flags, scale) in [("reverse", 1.0), ("scale=1.5", 1.5)] {
        let changed = try_with(FILE, flags).unwrap().track;
        assert_eq!(changed.solids().len(), 2);
        for (before, after) in given.solids().iter().zip(changed.solids()) {
            assert!(
                after.outline.centre.abs_diff_eq(before.outline.centre * scale, 1e-6),
                "{flags}: {after:?}"
            );
            assert!(after.outline.forward.perp_dot(before.outline.forward).abs() < 1e-9);
        }
    }
}

#[test]
fn flags_scatter_them_on_any_file() {
    let oval = table(&line("oval", 3.0));
    let [first, second] =
        [1, 2].map(|seed| try_with(&oval, &format!("obstacles=5 obstacle-seed={seed}")).unwrap());
    assert_noted(&first, "Scattered 5 obstacles from the seed 1.");
    assert!(first.track.obstacles().len() == 5 && first.track.obstacles() != second.track.obstacles());
    assert!(try_with(FILE, "obstacles=0").unwrap().track.obstacles().is_empty());
    assert_refused(&oval, "obstacles=99", &["--obstacles: a lap of", "not 99"]);
    assert_refused(&oval, "obstacle-seed=1", &["--obstacle-seed needs --obstacles"]);
}
