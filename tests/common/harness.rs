//! A host with a stand-in for the bridge.

use botyard_core::link::{Checkpoint, Class, ConnId, Hosting, Inbound};
use serde_json::Value;

pub struct Harness<H> {
    pub host: H,
    pub checkpoint: Checkpoint,
    pub now_ms: f64,
    /// What each socket was sent, in order.
    pub sent: Vec<(ConnId, Class, Vec<u8>)>,
    /// Each replay file, with its source until it ends.
    pub files: Vec<(Vec<u8>, Option<u32>)>,
}

impl<H: Hosting> Harness<H> {
    pub fn resume(checkpoint: Checkpoint, now_ms: f64) -> Self {
        Self {
            host: H::resume(&checkpoint, true, now_ms).unwrap(),
            checkpoint,
            now_ms,
            sent: Vec::new(),
            files: Vec::new(),
        }
    }

    pub fn connect(&mut self, conn: u64, hello: &str) {
        self.host.handle(Inbound::local_bot_opened(ConnId(conn)));
        self.text(conn, hello);
    }

    pub fn text(&mut self, conn: u64, text: &str) {
        self.host.handle(Inbound::Text { conn: ConnId(conn), text: text.into() });
    }

    /// Lets time pass, a millisecond at a time and at most one tick in each.
    pub fn wait(&mut self, ms: u32) {
        for _ in 0..ms {
            self.now_ms += 1.0;
            let Some(mut batch) = self.host.poll(self.now_ms) else { continue };
            self.checkpoint.keep(&mut batch);
            for part in batch.replays.drain(..) {
                // A resumed host starts in the middle of a file.
                if self.files.iter().all(|file| file.1 != Some(part.source)) {
                    self.files.push((Vec::new(), Some(part.source)));
                }
                let (bytes, source) =
                    self.files.iter_mut().rfind(|file| file.1 == Some(part.source)).unwrap();
                bytes.extend(part.bytes);
                source.take_if(|_| part.last);
            }
            for item in &batch.items {
                self.sent
                    .extend(item.to.iter().map(|&conn| (conn, item.class, batch.message(item).unwrap())));
            }
        }
    }

    /// A bot's messages of one type.
    pub fn messages(&self, conn: u64, kind: &str) -> Vec<Value> {
        let texts =
            self.sent.iter().filter(|(to, class, _)| to.0 == conn && !matches!(class, Class::Close(_)));
        let messages = texts.map(|(_, _, bytes)| serde_json::from_slice::<Value>(bytes).unwrap());
        messages.filter(|message| message["type"] == kind).collect()
    }

    pub fn closed(&self, conn: u64) -> bool {
        self.sent.iter().any(|(to, class, _)| to.0 == conn && matches!(class, Class::Close(_)))
    }
}
