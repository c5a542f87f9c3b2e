//! Writes down what a game applies: as a stream for pages, and as one file for each race or match.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::file::{self, End, Label, Record};

/// About a second, which is the most that a crash loses.
const TICKS_PER_RECORD: u32 = 50;
/// Leaves room for one last record.
const STOP_AT_BYTES: usize = file::MAX_BYTES - (10 << 20);

/// How much of a game goes into replay files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Saving {
    #[default]
    Nothing,
    /// All but demonstrations among house bots.
    Contests,
    Everything,
}

impl Saving {
    pub(crate) fn of_contests(wanted: bool) -> Self {
        if wanted { Self::Contests } else { Self::Nothing }
    }
}

/// The next bytes of a replay file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FilePart {
    /// Tells apart the files that one game writes at the same time.
    pub source: u32,
    pub first: bool,
    pub last: bool,
    pub bytes: ByteBuf,
}

/// The entries that have not yet gone to a page or to a file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recorder {
    pub saving: Saving,
    source: u32,
    /// The entries since they were last taken; `None` if nobody takes them.
    stream: Option<ByteBuf>,
    file: Option<Filing>,
    #[serde(skip)]
    parts: Vec<FilePart>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Filing {
    /// Held back until it is known whether the file is wanted.
    opening: Option<String>,
    entries: ByteBuf,
    ticks: u32,
    bytes_written: usize,
}

fn append(out: &mut Vec<u8>, entry: &impl Serialize) {
    postcard::to_io(entry, out).expect("a Vec takes any write");
}

impl Recorder {
    pub(crate) fn new(saving: Saving, source: u32) -> Self {
        Self { saving, source, ..Self::default() }
    }

    pub fn take_parts(&mut self) -> Vec<FilePart> {
        std::mem::take(&mut self.parts)
    }

    /// What would complete the file if the game stopped now, after the parts that have been taken.
    pub fn rest_of_file(&self) -> Vec<u8> {
        let mut stopped = self.clone();
        stopped.end_file(End::Unfinished);
        stopped.parts.into_iter().flat_map(|part| part.bytes).collect()
    }

    /// The entries since the last call. Later ones are kept for the next only if `go_on`.
    pub fn take_stream(&mut self, go_on: bool) -> ByteBuf {
        let room = self.stream.as_ref().map_or(0, |stream| stream.len());
        std::mem::replace(&mut self.stream, go_on.then(|| ByteBuf::with_capacity(room))).unwrap_or_default()
    }

    /// Brings the file up to this tick, so that it holds all that a page's new timeline lacks.
    pub(crate) fn flush_file(&mut self) {
        if self.file.as_ref().is_some_and(|file| file.opening.is_none() && !file.entries.is_empty()) {
            self.write(Vec::new(), None);
        }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.stream.is_some() || self.file.is_some()
    }

    pub(crate) fn log<E: Serialize>(&mut self, entry: impl FnOnce() -> E) {
        match (&mut self.stream, &mut self.file) {
            (Some(stream), file) => {
                let start = stream.len();
                append(stream, &entry());
                file.iter_mut().for_each(|file| file.entries.extend_from_slice(&stream[start..]));
            }
            (None, Some(file)) => append(&mut file.entries, &entry()),
            (None, None) => {}
        }
    }

    pub(crate) fn log_tick<E: Serialize>(&mut self, entry: impl FnOnce() -> E) {
        self.log(entry);
        let Some(file) = self.file.as_mut().filter(|file| file.opening.is_none()) else { return };
        file.ticks += 1;
        if file.bytes_written > STOP_AT_BYTES {
            self.end_file(End::TooLong);
        } else if file.ticks == TICKS_PER_RECORD {
            self.write(Vec::new(), None);
        }
    }

    /// Starts a file, which goes nowhere until it is confirmed. `earlier` are entries that still hold.
    pub(crate) fn begin_file<E: Serialize>(&mut self, opening: String, earlier: impl Iterator<Item = E>) {
        let file = self.file.insert(Filing { opening: Some(opening), ..Filing::default() });
        earlier.for_each(|entry| append(&mut file.entries, &entry));
    }

    pub(crate) fn confirm_file(&mut self, label: &Label, demonstration: bool) {
        let Some(opening) = self.file.as_mut().and_then(|file| file.opening.take()) else { return };
        if demonstration && self.saving != Saving::Everything {
            self.file = None;
            return;
        }
        let (mut bytes, label) = (Vec::new(), serde_json::to_string(label).expect("a label is plain data"));
        file::write_signature(&mut bytes);
        file::write_record(&mut bytes, &Record::Label(&label));
        file::write_record(&mut bytes, &Record::Opening(&opening));
        self.write(bytes, None);
    }

    pub fn end_file(&mut self, end: End) {
        if self.file.as_ref().is_some_and(|file| file.opening.is_none()) {
            self.write(Vec::new(), Some(end));
        }
        self.file = None;
    }

    fn write(&mut self, mut bytes: Vec<u8>, end: Option<End>) {
        let Some(file) = &mut self.file else { return };
        file::write_record(&mut bytes, &Record::Entries(&file.entries));
        end.into_iter().for_each(|end| file::write_record(&mut bytes, &Record::End(end)));
        let first = file.bytes_written == 0;
        file.entries.clear();
        (file.ticks, file.bytes_written) = (0, file.bytes_written + bytes.len());
        self.parts.push(FilePart { source: self.source, first, last: end.is_some(), bytes: bytes.into() });
    }
}
