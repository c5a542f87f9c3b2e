//! Cones and barriers: their files, and what they do to a car.

use botyard_core::link;
use botyard_core::math::{Vec2, uniform};
use botyard_core::race::car::Controls;
use botyard_core::race::feed::Explanation;
use botyard_core::race::model::CarModel;
use botyard_core::race::settings::{Mode, Rules};
use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::{Track, circuits};
use botyard_core::race::world::{Status, World};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

const FILE: &str = include_str!("../fixtures/track-obstacles-v1.json");

fn racing_at(obstacles: Value) -> Session {
    Session::racing(settings(with_obstacles(stadium(&[[-20.0, 0.0, 0.0]]), obstacles), 1))
}

#[test]
fn a_file_places_them_and_they_survive_every_way_of_passing_a_track_on() {
    let track = Track::from_json(FILE).unwrap();
    assert_eq!(
        Vec::from_iter(track.solids().iter().map(|it| it.outline.centre)),
        [Vec2::new(100.0, -2.5), Vec2::new(297.0, 100.0)]
    );
    assert!(track.solids()[1].outline.forward.abs_diff_eq(Vec2::new(-1.0, 1.0).normalize(), 1e-12));
    assert_eq!(track.fingerprint(), "8137bd9eb2b32bbe");

    let mut harness = hosted(settings(track.clone().into(), 9), Default::default());
    harness.connect(1, r#"{"type": "hello", "protocol": 0, "role": "driver"}"#);
    harness.wait(1);
    let welcome = harness.messages(1, "welcome").remove(0);
    let cone = json!({"kind": "cone", "s": 100.0, "d": -2.5, "length": 0.6, "width": 0.6, "pos": [100.0, -2.5], "heading": 0.0});
    assert_eq!(welcome["track"]["obstacles"][0], cone);
    for copy in [
        Track::from_json(&track.to_json(None)).unwrap(),
        Track::from_json(&welcome.to_string()).unwrap(),
        link::decode(&link::encode(&track)).unwrap(),
        track.renamed("Another").unwrap(),
    ] {
        assert_eq!(copy.obstacles(), track.obstacles());
    }
}

#[test]
fn each_layout_has_its_own_records_in_whatever_order_it_is_listed() {
    let (a, b) = (json!({"kind": "cone", "s": 50}), json!({"kind": "barrier", "s": 90, "d": 1}));
    let board = |obstacles| with_obstacles(stadium(&[]), obstacles).fingerprint();
    assert_eq!(board(json!([])), stadium(&[]).fingerprint());
    assert_eq!(board(json!([a, b])), board(json!([b, {"Kind": "CONE", "S": 50.0, "d": 0}])));
    assert_ne!(board(json!([a, b])), board(json!([a])));
    assert_ne!(board(json!([a])), board(json!([])));
}

#[test]
fn a_bad_obstacle_is_refused_by_its_place_in_the_list() {
    for (given, cause) in [
        (json!([{"kind": "tree", "s": 5}]), r#"obstacles[0].kind must be "cone" or "barrier""#),
        (
            json!([{"kind": "cone", "s": 5}, {"kind": "cone", "s": 5, "d": 11}]),
            "obstacles[1].d must be from -10 to 10",
        ),
        (json!([{"kind": "cone", "s": 5000}]), "obstacles[0].s must be from 0 to 1515"),
        (json!([{"kind": "cone", "s": 5, "length": 3}]), "only a barrier can be longer"),
        (json!([{"kind": "cone", "x": 5}]), "obstacles[0].x: unknown field"),
        (json!(vec![json!({"kind": "cone", "s": 5}); 501]), "the number of obstacles must be from 0 to 500"),
        (json!({"count": 34}), "has room for 33 scattered obstacles"),
        (json!("many"), "obstacles: invalid type"),
    ] {
        let refusal = Track::clone(&stadium(&[])).with_obstacles_of(&given).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_seed_always_scatters_the_same_and_leaves_a_way_past() {
    let sweeper = with_obstacles(circuits::ALL[0].track(), json!({"count": 8, "seed": 3}));
    assert_eq!((sweeper.obstacles().len(), sweeper.fingerprint()), (8, "7f5cd883f4820bc4".into()));
    let narrow = track(stadium(&[]).file().centerline.clone(), 2.5, &[]);
    for (seed, road) in circuits::ALL.iter().map(|it| it.track()).chain([narrow]).enumerate() {
        let full = with_obstacles(road.clone(), json!({"count": road.room_for_obstacles(), "seed": seed}));
        assert!(full.survey().findings().iter().all(|it| !it.is_problem()), "{}", road.name());
        assert_eq!(full.grid_slot(11), road.grid_slot(11));
    }
}

#[test]
fn the_survey_names_a_road_that_is_closed() {
    let closed = with_obstacles(
        stadium(&[]),
        json!([{"kind": "barrier", "s": 100, "d": 2.5, "length": 15}, {"kind": "cone", "s": 102, "d": -7.5}]),
    );
    let texts = Vec::from_iter(closed.survey().findings().into_iter().map(|it| it.text));
    assert_eq!(
        texts[3..],
        [
            "The road has 1 cone and 1 barrier.",
            "The obstacles at 100 m (100, 0) leave no gap that a car fits through."
        ]
    );
}

#[test]
fn links_with_obstacles_give_the_tracks_that_they_always_gave() {
    for line in include_str!("../fixtures/links-v2.txt").lines() {
        let (code, id) = line.split_once(' ').unwrap();
        let recipe = Recipe::from_code(code).unwrap();
        let track = recipe.track().unwrap();
        assert_eq!((recipe.code(), track.id()), (code.into(), id.into()));
        assert!(!track.obstacles().is_empty());
        assert_eq!(Recipe::in_file(&track.to_json(Some(&recipe)), &track), Some(recipe));
    }
}

#[test]
fn a_cone_stops_a_car_and_is_judged_as_a_wall() {
    let mut session = racing_at(json!([{"kind": "cone", "s": 200, "d": 0.9}]));
    session.control(0, FULL_THROTTLE);
    session.run_until(1000, |it| it.collisions(true) > 0);
    let explanation = Explanation::of(&session.venue, 0).unwrap();
    assert_eq!(explanation.title, "driver 0 hit a cone");
    assert!(explanation.sentence.ends_with("That is a penalty of 3 s."), "{}", explanation.sentence);
    session.run(200);
    assert!(session.you(0).pos.abs_diff_eq(Vec2::new(200.0 - 0.3 - 2.25, 0.0), 1e-6), "{:?}", session.you(0));
    assert_eq!((session.collisions(true), session.penalised()), (1, vec![0]));
}

#[test]
fn a_car_passes_a_cone_that_it_only_just_misses() {
    let mut session =
        racing_at(json!([{"kind": "cone", "s": 100, "d": 1.31}, {"kind": "barrier", "s": 150, "d": -3.01}]));
    session.control(0, FULL_THROTTLE);
    session.run_until(1000, |it| it.you(0).pos.x > 200.0);
    assert_eq!(session.collisions(true), 0);
}

#[test]
fn an_obstacle_on_the_bridge_is_not_in_the_way_below_it() {
    let road = circuits::named("figure-eight").unwrap().track();
    let crossing = road.crossings()[0];
    let track = with_obstacles(road, json!([{"kind": "barrier", "s": crossing.upper_s, "length": 16}]));
    let sensors = json!({"sensors": {"raycast": {"anglesDeg": [0], "range": 30}}, "start": {"distance": crossing.lower_s - 25.0}});
    let mut session = Session::racing(with_venue_file(sensors, settings(track, 1)));
    assert_eq!(session.venue.views().next().unwrap().1.rays, [30.0]);
    session.run_until(1000, |it| {
        it.cruise(0, 10.0, 0.0);
        it.you(0).s > crossing.lower_s + 20.0
    });
    assert_eq!(session.collisions(true), 0);
}

#[test]
fn the_grid_leaves_out_a_slot_that_is_blocked() {
    let (open, length) = (stadium(&[]), stadium(&[]).length());
    let blocked = with_obstacles(open.clone(), json!([{"kind": "cone", "s": length - 7.0, "d": -2.5}]));
    assert_eq!([0, 1, 2].map(|n| blocked.grid_slot(n)), [0, 2, 3].map(|n| open.grid_slot(n)));
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The barrier closes the road, at any angle that wedges a car against a wall.
    #[test]
    fn no_driving_gets_a_car_into_a_barrier_or_through_it(angle in 25.0..155.0_f64, has_grip: bool, seed: u64) {
        let track = with_obstacles(stadium(&[]), json!([{"kind": "barrier", "s": 150, "length": 50, "angleDeg": angle}]));
        let (mut world, barrier) = (World::new(track.clone(), Rules::default(), Mode::Race), track.solids()[0].outline);
        world.set_model(if has_grip { grip_car() } else { CarModel::Kinematic });
        world.add_car(Status::Practice);
        for tick in 0..1500 {
            let steer = (uniform([seed, tick / 40, 0, 0]) - 0.5) * if tick < 400 { 0.01 } else { 1.0 };
            world.set_controls(0, Controls { steer, ..FULL_THROTTLE });
            world.step();
            let car = &world.cars()[0];
            prop_assert_eq!(track.obstacle_under(&(&car.body).into(), car.place), None);
            prop_assert!(car.place.s > 300.0 || barrier.forward.perp_dot(car.body.pos - barrier.centre) > 0.0);
        }
    }
}
