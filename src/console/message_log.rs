//! Each bot's last messages in both directions, and what was wrong with them.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize, Serializer};

use crate::link::{Batch, Class, ConnId};

/// Of those that come every tick, and as many again of the others, which they would soon push out.
const KEPT_MESSAGES: usize = 16;
/// A laser tag tick fits.
const KEPT_BYTES: usize = 20_000;
const KEPT_FINDINGS: usize = 16;
const KEPT_EXAMPLE_BYTES: usize = 1000;
/// Of each message, in the snapshots from which another host goes on.
const HANDED_ON_BYTES: usize = 400;
const KEPT_CLOSED_WIRES: usize = 16;

/// What the host did with a message that was not quite right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Clamped,
    Ignored,
    Late,
}

/// The wire inspector's remark on one message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub verdict: Verdict,
    pub why: String,
}

/// One message as the wire inspector lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// Counts both directions of one socket.
    pub number: u64,
    pub tick: u64,
    pub from_bot: bool,
    pub text: String,
    pub notes: Vec<Note>,
}

/// The notes that differ only in their numbers, with the last of them and its message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub note: Note,
    pub count: u64,
    pub tick: u64,
    pub example: String,
}

/// What the wire inspector shows for one bot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WireReport {
    /// Each bot's name, and whether its socket is open.
    pub bots: Vec<(ConnId, String, bool)>,
    /// The bot that the rest is about.
    pub bot: Option<ConnId>,
    /// Newest first.
    pub messages: Vec<Message>,
    pub findings: Vec<Finding>,
}

/// The latest messages of every bot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MessageLog {
    wires: BTreeMap<ConnId, Wire>,
    /// The messages of each tick are many, so they are kept only while a page could ask for them.
    pub keeps_routine: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Wire {
    name: Option<String>,
    closed: bool,
    count: u64,
    tick: u64,
    /// The rare messages, and the routine ones.
    #[serde(serialize_with = "shortened")]
    messages: [VecDeque<Message>; 2],
    findings: Vec<Finding>,
}

impl Note {
    pub(crate) fn new(verdict: Verdict, why: impl Into<String>) -> Self {
        Self { verdict, why: why.into() }
    }

    /// `None` unless the value is outside the range.
    pub(crate) fn on_range(field: &str, value: f64, low: f64) -> Option<Self> {
        let why = || format!("{field} was {}, and its range is {low} to 1", crate::json::short_number(value));
        (value < low || value > 1.0).then(|| Self::new(Verdict::Clamped, why()))
    }

    fn gist(&self) -> impl Iterator<Item = u8> {
        self.why.bytes().filter(|byte| !byte.is_ascii_digit() && !b".-".contains(byte))
    }
}

impl MessageLog {
    /// `tick` is the game's, if the bot is in one.
    pub fn hear(&mut self, bot: ConnId, text: &str, routine: bool, tick: Option<u64>) {
        let wire = self.wires.entry(bot).or_default();
        wire.count += 1;
        if self.keeps_routine || !routine {
            wire.keep(true, excerpt([text.as_bytes()], KEPT_BYTES), routine, tick);
        }
    }

    /// Adds a note to the message that was last heard from this bot.
    pub fn note(&mut self, bot: ConnId, note: Note) {
        let Some(Wire { messages, findings, count, tick, .. }) = self.wires.get_mut(&bot) else { return };
        let heard = messages.iter_mut().filter_map(VecDeque::back_mut).find(|last| last.number == *count);
        let mut example = String::new();
        if let Some(message) = heard.filter(|last| last.from_bot) {
            example = excerpt([message.text.as_bytes()], KEPT_EXAMPLE_BYTES);
            message.notes.extend((message.notes.len() < KEPT_FINDINGS).then(|| note.clone()));
        }
        match findings.iter_mut().find(|known| known.note.gist().eq(note.gist())) {
            Some(known) => *known = Finding { note, count: known.count + 1, tick: *tick, example },
            None => {
                findings.drain(..findings.len().saturating_sub(KEPT_FINDINGS - 1));
                findings.push(Finding { note, count: 1, tick: *tick, example });
            }
        }
    }

    /// Takes the batch's items from `first` on. `tick_of` gives the tick of the game that a bot is in.
    pub fn see(&mut self, batch: &Batch, first: usize, tick_of: impl Fn(ConnId) -> Option<u64>) {
        for item in
            batch.items[first..].iter().filter(|item| self.keeps_routine || item.class != Class::Newest)
        {
            for bot in &item.to {
                let Some(wire) = self.wires.get_mut(bot) else { continue };
                let mut text = excerpt(item.pieces.iter().map(|at| &batch.bytes[at.clone()]), KEPT_BYTES);
                if let Class::Close(code) = item.class {
                    (text, wire.closed) = (format!("Closed with code {code}: {text}"), true);
                }
                wire.count += 1;
                wire.keep(false, text, item.class == Class::Newest, tick_of(*bot));
            }
        }
    }

    /// Asks for the name only if it has none yet.
    pub fn name(&mut self, bot: ConnId, name: impl FnOnce() -> Option<String>) {
        if let Some(wire) = self.wires.get_mut(&bot).filter(|wire| wire.name.is_none()) {
            wire.name = name();
        }
    }

    pub fn close(&mut self, bot: ConnId) {
        self.wires.entry(bot).and_modify(|wire| wire.closed = true);
        if let Some((&stale, _)) =
            self.wires.iter().rev().filter(|(_, wire)| wire.closed).nth(KEPT_CLOSED_WIRES)
        {
            self.wires.retain(|&bot, wire| bot > stale || !wire.closed);
        }
    }

    /// `is_on_show` is as [`HostedGame::is_on_show`](crate::hosting::HostedGame::is_on_show).
    pub fn report(&self, wanted: Option<ConnId>, is_on_show: impl Fn(ConnId) -> Option<bool>) -> WireReport {
        let name = |bot: &ConnId, wire: &Wire| wire.name.clone().unwrap_or(format!("Connection {}", bot.0));
        let listed = || self.wires.iter().filter(|(bot, _)| is_on_show(**bot) != Some(false));
        let bots = listed().map(|(bot, wire)| (*bot, name(bot, wire), !wire.closed)).collect();
        let chosen = listed().max_by_key(|(bot, _)| (Some(**bot) == wanted, is_on_show(**bot)));
        let Some((&bot, wire)) = chosen else { return WireReport::default() };
        let mut messages = Vec::from_iter(wire.messages.iter().flatten().cloned());
        messages.sort_by_key(|message| std::cmp::Reverse(message.number));
        let mut findings = wire.findings.clone();
        let texts = messages.iter_mut().map(|message| &mut message.text);
        texts.chain(findings.iter_mut().map(|finding| &mut finding.example)).for_each(hide_token);
        WireReport { bots, bot: Some(bot), messages, findings }
    }
}

impl Wire {
    fn keep(&mut self, from_bot: bool, text: String, routine: bool, tick: Option<u64>) {
        self.tick = tick.unwrap_or(self.tick);
        let messages = &mut self.messages[usize::from(routine)];
        messages.drain(..messages.len().saturating_sub(KEPT_MESSAGES - 1));
        messages.push_back(Message {
            number: self.count,
            tick: self.tick,
            from_bot,
            text,
            notes: Vec::new(),
        });
    }
}

fn shortened<S: Serializer>(messages: &[VecDeque<Message>; 2], serializer: S) -> Result<S::Ok, S::Error> {
    let shorten = |Message { number, tick, from_bot, text, notes }: &Message| {
        // The token is hidden before the cut, which could leave a part of it.
        let mut short = excerpt([text.as_bytes()], 2 * HANDED_ON_BYTES);
        hide_token(&mut short);
        if let Some((cut, _)) = short.char_indices().find(|(at, _)| *at >= HANDED_ON_BYTES) {
            short.replace_range(cut.., "…");
        }
        Message { number: *number, tick: *tick, from_bot: *from_bot, text: short, notes: notes.clone() }
    };
    messages.each_ref().map(|messages| Vec::from_iter(messages.iter().map(shorten))).serialize(serializer)
}

fn excerpt<'a>(pieces: impl IntoIterator<Item = &'a [u8]>, limit: usize) -> String {
    let (mut bytes, mut length) = (Vec::new(), 0);
    for piece in pieces {
        bytes.extend_from_slice(&piece[..piece.len().min(limit - bytes.len())]);
        length += piece.len();
    }
    if length > limit {
        bytes.extend(format!("… ({length} bytes in all)").bytes());
    }
    String::from_utf8(bytes).unwrap_or_else(|cut| String::from_utf8_lossy(cut.as_bytes()).into_owned())
}

/// The page may be on a projector, and a token lets anyone take the car.
fn hide_token(text: &mut String) {
    const TOKEN_CHARS: usize = 32;
    let is_token =
        |part: &str| part.len() == TOKEN_CHARS && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    if text.split('"').any(is_token) {
        *text = Vec::from_iter(text.split('"').map(|part| if is_token(part) { "(hidden)" } else { part }))
            .join("\"");
    }
}
