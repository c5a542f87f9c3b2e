//! Passes messages between the sockets and the host, and hands the game on when a host goes.

mod backlog;
mod flood;
mod outbox;
mod save_warning;
mod state;

use std::sync::{Arc, Mutex, MutexGuard};

use botyard_core::link::{
    Batch, BotPort, Checkpoint, Class, ConnId, FailedOn, Greeting, Inbound, Record, RoomChoice, ToPage,
    close_code,
};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use self::flood::FloodMeter;
pub use self::outbox::Outbox;
pub use self::save_warning::SaveWarning;
pub use self::state::{DiskWriters, Expulsion, KeepRecords};
use self::state::{Host, Peer, RelayState};
use crate::{awake, terminal};

/// One game's relay.
pub struct Relay {
    state: Mutex<RelayState>,
    pub bot_port: BotPort,
}

impl Relay {
    /// `title` is what the terminal calls the game.
    pub fn new(title: &'static str, opening: Checkpoint, bot_port: BotPort, disk: DiskWriters) -> Self {
        Self { state: Mutex::new(RelayState::new(title, opening, disk)), bot_port }
    }

    /// Makes the bridge itself the host, for good.
    pub fn host_in_process(&self) -> (Checkpoint, UnboundedReceiver<Inbound>) {
        let (sender, inbox) = unbounded_channel();
        let mut state = self.state();
        state.appoint(Host::Bridge(sender));
        (state.checkpoint.clone(), inbox)
    }

    pub fn open_bot(&self, token: String, room: Option<RoomChoice>) -> (ConnId, Arc<Outbox>) {
        let mut state = self.state();
        let (conn, outbox) =
            state.add(Peer::Bot(FloodMeter::new(flood::BOT_MESSAGES_PER_SECOND, awake::read())));
        state.tell_host(Inbound::BotOpened { conn, token, room });
        if state.host.is_none() {
            terminal::say("A bot is waiting, because the simulation runs in the page: open the page.");
        }
        (conn, outbox)
    }

    /// A `trusted` page may host and use the controls.
    pub fn open_page(&self, trusted: bool) -> (ConnId, Arc<Outbox>) {
        let mut state = self.state();
        let (conn, outbox) = state.add(if trusted {
            Peer::LocalPage
        } else {
            Peer::RemotePage(FloodMeter::new(flood::PAGE_MESSAGES_PER_SECOND, awake::read()))
        });
        let headless = matches!(state.host, Some(Host::Bridge(_)));
        state.show(
            conn,
            &ToPage::Greeting(Greeting { conn, doors: self.bot_port.clone(), trusted, headless }),
        );
        state.show(conn, &state.warning());
        state.tell_host(Inbound::PageOpened { conn });
        state.find_host();
        let hosted = state.host.is_some();
        state.show(conn, &ToPage::Hosted(hosted));
        (conn, outbox)
    }

    /// Takes a socket's frame, which was `bytes` long. A ping has nothing for the host, but can flood too.
    pub fn receive(&self, conn: ConnId, inbound: Option<Inbound>, bytes: usize) {
        let mut state = self.state();
        let (admitted, inbound) = match (state.peer(conn), inbound) {
            (Some(Peer::LocalPage), inbound) => (true, inbound),
            (Some(Peer::RemotePage(meter)), Some(Inbound::Command { conn, command })) => {
                (meter.admits(bytes, awake::read()), Some(Inbound::Choice { conn, choice: command }))
            }
            (Some(Peer::Bot(meter)), inbound) => (meter.admits(bytes, awake::read()), inbound),
            _ => return,
        };
        if !admitted {
            state.expel(conn, close_code::POLICY, flood::REFUSAL);
        } else if let Some(inbound) = inbound {
            state.tell_host(inbound);
        }
    }

    /// Sends out a batch from a page, or with `None` from the bridge itself. Only the host's count.
    pub fn deliver(&self, from: Option<ConnId>, batch: Batch) {
        let mut state = self.state();
        if state.hosting_page() == from {
            state.deliver(batch);
        }
    }

    /// Closes a socket for a fault of its own.
    pub fn expel(&self, conn: ConnId, code: u16, reason: &str) {
        self.state().expel(conn, code, reason);
    }

    /// Closes a bot's socket, with this code and reason, because its first message is overdue.
    pub fn expel_for_silence(&self, conn: ConnId, (code, reason): (u16, &str)) {
        self.state().expel_for(Expulsion::NoFirstMessage, conn, code, reason);
    }

    /// Known for the last bot that was expelled.
    pub fn why_expelled(&self, conn: ConnId) -> Option<Expulsion> {
        self.state().expelled.clone().filter(|(last, _)| *last == conn).map(|(_, why)| why)
    }

    /// A page has failed on a message, and is going. If it is the host, no other host will get that message.
    pub fn host_failed(&self, page: ConnId, failure: FailedOn) {
        let mut state = self.state();
        if state.hosting_page() == Some(page) {
            state.drop_message(failure.index);
        }
    }

    /// A socket ended.
    pub fn close(&self, conn: ConnId) {
        self.state().remove(conn);
    }

    /// Gives the game to `page` if the host has not even taken note of it, as when its tab is frozen.
    pub fn replace_silent_host(&self, page: ConnId) {
        let mut state = self.state();
        if let Some(host) =
            state.hosting_page().filter(|&host| host != page && state.is_unknown_to_game(page))
        {
            state.expel(host, close_code::POLICY, "this page stopped answering, so another one took over");
        }
    }

    /// A hosting page stops its clock when it hears nothing, since the bots' answers cannot reach it either.
    pub fn send_heartbeat(&self, page: ConnId) {
        let state = self.state();
        if state.hosting_page() == Some(page) {
            state.show_as(Class::Newest, page, &ToPage::Hosted(true));
        }
    }

    /// Takes every record that is on the disk.
    pub fn load_records(&self, records: Vec<Record>) {
        self.state().tell_host(Inbound::Records(records));
    }

    /// Shows a fault on every page until another of its subject replaces it; `None` withdraws it.
    fn warn(&self, subject: &'static str, warning: Option<String>) {
        let mut state = self.state();
        state.warnings.insert(subject, warning);
        state.show_all(&state.warning());
    }

    /// Closes every socket, and the channels to the disk.
    pub fn shut_down(&self) {
        self.state().shut_down(Class::Close(close_code::GOING_AWAY), "the bridge is shutting down");
    }

    fn state(&self) -> MutexGuard<'_, RelayState> {
        self.state.lock().expect("no holder panics")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_on_another_machine_neither_hosts_nor_commands() {
        let relay = Relay::new("", Checkpoint::default(), BotPort::default(), DiskWriters::default());
        let (conn, _) = relay.open_page(false);
        assert!(relay.state().host.is_none());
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
