//! Hosts the simulation in the bridge itself.

use std::sync::Arc;

use botyard_core::link::Hosting;

use crate::awake;
use crate::relay::Relay;

/// Takes the host's place at once, before any page can. The future never ends.
pub fn host<H: Hosting>(relay: Arc<Relay>) -> impl Future<Output = ()> {
    let (checkpoint, mut inbox) = relay.host_in_process();
    let start = awake::now();
    let mut host = H::resume(&checkpoint, false, 0.0).expect("this build wrote the checkpoint");
    async move {
        loop {
            while let Ok(inbound) = inbox.try_recv() {
                host.handle(inbound);
            }
            if let Some(batch) = host.poll(awake::ms_since(start)) {
                relay.deliver(None, batch);
                // The sockets write this tick before the next one can replace it.
                tokio::task::yield_now().await;
                continue;
            }
            let due = host.deadline_ms().map(|ms| start + awake::from_ms(ms));
            tokio::select! {
                Some(inbound) = inbox.recv() => host.handle(inbound),
                () = awake::sleep_until(due.unwrap_or(start)), if due.is_some() => {}
            }
        }
    }
}
