//! The page's tests hold the wasm build to the same fixture.

#[test]
fn the_golden_race_is_eventful_and_keeps_its_hash() {
    let summary = botyard_core::race::golden::run();
    assert!(summary.contacts > 0 && summary.wall_hits > 0 && summary.black_flags > 0, "{summary:?}");
    let pinned: serde_json::Value =
        serde_json::from_str(include_str!("../fixtures/golden-race.json")).unwrap();
    assert_eq!(serde_json::to_value(summary).unwrap(), pinned);
}
