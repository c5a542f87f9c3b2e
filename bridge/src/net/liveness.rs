//! Notices a peer that has vanished without a close, as when a laptop's lid is shut.
//!
//! It asks TCP and sends no pings: the peer's system answers TCP even while its program stands at a breakpoint.

use std::io;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::TcpStream;

pub const CHECK_INTERVAL: Duration = Duration::from_secs(1);
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(4))
    .with_interval(Duration::from_secs(2))
    .with_retries(4);

/// Covers a connection on which nothing is being sent.
pub fn probe_when_idle(stream: &TcpStream) -> io::Result<()> {
    SockRef::from(stream).set_tcp_keepalive(&KEEPALIVE)
}

/// Covers a connection with data on its way, which Linux would send again for a quarter of an hour.
/// `TCP_USER_TIMEOUT` would not do, because it also ends a connection whose peer is there but does not read.
#[cfg(target_os = "linux")]
pub fn has_vanished(stream: &TcpStream) -> bool {
    use nix::{getsockopt_impl, libc, sockopt_impl};
    const SILENCE_LIMIT_MS: u32 = 10_000;
    const ANSWER_LIMIT_MS: u32 = 2000;
    sockopt_impl!(TcpInfo, GetOnly, libc::IPPROTO_TCP, libc::TCP_INFO, [u8; 60]);
    let Ok(info) = nix::sys::socket::getsockopt(stream, TcpInfo) else { return false };
    // These are the offsets in `struct tcp_info`.
    let [retransmits, probes] = [info[2], info[3]];
    let [since_sent_ms, since_ack_ms] = [44, 56].map(|at| u32::from_ne_bytes(info.as_chunks().0[at / 4]));
    // A peer with full buffers can be sent the same data again, at long intervals, but it acknowledges each time.
    let unanswered = retransmits > 0 && (ANSWER_LIMIT_MS..since_ack_ms).contains(&since_sent_ms);
    (unanswered || probes > 1) && since_ack_ms > SILENCE_LIMIT_MS
}

/// Other systems give up on such data by limits of their own.
#[cfg(not(target_os = "linux"))]
pub fn has_vanished(_: &TcpStream) -> bool {
    false
}
