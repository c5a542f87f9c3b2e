//! Replay files and timelines of either game.

use botyard_core::console::ConsoleFeed;
use botyard_core::link;
use botyard_core::replay::file::{self, Record, Replay};
use botyard_core::replay::{Fault, Playback, Timeline};

pub fn open<G: Playback>(bytes: &[u8]) -> Result<(Timeline<G>, Option<Fault>), String> {
    Timeline::from_replay(&Replay::read(bytes)?)
}

#[track_caller]
pub fn verified<G: Playback>(bytes: &[u8]) -> Timeline<G> {
    let (timeline, fault) = open(bytes).unwrap();
    assert_eq!(fault, None);
    timeline
}

/// The file with each entry passed through `change`, and with right checksums.
pub fn tampered<G: Playback>(bytes: &[u8], mut change: impl FnMut(&mut G::Entry)) -> Vec<u8> {
    let mut out = Vec::new();
    file::write_signature(&mut out);
    for record in file::records(bytes).unwrap().map(Result::unwrap) {
        let Record::Entries(mut rest) = record else {
            file::write_record(&mut out, &record);
            continue;
        };
        let mut entries = Vec::new();
        while !rest.is_empty() {
            let mut entry;
            (entry, rest) = postcard::take_from_bytes(rest).unwrap();
            change(&mut entry);
            entries.extend(link::encode(&entry));
        }
        file::write_record(&mut out, &Record::Entries(&entries));
    }
    out
}

/// The timeline of a page that got these.
pub fn followed<G: Playback>(feeds: impl Iterator<Item = ConsoleFeed>) -> Timeline<G> {
    let mut timeline = None;
    for feed in feeds {
        match feed {
            ConsoleFeed::Tape(start) => {
                timeline = start.map(|start| Timeline::new(link::decode(&start).unwrap()))
            }
            ConsoleFeed::Entries(entries) => timeline.as_mut().unwrap().follow(&entries).unwrap(),
            _ => {}
        }
    }
    timeline.unwrap()
}

pub fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}
