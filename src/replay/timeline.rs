//! A stretch of a game that can be wound to any tick: its entries, and its state at intervals.

use std::collections::VecDeque;

use super::file::{End, Replay};
use super::playing::play;
use super::{Fault, Playback, Played, Saving};

const KEYFRAME_TICKS: u64 = 250;
/// A live timeline forgets its oldest quarter past either of these: an hour of racing, unless the field is large.
const MAX_KEYFRAMES: usize = 720;
const MAX_LIVE_BYTES: usize = 24 << 20;
const MAX_LINES: usize = 20_000;

/// A place on a timeline, with the game as it was there.
#[derive(Clone, Debug)]
pub struct Cursor<G> {
    pub state: G,
    /// Of the next entry, counting those that the timeline has forgotten.
    offset: u64,
}

/// A game's entries, with copies of its state to start a seek from.
pub struct Timeline<G: Playback> {
    entries: Vec<u8>,
    /// The first is at the start of `entries`.
    keyframes: Vec<Cursor<G>>,
    keyframe_ticks: u64,
    head: G,
    /// Each with its tick.
    lines: VecDeque<(u64, G::Line)>,
    remarks: VecDeque<(u64, G::Line)>,
    /// The ticks after which a race or a match began.
    starts: Vec<u64>,
}

impl<G: Playback> Timeline<G> {
    pub fn new(state: G) -> Self {
        let (entries, lines, remarks, starts) = Default::default();
        let keyframes = vec![Cursor { state: state.clone(), offset: 0 }];
        Self { entries, keyframes, keyframe_ticks: KEYFRAME_TICKS, head: state, lines, remarks, starts }
    }

    /// Simulates a file again. If a tick differs, the timeline ends before it, and the fault comes with it.
    pub fn from_replay(replay: &Replay) -> Result<(Self, Option<Fault>), String> {
        let mut timeline = Self::new(replay.start()?);
        timeline.entries.reserve_exact(replay.entries.iter().map(|entries| entries.len()).sum());
        match replay.entries.iter().try_for_each(|entries| timeline.append(entries)) {
            Err(fault @ Fault::Impossible(_)) => Err(fault.to_string()),
            outcome => Ok((timeline, outcome.err())),
        }
    }

    /// Adds what a live game has just done, and forgets as much as keeps the timeline within its bounds.
    pub fn follow(&mut self, entries: &[u8]) -> Result<(), Fault> {
        if self.keyframes.len() > MAX_KEYFRAMES * 15 / 16
            || self.entries.len() + entries.len() > MAX_LIVE_BYTES
        {
            self.forget((self.keyframes.len() - 1).div_ceil(4));
        }
        if self.entries.capacity() - self.entries.len() < entries.len() {
            // Doubling could take twice the bound.
            self.entries.reserve_exact(entries.len().max(MAX_LIVE_BYTES / 8));
        }
        self.append(entries)
    }

    pub fn first_tick(&self) -> u64 {
        self.keyframes[0].state.tick()
    }

    /// The game at the timeline's end.
    pub fn head(&self) -> &G {
        &self.head
    }

    /// Oldest first, each with its tick.
    pub fn lines(&self) -> &VecDeque<(u64, G::Line)> {
        &self.lines
    }

    /// The lines that were said live and that no entry gives again, such as why a message was ignored. Oldest first.
    pub fn remarks(&self) -> &VecDeque<(u64, G::Line)> {
        &self.remarks
    }

    pub fn add_remark(&mut self, tick: u64, line: G::Line) {
        self.remarks.drain(..self.remarks.len().saturating_sub(MAX_LINES - 1));
        self.remarks.push_back((tick, line));
    }

    /// The game right after this tick, or after the nearest one on the timeline.
    pub fn seek(&self, tick: u64) -> Cursor<G> {
        let keyframe = self.keyframes.partition_point(|keyframe| keyframe.state.tick() <= tick);
        let mut cursor = self.keyframes[keyframe.saturating_sub(1)].clone();
        while cursor.state.tick() < tick && self.advance(&mut cursor) {}
        cursor
    }

    /// Shows `visit` each tick from `first` to `last`, as far as they are on the timeline.
    pub fn walk(&self, first: u64, last: u64, mut visit: impl FnMut(&G)) -> Cursor<G> {
        let mut cursor = self.seek(first);
        visit(&cursor.state);
        while cursor.state.tick() < last && self.advance(&mut cursor) {
            visit(&cursor.state);
        }
        cursor
    }

    /// Plays one tick. Returns `false` at the timeline's end, and for a cursor whose place is forgotten.
    pub fn advance(&self, cursor: &mut Cursor<G>) -> bool {
        let Some(start) = cursor.offset.checked_sub(self.keyframes[0].offset) else { return false };
        let mut rest = &self.entries[start as usize..];
        while !rest.is_empty() {
            let before = rest.len();
            let played = play(&mut cursor.state, &mut rest, &mut Vec::new()).expect("it has played before");
            cursor.offset += (before - rest.len()) as u64;
            if played == Played::Tick {
                return true;
            }
        }
        false
    }

    /// The file of the last race or match to begin by this tick, if its start is on the timeline.
    pub fn save(&self, tick: u64) -> Option<Vec<u8>> {
        let mut cursor = self.seek(*self.starts.iter().rfind(|&&start| start <= tick)?);
        cursor.state.recorder().saving = Saving::Everything;
        let mut bytes = Vec::new();
        loop {
            if !self.advance(&mut cursor) {
                cursor.state.recorder().end_file(End::Unfinished);
                bytes.extend(cursor.state.recorder().take_parts().into_iter().flat_map(|part| part.bytes));
                return Some(bytes).filter(|bytes| !bytes.is_empty());
            }
            for part in cursor.state.recorder().take_parts() {
                bytes.extend(part.bytes);
                if part.last {
                    return Some(bytes);
                }
            }
        }
    }

    fn append(&mut self, mut rest: &[u8]) -> Result<(), Fault> {
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let before = rest;
            let played = play(&mut self.head, &mut rest, &mut lines);
            let played = played.inspect_err(|_| self.head = self.seek(u64::MAX).state)?;
            self.entries.extend_from_slice(&before[..before.len() - rest.len()]);
            self.lines.extend(lines.drain(..).map(|line| (self.head.tick(), line)));
            self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
            match played {
                Played::Tick => self.keep_keyframe_if_due(),
                Played::Start => self.starts.push(self.head.tick()),
                Played::Other => {}
            }
        }
        Ok(())
    }

    fn keep_keyframe_if_due(&mut self) {
        if self
            .keyframes
            .last()
            .is_some_and(|last| self.head.tick() - last.state.tick() < self.keyframe_ticks)
        {
            return;
        }
        let offset = self.keyframes[0].offset + self.entries.len() as u64;
        self.keyframes.push(Cursor { state: self.head.clone(), offset });
        if self.keyframes.len() > MAX_KEYFRAMES {
            self.keyframes = std::mem::take(&mut self.keyframes).into_iter().step_by(2).collect();
            self.keyframe_ticks *= 2;
        }
    }

    fn forget(&mut self, keyframes: usize) {
        self.entries.drain(..(self.keyframes[keyframes].offset - self.keyframes[0].offset) as usize);
        self.keyframes.drain(..keyframes);
        let first = self.first_tick();
        self.lines.retain(|(tick, _)| *tick >= first);
        self.starts.retain(|&tick| tick >= first);
    }
}
