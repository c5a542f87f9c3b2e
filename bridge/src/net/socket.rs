//! Runs one WebSocket: writes its outbox, reads its messages, and closes it properly.

use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use botyard_core::link::{Class, ConnId, close_code};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use tungstenite::Error;
use tungstenite::error::ProtocolError;

use crate::awake::{sleep, timeout};
use crate::relay::{Outbox, Relay};

/// How long a slow reader has to get to the reason for its close.
const CLOSE_DELIVERY_LIMIT: Duration = Duration::from_secs(30);
/// A program that has hung keeps its connection alive, but never reads again.
const STALL_LIMIT: Duration = Duration::from_secs(120);
const CLOSE_REPLY_LIMIT: Duration = Duration::from_secs(1);
const MAX_REASON_BYTES: usize = 123;

/// What differs between a bot's socket and a page's.
pub struct Framing {
    pub wrap: fn(Vec<u8>) -> Message,
    pub too_big: &'static str,
    /// Whether the peer may stop reading for any length of time, as at a breakpoint.
    pub may_stall: bool,
}

pub async fn run(
    socket: WebSocket,
    (conn, outbox): (ConnId, &Outbox),
    relay: &Relay,
    framing: Framing,
    on_message: impl FnMut(Message),
) {
    let (mut sink, mut stream) = socket.split();
    let reading = async {
        let Some(error) = read(&mut stream, on_message).await else { return };
        match error.into_inner().downcast_ref() {
            Some(Error::Capacity(_)) => relay.expel(conn, close_code::TOO_BIG, framing.too_big),
            Some(Error::Utf8(_)) => relay.expel(conn, close_code::NOT_TEXT, "a text frame must be UTF-8"),
            Some(Error::Protocol(fault)) if *fault != ProtocolError::ResetWithoutClosingHandshake => {
                relay.expel(conn, close_code::PROTOCOL_ERROR, &format!("that is not a valid frame: {fault}"));
            }
            _ => return,
        }
        // The writer has the reason to deliver.
        std::future::pending().await
    };
    let on_stall = || {
        if !framing.may_stall {
            relay.expel(conn, close_code::POLICY, "nothing was read from this socket for 2 minutes");
        }
    };
    let giving_up = async {
        outbox.closing().await;
        sleep(CLOSE_DELIVERY_LIMIT).await;
    };
    tokio::select! {
        () = reading => {}
        _ = write(&mut sink, outbox, framing.wrap, on_stall) => {}
        () = giving_up => {}
    }
    relay.close(conn);
    // Reading on sends our reply to the peer's close, or takes in its reply to ours.
    let _ = timeout(CLOSE_REPLY_LIMIT, read(&mut stream, drop)).await;
}

/// Reads until the socket ends, and returns the error that ended it, if any.
async fn read(
    stream: &mut SplitStream<WebSocket>,
    mut on_message: impl FnMut(Message),
) -> Option<axum::Error> {
    loop {
        match stream.next().await? {
            Ok(message) => on_message(message),
            Err(error) => return Some(error),
        }
        // One busy socket must not hold up the others, nor a batch replace the states of the last.
        tokio::task::yield_now().await;
    }
}

async fn write(
    sink: &mut SplitSink<WebSocket, Message>,
    outbox: &Outbox,
    wrap: fn(Vec<u8>) -> Message,
    on_stall: impl Fn(),
) -> Result<(), axum::Error> {
    loop {
        let (class, bytes) = outbox.pop().await;
        if let Class::Close(code) = class {
            let reason = String::from_utf8_lossy(&bytes);
            let fits = |&end: &usize| reason.is_char_boundary(end);
            let reason = reason[..(0..=MAX_REASON_BYTES).rfind(fits).unwrap_or(0)].into();
            return sink.send(Message::Close(Some(CloseFrame { code, reason }))).await;
        }
        let mut sending = sink.send(wrap(bytes));
        tokio::select! {
            biased;
            sent = &mut sending => sent?,
            () = async { sleep(STALL_LIMIT).await } => {
                on_stall();
                sending.await?;
            }
        }
    }
}
