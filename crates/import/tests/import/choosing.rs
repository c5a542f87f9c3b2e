//! Files with several loops, and results that are in doubt.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::loop_length;
use serde_json::{Value, json};

use crate::support::*;

fn stroke(points: &[Vec2], width: u32) -> String {
    format!(r#"<path fill="none" stroke="black" stroke-width="{width}" d="{}"/>"#, pen(points))
}

fn closed(road: &[Vec2]) -> Vec<Vec2> {
    [road, &road[..1]].concat()
}

/// Lines that share their ends.
fn pieces(road: &[Vec2], count: usize) -> Vec<Vec<Vec2>> {
    let (road, size) = (closed(road), road.len().div_ceil(count));
    (0..count).map(|n| road[n * size..road.len().min((n + 1) * size + 1)].to_vec()).collect()
}

fn way(points: &[Vec2], properties: Value) -> Value {
    let places = Vec::from_iter(points.iter().map(|&at| on_earth(at, 7.0)));
    json!({"type": "Feature", "properties": properties, "geometry": {"type": "LineString", "coordinates": places}})
}

fn map(features: Vec<Value>) -> String {
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

#[test]
fn a_drawings_boldest_loop_is_the_track_and_the_others_can_be_chosen() {
    let road = line("sweeper", 4.0);
    let ring_road = Vec::from_iter(line("harbour", 4.0).iter().map(|at| at * 2.0 + 100.0));
    let side_road = Vec::from_iter(ring_road[..ring_road.len() * 2 / 3].iter().map(|at| at * 0.8));
    let halo = stroke(&side_road, 20) + &stroke(&side_road, 8);
    let file = svg(&(halo
        + &stroke(&closed(&ring_road), 1)
        + &stroke(&closed(&road), 12)
        + &stroke(&closed(&road), 3)));
    let alone = read(svg(&stroke(&closed(&road), 12)));
    assert_noted(&alone, "does not say which way");
    assert!(alone.loops.is_empty());

    let import = read(&file);
    assert_eq!(import.track.fingerprint(), alone.track.fingerprint());
    let [other, chosen] = &import.loops[..] else { panic!("{:?}", import.report) };
    assert!(chosen.is_chosen && !other.is_chosen);
    assert!((loop_length(&other.outline) / loop_length(&ring_road) - 1.0).abs() < 0.02);
    let picked = try_with(&file, &format!("path={}", other.number)).unwrap();
    assert_eq!(picked.track.fingerprint(), read(svg(&stroke(&closed(&ring_road), 1))).track.fingerprint());
}

#[test]
fn neither_a_kart_track_nor_a_highlighted_short_layout_takes_the_circuits_place() {
    let road = line("sweeper", 4.0);
    let karts = Vec::from_iter(closed(&line("oval", 4.0)).iter().map(|at| at * 0.3 + 900.0));
    let import = read(map(vec![way(&closed(&road), json!({})), way(&karts, json!({"highway": "raceway"}))]));
    assert!((import.track.length() - loop_length(&road)).abs() < 2.0);
    let (full, short) = (stroke(&closed(&road), 3), stroke(&closed(&road[..road.len() * 2 / 3]), 14));
    assert_eq!(read(svg(&(short + &full))).track.fingerprint(), read(svg(&full)).track.fingerprint());
}

#[test]
fn the_report_lists_every_loop() {
    let oval = closed(&line("oval", 10.0));
    let copy = |n: u32| {
        Vec::from_iter(oval.iter().map(|at| at * (1.0 - f64::from(n) / 20.0) + f64::from(n) * 900.0))
    };
    let import = read(map((0..9).map(|n| way(&copy(n), json!({"name": format!("Layout {n}")}))).collect()));
    assert_eq!(import.loops.len(), 9);
    assert_noted(&import, "9 (“Layout 8”");
}

#[test]
fn a_street_circuit_is_the_loop_that_its_relation_names() {
    let road = line("harbour", 10.0);
    let member = |role: &str| json!({"@relations": [{"role": role, "rel": 1, "reltags": {"type": "circuit", "name": "Streets"}}]});
    let streets = pieces(&road, 6);
    let mut features = Vec::from_iter(streets.iter().rev().map(|it| way(it, member(""))));
    // Streets that go straight on where the circuit turns, and that meet again far away.
    let on = |it: &[Vec2]| [it[it.len() - 1], it[it.len() - 1] * 9.0 - it[it.len() - 2] * 8.0];
    let back = [streets[3][0] * 9.0 - streets[3][1] * 8.0, streets[3][0]];
    features.push(way(
        &[&on(&streets[0])[..], &[Vec2::splat(1500.0)], &back].concat(),
        json!({"highway": "primary"}),
    ));
    features.push(way(
        &[Vec2::new(-50.0, 0.0), Vec2::new(200.0, 5.0), Vec2::new(450.0, 0.0)],
        json!({"highway": "raceway"}),
    ));
    features.push(way(&beside(&road, 20.0)[..30], member("pit_lane")));
    assert_follows(&read(map(features)), &road, 2.0);
}

#[test]
fn a_result_in_doubt_gets_a_warning() {
    let road = line("sweeper", 8.0);
    let warning = |file: String| read(file).report.warnings.join(" ");
    let both_edges = [beside(&road, 14.0), beside(&road, -14.0)].concat();
    assert!(warning(table(&both_edges)).contains("twice round"));

    let [left, right] = [15.0, -15.0].map(|offset| beside(&road, offset));
    let in_turn = left.chunks(8).zip(right.chunks(8)).flat_map(|(left, right)| [left, right].concat());
    assert!(warning(table(&Vec::from_iter(in_turn))).contains("zigzags"));

    let scattered = (0..40)
        .map(|n| way(&Vec::from_iter(road[..15].iter().map(|at| at + f64::from(n + 3) * 400.0)), json!({})));
    assert!(
        warning(map(scattered.chain([way(&closed(&road), json!({}))]).collect()))
            .contains("of the file's points")
    );

    let corners = [
        (0, 0),
        (400, 0),
        (420, 20),
        (430, 50),
        (420, 80),
        (400, 100),
        (380, 200),
        (360, 220),
        (330, 230),
        (300, 220),
    ];
    assert!(warning(table(&corners.map(|(x, y)| Vec2::new(x.into(), y.into())))).contains("no points for"));
}

#[test]
fn no_built_in_circuit_gets_a_warning() {
    for circuit in botyard_core::race::track::circuits::ALL {
        assert_eq!(read(gpx(&line(circuit.name, 15.0))).report.warnings, [""; 0], "{}", circuit.name);
    }
}
