//! The formats other than tables.

use botyard_core::math::Vec2;
use botyard_core::race::track::{Track, shape};
use serde_json::{Value, json};

use crate::support::*;

const OWN: &str = include_str!("../../../../tests/fixtures/track-v1.json");

fn places(points: &[Vec2], longitude: f64) -> Value {
    json!(Vec::from_iter(points.iter().map(|&point| on_earth(point, longitude))))
}

fn collection(geometries: &[(&str, &str, Value)]) -> String {
    let feature = |(name, kind, coordinates): &(&str, &str, Value)| json!({"type": "Feature", "properties": {"Name": name}, "geometry": {"type": kind, "coordinates": coordinates}});
    json!({"type": "FeatureCollection", "features": Vec::from_iter(geometries.iter().map(feature))})
        .to_string()
}

fn npy(kind: &str, fortran: &str, shape: &str, data: Vec<u8>) -> Vec<u8> {
    let header = format!(
        "{:<117}\n",
        format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': ({shape}), }}")
    );
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &data].concat()
}

#[test]
fn our_own_json_and_a_saved_welcome_are_raced_exactly_as_given() {
    let track = Track::from_json(OWN).unwrap();
    for file in [OWN.into(), format!(r#"{{"type": "welcome", "carId": 1, "track": {OWN}}}"#)] {
        let import = read(file);
        assert!(import.track == track && !import.converted);
    }
}

#[test]
fn a_flag_changes_our_own_json_in_that_way_alone() {
    let track = try_with(OWN, "length=600 reverse").unwrap().track;
    assert_eq!((track.length(), track.half_width(), track.file().centerline.len()), (600.0, 12.0, 5));
    assert_eq!(track.pose(0.0, 0.0), (Vec2::new(75.0, 0.0), Vec2::NEG_X));
    let track = try_with(OWN, "half-width=4").unwrap().track;
    assert_eq!(
        (track.half_width(), &track.file().centerline),
        (4.0, &Track::from_json(OWN).unwrap().file().centerline)
    );
}

#[test]
fn degrees_become_true_metres_also_across_the_date_line() {
    let points = line("highlands", 8.0);
    for longitude in [7.0, -0.003, 179.995] {
        let import = read(collection(&[("Hill", "LineString", places(&points, longitude))]));
        assert!((import.track.length() - shape::loop_length(&line("highlands", 1.0))).abs() < 1.5);
        assert!(miss_in_shape(&import.track, &points) < 0.6, "{longitude}");
        assert_eq!((import.track.name(), turning(&import.track)), ("Hill", 1));
    }
}

#[test]
fn a_map_in_pieces_with_a_pit_lane_and_a_dead_end_gives_the_circuit() {
    let points = line("sweeper", 8.0);
    let closed = [&points[..], &points[..1]].concat();
    let piece = |name, points: &[Vec2]| (name, "LineString", places(points, 7.0));
    let backwards = Vec::from_iter(closed[40..=70].iter().rev().copied());
    let pit_lane = [points[0], points[4] + Vec2::Y * 25.0, points[12] + Vec2::Y * 25.0, points[16]];
    let straight_on = [points[16], points[16] + (points[16] - points[15]) * 9.0];
    let import = read(collection(&[
        piece("Back", &closed[70..]),
        piece("Pit lane", &pit_lane),
        piece("Escape", &straight_on),
        piece("Start", &closed[..=16]),
        piece("Esses", &backwards),
        piece("Bend", &closed[16..=40]),
        (
            "Site",
            "Polygon",
            json!([places(&Vec::from_iter(line("oval", 9.0).iter().map(|at| at * 3.0 - 90.0)), 7.0)]),
        ),
        ("Tower", "Point", json!([7.0, 50.0])),
    ]));
    assert!(miss_in_shape(&import.track, &points) < 0.5);
    assert_eq!((import.track.name(), turning(&import.track)), ("sample", 1));
    assert_noted(&import, "Joined 4 lines");
}

#[test]
fn an_outline_gives_the_line_between_its_edges_and_their_distance() {
    let points = line("sweeper", 4.0);
    let edges = json!([places(&beside(&points, -7.0), 7.0), places(&beside(&points, 7.0), 7.0)]);
    let track = read(collection(&[("Road", "Polygon", edges)])).track;
    assert!(miss_in_shape(&track, &points) < 0.3 && (track.half_width() - 7.0).abs() < 0.05);
}

#[test]
fn of_several_circuits_the_longest_is_taken_and_a_flag_takes_another() {
    let file = collection(&[
        ("Oval", "LineString", places(&line("oval", 5.0), -80.0)),
        ("Hill", "LineString", places(&line("highlands", 5.0), 7.0)),
    ]);
    let import = read(&file);
    assert_eq!(import.track.name(), "Hill");
    assert_noted(&import, "2 (“Oval”");
    assert_eq!(try_with(&file, "path=2").unwrap().track.name(), "Oval");
    assert_refused(&file, "path=3", &["--path must be from 1 to 2"]);
}

#[test]
fn gpx_gives_its_track_or_route_and_never_its_labels() {
    let (points, track) = (line("harbour", 3.0), gpx(&line("harbour", 3.0)));
    let route = track
        .replace("<trkseg>", "")
        .replace("</trkseg>", "")
        .replace("trkpt", "rtept")
        .replace("trk>", "rte>");
    let halves = track.splitn(200, '\n').collect::<Vec<_>>();
    let in_segments = format!("{}</trkseg><trkseg>{}", halves[..199].join("\n"), halves[199]);
    for file in [&track, &route, &in_segments] {
        let track = read(file).track;
        assert!(miss_in_shape(&track, &points) < 0.3 && track.name() == "Lap" && turning(&track) == -1);
    }
    assert_refused(track.replacen("lat=\"50", "lat=\"150", 1), "", &["line 1", "no place on Earth"]);
}

#[test]
fn a_drawing_gives_its_circuit_with_y_up_whatever_else_it_shows() {
    let points = line("figure-eight", 3.0);
    let backwards = Vec::from_iter(points[..=30].iter().rev().copied());
    let parts =
        [pen(&backwards), pen(&points[30..300]), pen(&[&points[300..], &points[..1]].concat())].concat();
    let furniture =
        r#"<rect width="900" height="900"/><circle r="9"/><path d="M0 0H9000V1Z" display="none"/>"#;
    for body in [
        format!(r#"<path d="{}Z"/>"#, pen(&points)),
        format!(r#"<path d="{}Z" fill="none"/>"#, pen(&points)),
        format!(r#"<circle r="700"/><path d="{}Z"/>"#, pen(&points)),
        format!(
            r#"<path d="M-90 90H900L500-99L900-700H-90Z"/><path d="{}Z" fill="none" stroke="red"/>"#,
            pen(&points)
        ),
        format!(
            r#"{furniture}<g transform="scale(2)"><path d="{parts}"/><path d="{parts}" stroke="red"/></g>"#
        ),
    ] {
        let track = try_with(svg(&body), "length=1500").unwrap().track;
        assert!(miss_in_shape(&track, &points) < 0.6 && (track.length() - 1500.0).abs() < 0.5);
        let own = &track.file().centerline;
        let left_lobe = |points: &[Vec2]| {
            let west = shape::nearest(points, Vec2::NEG_X * 1e6).unwrap();
            shape::turns(points)[west.saturating_sub(9)..west + 9].iter().sum::<f64>().signum()
        };
        assert_eq!((left_lobe(own), track.crossings().len()), (left_lobe(&points), 1));
        assert_house_laps_cleanly(&track);
    }
}

#[test]
fn a_drawing_is_sized_for_the_car_and_starts_on_a_straight() {
    let import = read(svg(r#"<path d="M9 0a1 1 0 0 1 0 2H1a1 1 0 0 1 0-2z"/>"#));
    assert_noted(&import, "no scale");
    assert!((import.track.length() - 800.0).abs() < 1.0 && turning(&import.track) == -1);
    assert!([-90.0, 0.0, 60.0].iter().all(|&s| import.track.pose(s, 0.0).1.x.abs() > 0.999));
}

#[test]
fn an_array_is_read_in_any_order_and_precision() {
    let (centre, count) = (line("oval", 8.0), line("oval", 8.0).len());
    let edges = [centre.clone(), beside(&centre, 8.0), beside(&centre, -8.0)];
    let cell = |row: usize, column: usize| edges[column / 2][row][column % 2] / 20.0;
    let by_rows =
        || (0..count).flat_map(|row| (0..6).map(move |column| (row, column))).map(|(r, c)| cell(r, c));
    let by_columns =
        || (0..6).flat_map(|column| (0..count).map(move |row| (row, column))).map(|(r, c)| cell(r, c));
    let (tall, wide) = (format!("{count}, 6"), format!("6, {count}"));
    for file in [
        npy("<f8", "False", &tall, by_rows().flat_map(f64::to_le_bytes).collect()),
        npy(">f4", "True", &tall, by_columns().flat_map(|it| (it as f32).to_be_bytes()).collect()),
        npy("<f8", "False", &wide, by_columns().flat_map(f64::to_le_bytes).collect()),
        json!(Vec::from_iter(Vec::from_iter(by_rows()).chunks(6))).to_string().into_bytes(),
    ] {
        let import = read(file);
        assert_noted(&import, "Scaled by 20");
        assert!(miss(&import.track, &centre) < 0.2 && import.track.half_width() == 8.0);
    }
}

#[test]
fn a_file_that_holds_no_track_is_refused_with_the_cause() {
    let road = line("sweeper", 4.0);
    let outline = Vec::from_iter(
        beside(&road, 9.0).into_iter().skip(4).chain(beside(&road, -9.0).into_iter().skip(4).rev()),
    );
    let nested = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    for (file, cause) in [
        (Vec::new(), "empty"),
        (b"Dear diary".into(), "no rows of numbers"),
        (b"PK\x03\x04".into(), "zip archive"),
        (b"\x89PNG".into(), "trace over"),
        (b"<html/>".into(), "XML of the kind “html”"),
        (b"<kml/>".into(), "no path"),
        (br#"<params name="A" type="trackdef"/>"#.into(), "TORCS"),
        (
            br#"<!DOCTYPE params [<!ENTITY a SYSTEM "a.xml">]><params type="trackdef">&a;</params>"#.into(),
            "TORCS",
        ),
        (br#"<osm><relation><tag k="type" v="lanelet"/></relation></osm>"#.into(), "Lanelet2"),
        (b"<osm/>".into(), "as GeoJSON"),
        (b"<OpenDRIVE/>".into(), "OpenDRIVE"),
        (b"<gpx><trk>".into(), "not valid XML"),
        (b"<gpx/>".into(), "no track"),
        (br#"{"name": "x""#.into(), "not valid JSON"),
        (br#"{"type": "Point", "coordinates": [7, 50]}"#.into(), "no loop"),
        (format!("// Mine\n{OWN}").into(), "before its opening brace"),
        (br#"[{"a": 1, "b": 2}]"#.into(), "bare list"),
        (br#"{"elements": []}"#.into(), "Overpass"),
        (br#"{"waypoints": [[1, 2]]}"#.into(), "bare list"),
        (svg(&format!(r#"<path d="{}Z"/>"#, pen(&outline))).into(), "outline of a road"),
        (svg("").into(), "no loop"),
        (svg(&nested("<g>", "</g>")).into(), "nested"),
        (format!("<gpx>{}</gpx>", nested("<a>", "</a>")).into(), "no track"),
        (format!(r#"{{"coordinates": {}}}"#, nested("[", "]")).into(), "not valid"),
        (npy("<f8", "False", "99999999999, 99999", Vec::new()), "cut short"),
        (npy("<f8", "False", "10, 2", vec![0; 100]), "damaged"),
        (npy("<f8", "False", "12,", vec![0; 96]), "shape"),
        (npy("|O", "False", "6, 2", vec![0; 96]), "astype"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{".into(), "damaged"),
        (vec![b'1'; 20_000_001], "larger than 20 MB"),
    ] {
        assert_refused(file, "", &[cause]);
    }
}

#[test]
fn a_track_file_without_a_name_takes_its_files() {
    let mut file: Value = serde_json::from_str(OWN).unwrap();
    file.as_object_mut().unwrap().remove("name").unwrap();
    for file in [json!({"type": "welcome", "track": file}), file] {
        let track = read(file.to_string()).track;
        assert_eq!((track.name(), track.fingerprint()), ("sample", read(OWN).track.fingerprint()));
    }
}

#[test]
fn members_of_other_names_leave_a_json_file_what_it_is() {
    let geojson = json!({"type": "LineString", "coordinates": places(&line("sweeper", 9.0), 7.0)});
    let own: Value = serde_json::from_str(OWN).unwrap();
    for (file, member) in [(&geojson, "track"), (&geojson, "centerline"), (&own, "features")] {
        let mut with_member = file.clone();
        with_member[member] = "Sweeper".into();
        assert!(read(with_member.to_string()).track == read(file.to_string()).track, "{member}");
    }
}

#[test]
fn web_mercator_is_known_by_each_of_its_names() {
    // At 60 degrees north, its units are half a metre.
    let points = line("sweeper", 9.0);
    let projected = Vec::from_iter(points.iter().map(|point| point * 2.0 + Vec2::new(1e6, 8_399_738.0)));
    for (crs, scale) in [
        (json!({"name": "urn:ogc:def:crs:EPSG::3857"}), 1.0),
        (json!({"name": "http://www.opengis.net/def/crs/EPSG/0/3857"}), 1.0),
        (json!({"name": "EPSG:900913"}), 1.0),
        (json!({"code": 3857}), 1.0),
        (json!({"name": "EPSG:25832"}), 2.0),
    ] {
        let file = json!({"type": "LineString", "crs": {"properties": crs}, "coordinates": projected});
        let length = read(file.to_string()).track.length();
        assert!((length / shape::loop_length(&points) - scale).abs() < 0.01, "{crs}: {length}");
    }
}
