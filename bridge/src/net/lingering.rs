//! A stream that ends gently. Closing one with unread data resets it, and a reset can destroy the
//! refusal that the peer has yet to read.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Interval, interval};

use super::liveness;

const LINGER: Duration = Duration::from_secs(2);
const MAX_DISCARDED_BYTES: u64 = 64 << 20;

/// A TCP stream that reads what the peer still sends before it closes. A read fails once the peer has vanished.
pub struct LingeringStream {
    open: Option<(TcpStream, Box<dyn Send + Sync>)>,
    liveness_checks: Interval,
}

impl LingeringStream {
    /// `held` is dropped when the socket really closes.
    pub fn new(stream: TcpStream, held: impl Send + Sync + 'static) -> Self {
        Self { open: Some((stream, Box::new(held))), liveness_checks: interval(liveness::CHECK_INTERVAL) }
    }

    fn stream(&mut self) -> Pin<&mut TcpStream> {
        Pin::new(&mut self.open.as_mut().expect("only `drop` takes it").0)
    }
}

impl Drop for LingeringStream {
    fn drop(&mut self) {
        let (Some((mut stream, held)), Ok(runtime)) =
            (self.open.take(), tokio::runtime::Handle::try_current())
        else {
            return;
        };
        runtime.spawn(async move {
            let _held = held;
            let discard = async {
                stream.shutdown().await?;
                tokio::io::copy(&mut stream.take(MAX_DISCARDED_BYTES), &mut tokio::io::sink()).await
            };
            tokio::time::timeout(LINGER, discard).await
        });
    }
}

impl AsyncRead for LingeringStream {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let read = self.stream().poll_read(cx, buffer);
        while read.is_pending() && self.liveness_checks.poll_tick(cx).is_ready() {
            if liveness::has_vanished(&self.stream()) {
                return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
            }
        }
        read
    }
}

impl AsyncWrite for LingeringStream {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.stream().poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.stream().poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.stream().poll_shutdown(cx)
    }
}
