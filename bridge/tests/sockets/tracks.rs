//! The `track` command, and kept tracks.

use std::fs;
use std::path::Path;

use botyard_core::race::track::{Track, circuits};

use crate::support::*;

const SQUARE: &str = include_str!("../../../tests/fixtures/track-v1.json");

fn oval_table() -> String {
    circuits::named("oval").unwrap().track().to_tumftm_csv()
}

fn track_command(folder: &Path, args: &str) -> (bool, String) {
    run_in(folder, &format!("track {args}"))
}

#[test]
fn import_reports_and_writes_json_or_a_table_and_a_failure_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, written) =
        (folder.path(), |name: &str| fs::read_to_string(folder.path().join(name)).unwrap());
    fs::write(folder.join("Ring\u{1b}.csv"), oval_table()).unwrap();
    fs::write(folder.join("open.csv"), &oval_table()[..4000]).unwrap();

    let (succeeded, report) =
        track_command(folder, "import Ring\u{1b}.csv -o out.json --length 1000 --reverse");
    let parts = [r"Ring\u{1b}", "Read ", "Assumed ", "Changed ", "1000 m long and 26.4", ", clockwise"];
    assert!(succeeded && parts.iter().all(|part| report.contains(part)), "{report}");
    let before = written("out.json");
    assert_eq!(Track::from_json(&before).unwrap().file().centerline.len(), 400);

    let (succeeded, refusal) = track_command(folder, "import open.csv -o out.json");
    assert!(!succeeded && refusal.lines().count() == 1 && refusal.contains("not a loop"), "{refusal}");
    assert_eq!((written("out.json"), fs::read_dir(folder).unwrap().count()), (before, 3));

    assert!(track_command(folder, "import oval -o out.CSV").0);
    assert_eq!(written("out.CSV"), oval_table());
    assert!(track_command(folder, "import out.CSV -o ./out.CSV").1.contains("is the file that was read"));
    assert!(track_command(folder, "import oval -o absent/out.json").1.contains("cannot be written"));
}

#[test]
fn a_ros_map_finds_its_picture_and_two_edges_make_one_track() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let is_road = |x: i32, y: i32| (900..1600).contains(&((x - 50).pow(2) + (y - 50).pow(2)));
    let greys = (0..10_000).map(|n| if is_road(n % 100, n / 100) { 254 } else { 0 });
    fs::create_dir(folder.join("maps")).unwrap();
    fs::write(folder.join("maps/lab.yaml"), "image: /home/car/ring.pgm\nresolution: 0.1\n").unwrap();
    assert!(track_command(folder, "check maps/lab.yaml").1.contains("needs its picture “ring.pgm”"));
    fs::write(folder.join("maps/ring.pgm"), Vec::from_iter(b"P5 100 100 255 ".iter().copied().chain(greys)))
        .unwrap();
    let (succeeded, report) = track_command(folder, "check maps/lab.yaml");
    assert!(succeeded && report.contains("100 by 100 pixels"), "{report}");

    let oval = circuits::named("oval").unwrap().track();
    for (name, offset) in [("left.csv", 4.0), ("right.csv", -4.0)] {
        let points = (0..200).map(|n| oval.pose(oval.length() * f64::from(n) / 200.0, offset).0);
        fs::write(folder.join(name), String::from_iter(points.map(|at| format!("{},{}\n", at.x, at.y))))
            .unwrap();
    }
    assert!(
        track_command(folder, "import left.csv right.csv -o out.json").1.contains("833 m long and 8 m wide")
    );
    assert!(
        track_command(folder, "import left.csv right.csv -o right.csv")
            .1
            .contains("is the file that was read")
    );
}

#[test]
fn check_reports_problems_with_their_places() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("square.json"), SQUARE).unwrap();
    let (succeeded, report) = track_command(folder.path(), "check square.json");
    assert!(succeeded && report.contains("Problem  The bend at 50 m (100, 0) is too tight"), "{report}");
    assert!(track_command(folder.path(), "check figure-eight").1.contains("crosses over"));
}

#[test]
fn a_random_circuit_is_raced_by_its_seed() {
    let bridge = Bridge::start("race --headless --track random:7:hard");
    let track = &bridge.driver("a").next("welcome")["track"];
    assert_eq!((&track["name"], &track["halfWidth"]), (&"random:7:hard".into(), &5.5.into()));
}

#[test]
fn a_converted_file_is_kept_and_races_by_its_name_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Ring.csv");
    fs::write(&path, oval_table()).unwrap();
    let bridge = Bridge::with_data_dir(
        &format!("race --headless --half-width 9 --track {}", path.display()),
        folder.path(),
    );
    bridge.says("Set the half width to 9 m");
    let first = bridge.driver("a").next("welcome")["track"].take();
    drop(bridge);

    let bridge = Bridge::with_data_dir("race --headless --track ring", folder.path());
    assert_eq!(bridge.driver("a").next("welcome")["track"], first);
}

#[test]
fn the_bridges_own_page_alone_keeps_and_removes_tracks() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("secret.json"), SQUARE).unwrap();
    let (bridge, own) = (Bridge::with_data_dir("tag", folder.path()), Some("localhost"));
    for origin in [None, Some("other.example")] {
        assert!(ask(&bridge, "POST /tracks", origin, SQUARE).starts_with("HTTP/1.1 403"));
    }
    assert!(ask(&bridge, "POST /tracks", own, "{}").ends_with("missing field `name`"));
    assert!(ask(&bridge, "GET /tracks", None, "").ends_with("[]"));

    let id = "square-f6400c156ea88771";
    assert!(ask(&bridge, "POST /tracks", own, &SQUARE.replace("square", "../Square")).ends_with(id));
    assert!(ask(&bridge, "GET /tracks", None, "").ends_with(&format!("[\"{id}\"]")));
    assert!(ask(&bridge, &format!("GET /tracks/{id}"), None, "").contains("\"halfWidth\":8"));
    assert!(
        ask(&bridge, &format!("GET /tracks/{id}"), Some("other.example"), "").starts_with("HTTP/1.1 403")
    );
    for request in ["GET /tracks/..%2Fsecret", "DELETE /tracks/..%2Fsecret"] {
        assert!(ask(&bridge, request, own, "").ends_with("no such track is kept"));
    }
    assert!(ask(&bridge, &format!("DELETE /tracks/{id}"), own, "").starts_with("HTTP/1.1 200"));
    assert_eq!(fs::read_dir(folder.path().join("tracks")).unwrap().count(), 0);
}

#[test]
fn a_kept_track_is_changed_under_its_id_and_a_name_opens_the_right_one() {
    let folder = tempfile::tempdir().unwrap();
    let (bridge, own) = (Bridge::with_data_dir("tag", folder.path()), Some("localhost"));
    let track = |name: &str, half_width: u8| {
        let mut file: serde_json::Value = serde_json::from_str(SQUARE).unwrap();
        (file["name"], file["halfWidth"]) = (name.into(), half_width.into());
        file.to_string()
    };
    // An earlier Botyard could keep names that differ in case alone.
    for (id, name, half_width) in [("a", "Old", 3), ("a", "suzuka", 4), ("b", "Suzuka", 5)] {
        assert!(
            ask(&bridge, &format!("PUT /tracks/{id}"), own, &track(name, half_width))
                .starts_with("HTTP/1.1 200")
        );
    }
    assert!(ask(&bridge, "PUT /tracks/..%2Fout", own, SQUARE).ends_with("letters, digits and hyphens"));
    assert!(ask(&bridge, "POST /tracks", own, &track("SUZUKA", 6)).contains("\nsuzuka-2-"));
    for (name, said) in [
        ("Suzuka", "10 m wide"),
        ("suzuka", "8 m wide"),
        ("SUZUKA", "give one of a, b"),
        ("old", "give a file"),
    ] {
        let (_, report) = track_command(folder.path(), &format!("check {name} --data-dir ."));
        assert!(report.contains(said), "{name}: {report}");
    }
}

#[test]
fn line_prints_the_ideal_lap_of_the_chosen_car_and_writes_its_table() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rain.json"), r#"{"car": {"model": "grip", "mu": 0.7}}"#).unwrap();
    let lap_s = |flags: &str| -> f64 {
        let (_, report) = track_command(folder.path(), &format!("line oval -o line.csv {flags}"));
        report.split("takes ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok()).expect(&report)
    };
    let laps = ["--car kinematic", "--car grip", "--venue rain.json"].map(lap_s);
    assert!(laps[0] < 14.0 && (20.0..22.74).contains(&laps[1]) && laps[2] > 25.0, "{laps:?}");
    assert!(fs::read_to_string(folder.path().join("line.csv")).unwrap().starts_with("# s_m; x_m; y_m;"));
}
