//! Hosts the simulation in the bridge itself.

use std::sync::Arc;

use botyard_core::script::Scripted;

use crate::awake;
use crate::relay::Relay;
use crate::script::Script;

/// Takes the host's place at once, before any page can. The future ends only when a script is complete.
pub fn host<H: Scripted>(relay: Arc<Relay>, script: Option<Script>) -> impl Future<Output = ()> {
    let (checkpoint, mut inbox) = relay.host_in_process();
    let start = awake::now();
    let mut host = H::resume(&checkpoint, false, 0.0).expect("this build wrote the checkpoint");
    script.iter().for_each(|script| script.start(&mut host));
    async move {
        loop {
            while let Ok(inbound) = inbox.try_recv() {
                host.handle(inbound);
            }
            if let Some(batch) = host.poll(awake::ms_since(start)) {
                let is_complete =
                    script.as_ref().is_some_and(|script| script.note(host.take_outcomes(), &batch));
                relay.deliver(None, batch);
                if is_complete {
                    return;
                }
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
