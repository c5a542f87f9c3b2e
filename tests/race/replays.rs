//! Recording and playing back.

use botyard_core::link::{self, ConnId, Hosting, Inbound};
use botyard_core::pace::Pace;
use botyard_core::race::event::Phase;
use botyard_core::race::feed::{Command, Topic};
use botyard_core::race::venue::RacePlayback;
use botyard_core::race::venue::recording::Entry;
use botyard_core::replay::file::{End, Replay};
use botyard_core::replay::{Exact, Fault, Playback, Timeline};
use proptest::prelude::*;

use crate::recorded::*;
use crate::support::*;

const FIXTURE: &[u8] = include_bytes!("../fixtures/race-v1.botyard");

fn refusal(bytes: &[u8]) -> String {
    open::<RacePlayback>(bytes).err().unwrap()
}

#[test]
fn a_race_is_saved_whole_and_small_with_no_token() {
    let (replay, timeline) = (Replay::read(&RACE.file).unwrap(), timeline());
    assert_eq!((replay.end, &*replay.label.place), (Some(End::Finished), "oval"));
    assert!(replay.label.players.starts_with("Ada, Bob, "), "{:?}", replay.label);
    assert_eq!(
        (timeline.head().tick(), timeline.head().venue().phase()),
        (*RACE.bits.keys().last().unwrap(), Phase::Finished)
    );
    for topic in [Topic::Lap, Topic::Contact, Topic::Penalty, Topic::Presence, Topic::Results] {
        assert!(timeline.lines().iter().any(|(_, line)| line.topic == topic), "{topic:?}");
    }
    assert!(RACE.file.len() < 100 * RACE.bits.len(), "{}", RACE.file.len());
    let token = "0".repeat(31);
    assert!(!contains(&RACE.file, &token) && !contains(&link::encode(&RACE.feeds), &token));
}

#[test]
fn the_first_format_version_still_verifies() {
    let timeline = verified::<RacePlayback>(FIXTURE);
    assert_eq!(timeline.lines().back().unwrap().1.text, "Rocket wins");
    assert_eq!(timeline.players().into_values().skip(2).collect::<Vec<_>>(), ["Ada", "Bob", "Cy"]);
    assert!(timeline.head().layers(3).unwrap().plots().any(|(name, _)| name == "=x"));
}

#[test]
fn one_changed_input_is_named_by_its_tick() {
    let mut tick = timeline().first_tick();
    let changed = tampered::<RacePlayback>(&RACE.file, |entry| {
        let Entry::Tick(inputs, _) = entry else { return };
        tick += 1;
        if tick == 1000 {
            inputs[2].steer = Exact::from(f64::from(inputs[2].steer) + 1e-9);
        }
    });
    let (timeline, fault) = open::<RacePlayback>(&changed).unwrap();
    assert_eq!((fault, timeline.head().tick()), (Some(Fault::Differs("tick 1000".into())), 999));
    assert_eq!(tampered::<RacePlayback>(&RACE.file, |_| {}), RACE.file);
}

#[test]
fn what_is_no_replay_is_refused_with_the_cause() {
    let changed = |from: &str, to: &str| [to.as_bytes(), &FIXTURE[from.len()..]].concat();
    assert_eq!(refusal(b""), "it is empty");
    assert_eq!(refusal(b"x,y\n1,2\n"), "it is not a Botyard replay");
    assert!(refusal(&changed("Botyard replay 1", "Botyard replay 2")).contains("newer Botyard"));
    assert!(refusal(&changed("Botyard replay 1\n", "Botyard replay 1\r\n")).contains("copied as text"));
    for length in [16, 17, 200] {
        assert!(refusal(&FIXTURE[..length]).contains("cut short"), "{length}");
    }
    assert!(refusal(include_bytes!("../fixtures/tag-v1.botyard")).contains("\"tag\""));
    let stranger = tampered::<RacePlayback>(FIXTURE, |entry| {
        if let Entry::Said(car, _) = entry {
            *car = 77;
        }
    });
    assert!(refusal(&stranger).contains("a car that is not there"));
}

#[test]
fn a_file_that_a_power_cut_left_with_zeros_plays_up_to_them() {
    let bytes = [&FIXTURE[..FIXTURE.len() / 2], &vec![0; FIXTURE.len() / 2]].concat();
    assert!(verified::<RacePlayback>(&bytes).head().tick() > 1000);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_rewind_to_any_tick_simulates_to_the_live_bits(seeks in prop::collection::vec((0.0..1.0, 0..300_u64), 6)) {
        thread_local!(static TAPES: [Timeline<RacePlayback>; 2] = [timeline(), followed(RACE.feeds.iter().cloned())]);
        TAPES.with(|timelines| {
            for (timeline, (share, ticks)) in timelines.iter().cycle().zip(seeks) {
                let tick = 2 + (share * RACE.bits.len() as f64) as u64;
                let rewound = timeline.walk(tick, tick + ticks, |state| {
                    assert!(bits(state.venue()) == RACE.bits[&state.tick()], "tick {}", state.tick());
                });
                assert!(link::encode(&rewound.state) == link::encode(&timeline.seek(tick + ticks).state));
            }
        });
    }

    #[test]
    fn a_file_cut_anywhere_plays_as_far_as_it_goes(share in 0.2..1.0) {
        let cut = &RACE.file[..(share * RACE.file.len() as f64) as usize];
        let timeline = verified::<RacePlayback>(cut);
        prop_assert!(Replay::read(cut).unwrap().caveat().unwrap().contains("cut short"));
        prop_assert!(timeline.head().tick() as f64 > (share - 0.15) * RACE.bits.len() as f64);
        prop_assert!(bits(timeline.head().venue()) == RACE.bits[&timeline.head().tick()]);
    }

    #[test]
    fn a_flipped_bit_anywhere_is_refused(at in 17..FIXTURE.len(), bit in 0..8_u8) {
        let mut bytes = FIXTURE.to_vec();
        bytes[at] ^= 1 << bit;
        prop_assert!(refusal(&bytes).contains("a wrong checksum in the record at byte"));
    }

    #[test]
    fn any_input_in_a_forged_file_is_a_fault_and_no_panic(bits: u64, latency in 0..3000_u64, nth in 200..400) {
        let mut count = 0;
        let forged = tampered::<RacePlayback>(FIXTURE, |entry| {
            count += 1;
            if let (Entry::Tick(inputs, _), true) = (entry, count >= nth) {
                let value = Exact::Bits(if bits % 3 == 0 { f64::NAN } else { f64::from_bits(bits) });
                (inputs[0].throttle, inputs[0].steer, inputs[1].latency) = (value, value, latency);
            }
        });
        prop_assert!(!matches!(open::<RacePlayback>(&forged), Ok((_, None))));
    }
}

#[test]
fn a_demonstration_is_saved_only_on_request() {
    let mut harness = on_oval(3, 1, Pace { speed: 16.0, ..Pace::default() });
    harness.wait(4000);
    assert!(harness.files.is_empty());
    let live = followed::<RacePlayback>(console_feeds(&harness));
    let saved = live.save(500).unwrap();
    assert_eq!(Replay::read(&saved).unwrap().end, Some(End::Finished));
    let timeline = verified::<RacePlayback>(&saved);
    assert!(bits(timeline.seek(800).state.venue()) == bits(live.seek(800).state.venue()));
}

#[test]
fn a_restart_ends_one_file_and_begins_another() {
    let mut harness = on_oval(1, 3, Pace::default());
    command(&mut harness, Command::TakeWheel);
    harness.wait(6000);
    command(&mut harness, Command::StartRace);
    harness.wait(6000);
    let ends = Vec::from_iter(harness.files.iter().map(|(bytes, _)| Replay::read(bytes).unwrap().end));
    assert_eq!(ends, [Some(End::Unfinished), None]);
    assert_eq!(verified::<RacePlayback>(&harness.files[1].0).first_tick(), 300);
}

#[test]
fn a_new_host_goes_on_writing_the_same_file() {
    let drive = |harness: &mut Harness<Host>, ticks| {
        for _ in 0..ticks {
            cruise(harness, 0, 35.0, 0.0);
            harness.wait(20);
        }
    };
    let mut first = on_oval(1, 3, Pace::default());
    first.connect(0, r#"{"type": "hello"}"#);
    drive(&mut first, 333);
    let mut second = Harness::<Host>::resume(first.checkpoint.clone(), first.now_ms);
    second.files = first.files.clone();
    for harness in [&mut first, &mut second] {
        harness.host.handle(Inbound::Closed { conn: PAGE });
        harness.host.handle(Inbound::PageOpened { conn: ConnId(PAGE.0 + 1) });
        drive(harness, 300);
    }
    assert!(first.files == second.files);
    assert!(verified::<RacePlayback>(&second.files[0].0).head().tick() > 580);
}

#[test]
fn a_live_timeline_keeps_the_last_hour_at_most() {
    let mut harness = on_oval(1, 1, Pace { speed: 50.0, ..Pace::default() });
    harness.wait(200_000);
    let timeline = followed::<RacePlayback>(console_feeds(&harness));
    let kept = timeline.head().tick() - timeline.first_tick();
    assert!(timeline.head().tick() > 190_000 && (120_000..=180_000).contains(&kept), "{kept}");
    assert_eq!(timeline.seek(0).state.tick(), timeline.first_tick());
    assert!(timeline.lines()[0].0 >= timeline.first_tick());
}

#[test]
fn telemetry_has_a_row_for_each_tick_and_inert_plot_names() {
    let timeline = timeline();
    let csv = timeline.telemetry_csv(3);
    let rows = Vec::from_iter(csv.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!(
        (rows.len() as u64, rows[0][15]),
        (timeline.head().tick() - timeline.first_tick() + 2, "plot: =x")
    );
    let (row, state) = (rows.iter().find(|row| row[0] == "650").unwrap(), timeline.seek(650).state);
    assert_eq!((row[9].parse(), row[15]), (Ok(state.venue().seat(3).unwrap().you().speed), "600"));
}

#[test]
fn a_streamed_export_comes_in_pieces_and_equals_the_timelines() {
    let mut pieces = Vec::new();
    Replay::read(FIXTURE)
        .unwrap()
        .write_telemetry_csv::<RacePlayback>(3, |piece| pieces.push(piece.to_owned()));
    assert!(pieces.len() > 3, "{}", pieces.len());
    assert_eq!(pieces.concat(), verified::<RacePlayback>(FIXTURE).telemetry_csv(3));
}
