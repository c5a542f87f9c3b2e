//! The page's tests hold the wasm build to the same fixtures, and Python's tests hold the package to the second.

use botyard_core::race::golden::{Summary, run, run_with_grip};

fn assert_pinned(summary: &Summary, fixture: &str) {
    assert_eq!(
        serde_json::to_value(summary).unwrap(),
        serde_json::from_str::<serde_json::Value>(fixture).unwrap()
    );
}

#[test]
fn the_golden_race_is_eventful_and_keeps_its_hash() {
    let summary = run();
    assert!(summary.contacts > 0 && summary.wall_hits > 0 && summary.black_flags > 0, "{summary:?}");
    assert_pinned(&summary, include_str!("../fixtures/golden-race.json"));
}

#[test]
fn so_does_the_golden_race_with_grip() {
    let summary = run_with_grip();
    assert!(summary.contacts > 0 && summary.wall_hits > 0, "{summary:?}");
    assert_pinned(&summary, include_str!("../fixtures/golden-race-grip.json"));
}
