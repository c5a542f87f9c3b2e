//! What waits to be written to one socket.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};

use botyard_core::link::Class;
use tokio::sync::Notify;

/// How much may wait before its reader counts as gone.
#[derive(Clone, Copy)]
pub struct QueueLimit {
    pub messages: usize,
    pub bytes: usize,
}

/// One socket's queue, which the relay fills and the socket's task empties.
#[derive(Default)]
pub struct Outbox {
    queue: Mutex<Queue>,
    filled: Notify,
    closing: Notify,
}

#[derive(Default)]
struct Queue {
    messages: VecDeque<(Class, Vec<u8>)>,
    bytes: usize,
}

impl Outbox {
    pub fn push(&self, class: Class, message: Vec<u8>) {
        let mut queue = self.queue();
        if class == Class::Newest
            && let Some(index) = queue.messages.iter().rposition(|(class, _)| *class == Class::Newest)
        {
            // The new one goes to the back, so that it follows the events of the tick that it replaces.
            queue.bytes -= queue.messages.remove(index).map_or(0, |(_, stale)| stale.len());
        }
        queue.bytes += message.len();
        queue.messages.push_back((class, message));
        self.filled.notify_one();
        if matches!(class, Class::Close(_)) {
            self.closing.notify_one();
        }
    }

    pub fn exceeds(&self, limit: QueueLimit) -> bool {
        let queue = self.queue();
        queue.messages.len() > limit.messages || queue.bytes > limit.bytes
    }

    pub fn clear(&self) {
        *self.queue() = Queue::default();
    }

    pub async fn pop(&self) -> (Class, Vec<u8>) {
        loop {
            if let Some(next) = self.try_pop() {
                return next;
            }
            self.filled.notified().await;
        }
    }

    /// Resolves once a close is queued.
    pub async fn closing(&self) {
        self.closing.notified().await;
    }

    fn try_pop(&self) -> Option<(Class, Vec<u8>)> {
        let mut queue = self.queue();
        let next = queue.messages.pop_front()?;
        queue.bytes -= next.1.len();
        Some(next)
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().expect("no holder panics")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newest_state_waits_and_it_follows_every_event() {
        let outbox = Outbox::default();
        for tick in 1..=3 {
            outbox.push(Class::Newest, format!("state {tick}").into());
            outbox.push(Class::Reliable, format!("event {tick}").into());
        }
        assert!(!outbox.exceeds(QueueLimit { messages: 4, bytes: 28 }));
        assert!(outbox.exceeds(QueueLimit { messages: 4, bytes: 27 }));
        let sent: Vec<_> = std::iter::from_fn(|| String::from_utf8(outbox.try_pop()?.1).ok()).collect();
        assert_eq!(sent, ["event 1", "event 2", "state 3", "event 3"]);
    }
}
