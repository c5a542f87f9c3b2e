//! The racing line.

use std::f64::consts::TAU;

use botyard_core::math::{Vec2, unit_vector};
use botyard_core::race::car::CAR;
use botyard_core::race::ghost::LapTrace;
use botyard_core::race::line::RacingLine;
use botyard_core::race::model::CarModel;
use botyard_core::race::track::random::{Difficulty, Seed};
use botyard_core::race::track::{Track, circuits};
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

/// The laps of TUMFTM's minimum-curvature optimiser, with this car's limits.
pub const TUMFTM_LAPS: [(&str, f64); 6] = [
    ("oval", 22.74),
    ("harbour", 57.02),
    ("sweeper", 42.64),
    ("switchback", 61.75),
    ("figure-eight", 40.67),
    ("highlands", 105.30),
];

fn assert_drivable(track: &Track, car: &CarModel) {
    let (line, name) = (RacingLine::find(track, car), track.name());
    for point in line.points() {
        let (push, sideways) =
            (point.acceleration + CAR.c_drag * point.speed, point.speed * point.speed * point.curvature);
        assert!(point.d.abs() <= track.half_width() - 0.99, "{name}: {point:?}");
        assert!(libm::hypot(push, sideways) <= 1.001 * car.grip(), "{name}: {point:?}");
        assert!((-1.01 * CAR.b_max..=1.01 * CAR.a_max).contains(&push), "{name}: {point:?}");
        assert!(point.speed > 0.0 && point.speed <= CAR.v_max, "{name}: {point:?}");
    }
}

#[test]
fn it_is_quicker_than_tumftms_on_each_circuit_and_within_the_limits() {
    for (name, peer_s) in TUMFTM_LAPS {
        let track = circuits::named(name).unwrap().track();
        assert!(RacingLine::find(&track, &grip_car()).lap_time() < peer_s, "{name}");
        assert_drivable(&track, &grip_car());
    }
}

#[test]
fn on_a_ring_it_is_the_inner_circle_at_the_limit_of_grip() {
    let ring = track((0..200).map(|n| unit_vector(TAU * f64::from(n) / 200.0) * 50.0).collect(), 6.0, &[]);
    let line = RacingLine::find(&ring, &grip_car());
    let expected = TAU * 45.0 / (1.3 * 9.81 * 45.0_f64).sqrt();
    assert!((line.lap_time() / expected - 1.0).abs() < 0.01, "{} for {expected}", line.lap_time());
    assert_eq!((line.braking_points().count(), line.full_throttle_share()), (0, 0.0));
}

#[test]
fn a_stadium_has_a_braking_point_before_each_bend() {
    let line = RacingLine::find(&stadium(&[]), &grip_car());
    let places = Vec::from_iter(line.braking_points().map(|point| point.pos.x));
    assert!(
        matches!(places[..], [east, west] if (150.0..300.0).contains(&east) && (east + west).abs() < 10.0),
        "{places:?}"
    );
}

#[test]
fn a_track_with_few_points_sharp_corners_or_no_room_has_one_too() {
    let square = [[0, 0], [100, 0], [100, 100], [0, 100]].as_slice();
    let (spike, tiny) = ([[0, 0], [200, 0], [0, 30]].as_slice(), [[0, 0], [12, 0], [6, 10]].as_slice());
    for (points, half_width) in
        [(square, 8.0), (square, 2.5), (square, 100.0), (spike, 5.0), (tiny, 2.5), (tiny, 20.0)]
    {
        let points = points.iter().map(|&[x, y]| Vec2::new(x.into(), y.into()));
        assert_drivable(&track(points.collect(), half_width, &[]), &grip_car());
    }
}

#[test]
fn its_file_has_f1tenths_columns_and_ends_where_it_began() {
    let file = RacingLine::find(&stadium(&[]), &grip_car()).to_csv();
    let (header, rows) = file.split_once('\n').unwrap();
    let rows = Vec::from_iter(
        rows.lines().map(|row| Vec::from_iter(row.split(';').map(|it| it.parse::<f64>().unwrap()))),
    );
    assert_eq!(header, "# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2");
    assert_eq!(rows[0][1..], rows[rows.len() - 1][1..]);
    for pair in rows.windows(2) {
        let step = Vec2::new(pair[1][1] - pair[0][1], pair[1][2] - pair[0][2]);
        assert!(step.distance(unit_vector(pair[0][3]) * (pair[1][0] - pair[0][0])) < 0.1, "{pair:?}");
    }
}

#[test]
fn the_losses_in_the_corners_add_up_to_the_lap_times_difference() {
    let track = circuits::named("harbour").unwrap().track();
    let lines = [1.3, 0.9].map(|mu| RacingLine::find(&track, &CarModel::read(&json!({ "mu": mu })).unwrap()));
    let [dry, wet] = lines.each_ref().map(|line| LapTrace::ideal(track.clone(), line));
    let losses = Vec::from_iter(dry.losses_of(&wet).into_iter().map(|(_, seconds)| seconds));
    assert!(losses.len() >= 5 && losses.iter().all(|&lost| lost > 0.0), "{losses:?}");
    assert!((losses.iter().sum::<f64>() - (lines[1].lap_time() - lines[0].lap_time())).abs() < 0.1);
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn on_any_circuit_and_in_any_weather_it_is_within_the_limits(number: u64, level in 0..3_usize, mu in 0.2..2.0) {
        let track = Seed { number, difficulty: Difficulty::ALL[level] }.track();
        assert_drivable(&track, &CarModel::read(&json!({ "mu": mu })).unwrap());
    }
}
