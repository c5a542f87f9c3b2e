//! From lines to a road.

use botyard_core::math::{Vec2, normal_pair, unit_vector};
use botyard_core::race::track::{circuits, shape};

use crate::support::*;

fn polygon(corners: &[[f64; 2]]) -> Vec<Vec2> {
    corners.iter().map(|&corner| corner.into()).collect()
}

fn circle(radius: f64, points: u32) -> Vec<Vec2> {
    (0..points)
        .map(|n| unit_vector(std::f64::consts::TAU * f64::from(n) / f64::from(points)) * radius)
        .collect()
}

fn shaken(points: &[Vec2], metres: f64) -> Vec<Vec2> {
    (0..).zip(points).map(|(n, point)| point + normal_pair([n, 7, 0, 0]) * metres).collect()
}

#[test]
fn each_circuit_comes_through_with_even_points_to_the_millimetre_and_is_lapped_cleanly() {
    for circuit in circuits::ALL {
        let points = line(circuit.name, 5.0);
        let track = read(table(&points)).track;
        let line = &track.file().centerline;
        assert!(miss(&track, &circuit.track().file().centerline) < 0.25, "{}", circuit.name);
        assert!((0..line.len()).all(|n| (line[n].distance(shape::at(line, n, 1)) - 2.5).abs() < 0.02));
        assert!(line.iter().all(|point| (point * 1000.0).round() / 1000.0 == *point));
        assert_eq!((turning(&track), track.half_width()), (turning(&circuit.track()), 6.0));
        assert_house_laps_cleanly(&track);
    }
}

#[test]
fn a_few_points_of_a_bend_become_a_curve_and_those_of_a_square_stay_straight() {
    assert!(miss(&read(table(&circle(100.0, 20))).track, &circle(100.0, 400)) < 0.05);
    let square = polygon(&[[0.0, 0.0], [200.0, 0.0], [200.0, 200.0], [0.0, 200.0]]);
    let import = read(table(&square));
    assert_noted(&import, "Rounded 4 corners");
    assert!(miss(&import.track, &square) < 3.5 && import.track.pose(100.0, 0.0).0.y.abs() < 0.01);
    assert!(import.track.survey().too_tight.is_empty());
    assert_house_laps_cleanly(&import.track);
}

#[test]
fn repeats_strays_overshoots_and_small_gaps_leave_the_same_road() {
    let points = line("switchback", 4.0);
    let with = |index: usize, extra: &[Vec2]| [&points[..index], extra, &points[index..]].concat();
    let end = points.len();
    for (path, note) in [
        (with(50, &[points[49]; 3]), "3 repeated points"),
        (with(50, &[Vec2::splat(900.0)]), "1 stray point"),
        (with(50, &[0.0, 4.0, 8.0].map(|x| Vec2::new(x, 900.0))), "3 stray points"),
        ([&points[..8], &points[22..]].concat(), "runs straight on"),
        (
            [&shape::divide(&[Vec2::splat(-2000.0), points[0]], 600)[..], &points, &points[..20]].concat(),
            "Took one lap",
        ),
        (with(10, &[points[9] - Vec2::X]), "backward step"),
        (with(end, &[points[0] + Vec2::X * 0.1]), "past the lap"),
        (with(end, &points[..40]), "past the lap"),
        (with(end, &[&points[..], &points[..], &points[..9]].concat()), "Took one lap"),
        (points[..end - 9].to_vec(), "Closed a gap of 40"),
    ] {
        let import = read(table(&path));
        assert_noted(&import, note);
        assert!(miss(&import.track, &points) < 0.3 && import.track.survey().tightest.radius > 10.0, "{note}");
    }
}

#[test]
fn jitter_is_smoothed_without_cutting_the_corners() {
    let truth = line("switchback", 1.0);
    for (step, noise, limit) in [(0.5, 1.0, 1.6), (3.0, 0.3, 0.9), (3.0, 1.5, 3.0), (10.0, 1.0, 3.5)] {
        let import = read(table(&shaken(&line("switchback", step), noise)));
        assert_noted(&import, "jitter");
        let (track, case) = (&import.track, format!("every {step} m, off by {noise} m"));
        assert!(miss(track, &truth) < limit, "{case}: {}", miss(track, &truth));
        assert!(
            (track.length() / shape::loop_length(&truth) - 1.0).abs() < 0.015,
            "{case}: {}",
            track.length()
        );
        assert_house_laps_cleanly(track);
    }
}

#[test]
fn a_trace_is_smoothed_however_dense_its_points_are_beside_its_noise() {
    let truth = line("sweeper", 1.0);
    for points in [1_000, 2_000, 3_000, 4_000, 6_000, 10_000, 30_000, 200_000] {
        let dense = line("sweeper", shape::loop_length(&truth) / f64::from(points));
        let track = read(table(&shaken(&dense, 0.5))).track;
        let length = track.length() / shape::loop_length(&truth);
        assert!(miss(&track, &truth) < 1.0, "{points} points: {}", miss(&track, &truth));
        assert!((length - 1.0).abs() < 0.003, "{points} points: {length}");
    }
}

#[test]
fn a_session_that_waits_in_the_pits_and_drives_three_noisy_laps_gives_one() {
    let lap = line("sweeper", 6.0);
    let paddock = lap[0] - Vec2::new(60.0, 120.0);
    let way_out = shape::divide(&[paddock, lap[0]], 40);
    let way_in = shape::divide(&[lap[20], paddock + Vec2::X * 150.0], 30);
    let session = [&[paddock; 60][..], &way_out, &lap, &lap, &lap, &lap[..20], &way_in].concat();
    let track = read(gpx(&shaken(&session, 1.2))).track;
    assert!(miss_in_shape(&track, &lap) < 3.5, "{}", miss_in_shape(&track, &lap));
    assert!((track.length() / shape::loop_length(&lap) - 1.0).abs() < 0.01 && turning(&track) == 1);
    assert_house_laps_cleanly(&track);
}

#[test]
fn a_path_that_is_no_loop_is_refused_with_that_reason() {
    let lap = line("sweeper", 5.0);
    let there_and_back = Vec::from_iter(lap[..150].iter().chain(lap[..150].iter().rev()).copied());
    let straight = shape::divide(&[Vec2::ZERO, Vec2::new(300.0, 0.0)], 30);
    let in_line = polygon(&[[0.0, 0.0], [100.0, 100.0], [200.0, 200.0]]);
    for path in [&lap[..200], &there_and_back, &shaken(&there_and_back, 0.8), &straight, &in_line, &lap[..2]]
    {
        assert_refused(table(path), "", &["loop"]);
    }
    assert_noted(&try_with(table(&lap[..200]), "close").unwrap(), "Closed a gap");
}

#[test]
fn stretches_side_by_side_narrow_the_road_and_a_crossing_never_does() {
    let wide =
        |points: &[Vec2]| format!("x,y,width\n{}", rows(points, |_, at| format!("{},{},24", at.x, at.y)));
    let waisted =
        circle(1.0, 300).into_iter().map(|at| Vec2::new(300.0 * at.x, at.y * (7.0 + 200.0 * at.x * at.x)));
    let import = read(wide(&waisted.collect::<Vec<_>>()));
    assert_noted(&import, "Narrowed");
    assert!((6.7..7.0).contains(&import.track.half_width()) && import.track.survey().overlaps.is_empty());

    // From a right angle down to 15 degrees, with lobes of unequal length.
    for height in [400.0, 120.0, 52.0] {
        let eight =
            circle(1.0, 400).into_iter().map(|at| Vec2::new(400.0 + 90.0 * at.x, height * at.y) * at.x);
        let track = read(wide(&eight.collect::<Vec<_>>())).track;
        assert_eq!((track.half_width(), track.crossings().len(), turning(&track)), (12.0, 1, 0), "{height}");
    }
}

#[test]
fn a_model_is_scaled_up_and_a_small_real_circuit_is_not() {
    let (real, scaled) =
        (line("harbour", 4.0), |by: f64| line("harbour", 4.0).into_iter().map(move |at| at * by));
    let f1tenth = format!(
        "# x_m, y_m, w_tr_right_m, w_tr_left_m\n{}",
        rows(&Vec::from_iter(scaled(0.1)), |_, at| format!("{}, {}, 0.6, 0.6", at.x, at.y))
    );
    for model in [f1tenth, table(&Vec::from_iter(scaled(0.1)))] {
        let import = read(model);
        assert_noted(&import, "It is a model");
        assert!(miss(&import.track, &real) < 0.3);
    }
    assert_noted(&read(table(&Vec::from_iter(scaled(0.25)))), "It is a model");
    assert_noted(&read(table(&Vec::from_iter(scaled(0.6)))), "full size");
}

#[test]
fn the_flags_override_size_width_and_direction() {
    let file = table(&line("oval", 5.0));
    let (plain, flagged) =
        (read(&file).track, try_with(&file, "scale=2 half-width=14 reverse").unwrap().track);
    assert!((flagged.length() / plain.length() - 2.0).abs() < 1e-3);
    assert_eq!(
        (flagged.half_width(), turning(&flagged), flagged.pose(0.0, 0.0).0),
        (14.0, -1, plain.pose(0.0, 0.0).0 * 2.0)
    );
    for (flags, length) in [("length=555", 555.0), ("length=40", 40.0)] {
        assert!((try_with(&file, flags).unwrap().track.length() - length).abs() < 0.1);
    }
    for (flags, cause) in [
        ("scale=2 length=500", "give one"),
        ("scale=1e308", "to 1000000, not 1e308"),
        ("length=39", "--length must be from 40"),
        ("scale=-1", "--scale must be from"),
        ("scale=NaN", "--scale must be from"),
        ("scale=0.01", "a car needs"),
        ("scale=121", "past the limit of 100 km"),
        ("half-width=16", "from 2.5 to 15"),
    ] {
        assert_refused(&file, flags, &[cause]);
    }
}

#[test]
fn the_longest_track_on_a_survey_grid_leaves_room_in_a_mebibyte() {
    let far = Vec2::new(-4_500_000.0, -5_500_000.0);
    let track = read(table(&Vec::from_iter(circle(15_900.0, 4000).iter().map(|at| at + far)))).track;
    let bytes = serde_json::to_string(&track.file_with_grid(64)).unwrap().len();
    assert!(track.length() > 99_800.0 && bytes < 1_000_000, "{bytes}");
}

#[test]
fn a_far_corner_among_a_few_typed_points_is_no_stray() {
    let typed = "x,y\n0,1\n10,0\n20,0\n30,0\n40,0\n400,10\n40,30\n30,30\n20,30\n10,30\n0,30\n-10,15";
    assert!(read(typed).track.length() > 700.0);
}

#[test]
fn a_lap_timer_that_starts_a_segment_for_each_lap_gives_one_lap() {
    let lap = line("sweeper", 20.0);
    let file = gpx(&shaken(&[&lap[..], &lap, &lap].concat(), 2.0));
    let laps = Vec::from_iter(Vec::from_iter(file.lines()).chunks(lap.len()).map(|it| it.concat()));
    let track = read(laps.join("</trkseg><trkseg>")).track;
    assert!(miss_in_shape(&track, &lap) < 7.0 && turning(&track) == 1);
}
