//! Walls, contact, penalties and laps.

use std::f64::consts::{FRAC_PI_2, PI};

use botyard_core::math::Vec2;
use botyard_core::race::car::{Body, Controls};
use botyard_core::race::event::{Event, Obstacle};
use botyard_core::race::settings::{Mode, Rules};
use botyard_core::race::track::circuits;
use botyard_core::race::view::Flag;
use botyard_core::race::world::{Status, World};

use crate::support::*;

fn race_from(slots: &[[f64; 3]]) -> Session {
    Session::racing(settings(stadium(slots), slots.len()))
}

fn collided(session: &mut Session) -> bool {
    session.events().any(|event| matches!(event, Event::Collision { .. }))
}

#[test]
fn one_step_follows_the_published_equations() {
    let mut body = Body::at_rest(Vec2::new(10.0, 5.0), 1.0);
    body.speed = 30.0;
    body.step(Controls { throttle: 0.8, brake: 0.1, steer: -0.35 }, 60.0);
    assert!((body.speed - 30.06).abs() < 1e-12);
    assert!((body.heading() - 0.953_380_8).abs() < 1e-6, "{}", body.heading());
    assert!(body.pos.abs_diff_eq(Vec2::new(10.348_053, 5.490_204), 1e-5), "{}", body.pos);
}

#[test]
fn a_wall_costs_150_states_at_the_cap_and_the_lap() {
    let mut session = race_from(&[[-20.0, 0.0, 0.1]]);
    session.control(0, FULL_THROTTLE);
    session.run_until(1000, collided);
    assert_eq!(session.you(0).speed, 15.0);
    let serving = session.run_until(1000, |it| {
        it.cruise(0, 40.0, 0.0);
        !it.you(0).flags.contains(&Flag::Serving)
    });
    assert_eq!((serving, session.penalised()), (150, vec![0]));
    session.run_until(5000, |it| {
        it.cruise(0, 40.0, 0.0);
        it.finished()
    });
    let result = &session.results()[0];
    assert_eq!((result.laps, result.best_lap, result.penalties), (1, None, 3.0));
    assert!(session.venue.leaderboard().is_empty());
}

#[test]
fn a_car_nose_in_to_the_wall_frees_itself_in_18_to_28_seconds() {
    let mut session = race_from(&[[-20.0, 7.0, FRAC_PI_2]]);
    session.control(0, FULL_THROTTLE);
    session.run(100);
    session.control(0, Controls { steer: -1.0, ..FULL_THROTTLE });
    let ticks = session.run_until(2000, |it| it.you(0).speed > 1.0);
    assert!((900..=1400).contains(&ticks), "{ticks}");
    assert_eq!(session.penalised(), [0]);
}

#[test]
fn a_rear_end_leaves_both_at_their_mean_speed_and_blames_the_car_behind() {
    let mut session = race_from(&[[-20.0, 0.0, 0.0], [-40.0, 0.0, 0.0]]);
    session.control(0, Controls { throttle: 0.3, ..FULL_THROTTLE });
    session.control(1, FULL_THROTTLE);
    let mut mean = 0.0;
    session.run_until(500, |it| {
        mean = if collided(it) { mean } else { (it.you(0).speed + it.you(1).speed) / 2.0 };
        collided(it)
    });
    assert_eq!(session.you(0).speed, session.you(1).speed);
    assert!((session.you(0).speed - mean).abs() < 0.1);
    assert_eq!(session.penalised(), [1]);
}

#[test]
fn a_head_on_stops_and_blames_both_however_little_they_overlap() {
    for offset in [0.0, 1.0, 1.5, 1.95] {
        let mut session = race_from(&[[-200.0, 0.0, 0.0], [-20.0, offset, PI]]);
        (0..2).for_each(|car| session.control(car, FULL_THROTTLE));
        session.run_until(500, collided);
        assert_eq!(session.penalised(), [0, 1], "offset {offset}");
        assert!(session.you(0).speed < 1e-9 && session.you(1).speed < 1e-9, "offset {offset}");
    }
}

#[test]
fn a_head_on_with_a_much_slower_car_blames_the_faster() {
    let mut session = race_from(&[[-100.0, 0.0, 0.0], [-20.0, 0.5, PI]]);
    session.control(0, FULL_THROTTLE);
    session.control(1, Controls { throttle: 0.3, ..FULL_THROTTLE });
    session.run_until(500, collided);
    assert_eq!(session.penalised(), [0]);
}

#[test]
fn pushing_on_is_one_episode() {
    let mut session = race_from(&[[-20.0, 0.0, 0.0], [-26.0, 0.0, 0.0]]);
    session.control(1, FULL_THROTTLE);
    session.run(400);
    assert_eq!(session.penalised(), [1]);
}

#[test]
fn hitting_a_car_that_the_cap_just_slowed_is_nobodys_fault_unless_the_venue_says_so() {
    for (grace, penalised) in [(25, vec![0]), (0, vec![0, 1])] {
        let mut settings = settings(stadium(&[[-280.0, 0.0, 0.045], [-286.0, -0.27, 0.045]]), 2);
        settings.rules.cap_grace_ticks = grace;
        let mut session = Session::racing(settings);
        (0..2).for_each(|car| session.control(car, FULL_THROTTLE));
        session.run_until(1000, |it| {
            it.events().any(|it| matches!(it, Event::Collision { with: Obstacle::Car(_), .. }))
        });
        assert_eq!(session.penalised(), penalised);
    }
}

#[test]
fn the_venue_sets_how_many_contacts_bring_the_black_flag() {
    let mut settings = settings(stadium(&[[-20.0, 0.0, 0.0], [-26.0, 0.0, 0.0]]), 2);
    settings.read_venue_file(r#"{"rules": {"blackFlagContacts": 1}}"#).unwrap();
    let mut session = Session::racing(settings);
    session.control(1, FULL_THROTTLE);
    session.run_until(500, collided);
    assert!(session.you(1).flags.ends_with(&[Flag::Ghosted, Flag::Dsq]));
    session.run_until(8000, |it| {
        it.cruise(0, 25.0, 0.0);
        it.cruise(1, 45.0, 0.0);
        it.finished()
    });
    let order: Vec<_> =
        session.results().iter().map(|result| (result.car_id, result.laps, result.dsq)).collect();
    assert_eq!(order, [(0, 1, false), (1, 0, true)]);
}

#[test]
fn a_stalled_car_is_a_ghost_until_it_moves_and_is_clear() {
    let mut session = race_from(&[[-20.0, 0.0, 0.0], [-40.0, 0.0, 0.0]]);
    session.run_until(149, |it| {
        it.cruise(1, 2.0, 0.0);
        it.venue.tick() - it.venue.race().unwrap().green_at() == 149
    });
    assert_eq!(session.you(0).flags, []);
    session.run(1);
    assert_eq!(session.you(0).flags, [Flag::Ghosted, Flag::Stalled]);

    session.run_until(1000, |it| it.you(1).pos.x > -22.0);
    session.control(0, FULL_THROTTLE);
    session.run(12);
    assert_eq!(session.you(0).flags, [Flag::Ghosted]);
    session.run_until(200, |it| it.you(0).flags.is_empty());
    assert!(session.you(0).pos.x - session.you(1).pos.x >= 4.5);
    assert!(!collided(&mut session));
}

#[test]
fn the_venue_sets_what_a_stall_is() {
    let mut settings = settings(stadium(&[]), 1);
    settings.read_venue_file(r#"{"rules": {"stallSpeed": 30, "stallSeconds": 1}}"#).unwrap();
    let mut session = Session::racing(settings);
    session.control(0, FULL_THROTTLE);
    assert_eq!(session.run_until(200, |it| it.you(0).flags.contains(&Flag::Stalled)), 50);
}

#[test]
fn the_venue_sets_when_an_excursion_ends() {
    let excursions = |clear_ticks| {
        let mut settings = settings(stadium(&[[-250.0, 8.0, 0.0]]), 1);
        settings.rules.excursion_clear_ticks = clear_ticks;
        let mut session = Session::racing(settings);
        for tick in 0..1000 {
            session.cruise(0, 10.0, if tick / 125 % 2 == 0 { 9.6 } else { 7.0 });
            session.run(1);
        }
        session.penalised().len()
    };
    assert_eq!((excursions(25), excursions(500)), (4, 1));
}

#[test]
fn circling_on_the_line_earns_nothing() {
    let mut session = Session::new(settings(stadium(&[[-1.0, -4.0, 0.0]]), 99));
    session.join("dancer");
    session.control(0, Controls { throttle: 0.1, brake: 0.0, steer: 1.0 });
    let mut laps = std::collections::BTreeSet::new();
    for _ in 0..2000 {
        session.run(1);
        laps.insert(session.you(0).lap);
    }
    assert_eq!(Vec::from_iter(laps), [-1, 0]);
    assert_eq!(session.you(0).last_lap, None);
}

#[test]
fn cars_on_the_two_levels_of_a_crossing_do_not_touch() {
    let track = circuits::named("figure-eight").unwrap().track();
    let [crossing] = track.crossings()[..] else { panic!("one crossing") };
    let mut file = track.file().clone();
    let slots = [crossing.lower_s, crossing.upper_s].map(|s| track.slot_at(s - 40.0, 0.0).body);
    file.grid_slots = slots.iter().map(|body| [body.pos.x, body.pos.y, body.heading()]).collect();
    let mut session = Session::racing(settings(std::sync::Arc::new(file.try_into().unwrap()), 2));
    let mut nearest = f64::MAX;
    for _ in 0..300 {
        (0..2).for_each(|car| session.cruise(car, 20.0, 0.0));
        session.run(1);
        nearest = nearest.min(session.you(0).pos.distance(session.you(1).pos));
    }
    assert!(nearest < 1.0 && !collided(&mut session), "{nearest}");
}

#[test]
fn a_step_of_the_world_allocates_nothing() {
    let mut world = World::new(stadium(&[]), Rules::default(), Mode::Race);
    for n in 0..32 {
        let car = world.add_car(Status::Racing);
        world.set_controls(car, Controls { throttle: 0.3 + f64::from(n) / 50.0, brake: 0.0, steer: 0.01 });
    }
    let mut events = 0;
    let allocations = allocation_counter::measure(|| {
        for _ in 0..1000 {
            world.step();
            events += world.events().len();
        }
    });
    assert!(events > 50, "{events}");
    assert_eq!(allocations.count_total, 0);
}
