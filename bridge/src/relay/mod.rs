//! Passes messages between the sockets and the host, and hands the game on when a host goes.

mod alarm;
mod backlog;
mod flood;
mod outbox;
mod switchboard;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use botyard_core::link::{
    Batch, Checkpoint, Class, ConnId, Doors, Greeting, Inbound, Record, RoomChoice, ToPage, close_code,
};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

pub use self::alarm::Alarm;
use self::flood::FloodMeter;
pub use self::outbox::Outbox;
pub use self::switchboard::Disk;
use self::switchboard::{Host, Peer, Switchboard};
use crate::terminal;

/// One game's relay.
pub struct Relay {
    board: Mutex<Switchboard>,
    pub doors: Doors,
}

impl Relay {
    /// `title` is what the terminal calls the game.
    pub fn new(title: &'static str, opening: Checkpoint, doors: Doors, disk: Disk) -> Self {
        Self { board: Mutex::new(Switchboard::new(title, opening, disk)), doors }
    }

    /// Makes the bridge itself the host, for good.
    pub fn host_in_process(&self) -> (Checkpoint, UnboundedReceiver<Inbound>) {
        let (sender, inbox) = unbounded_channel();
        let mut board = self.board();
        board.appoint(Host::Bridge(sender));
        (board.checkpoint.clone(), inbox)
    }

    pub fn open_bot(&self, token: String, room: Option<RoomChoice>) -> (ConnId, Arc<Outbox>) {
        let mut board = self.board();
        let (conn, outbox) = board.add(Peer::Bot(FloodMeter::new(Instant::now())));
        board.tell_host(Inbound::BotOpened { conn, token, room });
        if board.host.is_none() {
            terminal::say("A bot is waiting, because the simulation runs in the page: open the page.");
        }
        (conn, outbox)
    }

    /// A `trusted` page may host and use the controls.
    pub fn open_page(&self, trusted: bool) -> (ConnId, Arc<Outbox>) {
        let mut board = self.board();
        let (conn, outbox) = board.add(if trusted {
            Peer::LocalPage
        } else {
            Peer::RemotePage(FloodMeter::new(Instant::now()))
        });
        let headless = matches!(board.host, Some(Host::Bridge(_)));
        board.show(conn, &ToPage::Greeting(Greeting { conn, doors: self.doors.clone(), trusted, headless }));
        board.show(conn, &board.warning());
        board.tell_host(Inbound::PageOpened { conn });
        board.find_host();
        let hosted = board.host.is_some();
        board.show(conn, &ToPage::Hosted(hosted));
        (conn, outbox)
    }

    /// Takes a socket's frame, which was `bytes` long. A ping has nothing for the host, but can flood too.
    pub fn receive(&self, conn: ConnId, inbound: Option<Inbound>, bytes: usize) {
        let mut board = self.board();
        let (admitted, inbound) = match (board.peer(conn), inbound) {
            (Some(Peer::LocalPage), inbound) => (true, inbound),
            (Some(Peer::RemotePage(meter)), Some(Inbound::Command { conn, command })) => {
                (meter.admits(bytes, Instant::now()), Some(Inbound::Choice { conn, choice: command }))
            }
            (Some(Peer::Bot(meter)), inbound) => (meter.admits(bytes, Instant::now()), inbound),
            _ => return,
        };
        if !admitted {
            board.expel(conn, close_code::POLICY, flood::REFUSAL);
        } else if let Some(inbound) = inbound {
            board.tell_host(inbound);
        }
    }

    /// Sends out a batch from a page, or with `None` from the bridge itself. Only the host's count.
    pub fn deliver(&self, from: Option<ConnId>, batch: Batch) {
        let mut board = self.board();
        if board.hosting_page() == from {
            board.deliver(batch);
        }
    }

    /// Closes a socket for a fault of its own.
    pub fn expel(&self, conn: ConnId, code: u16, reason: &str) {
        self.board().expel(conn, code, reason);
    }

    /// Known for the last bot that was expelled.
    pub fn why_expelled(&self, conn: ConnId) -> Option<String> {
        self.board().expelled.clone().filter(|(last, _)| *last == conn).map(|(_, reason)| reason)
    }

    /// A socket ended.
    pub fn close(&self, conn: ConnId) {
        self.board().remove(conn);
    }

    /// Gives the game to `page` if the host has not even taken note of it, as when its tab is frozen.
    pub fn replace_silent_host(&self, page: ConnId) {
        let mut board = self.board();
        if let Some(host) =
            board.hosting_page().filter(|&host| host != page && board.is_unknown_to_game(page))
        {
            board.expel(host, close_code::POLICY, "this page stopped answering, so another one took over");
        }
    }

    /// Takes every record that is on the disk.
    pub fn load_records(&self, records: Vec<Record>) {
        self.board().tell_host(Inbound::Records(records));
    }

    /// Shows a fault on every page until another of its subject replaces it; `None` withdraws it.
    fn warn(&self, subject: &'static str, warning: Option<String>) {
        let mut board = self.board();
        board.warnings.insert(subject, warning);
        board.show_all(&board.warning());
    }

    /// Closes every socket, and the channels to the disk.
    pub fn shut_down(&self) {
        self.board().shut_down(Class::Close(close_code::GOING_AWAY), "the bridge is shutting down");
    }

    fn board(&self) -> MutexGuard<'_, Switchboard> {
        self.board.lock().expect("no holder panics")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_on_another_machine_neither_hosts_nor_commands() {
        let relay = Relay::new("", Checkpoint::default(), Doors::default(), Disk::default());
        let (conn, _) = relay.open_page(false);
        assert!(relay.board().host.is_none());
        relay.deliver(Some(conn), Batch { snapshot: Some(vec![1].into()), ..Batch::default() });
        relay.receive(conn, Some(Inbound::Command { conn, command: vec![].into() }), 0);

        let (checkpoint, mut inbox) = relay.host_in_process();
        assert_eq!(checkpoint, Checkpoint::default());
        assert_eq!(
            Vec::from_iter(std::iter::from_fn(|| inbox.try_recv().ok())),
            [Inbound::PageOpened { conn }, Inbound::Choice { conn, choice: vec![].into() }]
        );
    }
}
