//! Roads that a file gives by their two sides: cones, edges and widths.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::loop_length;
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

/// Blue and yellow cones, 3.5 m apart across a road a fifth of the line's size, each a little out of place.
fn cones(road: &[Vec2]) -> [Vec<Vec2>; 2] {
    [(8.75, 4), (-8.75, 5)].map(|(offset, stride)| {
        let edge = beside(road, offset).into_iter().step_by(stride).enumerate();
        edge.map(|(n, at)| at / 5.0 + Vec2::new(noise(n), noise(n + 999)) * 0.1).collect()
    })
}

/// The same points in another order.
fn shuffled(points: &[Vec2]) -> Vec<Vec2> {
    let mut numbered = Vec::from_iter(points.iter().copied().enumerate());
    numbered.sort_by(|a, b| noise(a.0).total_cmp(&noise(b.0)));
    numbered.into_iter().map(|(_, at)| at).collect()
}

fn cone_rows([blue, yellow]: &[Vec<Vec2>; 2], start: Vec2, rest: [&str; 2]) -> String {
    let tagged = |tag: &str, points: &[Vec2], rest| {
        rows(points, |_, at| format!("{tag},{:.3},{:.3}{rest}", at.x, at.y))
    };
    tagged("yellow", yellow, rest[1])
        + &tagged("blue", blue, rest[0])
        + &tagged("big_orange", &[start], rest[0])
}

fn eufs(cones: &[Vec<Vec2>; 2], start: Vec2) -> String {
    "tag,x,y,direction,x_variance,y_variance,xy_covariance\n".to_string()
        + &cone_rows(cones, start, [",0,0.01,0.01,0"; 2])
}

fn fssim([blue, yellow]: &[Vec<Vec2>; 2], start: Vec2) -> String {
    let list = |points: &[Vec2]| rows(points, |_, at| format!("- - {:.3}\n  - {:.3}", at.x, at.y));
    format!(
        "cones_left:\n{}cones_orange: []\ncones_right:\n{}tk_device:\n{}",
        list(blue),
        list(yellow),
        list(&[start])
    )
}

fn pacsim([blue, yellow]: &[Vec<Vec2>; 2], start: Vec2) -> String {
    let list = |points: &[Vec2]| {
        rows(points, |_, at| format!("  - position: [{:.3}, {:.3}, 0]\n    class: unknown", at.x, at.y))
    };
    format!(
        "track:\n  version: 1.0\n  left:\n{}  right:\n{}  time_keeping:\n{}",
        list(blue),
        list(yellow),
        list(&[start])
    )
}

#[test]
fn every_kind_of_cone_file_gives_the_road_between_the_cones() {
    let road = line("sweeper", 4.0);
    let (cones, start) = (cones(&road), road[100] / 5.0);
    let import = read(eufs(&cones, start));
    assert_follows(&import, &road, 1.5);
    assert_noted(&import, "Scaled by 4.");
    assert!(
        (import.track.half_width() - 7.0).abs() < 0.2
            && import.track.pose(0.0, 0.0).0.distance(start * 4.0) < 3.0
    );
    assert_house_laps_cleanly(&import.track);

    let fsds = "cone_type,X,Y,Z,right,left\n".to_string() + &cone_rows(&cones, start, [",0,0,1", ",0,1,0"]);
    for file in [
        eufs(&cones.each_ref().map(|side| shuffled(side)), start),
        eufs(&cones, start).replace(',', ";").replace('.', ","),
        eufs(&cones, start).replace(',', "\t"),
        cone_rows(&cones, start, [",0,0.01,0.01,0"; 2]),
        fsds,
        fssim(&cones, start),
        pacsim(&cones, start),
        {
            let file = pacsim(&cones, start);
            let (left, right) = file.split_once("  right:\n").unwrap();
            left.replace("unknown", "blue").replace("  left:", "  left: []\n  right: []\n  unknown:")
                + &right.replacen("unknown", "yellow", cones[1].len())
        },
    ] {
        assert_eq!(read(&file).track.fingerprint(), import.track.fingerprint(), "{file:.200}");
        assert_case_and_line_ends_do_not_matter(&file);
    }
    assert_noted(&read(eufs(&cones, start).replacen("blue", "bleu", 1)), "Skipped 1 row with no side");
    let [blue, yellow] = cones;
    assert_eq!(turning(&read(eufs(&[yellow, blue], start)).track), -turning(&import.track));
}

#[test]
fn a_cone_of_the_wrong_colour_gets_a_warning() {
    let [mut blue, mut yellow] = cones(&line("oval", 4.0));
    yellow.push(blue.remove(5));
    assert!(read(eufs(&[blue, yellow], Vec2::ZERO)).report.warnings[0].contains("wrong colour"));
}

#[test]
fn cones_that_make_no_road_are_refused_with_the_cause() {
    let straight = [1.5, -1.5].map(|y| Vec::from_iter((0..20).map(|n| Vec2::new(f64::from(n) * 4.0, y))));
    assert_refused(eufs(&straight, Vec2::ZERO), "", &["cones enclose no loop"]);
    let oval = cones(&line("oval", 4.0));
    let colourless = eufs(&oval, Vec2::ZERO).replace("blue", "unknown").replace("yellow", "unknown");
    assert_refused(colourless, "", &["0 cones on the left"]);
    assert_refused("cones_left:\n- [1, 2]\n- oops\ncones_right: []\n", "", &["entry 2 of “cones_left”"]);
    assert_refused("cones_left:\n- [1, 2\ncones_right: []\n", "", &["not valid YAML"]);
}

#[test]
fn sides_past_a_limit_are_refused() {
    let nested = format!("left: {}{}\nright: []\n", "[".repeat(100_000), "]".repeat(100_000));
    let aliases = String::from_iter((1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)));
    assert_refused(nested, "", &["YAML"]);
    assert_refused(format!("a0: &a0 [1]\n{aliases}left: [*a39]\nright: []\n"), "", &["YAML"]);
    assert_refused(format!("left: []\nright: []\n#{}", "x".repeat(5_000_000)), "", &["more than 5 MB"]);
    let many = vec![[0, 0]; 100_001];
    assert_refused(json!({"left": many, "right": many}).to_string(), "", &["over 200000 points"]);
}

#[test]
fn the_pieces_of_two_boundaries_give_the_road_between_them() {
    let road = line("sweeper", 5.0);
    let [left, right] = [5.0, -5.0].map(|offset| beside(&road, offset));
    let piece = |side: &str, points: &[Vec2]| {
        rows(points, |_, at| format!("7,{side},{:.9},{:.9}", on_earth(at, 7.0).y, on_earth(at, 7.0).x))
    };
    let pieces = left
        .chunks(30)
        .zip(right.chunks(30))
        .rev()
        .map(|(left, right)| piece("left", left) + &piece("right", right));
    let file = "lanelet_id,boundary_type,latitude,longitude\n".to_string() + &String::from_iter(pieces);
    let import = read(&file);
    assert_follows(&import, &road, 0.5);
    assert!((import.track.half_width() - 5.0).abs() < 0.1);
    assert_refused(String::from_iter(file.split_inclusive('\n').take(200)), "", &["edges enclose no loop"]);
}

#[test]
fn a_column_of_left_and_right_bends_leaves_a_centerline_as_it_is() {
    let road = line("switchback", 5.0);
    let labelled = rows(&road, |n, at| format!("{:.4},{:.4},{}", at.x, at.y, ["left", "right"][n / 20 % 2]));
    assert_eq!(
        read(format!("x_m,y_m,turn\n{labelled}")).track.fingerprint(),
        read(table(&road)).track.fingerprint()
    );
}

#[test]
fn a_line_that_is_far_off_the_middle_gives_way_to_the_middle() {
    let road = line("sweeper", 4.0);
    let [left, right, racing] = [6.0, -6.0, -4.0].map(|offset| beside(&road, offset));
    let borders = rows(&racing, |n, at| {
        format!("{},{},{},{},{},{}", left[n].x, left[n].y, right[n].x, right[n].y, at.x, at.y)
    });
    let in_degrees =
        rows(&racing, |_, at| format!("{:.9},{:.9},2,10", on_earth(at, 7.0).x, on_earth(at, 7.0).y));
    for file in [
        format!("left_border_x,left_border_y,right_border_x,right_border_y,pos_x,pos_y\n{borders}"),
        format!(
            "x_m,y_m,w_tr_right_m,w_tr_left_m\n{}",
            rows(&racing, |_, at| format!("{},{},2,10", at.x, at.y))
        ),
        format!("lon,lat,right,left\n{in_degrees}"),
    ] {
        let import = read(&file);
        assert!((import.track.length() - loop_length(&road)).abs() < 2.0, "{file:.100}");
        assert_noted(&import, "midway between the edges");
    }
    let nearly_even =
        format!("x_m,y_m,right,left\n{}", rows(&road, |_, at| format!("{:.4},{:.4},5,7", at.x, at.y)));
    assert_eq!(read(nearly_even).track.file().centerline, read(table(&road)).track.file().centerline);
}

#[test]
fn edges_in_json_give_the_road_between_them() {
    let road = line("sweeper", 4.0);
    let [left, right] = [5.0, -5.0].map(|offset| beside(&road, offset));
    let axis = |points: &[Vec2], axis: usize| Vec::from_iter(points.iter().map(|at| at[axis]));
    // Each edge has its own start and its own number of points.
    let sparse = Vec::from_iter(right.iter().copied().cycle().skip(40).take(right.len()).step_by(2));
    for file in [
        json!({"X": axis(&road, 0), "Y": axis(&road, 1), "X_i": axis(&left, 0), "Y_i": axis(&left, 1), "X_o": axis(&right, 0), "Y_o": axis(&right, 1)}),
        json!({"inner_x": axis(&sparse, 0), "inner_y": axis(&sparse, 1), "outer_x": axis(&left, 0), "outer_y": axis(&left, 1)}),
        json!({"left": left, "right": sparse}),
    ] {
        let import = read(file.to_string());
        assert_follows(&import, &road, 0.5);
        assert!((import.track.half_width() - 5.0).abs() < 0.1);
        assert_case_and_line_ends_do_not_matter(&format!("{file:#}"));
    }
    assert_refused(r#"{"x": [1, 2, 3], "y": [1, 2]}"#, "", &["“x” has 3 values, and “y” has 2"]);
}

#[test]
fn two_files_of_edges_give_the_road_between_them() {
    for (circuit, write) in [("figure-eight", table as fn(&[Vec2]) -> String), ("sweeper", gpx)] {
        let road = line(circuit, 4.0);
        let left = write(&beside(&road, 5.0));
        let right = write(&Vec::from_iter(beside(&road, -5.0).into_iter().rev().step_by(2)));
        let import =
            together(&[("ring_left.txt", left.as_bytes()), ("ring_right.txt", right.as_bytes())]).unwrap();
        assert_follows(&import, &road, 0.5);
        assert!((import.track.half_width() - 5.0).abs() < 0.1 && import.track.name() == "ring");
    }
    let [oval, sweeper] = ["oval", "sweeper"].map(|name| table(&line(name, 4.0)));
    let refusal =
        |other: &str| together(&[("a.csv", oval.as_bytes()), ("b.csv", other.as_bytes())]).unwrap_err();
    assert!(refusal(&sweeper).contains("not the two edges"));
    assert!(refusal(&oval).contains("the same line"));
    assert!(refusal("").contains("in “b.csv”, it is empty"));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_sides_of_any_circuit_give_that_circuit(seed in 0..1000_u64, edits in damage()) {
        let road = random_line(seed, 4.0);
        let cones = cones(&road).map(|side| shuffled(&side));
        let edges = json!({"left": beside(&road, 6.0), "right": beside(&road, -6.0)}).to_string();
        for file in [eufs(&cones, Vec2::ZERO), fssim(&cones, Vec2::ZERO), pacsim(&cones, Vec2::ZERO), edges] {
            assert_follows(&read(&file), &road, 2.5);
            assert_sound(try_with(damaged(file, &edits), ""));
        }
    }
}
