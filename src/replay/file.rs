//! The replay file: one line of text, and then records that each carry a checksum.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

pub const EXTENSION: &str = "botyard";
pub const MAX_BYTES: usize = 100_000_000;
/// The label lies within this many bytes of the start.
pub const LABEL_BYTES: usize = 4096;
const SIGNATURE: &[u8] = b"Botyard replay ";
const VERSION: u32 = 1;
/// The payload's length, that with each bit flipped, and the payload's checksum.
const HEAD_BYTES: usize = 12;
/// The last record of a file that has an end is this long.
pub const END_BYTES: usize = HEAD_BYTES + 2;
const MAX_NAMES_IN_LABEL: usize = 3;

/// A file has a label, an opening, any number of entries and an end, in that order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Record<'a> {
    /// JSON, as is the opening, so that later versions can add fields.
    Label(&'a str),
    Opening(&'a str),
    Entries(#[serde(with = "serde_bytes")] &'a [u8]),
    End(End),
}

/// What a replay is of, which can be read without playing it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    pub game: String,
    /// The game's rules version.
    pub rules: u32,
    /// The track or the map.
    pub place: String,
    /// The first few names.
    pub players: String,
}

/// How a replay file ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Finished,
    /// Restarted, aborted, or saved before its end.
    Unfinished,
    TooLong,
}

/// A file whose checksums hold.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    pub label: Label,
    pub opening: &'a str,
    pub entries: Vec<&'a [u8]>,
    /// `None` if it was cut short, or is still being written.
    pub end: Option<End>,
}

impl Label {
    pub(crate) fn of<G: super::Playback>(place: &str, names: &[&str]) -> Self {
        let (named, more) = names.split_at(names.len().min(MAX_NAMES_IN_LABEL));
        let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
        Self {
            game: G::GAME.into(),
            rules: G::RULES_VERSION,
            place: place.into(),
            players: named.join(", ") + &more,
        }
    }

    /// The game and the place, as far as any file system takes them.
    pub fn file_stem(&self) -> String {
        crate::names::file_stem(&format!("{} {}", self.game, self.place), "replay")
    }

    /// Reads it from the first [`LABEL_BYTES`] of a file, or more.
    pub fn read(start: &[u8]) -> Result<Self, String> {
        match records(start)?.next().transpose()? {
            Some(Record::Label(json)) => {
                serde_json::from_str(json).map_err(|_| damaged("an unreadable label"))
            }
            Some(_) => Err(damaged("no label")),
            None => Err(EMPTY.into()),
        }
    }
}

const EMPTY: &str = "it is cut short before its first tick";

fn damaged(what: &str) -> String {
    super::Fault::from(what).to_string()
}

impl<'a> Replay<'a> {
    /// An error is a clause about "it", the file.
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        if bytes.len() > MAX_BYTES {
            return Err(format!("it is larger than {} MB", MAX_BYTES / 1_000_000));
        }
        let (label, mut records) = (Label::read(bytes)?, records(bytes)?.skip(1));
        let Record::Opening(opening) = records.next().ok_or(EMPTY)?? else {
            return Err(damaged("no opening"));
        };
        let mut replay = Self { label, opening, entries: Vec::new(), end: None };
        for record in records {
            match (record?, replay.end) {
                (Record::Entries(entries), None) => replay.entries.push(entries),
                (Record::End(end), None) => replay.end = Some(end),
                _ => return Err(damaged("a record out of order")),
            }
        }
        Ok(replay)
    }

    /// What people should know about how it ends.
    pub fn caveat(&self) -> Option<&'static str> {
        match self.end {
            Some(End::Finished) => None,
            Some(End::Unfinished) => Some("It stops before the finish."),
            Some(End::TooLong) => Some("It stops at the size limit."),
            None => Some("It was cut short or is still being written, and plays as far as it goes."),
        }
    }
}

pub fn is_replay(start: &[u8]) -> bool {
    start.starts_with(SIGNATURE)
}

/// Whether a file that ends in these bytes goes on to the finish of its race or match.
pub fn is_finished(end: &[u8]) -> bool {
    let mut record = Vec::new();
    write_record(&mut record, &Record::End(End::Finished));
    end.ends_with(&record)
}

pub fn write_signature(out: &mut Vec<u8>) {
    out.extend(SIGNATURE.iter().chain(format!("{VERSION}\n").as_bytes()));
}

pub fn write_record(out: &mut Vec<u8>, record: &Record) {
    let payload = crate::encoding::encode(record);
    let length = payload.len() as u32;
    out.extend([length, !length, xxh64(&payload, 0) as u32].map(u32::to_le_bytes).as_flattened());
    out.extend(payload);
}

/// They stop without an error where the file is cut short.
pub fn records(bytes: &[u8]) -> Result<impl Iterator<Item = Result<Record<'_>, String>>, String> {
    let rest = bytes.strip_prefix(SIGNATURE);
    let rest = rest.ok_or(if bytes.is_empty() { "it is empty" } else { "it is not a Botyard replay" })?;
    let (digits, rest) = rest.split_at(rest.iter().take(9).take_while(|byte| byte.is_ascii_digit()).count());
    let version = digits.iter().fold(0, |number, digit| 10 * number + u32::from(digit - b'0'));
    let mut rest = match rest {
        [b'\n', ..] if version > VERSION => {
            return Err(format!("it is of format version {version}, which needs a newer Botyard"));
        }
        [b'\n', rest @ ..] if version == VERSION => rest,
        [b'\r', ..] => return Err(damaged("been copied as text, which changed its line ends")),
        [] => return Err(EMPTY.into()),
        _ => return Err(damaged("no format version")),
    };
    Ok(std::iter::from_fn(move || {
        let at = bytes.len() - rest.len();
        let (head, after) = std::mem::take(&mut rest).split_first_chunk::<HEAD_BYTES>()?;
        let [length, flipped, checksum] = [0, 1, 2].map(|n| u32::from_le_bytes(head.as_chunks().0[n]));
        let (payload, after) =
            after.split_at_checked(if length == !flipped { length as usize } else { 0 })?;
        if length == !flipped && checksum == xxh64(payload, 0) as u32 {
            rest = after;
            return Some(postcard::from_bytes(payload).map_err(|_| damaged("a record of an unknown kind")));
        }
        // A power cut can leave zeros in place of the last writes.
        let zeroed = !after.is_empty() && after.iter().all(|&byte| byte == 0);
        (!zeroed).then(|| Err(damaged(&format!("a wrong checksum in the record at byte {at}"))))
    }))
}
