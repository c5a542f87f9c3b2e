//! What the games' ports share: the check of `Origin`, and the life of a bot's socket.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use botyard_core::link::{Inbound, RoomChoice};
use tokio::sync::Notify;

use super::socket::{self, Framing};
use super::{OpenSockets, guard};
use crate::awake::timeout;
use crate::lobby::random_id;
use crate::relay::Relay;
use crate::terminal;

const MAX_MESSAGE_BYTES: usize = 64 << 10;

/// A request for a WebSocket, or the reason why it is not one.
pub type Upgrade = Result<WebSocketUpgrade, WebSocketUpgradeRejection>;

/// All that the bridge knows of a game's protocol.
pub struct Protocol {
    /// As the page knows it.
    pub name: &'static str,
    /// What its bots are called.
    pub bots: &'static str,
    /// As its specification has it.
    pub usual_port: u16,
    pub path: &'static str,
    pub first_message_limit: Duration,
    /// The close code and the reason when that has passed.
    pub too_late: (u16, &'static str),
    /// Its routes with the default settings, and no keys.
    pub open_routes: fn(Arc<BotEndpoint>) -> Router,
}

/// Where one game's bots connect: it checks them, and joins them to the game's relay.
pub struct BotEndpoint {
    pub protocol: &'static Protocol,
    pub relay: Arc<Relay>,
    pub open: OpenSockets,
    pub allowed_origins: Vec<String>,
    pub page_port: u16,
    /// Under `--timeout 0`.
    pub waits_for_ever: bool,
}

impl BotEndpoint {
    /// Keeps foreign websites off these routes, and points any other path to the page.
    pub fn guard(self: Arc<Self>, routes: Router) -> Router {
        let directions = self.directions();
        let check = move |request: Request, next: Next| {
            let verdict = guard::check_bot(request.headers(), &self.allowed_origins);
            async move {
                let Err(refusal) = verdict else { return next.run(request).await };
                // A browser shows its script nothing of this response.
                terminal::say(&refusal);
                (StatusCode::FORBIDDEN, refusal + "\n").into_response()
            }
        };
        routes.route_layer(middleware::from_fn(check)).fallback(async || (StatusCode::NOT_FOUND, directions))
    }

    /// The game gets what `pass_on` makes of each text message. It is dropped when the socket ends.
    pub fn admit(
        self: Arc<Self>,
        upgrade: Upgrade,
        room: Option<RoomChoice>,
        pass_on: impl FnMut(&str) -> String + Send + 'static,
    ) -> Response {
        let Ok(upgrade) = upgrade else {
            let offer = [(header::UPGRADE, "websocket"), (header::SEC_WEBSOCKET_VERSION, "13")];
            return (StatusCode::UPGRADE_REQUIRED, offer, self.directions()).into_response();
        };
        let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
        upgrade.read_buffer_size(4096).on_upgrade(async move |socket| {
            let _open = self.open.subscribe();
            self.serve(socket, room, pass_on).await;
        })
    }

    fn directions(&self) -> String {
        let (Protocol { bots, path, .. }, port) = (self.protocol, self.page_port);
        format!(
            "{bots} open a WebSocket to {path} here. The page is on port {port}: http://127.0.0.1:{port}/\n"
        )
    }

    async fn serve(
        &self,
        socket: WebSocket,
        room: Option<RoomChoice>,
        mut pass_on: impl FnMut(&str) -> String,
    ) {
        let (relay, spoke) = (&self.relay, Notify::new());
        let (conn, outbox) = relay.open_bot(random_id(), room);
        let framing = Framing {
            wrap: |bytes| Message::Text(bytes.try_into().unwrap_or_default()),
            too_big: "a message may be 64 KiB at most",
            may_stall: self.waits_for_ever,
        };
        let running = socket::run(socket, (conn, &outbox), relay, framing, |message| {
            let (inbound, bytes) = match message {
                Message::Text(text) => (Inbound::Text { conn, text: pass_on(&text) }, text.len()),
                Message::Binary(bytes) => (Inbound::Binary { conn }, bytes.len()),
                Message::Ping(_) | Message::Pong(_) => return relay.receive(conn, None, 0),
                Message::Close(_) => return,
            };
            spoke.notify_one();
            relay.receive(conn, Some(inbound), bytes);
        });
        let awaiting_first_message = async {
            if timeout(self.protocol.first_message_limit, spoke.notified()).await.is_none() {
                relay.expel_for_silence(conn, self.protocol.too_late);
            }
            std::future::pending().await
        };
        tokio::select! {
            () = running => {}
            () = awaiting_first_message => {}
        }
    }
}
