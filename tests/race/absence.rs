//! Cars whose drivers have dropped, at the start and when the driver is run again.

use botyard_core::link::{ConnId, Hosting, Inbound};
use botyard_core::race::event::Phase;
use botyard_core::race::venue::{Hello, RacePlayback};
use botyard_core::race::view::Flag;
use botyard_core::replay::Saving;
use botyard_core::replay::file::{End, Replay};

use crate::support::*;

/// Cy quits in practice. Ada drops at tick 220 of the race, and is run again at tick 240.
const UNDER_FIRST_RULES: &[u8] = include_bytes!("../fixtures/race-run-again-rules-v1.botyard");

fn is_ghost(session: &Session, car: u32) -> bool {
    session.you(car).flags.contains(&Flag::Ghosted)
}

fn resume(session: &mut Session, car: u32) {
    session.hello(Hello { token: Some(format!("token {car}")), ..Hello::default() });
}

/// A recorded countdown of Cy, whose driver quit just before it, and Ada.
fn countdown_without_cy() -> Session {
    let mut session = Session::new(settings(stadium(&[]), 1));
    session.venue.recorder().saving = Saving::Everything;
    let cy = session.join("Cy");
    session.venue.handle_close(cy);
    session.join("Ada");
    session.run(2);
    assert_eq!(session.venue.phase(), Phase::Countdown);
    session
}

/// Ada laps. The replay must verify.
fn names_in_results(mut session: Session) -> Vec<String> {
    session.run_until(9000, |it| {
        it.cruise(1, 30.0, -5.0);
        it.finished()
    });
    let file = Vec::from_iter(session.venue.recorder().take_parts().into_iter().flat_map(|part| part.bytes));
    assert_eq!(Replay::read(&file).map(|it| (it.label.rules, it.end)), Ok((2, Some(End::Finished))));
    verified::<RacePlayback>(&file);
    session.results().iter().map(|result| result.name.to_string()).collect()
}

#[test]
fn a_car_that_is_disconnected_at_the_countdown_is_a_ghost_and_in_no_results() {
    let session = countdown_without_cy();
    assert_eq!([0, 1].map(|car| is_ghost(&session, car)), [true, false]);
    assert_eq!(names_in_results(session), ["Ada"]);
}

#[test]
fn it_races_if_it_resumes_before_or_after_the_green_flag() {
    for wait in [50, 400] {
        let mut session = countdown_without_cy();
        session.run(wait);
        resume(&mut session, 0);
        session.run(2);
        assert!(!is_ghost(&session, 0));
        assert_eq!(names_in_results(session), ["Ada", "Cy"]);
    }
}

#[test]
fn a_race_waits_for_its_only_car_and_restarts_if_that_driver_is_run_again() {
    let mut session = countdown_without_cy();
    session.venue.handle_close(ConnId(1));
    session.run(400);
    assert_eq!(session.venue.phase(), Phase::Racing);
    session.join("Ada");
    assert_eq!(session.venue.phase(), Phase::Countdown);
}

#[test]
fn a_dropped_car_is_a_ghost_as_soon_as_a_driver_of_its_name_joins() {
    let mut session = Session::new(settings(stadium(&[]), 99));
    for conn in ["Ada", "Bob"].map(|name| session.join(name)) {
        session.venue.handle_close(conn);
    }
    session.join("Ada");
    session.run(1);
    assert_eq!([0, 1, 2].map(|car| is_ghost(&session, car)), [true, false, false]);
    resume(&mut session, 0);
    session.run(1);
    assert!(!is_ghost(&session, 0));
}

#[test]
fn a_replay_plays_under_the_rules_that_it_was_recorded_with() {
    let timeline = verified::<RacePlayback>(UNDER_FIRST_RULES);
    let old_car_is_ghost = |tick| timeline.seek(tick).state.venue().world().car(1).unwrap().ghosted;
    assert_eq!([250, 380].map(old_car_is_ghost), [false, true]);
    assert_eq!(timeline.head().venue().race().unwrap().entrants().len(), 3);
}

#[test]
fn a_race_against_the_house_is_saved_although_its_driver_missed_the_start() {
    let mut settings = settings(stadium(&[]), 1);
    (settings.setup.house_cars, settings.saves_replays) = (1, true);
    let mut harness = hosted(settings, botyard_core::pace::Pace::default());
    harness.connect(0, r#"{"type": "hello"}"#);
    harness.host.handle(Inbound::Closed { conn: ConnId(0) });
    harness.wait(5000);
    assert_eq!(harness.files.len(), 1);
}
