//! What passes between the bridge and whoever hosts a game. Both ends are always of one build.

use std::ops::Range;

use serde::{Deserialize, Serialize};
pub use serde_bytes::ByteBuf;

#[allow(deprecated)]
pub use crate::deprecated::Doors;
pub use crate::encoding::{decode, encode};
use crate::replay::FilePart;

/// One socket, of a bot or of a page. The bridge never reuses one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ConnId(pub u64);

/// Something that happened outside the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Inbound {
    /// A bot connected. The game may use `token` as the secret that lets it resume.
    BotOpened {
        conn: ConnId,
        token: String,
        room: Option<RoomChoice>,
    },
    PageOpened {
        conn: ConnId,
    },
    Text {
        conn: ConnId,
        text: String,
    },
    /// A bot sent a binary frame, whose content never matters.
    Binary {
        conn: ConnId,
    },
    /// A page used a control.
    Command {
        conn: ConnId,
        command: ByteBuf,
    },
    /// A page that may not use the controls sent a command. A game obeys it only to change what that page sees.
    Choice {
        conn: ConnId,
        choice: ByteBuf,
    },
    Closed {
        conn: ConnId,
    },
    /// Records from the disk, to be merged with those that the game has.
    Records(Vec<Record>),
}

impl Inbound {
    /// For a bot that the host's own page runs. No other program can reach that game, so the token is no secret.
    pub fn local_bot_opened(conn: ConnId) -> Self {
        Self::BotOpened { conn, token: format!("{:032}", conn.0), room: None }
    }

    pub fn conn(&self) -> Option<ConnId> {
        match *self {
            Self::BotOpened { conn, .. }
            | Self::PageOpened { conn }
            | Self::Text { conn, .. }
            | Self::Binary { conn }
            | Self::Command { conn, .. }
            | Self::Choice { conn, .. }
            | Self::Closed { conn } => Some(conn),
            Self::Records(_) => None,
        }
    }
}

/// The room that a bot's address names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomChoice {
    pub id: String,
    pub map: String,
    /// Whether the queue has sent two agents there.
    pub paired: bool,
}

/// The longest name that a bot may have.
pub const MAX_NAME_CHARS: usize = 64;
/// The bridge repeats [`ToPage::Hosted`] to the hosting page this often, to show that it is running.
pub const HEARTBEAT_MS: f64 = 100.0;

/// How many names a board lists.
pub const MAX_BOARD_ENTRIES: usize = 100;

/// One name's best on one board; fewer ticks are better.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub board: String,
    pub name: String,
    pub ticks: u32,
}

/// WebSocket close codes.
pub mod close_code {
    pub const NORMAL: u16 = 1000;
    pub const GOING_AWAY: u16 = 1001;
    pub const PROTOCOL_ERROR: u16 = 1002;
    pub const NOT_TEXT: u16 = 1007;
    pub const POLICY: u16 = 1008;
    pub const TOO_BIG: u16 = 1009;
    pub const INTERNAL_ERROR: u16 = 1011;
}

/// The last word of a hosting page that has failed on one of the bridge's messages. It is sent as the link's close
/// frame, so the bridge learns of the message and of the host's end at once, and hands the message to no other host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FailedOn {
    /// Among the messages that no batch has acknowledged.
    pub index: usize,
}

impl FailedOn {
    /// From the range that WebSocket leaves to applications.
    const CLOSE_CODE: u16 = 4000;

    pub fn to_close_frame(self) -> (u16, String) {
        (Self::CLOSE_CODE, self.index.to_string())
    }

    pub fn from_close_frame(code: u16, data: &str) -> Option<Self> {
        data.parse().ok().filter(|_| code == Self::CLOSE_CODE).map(|index| Self { index })
    }
}

/// How the bridge treats an item that a socket is not ready for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    /// Replaces an unsent item of this class.
    Newest,
    Reliable,
    /// Closes the socket with this code; the item's text is the reason.
    Close(u16),
}

/// One message, as pieces of its batch's bytes, so that what recipients share crosses the link once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub to: Vec<ConnId>,
    pub class: Class,
    pub pieces: Vec<Range<usize>>,
}

/// All that one tick sends out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub number: u64,
    /// How many more of the bridge's [`Inbound`] messages the host has taken in.
    pub acknowledged: usize,
    /// What the host did since the last batch, in its own format.
    pub inputs: ByteBuf,
    /// The host's whole state after this batch, in its own format.
    pub snapshot: Option<ByteBuf>,
    pub bytes: ByteBuf,
    pub items: Vec<Item>,
    /// New records, for the disk.
    pub records: Vec<Record>,
    /// The next bytes of replay files, for the disk.
    pub replays: Vec<FilePart>,
    /// Lines for the terminal.
    pub log: Vec<String>,
}

impl Batch {
    /// Appends what `write` writes, and returns it as a piece for items.
    pub fn piece(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Range<usize> {
        let start = self.bytes.len();
        write(&mut self.bytes);
        start..self.bytes.len()
    }

    /// Adds an item of one piece, unless nobody would get it.
    pub fn send(&mut self, to: Vec<ConnId>, class: Class, write: impl FnOnce(&mut Vec<u8>)) {
        if !to.is_empty() {
            let pieces = vec![self.piece(write)];
            self.items.push(Item { to, class, pieces });
        }
    }

    /// An item's whole message, or `None` if its pieces lie outside this batch.
    pub fn message(&self, item: &Item) -> Option<Vec<u8>> {
        let pieces: Option<Vec<&[u8]>> = item.pieces.iter().map(|at| self.bytes.get(at.clone())).collect();
        Some(pieces?.concat())
    }
}

/// All that a host needs to start a game, or to go on where another host stopped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    snapshot: ByteBuf,
    inputs: Vec<ByteBuf>,
}

impl Checkpoint {
    pub fn new(snapshot: Vec<u8>) -> Self {
        Self { snapshot: snapshot.into(), inputs: Vec::new() }
    }

    /// Moves the checkpoint to the end of the next batch.
    pub fn keep(&mut self, batch: &mut Batch) {
        match batch.snapshot.take() {
            Some(snapshot) => *self = Self::new(snapshot.into_vec()),
            None => self.inputs.push(std::mem::take(&mut batch.inputs)),
        }
    }

    pub fn snapshot(&self) -> &[u8] {
        &self.snapshot
    }

    /// The inputs of each batch since the snapshot.
    pub fn inputs(&self) -> &[ByteBuf] {
        &self.inputs
    }
}

/// Runs one game: link messages and the time go in, and batches come out.
pub trait Hosting: Sized {
    /// The checkpoint of a game with the default settings, for a page that has no bridge.
    fn default_opening() -> Checkpoint;

    /// Goes on from a checkpoint. With `journal`, batches carry what keeps that checkpoint up to date.
    fn resume(checkpoint: &Checkpoint, journal: bool, now_ms: f64) -> Result<Self, String>;

    /// Takes a message from the bridge, which the next batch acknowledges.
    fn handle(&mut self, inbound: Inbound);

    /// Takes a message that did not come through the bridge.
    fn handle_local(&mut self, inbound: Inbound);

    /// Runs one tick if it is due, and returns whatever is ready to go out. Call it until it gives `None`.
    fn poll(&mut self, now_ms: f64) -> Option<Batch>;

    /// When to poll next, unless a message comes first.
    fn deadline_ms(&self) -> Option<f64>;
}

/// Where a game's bots connect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BotPort {
    pub port: u16,
    /// The addresses by which other machines reach the bridge, as a URL has them.
    pub hosts: Vec<String>,
    /// Whether a bot must first get a room with an API key.
    pub needs_key: bool,
}

/// What a page learns about the bridge when it connects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Greeting {
    pub conn: ConnId,
    /// The field keeps the name that it was released with.
    pub doors: BotPort,
    /// Whether the page is on the bridge's machine, and so may host and use the controls.
    pub trusted: bool,
    pub headless: bool,
}

/// A message from the bridge to a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToPage {
    Greeting(Greeting),
    /// This page hosts from now on.
    Host(Checkpoint),
    /// For the hosting page.
    Inbound(Inbound),
    /// For a watching page: one item of a batch.
    Feed(ByteBuf),
    /// Whether anyone hosts.
    Hosted(bool),
    /// A fault of the bridge that people should know of; `None` once it is over.
    Warning(Option<String>),
}

/// A message from a page to the bridge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FromPage {
    /// From the hosting page.
    Batch(Batch),
    /// From a watching page.
    Command(ByteBuf),
}
