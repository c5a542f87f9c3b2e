//! Beacons and rays.

use botyard_core::math::Vec2;
use botyard_core::race::settings::Mode;
use botyard_core::race::view::View;
use serde_json::json;

use crate::support::*;

fn venue(file: &str) -> Session {
    let mut settings = settings(stadium(&[[-20.0, 4.0, 0.0], [-50.0, 4.0, 0.0], [-120.0, 4.0, 0.0]]), 99);
    settings.read_venue_file(file).unwrap();
    let mut session = Session::new(settings);
    for name in ["a", "b", "c"] {
        session.join(name);
    }
    session.run(1);
    session
}

fn view(session: &Session, car: usize) -> View<'_> {
    session.venue.views().nth(car).unwrap().1
}

#[test]
fn a_driver_hears_itself_and_those_in_range() {
    let session = venue(r#"{"sensors": {"v2v": {"range": 30}}}"#);
    let heard = [0, 1, 2].map(|car| Vec::from_iter(view(&session, car).cars().map(|beacon| beacon.car_id)));
    assert_eq!(heard, [vec![0, 1], vec![0, 1], vec![2]]);
}

#[test]
fn beacons_repeat_between_refreshes() {
    let mut session = venue(r#"{"sensors": {"v2v": {"rateHz": 7}}}"#);
    session.control(0, FULL_THROTTLE);
    session.run(49);
    let mut places = Vec::from_iter((0..100).map(|_| {
        session.run(1);
        view(&session, 1).cars().next().unwrap().pos
    }));
    places.dedup();
    assert_eq!(places.len(), 15);
}

#[test]
fn noise_follows_the_seed_is_shared_and_spares_telemetry() {
    let noisy =
        |seed| venue(&format!(r#"{{"seed": {seed}, "sensors": {{"v2v": {{"noise": {{"pos": 2}}}}}}}}"#));
    let first_beacon = |session: &Session, car| view(session, car).cars().next().unwrap().pos;
    let session = noisy(1);
    assert_eq!(session.you(0).pos, Vec2::new(-20.0, 4.0));
    assert_ne!(first_beacon(&session, 0), session.you(0).pos);
    assert_eq!(first_beacon(&session, 0), first_beacon(&noisy(1), 2));
    assert_ne!(first_beacon(&session, 0), first_beacon(&noisy(2), 0));
}

#[test]
fn rays_reach_walls_and_pass_cars() {
    let session = venue(r#"{"sensors": {"raycast": {"anglesDeg": [90, -90, 30, 0], "range": 80}}}"#);
    for (ray, metres) in view(&session, 1).rays.iter().zip([6.0, 14.0, 12.0, 80.0]) {
        assert!((ray - metres).abs() < 1e-4, "{ray} is not {metres}");
    }
    assert_eq!(view(&session, 1).rays.len(), 4);
}

#[test]
fn rays_are_cast_for_outside_drivers_only_and_a_page_can_cast_the_same_for_any_car() {
    let mut settings = botyard_core::race::settings::Settings::default();
    settings.read_venue_file(r#"{"sensors": {"raycast": {"anglesDeg": [90, -20], "range": 80}}}"#).unwrap();
    let mut session = Session::new(settings);
    session.join("Ada");
    session.run(5);
    let (frame, setup) =
        (botyard_core::race::feed::Frame::of(&session.venue), &session.venue.settings().setup);
    for car in &frame.cars {
        let cast = Vec::from_iter(car.cast_rays(setup).into_iter().map(|metres| metres as f32));
        assert_eq!((cast.len(), &car.rays[..]), (2, if &*car.name == "Ada" { &cast[..] } else { &[] }));
    }
}

#[test]
fn rays_stop_at_obstacles_and_if_asked_at_solid_cars() {
    let rays = |sees_cars: bool, mode| {
        let road = stadium(&[[-20.0, 4.0, 0.0], [-50.0, 4.0, 0.0]]);
        let barrier = json!([{"kind": "barrier", "s": road.length() - 50.0, "d": -4, "angleDeg": 0}]);
        let file =
            json!({"sensors": {"raycast": {"anglesDeg": [0, -90, 180], "range": 80, "seesCars": sees_cars}}});
        let mut settings = with_venue_file(file, settings(with_obstacles(road, barrier), 2));
        settings.setup.mode = mode;
        Vec::from_iter(
            view(&Session::racing(settings), 1).rays.iter().map(|metres| (metres * 1e6).round() / 1e6),
        )
    };
    assert_eq!(rays(true, Mode::Race), [27.75, 7.7, 80.0]);
    assert_eq!(rays(false, Mode::Race), [80.0, 7.7, 80.0]);
    assert_eq!(rays(true, Mode::Sprint), [80.0, 7.7, 80.0], "every car is a ghost");
}

#[test]
fn a_rays_noise_has_its_deviation_and_spares_a_ray_that_meets_nothing() {
    let mut session =
        venue(r#"{"sensors": {"raycast": {"anglesDeg": [90, 90, 0], "range": 80, "noise": 0.5}}}"#);
    let errors = Vec::from_iter((0..2000).map(|_| {
        session.run(1);
        let rays = view(&session, 1).rays;
        assert_eq!(rays[2], 80.0);
        Vec2::new(rays[0], rays[1]) - 6.0
    }));
    let mean = |of: fn(&Vec2) -> f64| errors.iter().map(of).sum::<f64>() / 2000.0;
    assert!(mean(|it| it.x).abs() < 0.04 && mean(|it| it.x * it.y).abs() < 0.02);
    assert!((mean(|it| it.y * it.y).sqrt() - 0.5).abs() < 0.03);
}
