//! Sessions and results.

use botyard_core::link::ConnId;
use botyard_core::race::event::{Event, Phase};
use botyard_core::race::settings::{Mode, Settings};
use botyard_core::race::track::circuits;
use botyard_core::race::venue::{Hello, Outgoing};
use botyard_core::race::view::Flag;

use crate::support::*;

fn race(drivers: usize) -> Session {
    Session::racing(settings(stadium(&[]), drivers))
}

/// Drives the first cars at these speeds, each in a lane of its own.
fn drive(session: &mut Session, speeds: &[f64]) {
    for (car, &speed) in (0..).zip(speeds) {
        session.cruise(car, speed, [3.0, -3.0, 7.0][car as usize]);
    }
}

fn ticks_from_flag_to_results(session: &mut Session, speeds: &[f64]) -> u64 {
    let mut until = |done: fn(&Session) -> bool| {
        session.run_until(30_000, |it| {
            drive(it, speeds);
            done(it)
        })
    };
    until(|it| it.venue.race().unwrap().chequered());
    until(Session::finished)
}

#[test]
fn the_grid_is_frozen_for_150_states_and_holds_the_launch() {
    let mut session = Session::new(settings(stadium(&[]), 1));
    let conn = session.join("a");
    let mut frozen = 0;
    session.run_until(200, |it| {
        it.control(0, FULL_THROTTLE);
        let phase = it.venue.views().find(|(to, _)| *to == conn).unwrap().1.phase;
        frozen += usize::from(phase == Phase::Countdown && it.you(0).speed == 0.0);
        phase == Phase::Racing
    });
    assert_eq!((frozen, session.you(0).speed), (150, 0.12));
    let beats =
        session.events().filter_map(|event| if let Event::Countdown { n } = event { Some(*n) } else { None });
    assert_eq!(Vec::from_iter(beats), [3, 2, 1, 0]);
}

#[test]
fn sessions_cycle() {
    let mut session = race(1);
    ticks_from_flag_to_results(&mut session, &[40.0]);
    assert_eq!(session.run_until(2000, |it| it.venue.phase() == Phase::Open), 1500);
    session.run_until(200, |it| it.venue.phase() == Phase::Racing);
    assert_eq!((session.you(0).lap, session.you(0).best_lap), (0, None));
}

#[test]
fn a_lapped_car_is_classified_at_its_next_crossing() {
    let mut settings = settings(stadium(&[]), 2);
    settings.setup.laps = 2;
    let mut session = Session::racing(settings);
    ticks_from_flag_to_results(&mut session, &[15.0, 40.0]);
    let order: Vec<_> = session.results().iter().map(|it| (it.pos, it.car_id, it.laps, it.dnf)).collect();
    assert_eq!(order, [(1, 1, 2, false), (2, 0, 1, false)]);
}

#[test]
fn the_results_wait_30_seconds_for_a_stalled_car() {
    let mut session = race(2);
    assert_eq!(ticks_from_flag_to_results(&mut session, &[40.0, 0.0]), 1500);
    assert_eq!(Vec::from_iter(session.results().iter().map(|result| result.dnf)), [false, true]);
}

#[test]
fn the_results_wait_a_lap_at_5_metres_a_second_for_a_crawling_car() {
    let mut session = race(2);
    let limit = (session.venue.world().track().length() / 5.0 * 50.0).round() as u64;
    assert_eq!(ticks_from_flag_to_results(&mut session, &[40.0, 2.0]), limit);
    assert!(session.results()[1].dnf);
}

#[test]
fn a_race_in_which_nobody_gets_anywhere_ends_after_120_seconds() {
    let mut session = race(2);
    assert_eq!(session.run_until(7000, |it| it.finished()), 6000);
    assert!(session.results().iter().all(|result| result.dnf && result.laps == 0));
}

#[test]
fn a_race_that_everyone_leaves_ends() {
    let mut session = race(1);
    session.venue.handle_close(ConnId(0));
    session.run_until(1502, |it| it.finished());
    assert!(session.results()[0].dnf);
}

#[test]
fn a_late_joiner_is_an_unclassified_ghost_until_practice_reopens() {
    let mut session = race(1);
    session.join("late");
    ticks_from_flag_to_results(&mut session, &[40.0]);
    assert_eq!((session.results().len(), &session.you(1).flags[..]), (1, &[Flag::Ghosted][..]));
    session.run(1502);
    assert_eq!(session.you(1).flags, []);
}

#[test]
fn a_sprint_ranks_best_laps_and_has_no_contact() {
    let mut settings = settings(stadium(&[[-6.0, 0.0, 0.0], [-200.0, 0.0, 0.0]]), 2);
    settings.setup.mode = Mode::Sprint;
    let mut session = Session::racing(settings);
    session.run_until(9000, |it| {
        it.cruise(0, 30.0, 0.0);
        it.cruise(1, 31.0, 0.0);
        it.finished()
    });
    let [first, second] = session.results() else { panic!("two results") };
    assert!(first.car_id == 1 && first.time > second.time && first.best_lap < second.best_lap);
    assert_eq!(session.you(0).flags, [Flag::Ghosted]);
}

#[test]
fn a_race_among_house_cars_restarts_for_a_newcomer_but_a_drivers_race_does_not() {
    let mut session = Session::new(Settings::default());
    session.run(500);
    assert_eq!(session.venue.phase(), Phase::Racing);
    session.join("first");
    assert_eq!(session.venue.phase(), Phase::Countdown);
    session.run(200);
    session.join("second");
    assert_eq!(session.venue.phase(), Phase::Racing);
}

#[test]
fn a_driver_that_is_run_again_does_not_wait_for_its_own_dropped_car() {
    for (house_cars, before, after, wait) in
        [(0, Some("a"), Some("a"), 0), (3, None, None, 0), (3, Some("a"), Some("b"), 1500)]
    {
        let mut settings = settings(stadium(&[]), 1);
        settings.setup.house_cars = house_cars;
        let mut session = Session::new(settings);
        let hello = |name: Option<&str>| Hello { name: name.map(Into::into), ..Hello::default() };
        let first = session.hello(hello(before));
        session.run(200);
        session.venue.handle_close(first);
        session.hello(hello(after));
        assert_eq!(session.run_until(2000, |it| it.venue.phase() == Phase::Countdown), wait);
    }
}

#[test]
fn a_dropped_car_does_not_count_toward_a_start() {
    let mut session = Session::new(settings(stadium(&[]), 2));
    let first = session.join("a");
    session.venue.handle_close(first);
    session.join("a");
    session.run(10);
    assert_eq!(session.venue.phase(), Phase::Open);
}

#[test]
fn new_laps_keep_drivers_and_a_new_track_closes_them_with_a_reason() {
    let closes = |session: &Session| {
        let close = |sent: &Outgoing| match sent {
            Outgoing::Close { code, reason, .. } => Some(format!("{code} {reason}")),
            _ => None,
        };
        Vec::from_iter(session.sent.iter().filter_map(close))
    };
    let mut session = race(1);
    let mut setup = session.venue.settings().setup.clone();
    setup.laps = 7;
    session.venue.change_setup(setup.clone()).unwrap();
    session.collect();
    assert!(closes(&session).is_empty());

    setup.track = circuits::ALL[1].track();
    session.venue.change_setup(setup).unwrap();
    session.collect();
    assert_eq!(closes(&session), ["1000 the track changed: connect again to get the new one"]);
    assert!(session.venue.seats().is_empty());
}

#[test]
fn a_person_may_reset_in_practice_only() {
    let (page, mut session) = (ConnId(9), Session::new(settings(stadium(&[]), 99)));
    session.venue.take_wheel(page).unwrap();
    session.venue.rescue(page).unwrap();
    session.run(1);
    assert_eq!(session.you(0).d, 0.0);
    session.venue.start_race().unwrap();
    assert!(session.venue.rescue(page).is_err());
}
