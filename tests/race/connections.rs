//! Joining, leaving and resuming.

use botyard_core::link::{ConnId, Record};
use botyard_core::race::event::Event;
use botyard_core::race::settings::Settings;
use botyard_core::race::venue::{Hello, Outgoing, Request, Role};
use botyard_core::race::view::Flag;

use crate::support::*;

fn practice() -> Settings {
    settings(stadium(&[]), 99)
}

fn resume(session: &mut Session, token: &str) -> ConnId {
    session.hello(Hello { token: Some(token.into()), ..Hello::default() })
}

fn car_of(session: &Session, socket: ConnId) -> Option<u32> {
    session.venue.views().find(|(conn, _)| *conn == socket).map(|(_, view)| view.you.car_id)
}

fn errors(session: &Session) -> Vec<&str> {
    session
        .sent
        .iter()
        .filter_map(|it| if let Outgoing::Error { message, .. } = it { Some(&**message) } else { None })
        .collect()
}

fn closed(session: &Session, socket: ConnId) -> bool {
    session.sent.iter().any(|sent| matches!(sent, Outgoing::Close { conn, .. } if *conn == socket))
}

#[test]
fn a_dropped_car_drives_on_is_ghosted_after_3_seconds_and_removed_after_30() {
    let mut session = Session::new(practice());
    let conn = session.join("a");
    session.control(0, FULL_THROTTLE);
    session.venue.handle_close(conn);
    assert_eq!(session.run_until(200, |it| it.you(0).flags == [Flag::Ghosted]), 150);
    assert!(session.you(0).speed > 17.0);
    assert_eq!(session.run_until(2000, |it| it.venue.seat(0).is_none()), 1350);
    let conn = resume(&mut session, "token 0");
    assert_eq!(car_of(&session, conn), Some(1));
}

#[test]
fn a_token_returns_the_car_without_a_join_and_replaces_a_live_socket() {
    let mut session = Session::new(practice());
    let first = session.join("a");
    let second = resume(&mut session, "token 0");
    assert!(closed(&session, first));
    session.venue.handle_close(first);
    assert_eq!(car_of(&session, second), Some(0));
    assert_eq!(session.events().filter(|event| matches!(event, Event::CarJoined { .. })).count(), 1);
}

#[test]
fn a_full_venue_gives_up_house_cars_then_the_newcomers_own_dropped_car_and_no_other() {
    let mut settings = practice();
    (settings.rules.capacity, settings.setup.house_cars) = (3, 1);
    let mut session = Session::new(settings);
    let names =
        |session: &Session| Vec::from_iter(session.venue.seats().iter().map(|seat| seat.name.to_string()));
    for conn in [session.join("a"), session.join("b")].into_iter().rev() {
        session.venue.handle_close(conn);
        session.run(1);
    }
    session.join("c");
    assert_eq!(names(&session), ["a", "b", "c"]);
    let refused = session.join("d");
    assert!(closed(&session, refused));
    assert_eq!(
        errors(&session),
        [
            "the venue is full: all 3 cars have a driver, or wait for one to resume. Its host can raise --capacity"
        ]
    );
    session.join("b");
    assert_eq!(names(&session), ["a", "c", "b"]);
    let back = resume(&mut session, "token 0");
    assert_eq!(car_of(&session, back), Some(1));
}

#[test]
fn a_name_may_have_64_characters() {
    let mut session = Session::new(practice());
    let (fits, too_long) = (session.join(&"é".repeat(64)), session.join(&"e".repeat(65)));
    assert!(!closed(&session, fits) && closed(&session, too_long));
    assert_eq!(errors(&session), ["name is over 64 characters long"]);
}

#[test]
fn spectators_take_no_seat_and_have_a_limit() {
    let mut session = Session::new(practice());
    for _ in 0..65 {
        session.hello(Hello { role: Role::Spectator, ..Hello::default() });
    }
    assert_eq!((session.venue.spectators().count(), session.venue.seats().len()), (64, 0));
    assert_eq!(errors(&session), ["the venue already has 64 spectators"]);
}

#[test]
fn errors_are_held_to_five_a_second() {
    let mut session = Session::new(practice());
    let conn = session.join("a");
    for _ in 0..100 {
        session.request(conn, Request::Invalid("bad".into()));
        session.run(1);
    }
    assert_eq!(errors(&session).len(), 10);
    assert!(!closed(&session, conn));
}

#[test]
fn a_say_shows_for_100_ticks_and_one_too_soon_is_dropped() {
    let mut session = Session::new(practice());
    let conn = session.join("a");
    let saying = |it: &Session| it.venue.seats()[0].saying(it.venue.tick()).map(ToString::to_string);
    session.request(conn, Request::Say("x".repeat(129)));
    session.request(conn, Request::Say("first".into()));
    session.run(24);
    session.request(conn, Request::Say("second".into()));
    session.run(76);
    assert_eq!(saying(&session).as_deref(), Some("first"));
    session.run(1);
    assert_eq!((saying(&session), errors(&session).len()), (None, 1));
}

#[test]
fn the_board_keeps_each_names_best_on_this_geometry_up_to_100() {
    let mut session = Session::new(practice());
    let board = session.venue.world().track().fingerprint();
    let record = |board: &str, name: &str, ticks| Record { board: board.into(), name: name.into(), ticks };
    let mut records = Vec::from_iter((0..120).map(|n| record(&board, &n.to_string(), 1000 + n)));
    records.extend([record(&board, "7", 900), record(&board, "0", 2000), record("another", "x", 1)]);
    session.venue.handle_records(&records);
    let entries = session.venue.leaderboard();
    let top = Vec::from_iter(entries[..2].iter().map(|entry| (entry.rank, &*entry.name, entry.best_lap)));
    assert_eq!((entries.len(), top), (100, vec![(1, "7", 18.0), (2, "0", 20.0)]));
}
