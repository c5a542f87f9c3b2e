//! The relay's state: the open sockets, the host, and what a next host would need.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};

use botyard_core::json::write_error;
use botyard_core::link::{self, Batch, Checkpoint, Class, ConnId, Inbound, Record, ToPage, close_code};
use botyard_core::replay::FilePart;
use tokio::sync::mpsc::UnboundedSender;

use super::backlog::Backlog;
use super::flood::FloodMeter;
use super::outbox::{Outbox, QueueLimit};
use crate::terminal;

/// The bytes leave room for the `welcome` of the largest track.
const READER_LIMIT: QueueLimit = QueueLimit { messages: 4096, bytes: 16 << 20 };
const MAX_BACKLOG_BYTES: usize = 64 << 20;
const DROPPED_MESSAGE: &str =
    "one of your messages made the simulation fail, and was dropped; this is a fault of Botyard";
const DROPPED_COMMAND: &str = "A command from this page made the simulation fail, and was dropped.";

/// Who is at the other end of a socket.
pub enum Peer {
    Bot(FloodMeter),
    LocalPage,
    RemotePage(FloodMeter),
}

/// Who runs the game.
pub enum Host {
    Page(ConnId),
    Bridge(UnboundedSender<Inbound>),
}

/// Why the bridge closed a bot's socket.
#[derive(Clone)]
pub enum Expulsion {
    NoFirstMessage,
    /// With the reason that the bot was given.
    Fault(String),
}

/// Once it returns, the records outlive this process, so they may be announced.
pub type KeepRecords = Box<dyn Fn(Vec<Record>) + Send>;

/// The ways to the threads that save what a game gives.
#[derive(Default)]
pub struct DiskWriters {
    pub records: Option<KeepRecords>,
    pub replays: Option<mpsc::Sender<FilePart>>,
}

/// All that one game's relay keeps behind its lock.
pub struct RelayState {
    pub host: Option<Host>,
    pub checkpoint: Checkpoint,
    pub warnings: BTreeMap<&'static str, Option<String>>,
    /// The last bot that was closed for a fault, and why.
    pub expelled: Option<(ConnId, Expulsion)>,
    title: &'static str,
    backlog: Backlog,
    sockets: BTreeMap<ConnId, (Peer, Arc<Outbox>)>,
    next_conn: u64,
    disk: DiskWriters,
}

impl RelayState {
    pub fn new(title: &'static str, checkpoint: Checkpoint, disk: DiskWriters) -> Self {
        let (host, warnings, expelled, backlog, sockets, next_conn) = Default::default();
        Self { host, checkpoint, warnings, expelled, backlog, sockets, next_conn, title, disk }
    }

    pub fn warning(&self) -> ToPage {
        ToPage::Warning(self.warnings.values().flatten().cloned().reduce(|all, next| format!("{all} {next}")))
    }

    pub fn add(&mut self, peer: Peer) -> (ConnId, Arc<Outbox>) {
        let (conn, outbox) = (ConnId(self.next_conn), Arc::new(Outbox::default()));
        self.next_conn += 1;
        self.sockets.insert(conn, (peer, outbox.clone()));
        (conn, outbox)
    }

    pub fn remove(&mut self, conn: ConnId) {
        if self.sockets.remove(&conn).is_none() {
            return;
        }
        let was_host = self.hosting_page() == Some(conn);
        if was_host {
            self.host = None;
        }
        self.tell_host(Inbound::Closed { conn });
        self.find_host();
        if was_host && self.host.is_none() {
            terminal::say(&format!("The page has closed, so {} is paused until one opens.", self.title));
            self.show_all(&ToPage::Hosted(false));
        }
    }

    pub fn peer(&mut self, conn: ConnId) -> Option<&mut Peer> {
        self.sockets.get_mut(&conn).map(|(peer, _)| peer)
    }

    pub fn hosting_page(&self) -> Option<ConnId> {
        if let Some(Host::Page(conn)) = self.host { Some(conn) } else { None }
    }

    pub fn is_unknown_to_game(&self, conn: ConnId) -> bool {
        self.backlog.awaits_opening(conn)
    }

    /// If nobody hosts, the trusted page that has been open longest does.
    pub fn find_host(&mut self) {
        let trusted = self.sockets.iter().find(|(_, (peer, _))| matches!(peer, Peer::LocalPage));
        if let (None, Some((&conn, _))) = (&self.host, trusted) {
            terminal::say(&format!("A page is hosting {}.", self.title));
            self.show(conn, &ToPage::Host(self.checkpoint.clone()));
            self.appoint(Host::Page(conn));
            self.show_all(&ToPage::Hosted(true));
        }
    }

    pub fn appoint(&mut self, host: Host) {
        self.host = Some(host);
        for inbound in std::mem::take(&mut self.backlog).iter() {
            self.send_to_host(inbound.clone());
        }
    }

    pub fn tell_host(&mut self, inbound: Inbound) {
        self.send_to_host(inbound);
        if let Some(page) = self.hosting_page().filter(|_| self.backlog.bytes() > MAX_BACKLOG_BYTES) {
            self.expel(page, close_code::POLICY, "this page fell too far behind to go on hosting");
        }
    }

    fn send_to_host(&mut self, inbound: Inbound) {
        match &self.host {
            // The receiver is gone only while the bridge shuts down.
            Some(Host::Bridge(sender)) => drop(sender.send(inbound)),
            &Some(Host::Page(page)) => {
                self.show(page, &ToPage::Inbound(inbound.clone()));
                self.backlog.push(inbound);
            }
            None => self.backlog.push_unhosted(inbound),
        }
    }

    /// Forgets a message that has made the host fail, and tells its sender.
    pub fn drop_message(&mut self, index: usize) {
        let Some(inbound) = self.backlog.remove(index) else { return };
        terminal::say(&format!("A message made the page that hosts {} fail, so it was dropped.", self.title));
        match inbound {
            // The game will never hear of this socket, so it could only wait for ever.
            Inbound::BotOpened { conn, .. } | Inbound::PageOpened { conn } => {
                self.expel(conn, close_code::INTERNAL_ERROR, "this connection made the simulation fail");
            }
            Inbound::Text { conn, .. } | Inbound::Binary { conn } => {
                self.forward(conn, Class::Reliable, error_message(DROPPED_MESSAGE));
            }
            Inbound::Command { conn, .. } | Inbound::Choice { conn, .. } => {
                self.show(conn, &ToPage::Warning(Some(DROPPED_COMMAND.into())));
            }
            Inbound::Closed { .. } | Inbound::Records(_) => {}
        }
    }

    pub fn deliver(&mut self, mut batch: Batch) {
        let hosting_page = self.hosting_page();
        if hosting_page.is_some() {
            self.backlog.acknowledge(batch.acknowledged);
            self.checkpoint.keep(&mut batch);
        }
        // If one of these threads has failed, `main` reports that.
        if let Some(keep) = self.disk.records.as_ref().filter(|_| !batch.records.is_empty()) {
            keep(std::mem::take(&mut batch.records));
        }
        if let Some(writer) = &self.disk.replays {
            batch.replays.drain(..).for_each(|part| drop(writer.send(part)));
        }
        batch.log.iter().for_each(|line| terminal::say(line));
        for item in &batch.items {
            let Some(message) = batch.message(item) else { continue };
            // The hosting page has shown itself its own.
            for &conn in item.to.iter().filter(|&&conn| Some(conn) != hosting_page) {
                self.forward(conn, item.class, message.clone());
            }
        }
    }

    fn forward(&mut self, conn: ConnId, class: Class, mut message: Vec<u8>) {
        let Some((peer, outbox)) = self.sockets.get_mut(&conn) else { return };
        match peer {
            Peer::Bot(meter) if class == Class::Newest => meter.state_sent(),
            Peer::Bot(_) => {}
            Peer::LocalPage | Peer::RemotePage(_) => message = link::encode(&ToPage::Feed(message.into())),
        }
        outbox.push(class, message);
        if matches!(class, Class::Close(_)) {
            self.remove(conn);
        } else if outbox.exceeds(READER_LIMIT) {
            outbox.clear();
            self.expel(conn, close_code::POLICY, "too many unread messages: read the socket more often");
        }
    }

    pub fn expel(&mut self, conn: ConnId, code: u16, reason: &str) {
        self.expel_for(Expulsion::Fault(reason.into()), conn, code, reason);
    }

    pub fn expel_for(&mut self, why: Expulsion, conn: ConnId, code: u16, reason: &str) {
        let Some((peer, outbox)) = self.sockets.get(&conn) else { return };
        terminal::say(&format!("Closed a connection: {reason}"));
        if matches!(peer, Peer::Bot(_)) {
            outbox.push(Class::Reliable, error_message(reason));
            self.expelled = Some((conn, why));
        }
        outbox.push(Class::Close(code), reason.into());
        self.remove(conn);
    }

    pub fn show(&self, page: ConnId, message: &ToPage) {
        self.show_as(Class::Reliable, page, message);
    }

    pub fn show_as(&self, class: Class, page: ConnId, message: &ToPage) {
        if let Some((Peer::LocalPage | Peer::RemotePage(_), outbox)) = self.sockets.get(&page) {
            outbox.push(class, link::encode(message));
        }
    }

    pub fn show_all(&self, message: &ToPage) {
        self.sockets.keys().for_each(|&conn| self.show(conn, message));
    }

    pub fn shut_down(&mut self, close: Class, reason: &str) {
        self.disk = DiskWriters::default();
        for (_, outbox) in std::mem::take(&mut self.sockets).into_values() {
            outbox.push(close, reason.into());
        }
    }
}

fn error_message(text: &str) -> Vec<u8> {
    let mut message = Vec::new();
    write_error(&mut message, text);
    message
}
