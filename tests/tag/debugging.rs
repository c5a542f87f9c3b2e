//! Replays, rewinds, pauses, branches, drawings and the wire inspector.

use std::sync::LazyLock;

use botyard_core::console::{ConsoleCommand, ConsoleFeed, Verdict};
use botyard_core::link::{self, ConnId, Hosting, Inbound, RoomChoice};
use botyard_core::pace::Pace;
use botyard_core::replay::file::{End, Replay};
use botyard_core::replay::{Exact, Fault, Playback, Timeline};
use botyard_core::tag::feed::{Command, Feed};
use botyard_core::tag::host::Host;
use botyard_core::tag::venue::recording::Entry;
use botyard_core::tag::venue::{Branch, Room, Settings, Steering, TagPlayback, Topic, Wait};
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

const PAGE: ConnId = ConnId(1000);
const ROOM_ID: &str = "a-secret-ticket-to-this-very-room";

struct Recorded {
    file: Vec<u8>,
    feeds: Vec<ConsoleFeed>,
    /// The live round after each tick.
    bits: Vec<Vec<u8>>,
}

static MATCH: LazyLock<Recorded> = LazyLock::new(|| {
    let (mut harness, mut live) = (against_house(), vec![Vec::new()]);
    while room(&harness).wait() != Wait::Ended {
        play(&mut harness, true);
        live.resize(room(&harness).ticks() as usize + 1, bits(room(&harness)));
    }
    harness.wait(20);
    Recorded { file: harness.files[0].0.clone(), feeds: console_feeds(&harness).collect(), bits: live }
});

fn bits(room: &Room) -> Vec<u8> {
    link::encode(room.contest().round())
}

fn watched(house: bool) -> Harness<Host> {
    let mut settings = Settings::default();
    let config = &mut settings.config;
    (config.rounds_per_match, config.round_duration_ticks, config.starting_money) = (2, 1200, 1000);
    settings.house = house;
    let pace = Pace { speed: 16.0, ..Pace::default() };
    let mut harness = Harness::<Host>::resume(Host::opening(settings, pace).unwrap(), 0.0);
    harness.host.handle(Inbound::PageOpened { conn: PAGE });
    harness
}

fn against_house() -> Harness<Host> {
    let mut harness = watched(true);
    let room = Some(RoomChoice { id: ROOM_ID.into(), map: "industrial".into(), paired: false });
    harness.host.handle(Inbound::BotOpened { conn: ConnId(0), token: String::new(), room });
    harness.text(0, r#"{"type": "register", "name": "Ada"}"#);
    harness
}

fn room(harness: &Harness<Host>) -> &Room {
    harness.host.venue().rooms().find(|room| !room.is_demonstration()).unwrap()
}

/// Answers whatever the room waits for, as an agent that roams and fires.
fn play(harness: &mut Harness<Host>, draws: bool) {
    let tick = room(harness).contest().round().tick;
    match room(harness).wait() {
        Wait::Orders => harness.text(0, r#"{"type": "buy", "orders": [{"robotId": 1, "item": "SMOKE"}]}"#),
        Wait::Commands => {
            if draws && tick.is_multiple_of(50) {
                harness.text(0, &json!({"type": "draw", "plots": {"tick": tick}}).to_string());
            }
            let command = |id: u32| {
                let deploy = (id == 1 && tick == 90).then(|| json!({"type": "smoke", "x": 9.1, "z": 9.2}));
                json!({"robotId": id, "driveForward": 1, "turnRate": 0.03 * f64::from(id), "aimYaw": 0.7, "shoot": true, "deploy": deploy})
            };
            harness.text(
                0,
                &json!({"type": "commands", "commands": Vec::from_iter((0..5).map(command))}).to_string(),
            );
        }
        _ => {}
    }
    harness.wait(1);
}

fn console(harness: &mut Harness<Host>, order: ConsoleCommand) {
    harness
        .host
        .handle(Inbound::Command { conn: PAGE, command: link::encode(&Command::Console(order)).into() });
}

fn console_feeds(harness: &Harness<Host>) -> impl Iterator<Item = ConsoleFeed> {
    let feeds = harness.sent.iter().filter(|sent| sent.0 == PAGE).map(|sent| link::decode(&sent.2).unwrap());
    feeds.filter_map(|feed| if let Feed::Console(feed) = feed { Some(feed) } else { None })
}

fn timeline() -> Timeline<TagPlayback> {
    verified(&MATCH.file)
}

#[test]
fn a_match_is_saved_whole_without_its_rooms_id() {
    let (replay, timeline) = (Replay::read(&MATCH.file).unwrap(), timeline());
    assert_eq!((replay.end, &*replay.label.place), (Some(End::Finished), "industrial"));
    assert_eq!(
        (timeline.head().room().wait(), timeline.head().tick() as usize),
        (Wait::Ended, MATCH.bits.len() - 1)
    );
    assert!(
        [Topic::Kill, Topic::Item]
            .iter()
            .all(|topic| timeline.lines().iter().any(|(_, line)| line.topic == *topic))
    );
    assert!(!contains(&MATCH.file, ROOM_ID) && !contains(&link::encode(&MATCH.feeds), ROOM_ID));
    let csv = timeline.telemetry_csv(2);
    assert!(
        csv.lines().nth(121).unwrap().starts_with("1,120,")
            && csv.lines().nth(121).unwrap().ends_with(",1,0.06,0.7,1,100")
    );
}

#[test]
fn the_first_format_version_still_verifies() {
    let timeline = verified::<TagPlayback>(include_bytes!("../fixtures/tag-v1.botyard"));
    assert_eq!(timeline.head().room().ending(), Some("House beats Ada, 4 to 0"));
}

#[test]
fn one_changed_input_is_named_by_its_round_and_tick() {
    let mut tick = 0;
    let changed = tampered::<TagPlayback>(&MATCH.file, |entry| {
        let Entry::Tick(inputs, _) = entry else { return };
        tick += 1;
        if tick == 70 {
            inputs[3].as_mut().unwrap().turn = Exact::from(0.0901);
        }
    });
    assert_eq!(open::<TagPlayback>(&changed).unwrap().1, Some(Fault::Differs("round 1, tick 70".into())));
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_rewind_to_any_tick_simulates_to_the_live_bits(seeks in prop::collection::vec((0.0..1.0, 0..200_u64), 6)) {
        thread_local!(static TAPES: [Timeline<TagPlayback>; 2] = [timeline(), followed(MATCH.feeds.iter().cloned())]);
        TAPES.with(|timelines| {
            for (timeline, (share, ticks)) in timelines.iter().cycle().zip(seeks) {
                let tick = 1 + (share * MATCH.bits.len() as f64) as u64;
                timeline.walk(tick, tick + ticks, |state| {
                    assert!(bits(state.room()) == MATCH.bits[state.tick() as usize], "tick {}", state.tick());
                });
            }
        });
    }
}

#[test]
fn a_pause_stops_every_time_limit_and_with_drawings_changes_nothing_that_an_agent_is_sent() {
    let [plain, debugged] = [false, true].map(|debugs| {
        let mut harness = against_house();
        let mut pauses = vec![(Wait::Commands, 100), (Wait::Orders, 0)];
        while room(&harness).ticks() < 200 {
            if pauses.pop_if(|at| debugs && *at == (room(&harness).wait(), room(&harness).ticks())).is_some()
            {
                console(&mut harness, ConsoleCommand::Pause(true));
                harness.wait(30_000);
                let before = room(&harness).ticks();
                console(&mut harness, ConsoleCommand::Step);
                (0..500).for_each(|_| play(&mut harness, true));
                assert_eq!(room(&harness).ticks(), before + 1);
                console(&mut harness, ConsoleCommand::Pause(false));
            }
            play(&mut harness, debugs);
        }
        assert_eq!(pauses.is_empty(), debugs);
        Vec::from_iter(harness.sent.into_iter().filter(|sent| sent.0 != PAGE))
    });
    assert!(plain == debugged);
}

#[test]
fn a_demonstration_is_saved_only_on_request_and_an_aborted_match_as_far_as_it_went() {
    let mut harness = watched(false);
    harness.wait(400);
    let saved = followed::<TagPlayback>(console_feeds(&harness)).save(100).unwrap();
    assert!(harness.files.is_empty() && verified::<TagPlayback>(&saved).head().tick() > 300);

    let mut harness = against_house();
    (0..100).for_each(|_| play(&mut harness, false));
    harness.host.handle(Inbound::Closed { conn: ConnId(0) });
    harness.wait(1);
    assert_eq!(Replay::read(&harness.files[0].0).unwrap().end, Some(End::Unfinished));
    assert_eq!(verified::<TagPlayback>(&harness.files[0].0).head().room().ending(), room(&harness).ending());
}

#[test]
fn on_a_branch_a_person_steers_and_the_other_team_repeats_itself_until_it_could_know() {
    let timeline = timeline();
    let (mut cursor, mut lines) = (timeline.seek(5), Vec::new());
    let mut branch = Branch::new(&cursor.state, 2, Some(PAGE)).unwrap();
    branch.steer(Steering { turn: 1.0, ..Steering::default() });
    let mut run = |branch: &mut Branch, ticks| {
        for _ in 0..ticks {
            let recorded = timeline.advance(&mut cursor);
            branch.step(recorded.then_some(&cursor.state), &mut lines);
        }
    };
    run(&mut branch, 60);
    let place = |room: &Room, robot: usize| room.contest().round().robots[robot].pos();
    assert_eq!(place(branch.room(), 2), place(timeline.seek(5).state.room(), 2));
    assert_eq!(place(branch.room(), 7), place(timeline.seek(65).state.room(), 7));
    run(&mut branch, 3000);
    assert!(
        branch.room().wait() == Wait::Ended
            && lines.iter().any(|line| line.text.contains("left its recording"))
    );
}

#[test]
fn the_inspector_says_what_was_clamped_ignored_or_late() {
    let mut harness = against_house();
    (0..10).for_each(|_| play(&mut harness, false));
    harness.wait(5);
    let commands = json!([{"robotId": 0, "driveForward": 3, "shoot": true}, {"robotId": 7}]);
    (0..2).for_each(|_| harness.text(0, &json!({"type": "commands", "commands": commands}).to_string()));
    harness.text(0, r#"{"type": "draw", "layer": 9}"#);
    harness.text(0, r#"{"type": "buy", "orders": []}"#);
    console(&mut harness, ConsoleCommand::Inspect(None));
    harness.wait(1);
    let Some(ConsoleFeed::Wire(report)) =
        console_feeds(&harness).find(|it| matches!(it, ConsoleFeed::Wire(_)))
    else {
        panic!("no report");
    };
    for (verdict, words) in [
        (Verdict::Clamped, "driveForward was 3"),
        (Verdict::Ignored, "laser needs"),
        (Verdict::Ignored, "robot 7"),
        (Verdict::Ignored, "a second commands"),
        (Verdict::Late, "a buy outside"),
        (Verdict::Ignored, "layer must be"),
    ] {
        assert!(
            report.findings.iter().any(|it| it.note.verdict == verdict && it.note.why.contains(words)),
            "{words}"
        );
    }
    assert!(report.messages.iter().any(|message| !message.from_bot && message.text.contains("\"grid\"")));
}
