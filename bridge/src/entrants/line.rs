//! One entrant's own port. Whoever speaks on it first has the seat, so no name can take another's.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use botyard_core::link::{Batch, Checkpoint, Class, ConnId, Doors, Inbound, close_code};
use botyard_referee::desk::Happening;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::net::{Entrance, PrivatePort};
use crate::relay::{Disk, Relay};

pub struct Line {
    pub url: String,
    port: PrivatePort,
    inbox: UnboundedReceiver<Inbound>,
    mouthpiece: Rc<Mouthpiece>,
    entrance: &'static Entrance,
}

pub struct Mouthpiece {
    relay: Arc<Relay>,
    speaker: Cell<Option<ConnId>>,
}

impl Line {
    pub fn open(entrance: &'static Entrance) -> Result<Self> {
        let relay = Arc::new(Relay::new("", Checkpoint::default(), Doors::default(), Disk::default()));
        let (inbox, port) = (relay.host_in_process().1, PrivatePort::open(entrance, relay.clone())?);
        let url = format!("ws://127.0.0.1:{}{}", port.number, entrance.path);
        Ok(Self {
            url,
            port,
            inbox,
            mouthpiece: Mouthpiece { relay, speaker: Cell::new(None) }.into(),
            entrance,
        })
    }

    pub fn mouthpiece(&self) -> Rc<Mouthpiece> {
        self.mouthpiece.clone()
    }

    /// Never ends.
    pub async fn listen<Never>(&mut self, report: impl Fn(Happening)) -> Never {
        loop {
            tokio::select! {
                Some(inbound) = self.inbox.recv() => self.interpret(inbound).into_iter().for_each(&report),
                Some(path) = self.port.strays.recv() => report(Happening::Strayed(path)),
            }
        }
    }

    fn interpret(&self, inbound: Inbound) -> Option<Happening> {
        let (Mouthpiece { relay, speaker }, conn) = (&*self.mouthpiece, inbound.conn()?);
        if speaker.get().is_some_and(|speaker| speaker != conn) {
            relay.expel(conn, close_code::POLICY, "an entrant has one connection, and cannot resume");
            return None;
        }
        let frame = match inbound {
            Inbound::BotOpened { .. } => return Some(Happening::Connected),
            Inbound::Text { text, .. } => Some(text),
            Inbound::Binary { .. } => None,
            _ => {
                return match relay.why_expelled(conn) {
                    Some(reason) if reason == self.entrance.too_late.1 => Some(Happening::TimedOut),
                    Some(reason) => Some(Happening::Expelled(reason)),
                    // A socket that never spoke was only a probe.
                    None => speaker.get().map(|_| Happening::Left),
                };
            }
        };
        speaker.set(Some(conn));
        Some(Happening::Sent(frame))
    }
}

impl Mouthpiece {
    pub fn send(&self, class: Class, bytes: &[u8]) {
        let mut batch = Batch::default();
        batch.send(Vec::from_iter(self.speaker.get()), class, |out| out.extend(bytes));
        self.relay.deliver(None, batch);
    }
}
