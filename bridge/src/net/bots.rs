//! The drivers' port.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use botyard_core::link::{Inbound, close_code};
use tokio::sync::Notify;
use tokio::time::timeout;

use super::socket::{self, Dialect};
use super::{OpenSockets, guard};
use crate::relay::Relay;
use crate::terminal;

const MAX_MESSAGE_BYTES: usize = 64 << 10;
const HELLO_LIMIT: Duration = Duration::from_secs(5);
const DIALECT: Dialect = Dialect {
    wrap: |bytes| Message::Text(String::from_utf8_lossy(&bytes).as_ref().into()),
    too_big: "a message may be 64 KiB at most",
};

struct Port {
    relay: Arc<Relay>,
    open: OpenSockets,
    allowed_origins: Vec<String>,
    directions: String,
}

pub fn router(relay: Arc<Relay>, open: OpenSockets, allowed_origins: Vec<String>, page_port: u16) -> Router {
    let directions = format!(
        "Drivers open a WebSocket to /session here. The page is on port {page_port}: http://127.0.0.1:{page_port}/\n"
    );
    let port = Arc::new(Port { relay, open, allowed_origins, directions });
    let lost = async |State(port): State<Arc<Port>>| (StatusCode::NOT_FOUND, port.directions.clone());
    Router::new().route("/session", get(upgrade)).fallback(lost).with_state(port)
}

async fn upgrade(
    State(port): State<Arc<Port>>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    if let Err(refusal) = guard::check_bot(&headers, &port.allowed_origins) {
        // A browser shows its script nothing of this response.
        terminal::say(&refusal);
        return (StatusCode::FORBIDDEN, refusal + "\n").into_response();
    }
    let Ok(upgrade) = upgrade else {
        return (StatusCode::UPGRADE_REQUIRED, port.directions.clone()).into_response();
    };
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    upgrade.read_buffer_size(4096).on_upgrade(async move |socket| serve(socket, &port).await)
}

async fn serve(socket: WebSocket, Port { relay, open, .. }: &Port) {
    let _open = open.subscribe();
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).expect("the system has a random source");
    let (conn, outbox) = relay.open_bot(format!("{:032x}", u128::from_be_bytes(secret)));

    let spoke = Notify::new();
    let running = socket::run(socket, (conn, &outbox), relay, DIALECT, |message| {
        let (inbound, bytes) = match message {
            Message::Text(text) => (Inbound::Text { conn, text: text.as_str().into() }, text.len()),
            Message::Binary(bytes) => (Inbound::Binary { conn }, bytes.len()),
            Message::Ping(_) | Message::Pong(_) => return relay.receive(conn, None, 0),
            Message::Close(_) => return,
        };
        spoke.notify_one();
        relay.receive(conn, Some(inbound), bytes);
    });
    let awaiting_hello = async {
        if timeout(HELLO_LIMIT, spoke.notified()).await.is_err() {
            relay.expel(conn, close_code::POLICY, "no hello came within 5 seconds");
        }
        std::future::pending().await
    };
    tokio::select! {
        () = running => {}
        () = awaiting_hello => {}
    }
}
