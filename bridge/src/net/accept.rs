//! Accepts connections within the limits on their number and on a handshake's time.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::lingering::LingeringStream;
use super::listen::Port;
use super::liveness;

const HANDSHAKE_LIMIT: Duration = Duration::from_secs(5);
const MAX_HEADER_BYTES: usize = 32 << 10;
const MAX_SOCKETS_PER_OTHER_MACHINE: usize = 64;
/// Beyond this many at once, refused connections are dropped without a word.
const MAX_REFUSALS: usize = 64;
/// What the kernel holds cannot be replaced by a newer state.
const SEND_BUFFER_BYTES: usize = 32 << 10;

/// Where a request comes from; `None` is the bridge's own machine.
#[derive(Clone, Copy)]
pub struct Machine(pub Option<IpAddr>);

/// The open sockets of each machine, where `None` is this one.
struct Census {
    limit: usize,
    open: Mutex<HashMap<Option<IpAddr>, usize>>,
    refusals: Arc<Semaphore>,
}

/// One socket's place in the census.
struct Place(Arc<Census>, Option<IpAddr>);

/// Who connects to a port.
#[derive(Clone, Copy, PartialEq)]
pub enum Clients {
    Bots,
    Browsers,
}

pub fn start(tasks: &mut JoinSet<()>, port: Port, router: Router, clients: Clients, limit: usize) {
    let census =
        Arc::new(Census { limit, open: Mutex::default(), refusals: Semaphore::new(MAX_REFUSALS).into() });
    for listener in port.listeners {
        tasks.spawn(accept(listener, router.clone(), clients, census.clone()));
    }
}

async fn accept(listener: TcpListener, router: Router, clients: Clients, census: Arc<Census>) {
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Out of file descriptors, most likely: trying again at once would spin.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let local = stream.local_addr().is_ok_and(|own| is_local(peer.ip(), own.ip()));
        let machine = (!local).then_some(peer.ip());
        // A browser on this machine never falls behind, and on loopback a small buffer makes each file slow to send.
        if !(local && clients == Clients::Browsers) {
            _ = socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
        }
        match census.admit(machine) {
            Ok(place) => {
                drop(tokio::spawn(serve(stream, place, router.clone().layer(Extension(Machine(machine))))))
            }
            Err(refusal) => refuse(stream, refusal, &census),
        }
    }
}

fn is_local(peer: IpAddr, own: IpAddr) -> bool {
    peer.is_loopback() || peer == own
}

async fn serve(stream: TcpStream, place: Place, router: Router) {
    if stream.set_nodelay(true).and(liveness::probe_when_idle(&stream)).is_ok() {
        // An error here is the client's, and ends its connection alone.
        let _ = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HANDSHAKE_LIMIT)
            .max_header_size(MAX_HEADER_BYTES)
            .serve_connection(
                TokioIo::new(LingeringStream::new(stream, place)),
                TowerToHyperService::new(router),
            )
            .with_upgrades()
            .await;
    }
}

fn refuse(stream: TcpStream, refusal: String, census: &Census) {
    let Ok(permit) = census.refusals.clone().try_acquire_owned() else { return };
    let length = refusal.len();
    let response = format!(
        "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{refusal}"
    );
    tokio::spawn(async move { LingeringStream::new(stream, permit).write_all(response.as_bytes()).await });
}

impl Census {
    fn admit(self: &Arc<Self>, machine: Option<IpAddr>) -> Result<Place, String> {
        let mut open = self.open.lock().expect("no holder panics");
        if open.values().sum::<usize>() >= self.limit {
            return Err(format!(
                "Too many sockets: this port takes {}. Close some and try again.\n",
                self.limit
            ));
        }
        let count = open.entry(machine).or_default();
        if machine.is_some() && *count >= MAX_SOCKETS_PER_OTHER_MACHINE {
            return Err(format!("Too many sockets: a machine may have {count}. Close some and try again.\n"));
        }
        *count += 1;
        Ok(Place(self.clone(), machine))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut open = self.0.open.lock().expect("no holder panics");
        open.entry(self.1).and_modify(|count| *count -= 1);
        open.retain(|_, count| *count > 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_other_machine_cannot_take_every_socket() {
        let census =
            Arc::new(Census { limit: 100, open: Mutex::default(), refusals: Semaphore::new(0).into() });
        let machine = |last| Some(IpAddr::from([192, 0, 2, last]));
        let mut places: Vec<Place> = std::iter::from_fn(|| census.admit(machine(1)).ok()).collect();
        assert_eq!(places.len(), MAX_SOCKETS_PER_OTHER_MACHINE);
        assert!(census.admit(machine(2)).is_ok());
        places.pop();
        assert!(census.admit(machine(1)).is_ok());
    }

    #[test]
    fn only_this_machine_is_local() {
        let (own, other) = (IpAddr::from([192, 0, 2, 1]), IpAddr::from([192, 0, 2, 2]));
        assert!(is_local(own, own) && is_local(IpAddr::from([127, 0, 0, 1]), own));
        assert!(!is_local(other, own));
    }
}
