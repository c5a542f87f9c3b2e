//! Laser tag, tested through the core's public interface on a virtual clock.

#[path = "../common/mod.rs"]
mod common;
mod debugging;
mod fairness;
mod files;
mod house;
mod ladder;
mod lessons;
mod opponents;
mod rooms;
mod rules;
mod sensors;
mod shots;
mod support;
mod zones;

/// The page's tests hold the wasm build to the same fixture.
#[test]
fn the_golden_match_is_eventful_and_keeps_its_hash() {
    let summary = botyard_core::tag::golden::run();
    assert!(summary.kills > 0 && summary.items > 0, "{summary:?}");
    let pinned: serde_json::Value =
        serde_json::from_str(include_str!("../fixtures/golden-match.json")).unwrap();
    assert_eq!(serde_json::to_value(summary).unwrap(), pinned);
}

#[test]
fn the_golden_match_for_zones_keeps_its_hash() {
    let summary = botyard_core::tag::golden::run_for_zones();
    assert!(summary.kills > 0 && summary.items > 0, "{summary:?}");
    let pinned: serde_json::Value =
        serde_json::from_str(include_str!("../fixtures/golden-match-zones.json")).unwrap();
    assert_eq!(serde_json::to_value(summary).unwrap(), pinned);
}
