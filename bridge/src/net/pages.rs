//! The page's port: the embedded site, and each page's link.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use botyard_core::link::{self, FromPage, Inbound, close_code};
use include_dir::{Dir, include_dir};

use super::accept::Machine;
use super::socket::{self, Dialect};
use super::{OpenSockets, guard};
use crate::relay::Relay;

static SITE: Dir = include_dir!("$OUT_DIR/site");

const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; \
    connect-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";
/// A snapshot of the largest track fits. A page on another machine has nothing to send.
const MAX_LOCAL_MESSAGE_BYTES: usize = 64 << 20;
const MAX_REMOTE_MESSAGE_BYTES: usize = 1 << 10;
const HOST_ANSWER_LIMIT: Duration = Duration::from_secs(5);
const DIALECT: Dialect =
    Dialect { wrap: |bytes| Message::Binary(bytes.into()), too_big: "the message is too large" };

/// `games` are those that the bridge hosts, by the names that the page knows them by.
pub fn router(games: Vec<(&'static str, Arc<Relay>)>, open: &OpenSockets) -> Router {
    let names = axum::Json(Vec::from_iter(games.iter().map(|(name, _)| *name)));
    let listing = async move |headers: HeaderMap| {
        guard::check_page(&headers, false).map(|()| names).map_err(|refusal| (StatusCode::FORBIDDEN, refusal))
    };
    let site = Router::new().route("/games.json", get(listing)).fallback(get(file));
    games.into_iter().fold(site, |router, (name, relay)| {
        router.route(&format!("/link/{name}"), get(upgrade).with_state((relay, open.clone())))
    })
}

async fn file(headers: HeaderMap, uri: Uri) -> Response {
    if let Err(refusal) = guard::check_page(&headers, false) {
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let path = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let Some(file) = SITE.get_file(path) else {
        let directions = "There is nothing here. The page is at /, and it shows the bots' address.\n";
        return (StatusCode::NOT_FOUND, directions).into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, mime_guess::from_path(path).first_raw().unwrap_or("text/plain")),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The page and the bridge must be of one build.
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, file.contents()).into_response()
}

async fn upgrade(
    State((relay, open)): State<(Arc<Relay>, OpenSockets)>,
    Extension(Machine(machine)): Extension<Machine>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    if let Err(refusal) = guard::check_page(&headers, true) {
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let local = machine.is_none();
    let limit = if local { MAX_LOCAL_MESSAGE_BYTES } else { MAX_REMOTE_MESSAGE_BYTES };
    upgrade.max_message_size(limit).max_frame_size(limit).on_upgrade(async move |socket| {
        let _open = open.subscribe();
        serve(socket, &relay, local).await;
    })
}

async fn serve(socket: WebSocket, relay: &Relay, trusted: bool) {
    let (conn, outbox) = relay.open_page(trusted);
    let running = socket::run(socket, (conn, &outbox), relay, DIALECT, |message| {
        let Message::Binary(bytes) = message else { return };
        match link::decode(&bytes) {
            Ok(FromPage::Batch(batch)) => relay.deliver(Some(conn), batch),
            Ok(FromPage::Command(command)) => {
                relay.receive(conn, Some(Inbound::Command { conn, command }), bytes.len())
            }
            Err(cause) => relay.expel(conn, close_code::POLICY, &cause),
        }
    });
    let checking_host = async {
        if trusted {
            tokio::time::sleep(HOST_ANSWER_LIMIT).await;
            relay.replace_silent_host(conn);
        }
        std::future::pending().await
    };
    tokio::select! {
        () = running => {}
        () = checking_host => {}
    }
}
