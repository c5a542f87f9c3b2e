//! The motion of the car with grip, alone and against walls and other cars.

use std::f64::consts::FRAC_PI_2;

use botyard_core::math::Vec2;
use botyard_core::race::DT_S;
use botyard_core::race::car::{Body, CAR, Controls};
use botyard_core::race::feed::Explanation;
use botyard_core::race::grip::{CHASSIS, GripCar};
use botyard_core::race::model::CarModel;
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

fn car(mu: f64, balance: f64, aids: bool) -> CarModel {
    CarModel::read(&json!({"mu": mu, "balance": balance, "aids": aids})).unwrap()
}

/// The start, and the body after each step.
fn held(car: CarModel, speed: f64, [throttle, brake, steer]: [f64; 3], ticks: usize) -> Vec<Body> {
    let step = |&(mut body): &Body| {
        car.step(&mut body, Controls { throttle, brake, steer }, CAR.v_max);
        Some(body)
    };
    std::iter::successors(Some(Body::moving(Vec2::ZERO, 0.0, speed, 0.0, 0.0)), step)
        .take(ticks + 1)
        .collect()
}

fn most_slip(bodies: &[Body]) -> f64 {
    bodies
        .iter()
        .filter(|body| body.speed > 10.0)
        .map(|body| body.slip().abs().to_degrees())
        .fold(0.0, f64::max)
}

#[test]
fn at_walking_pace_it_is_the_kinematic_car() {
    let [ours, theirs] =
        [grip_car(), CarModel::Kinematic].map(|car| held(car, 0.0, [0.1, 0.0, 0.8], 150)[150]);
    assert!(ours.pos.distance(theirs.pos) < 1e-12 && ours.heading() > 0.4, "{ours:?} {theirs:?}");
}

#[test]
fn in_a_straight_line_it_has_the_kinematic_cars_engine_brakes_and_drag() {
    for (speed, controls) in [(0.0, [1.0, 0.0, 0.0]), (50.0, [0.0, 1.0, 0.0]), (40.0, [0.0; 3])] {
        let [ours, theirs] =
            [grip_car(), CarModel::Kinematic].map(|car| held(car, speed, controls, 300)[300]);
        assert!((ours.pos.x / theirs.pos.x - 1.0).abs() < 0.01, "{ours:?} {theirs:?}");
    }
}

#[test]
fn the_tightest_steady_bend_takes_what_the_weaker_axle_has() {
    for mu in [0.6, 1.3] {
        let sideways = |steer: u8| {
            let body = held(car(mu, 1.15, true), 25.0, [0.1, 0.0, f64::from(steer) / 100.0], 150)[150];
            body.speed * body.yaw_rate() / 9.81
        };
        let most = (1..40).map(sideways).fold(0.0, f64::max);
        assert!((0.93..1.05).contains(&(most / mu)), "{most} g with mu {mu}");
    }
}

#[test]
fn braking_in_a_bend_or_too_much_throttle_spins_it_only_without_the_aids() {
    for (mu, speed, controls) in [(1.3, 40.0, [0.0, 0.7, 0.15]), (0.7, 20.0, [1.0, 0.0, 0.2])] {
        let [with, without] =
            [true, false].map(|aids| most_slip(&held(car(mu, 1.0, aids), speed, controls, 150)));
        assert!(with < 11.0 && without > 30.0, "{controls:?}: {with} and {without} degrees");
    }
}

#[test]
fn braking_moves_load_to_the_front() {
    let body = Body::moving(Vec2::ZERO, 0.0, 30.0, 0.0, 0.0);
    let tyres = GripCar::default().tyres(&body, Controls { throttle: 0.0, brake: 0.5, steer: 0.0 });
    let load = 9.81 / 2.0 + (6.0 + 0.02 * 30.0) * CHASSIS.cg_height / CAR.wheelbase;
    assert!((tyres.usage[0] - 6.0 * CHASSIS.brake_bias / (1.3 * load)).abs() < 1e-9, "{tyres:?}");
}

/// What the debugger says of the first wall hit, when the car holds `controls` from `from_x` on.
fn first_wall_hit(car: CarModel, from_x: f64, [throttle, brake, steer]: [f64; 3]) -> String {
    let mut session = Session::racing(with_car(car, settings(stadium(&[[-20.0, 0.0, 0.0]]), 1)));
    session.run_until(3000, |it| {
        let has_come = it.you(0).pos.x > from_x;
        it.control(
            0,
            if has_come {
                Controls { throttle, brake, steer }
            } else {
                Controls { throttle: 0.5, ..FULL_THROTTLE }
            },
        );
        it.collisions(true) > 0
    });
    Explanation::of(&session.venue, 0).unwrap().sentence
}

#[test]
fn a_wall_hit_is_explained_as_understeer_a_spin_or_the_steering() {
    for (car, from_x, controls, words) in [
        (grip_car(), 300.0, [0.0, 0.0, 0.5], "That was understeer"),
        (car(0.7, 0.9, false), 280.0, [1.0, 0.0, 0.2], "That was a spin"),
        (grip_car(), 0.0, [0.1, 0.0, 0.05], "so it was steered there"),
    ] {
        let sentence = first_wall_hit(car, from_x, controls);
        assert!(sentence.contains(words), "{sentence}");
    }
}

#[test]
fn a_car_that_is_hit_from_the_side_slides_sideways() {
    let track = stadium(&[[-50.0, -7.0, FRAC_PI_2], [-50.0, 3.0, 0.0]]);
    let mut session = Session::racing(with_car(grip_car(), settings(track, 2)));
    session.control(0, FULL_THROTTLE);
    session.run_until(200, |it| it.collisions(false) > 0);
    let (hitter, hit) = (session.you(0), session.you(1));
    assert!(hit.vel.y > 3.0 && (hit.vel - hitter.vel).length() < 0.01 && hit.heading == 0.0, "{hit:?}");
    assert_eq!(session.penalised(), [0]);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_driving_gets_more_than_the_tyres_have_or_spins_with_the_aids(
        (mu, balance, aids) in (0.2..2.0, 0.7..1.5_f64, any::<bool>()),
        speed in 0.0..60.0,
        inputs in prop::collection::vec((0.0..1.0, -2.0..1.0_f64, -1.0..1.0), 12),
    ) {
        let (model, mut body) = (car(mu, balance, aids), Body::moving(Vec2::ZERO, 0.0, speed, 0.0, 0.0));
        for (throttle, brake, steer) in inputs.into_iter().flat_map(|input| [input; 25]) {
            let before = body;
            model.step(&mut body, Controls { throttle, brake: brake.max(0.0), steer }, CAR.v_max);
            let push = (body.vel() - before.vel()) / DT_S + before.vel() * CAR.c_drag;
            prop_assert!(body.pos.is_finite() && (0.0..=CAR.v_max).contains(&body.speed));
            if before.speed > CHASSIS.walking_speed {
                prop_assert!(push.length() <= 9.81 * mu * balance.max(1.0 / balance) + 1e-6, "{push}");
            }
            prop_assert!(!aids || most_slip(&[body]) < 20.0, "{body:?}");
        }
    }

    #[test]
    fn left_and_right_are_mirror_images(speed in 0.0..60.0, throttle in 0.0..1.0, steer in 0.0..1.0_f64, aids: bool) {
        let [left, right] = [steer, -steer].map(|steer| held(car(1.3, 1.15, aids), speed, [throttle, 0.0, steer], 50)[50]);
        prop_assert!(left.pos.distance(right.pos * Vec2::new(1.0, -1.0)) < 1e-6);
    }
}
