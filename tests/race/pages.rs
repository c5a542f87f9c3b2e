//! What a host keeps for a page that is reloaded, and what a page is shown on request.

use botyard_core::console::{ConsoleCommand, ConsoleFeed};
use botyard_core::link::{self, ConnId, Hosting, Inbound, Record};
use botyard_core::pace::Pace;
use botyard_core::race::feed::{Command, Feed, Frame};
use botyard_core::race::venue::{DriverKind, Gap, RacePlayback};
use botyard_core::replay::file::Replay;
use botyard_core::replay::{Playback, Timeline};

use crate::support::*;

const PAGES: [ConnId; 2] = [ConnId(1000), ConnId(1001)];

fn with_pages() -> Harness<Host> {
    let mut harness = hosted(settings(stadium(&[]), 1), Pace::default());
    PAGES.into_iter().for_each(|conn| harness.host.handle(Inbound::PageOpened { conn }));
    harness
}

fn command(harness: &mut Harness<Host>, conn: ConnId, command: &Command) {
    harness.host.handle(Inbound::Command { conn, command: link::encode(command).into() });
    harness.wait(20);
}

fn feeds(harness: &Harness<Host>, page: ConnId) -> impl Iterator<Item = Feed> {
    harness
        .sent
        .iter()
        .rev()
        .filter(move |(to, ..)| *to == page)
        .map(|(_, _, bytes)| link::decode(bytes).unwrap())
}

#[test]
fn a_closed_pages_car_waits_30_s_and_an_open_pages_cannot_be_taken() {
    let mut harness = with_pages();
    let drivers =
        |harness: &Harness<Host>| Vec::from_iter(harness.host.venue().seats().iter().map(|it| it.kind()));
    command(&mut harness, PAGES[0], &Command::TakeWheel);
    for page in PAGES {
        command(&mut harness, PAGES[1], &Command::ResumeWheel(PAGES[0]));
        harness.wait(31_000);
        assert_eq!(drivers(&harness), [DriverKind::Person { page }]);
        harness.host.handle(Inbound::Closed { conn: page });
        harness.wait(29_000);
        assert_eq!(drivers(&harness).len(), 1);
    }
    harness.wait(1100);
    assert_eq!(drivers(&harness), []);
}

#[test]
fn the_next_host_still_has_a_bots_findings_and_hides_its_token() {
    let mut first = with_pages();
    first.connect(0, r#"{"type": "hello"}"#);
    first.text(0, r#"{"type": "honk"}"#);
    first.wait(12_000);
    let token = "0123456789abcdef".repeat(2);
    first.text(0, &format!(r#"{{"type": "say", "pad": "{}", "text": "{token}"}}"#, "x".repeat(350)));
    first.wait(6000);

    let mut second = Harness::<Host>::resume(first.checkpoint.clone(), first.now_ms);
    command(&mut second, PAGES[1], &ConsoleCommand::Inspect(None).into());
    let report = |feed| if let Feed::Console(ConsoleFeed::Wire(report)) = feed { Some(report) } else { None };
    let report = feeds(&second, PAGES[1]).find_map(report).unwrap();
    assert!(report.findings[0].note.why.contains("a type other than"));
    let said = report.messages.iter().find(|message| message.text.contains("xxx")).unwrap();
    assert!(!said.text.contains("0123"), "{}", said.text);
}

#[test]
fn the_replay_file_reaches_the_tick_at_which_a_new_pages_timeline_begins() {
    let mut harness = with_pages();
    harness.connect(0, r#"{"type": "hello"}"#);
    harness.wait(7230);
    let tick = harness.host.tick();
    harness.host.handle(Inbound::PageOpened { conn: ConnId(1002) });
    harness.wait(1);
    let (recorded, _) =
        Timeline::<RacePlayback>::from_replay(&Replay::read(&harness.files[0].0).unwrap()).unwrap();
    assert_eq!(recorded.head().tick(), tick);
}

#[test]
fn a_page_on_another_machine_may_ask_for_the_records_of_any_track() {
    let mut harness = with_pages();
    harness.host.handle(Inbound::Records(vec![Record {
        board: "other".into(),
        name: "Ada".into(),
        ticks: 1000,
    }]));
    let choice = link::encode(&Command::ShowBoard("other".into())).into();
    harness.host.handle(Inbound::Choice { conn: PAGES[0], choice });
    harness.wait(1);
    let is_board = |feed| matches!(feed, Feed::BoardOf(_, entries) if entries[0].best_lap == 20.0);
    assert!(feeds(&harness, PAGES[0]).any(is_board));
}

#[test]
fn the_gap_of_a_car_that_has_stopped_keeps_growing() {
    let mut session = Session::racing(settings(stadium(&[]), 2));
    let mut gaps = Vec::new();
    for tick in 0..1000 {
        session.cruise(0, 20.0, 2.5);
        session.cruise(1, if tick < 300 { 20.0 } else { 0.0 }, -2.5);
        session.run(1);
        gaps.push(Frame::of(&session.venue).car(1).unwrap().gap);
    }
    let [Some(Gap::Ticks(earlier)), Some(Gap::Ticks(later))] = [gaps[700], gaps[999]] else {
        panic!("{gaps:?}")
    };
    assert_eq!(later - earlier, 299);
}
