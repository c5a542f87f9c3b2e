//! Track and venue files.

use botyard_core::race::settings::Settings;
use botyard_core::race::track::{Track, circuits};

const TRACK: &str = include_str!("../fixtures/track-v1.json");
const VENUE: &str = include_str!("../fixtures/venue-v1.json");

#[test]
fn a_version_1_track_opens_and_keeps_its_board() {
    let track = Track::from_json(TRACK).unwrap();
    assert_eq!((track.name(), track.length(), track.grid_slot(0).place.s), ("square", 400.0, 390.0));
    assert_eq!(track.fingerprint(), "f6400c156ea88771");
}

#[test]
fn the_built_in_circuits_keep_their_boards() {
    let boards = circuits::ALL.iter().map(|circuit| circuit.track().fingerprint());
    assert_eq!(
        Vec::from_iter(boards).join(" "),
        "a10527ff288f94a1 71547ff45e8f61f2 5e93585e45de90f5 653bdf079bc70a2d 254ff15fd2da1447 d3711a84def4f1b6"
    );
}

#[test]
fn a_track_as_people_type_it_is_the_same_track() {
    let clean = Track::from_json(TRACK).unwrap();
    for (written, typed) in [
        ("halfWidth", "half_width"),
        ("centerline", "CenterLine"),
        ("\"startFinish\": 1", "\"startFinish\": 1.0"),
        ("\n", "\r\n\r\n"),
        ("[0, 100]]", "[0, 100], [0, 0]]"),
        ("[100, 0],", "[100, 0], [100.0, 0],"),
        ("\"version\": 1,", "\"comment\": \"mine\","),
    ] {
        assert_eq!(Track::from_json(&TRACK.replace(written, typed)).as_ref(), Ok(&clean), "{typed}");
    }
}

#[test]
fn a_broken_track_names_the_cause() {
    for (written, broken, cause) in [
        ("\"halfWidth\": 8", "\"halfWidth\": 0", "halfWidth must be from 2.5 to 100"),
        ("\"halfWidth\": 8,", "", "missing field `halfWidth`"),
        ("\"startFinish\": 1", "\"startFinish\": 5", "startFinish"),
        ("[100, 100]", "[100, \"far\"]", "centerline[3]"),
        ("[100, 100]", "[100, 1e30]", "centerline[3]"),
        ("[40, 2, 0]", "[40, 50, 0]", "gridSlots[0] is not on the road"),
        ("]]\n}", "]],\n}", "line 8"),
    ] {
        let error = Track::from_json(&TRACK.replace(written, broken)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_version_1_venue_opens() {
    let mut settings = Settings::default();
    settings.read_venue_file(VENUE).unwrap();
    assert_eq!((settings.seed, settings.rules.capacity, settings.rules.stall_seconds), (5, 2, 5.0));
    let sensors = settings.setup.sensors;
    assert_eq!(
        (sensors.v2v.range, sensors.v2v.rate_hz, sensors.v2v.noise.unwrap().vel),
        (Some(80.0), 10.0, 0.2)
    );
    assert_eq!(sensors.raycast.unwrap().angles_deg, [-90.0, 0.0, 90.0]);
}

#[test]
fn an_unknown_or_impossible_setting_names_its_field_and_changes_nothing() {
    for (written, broken, field) in [
        ("\"rateHz\": 10", "\"rateHz\": 60", "sensors.v2v.rateHz"),
        ("\"rateHz\"", "\"rate\"", "sensors.v2v.rate"),
        ("\"range\": 80", "\"range\": -1", "sensors.v2v.range"),
        ("\"pos\": 0.5", "\"pos\": \"some\"", "sensors.v2v.noise.pos"),
        ("[-90, 0, 90]", "[]", "sensors.raycast.anglesDeg"),
        ("\"capacity\": 2", "\"capacity\": 0", "rules.capacity"),
        ("\"seed\": 5", "\"seed\": 0.5", "expected a whole number"),
        ("\"seed\"", "\"speed\"", "speed"),
        ("\"version\": 1", "\"version\": 2", "version"),
    ] {
        let mut settings = Settings::default();
        let error = settings.read_venue_file(&VENUE.replace(written, broken)).unwrap_err();
        assert!(error.contains(field), "{error}");
        assert_eq!(settings, Settings::default());
    }
}
