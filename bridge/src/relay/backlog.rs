//! The messages that no host has acknowledged, which the next host gets again.

use std::collections::VecDeque;

use botyard_core::link::{ConnId, Inbound};

/// While nobody hosts, a socket's later messages are dropped: they answer no state.
const MAX_WAITING_PER_SOCKET: usize = 16;
/// A rough size of an entry without its text.
const ENTRY_BYTES: usize = 64;

/// Messages for the host, oldest first.
#[derive(Default)]
pub struct Backlog {
    messages: VecDeque<Inbound>,
    bytes: usize,
}

impl Backlog {
    pub fn push(&mut self, inbound: Inbound) {
        self.bytes += size(&inbound);
        self.messages.push_back(inbound);
    }

    /// As `push`, while nobody hosts: the backlog stays small however long that lasts.
    pub fn push_unhosted(&mut self, inbound: Inbound) {
        match inbound {
            Inbound::Closed { conn } if self.awaits_opening(conn) => {
                return self.retain(|kept| kept.conn() != Some(conn));
            }
            Inbound::Closed { .. } => {}
            Inbound::Records(_) => self.retain(|kept| !matches!(kept, Inbound::Records(_))),
            _ if self.iter().filter(|kept| kept.conn() == inbound.conn()).count()
                > MAX_WAITING_PER_SOCKET =>
            {
                return;
            }
            _ => {}
        }
        self.push(inbound);
    }

    pub fn acknowledge(&mut self, count: usize) {
        let taken = self.messages.drain(..count.min(self.messages.len()));
        self.bytes -= taken.map(|inbound| size(&inbound)).sum::<usize>();
    }

    pub fn remove(&mut self, index: usize) -> Option<Inbound> {
        self.messages.remove(index).inspect(|inbound| self.bytes -= size(inbound))
    }

    /// Whether the game has yet to hear of this socket.
    pub fn awaits_opening(&self, socket: ConnId) -> bool {
        self.iter().any(
            |kept| matches!(kept, Inbound::BotOpened { conn, .. } | Inbound::PageOpened { conn } if *conn == socket),
        )
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn iter(&self) -> impl Iterator<Item = &Inbound> {
        self.messages.iter()
    }

    fn retain(&mut self, keep: impl Fn(&Inbound) -> bool) {
        self.messages.retain(keep);
        self.bytes = self.iter().map(size).sum();
    }
}

fn size(inbound: &Inbound) -> usize {
    ENTRY_BYTES
        + match inbound {
            Inbound::Text { text, .. } => text.len(),
            Inbound::Command { command, .. } => command.len(),
            Inbound::Records(records) => records.len() * ENTRY_BYTES,
            _ => 0,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drivers_that_come_and_go_without_a_host_leave_nothing_behind() {
        let mut backlog = Backlog::default();
        for conn in (0..100).map(ConnId) {
            backlog.push_unhosted(Inbound::local_bot_opened(conn));
            (0..100).for_each(|n| backlog.push_unhosted(Inbound::Text { conn, text: n.to_string() }));
            assert_eq!(backlog.iter().count(), 1 + MAX_WAITING_PER_SOCKET);
            backlog.push_unhosted(Inbound::Closed { conn });
        }
        assert_eq!(backlog.bytes(), 0);
    }
}
