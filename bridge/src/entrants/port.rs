//! One entrant's own port. Whoever speaks on it first has the seat, so no name can take another's.

use std::cell::Cell;
use std::net::TcpListener;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use botyard_core::link::{Batch, BotPort, Checkpoint, Class, ConnId, Inbound, close_code};
use botyard_referee::turn_clock::BotEvent;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::net::{PrivatePort, Protocol};
use crate::relay::{DiskWriters, Expulsion, Relay};

/// The loopback port that one entrant is told to connect to, and what arrives there.
pub struct EntrantPort {
    port: PrivatePort,
    inbox: UnboundedReceiver<Inbound>,
    sender: Rc<EntrantSender>,
}

/// Sends the referee's messages to the socket that has an entrant's seat.
pub struct EntrantSender {
    relay: Arc<Relay>,
    speaker: Cell<Option<ConnId>>,
}

impl EntrantPort {
    pub fn open(
        listener: TcpListener,
        protocol: &'static Protocol,
        allowed_origins: &[String],
    ) -> Result<Self> {
        let relay =
            Arc::new(Relay::new("", Checkpoint::default(), BotPort::default(), DiskWriters::default()));
        let (inbox, port) = (
            relay.host_in_process().1,
            PrivatePort::open(listener, protocol, relay.clone(), allowed_origins.to_vec())?,
        );
        Ok(Self { port, inbox, sender: EntrantSender { relay, speaker: Cell::new(None) }.into() })
    }

    pub fn sender(&self) -> Rc<EntrantSender> {
        self.sender.clone()
    }

    /// Never ends.
    pub async fn listen<Never>(&mut self, report: impl Fn(BotEvent)) -> Never {
        loop {
            tokio::select! {
                Some(inbound) = self.inbox.recv() => self.interpret(inbound).into_iter().for_each(&report),
                Some(path) = self.port.strays.recv() => report(BotEvent::Strayed(path)),
            }
        }
    }

    fn interpret(&self, inbound: Inbound) -> Option<BotEvent> {
        let (EntrantSender { relay, speaker }, conn) = (&*self.sender, inbound.conn()?);
        if speaker.get().is_some_and(|speaker| speaker != conn) {
            relay.expel(conn, close_code::POLICY, "an entrant has one connection, and cannot resume");
            return None;
        }
        let frame = match inbound {
            Inbound::BotOpened { .. } => return Some(BotEvent::Connected),
            Inbound::Text { text, .. } => Some(text),
            Inbound::Binary { .. } => None,
            _ => {
                return match relay.why_expelled(conn) {
                    Some(Expulsion::NoFirstMessage) => Some(BotEvent::TimedOut),
                    Some(Expulsion::Fault(reason)) => Some(BotEvent::Expelled(reason)),
                    // A socket that never spoke was only a probe.
                    None => speaker.get().map(|_| BotEvent::Left),
                };
            }
        };
        speaker.set(Some(conn));
        Some(BotEvent::Sent(frame))
    }
}

impl EntrantSender {
    pub fn send(&self, class: Class, bytes: &[u8]) {
        let mut batch = Batch::default();
        batch.send(Vec::from_iter(self.speaker.get()), class, |out| out.extend(bytes));
        self.relay.deliver(None, batch);
    }
}
