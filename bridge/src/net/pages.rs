//! The page's port: the embedded site, each page's link, and the sockets of its bots.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use botyard_core::link::{self, FailedOn, FromPage, HEARTBEAT_MS, Inbound, close_code};

use super::accept::Machine;
use super::bots::{BotEndpoint, Upgrade};
use super::guard;
use super::socket::{self, Framing};
use crate::relay::Relay;
use crate::{awake, site};

/// Chromium sets style attributes when text is typed over a selection in the code editor.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; \
    connect-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; \
    img-src 'self' data:; frame-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";
/// The page's frames. Each file has a policy of its own too, which must hold on any host.
const FRAMES: [(&str, &str); 3] = [
    ("report.html", "sandbox allow-scripts; frame-ancestors 'self'"),
    ("sandbox.html", "sandbox allow-scripts; frame-ancestors 'self'"),
    ("download.html", "sandbox allow-scripts allow-downloads; frame-ancestors 'self'"),
];
/// A snapshot of the largest track fits. A page on another machine has nothing to send.
const MAX_LOCAL_MESSAGE_BYTES: usize = 64 << 20;
const MAX_REMOTE_MESSAGE_BYTES: usize = 1 << 10;
const HOST_ANSWER_LIMIT: Duration = Duration::from_secs(5);
const FRAMING: Framing = Framing {
    wrap: |bytes| Message::Binary(bytes.into()),
    too_big: "the message is too large",
    may_stall: false,
};

/// `endpoints` are of the games that the bridge hosts.
pub fn router(endpoints: &[Arc<BotEndpoint>]) -> Router {
    let names = axum::Json(Vec::from_iter(endpoints.iter().map(|endpoint| endpoint.protocol.name)));
    let listing = async move |headers: HeaderMap| {
        guard::check_page(&headers, false).map(|()| names).map_err(|refusal| (StatusCode::FORBIDDEN, refusal))
    };
    let site = Router::new().route("/games.json", get(listing)).fallback(get(file));
    endpoints.iter().fold(site, |router, endpoint| {
        let link = format!("/link/{}", endpoint.protocol.name);
        let routes = Router::new().route(&link, get(upgrade)).route(&format!("{link}/bot"), get(admit_bot));
        router.merge(routes.with_state(endpoint.clone()))
    })
}

/// A bot that is written in the page is like any other, but the page may connect to its own port only.
async fn admit_bot(
    State(endpoint): State<Arc<BotEndpoint>>,
    headers: HeaderMap,
    upgrade: Upgrade,
) -> Response {
    match guard::check_page(&headers, true) {
        Err(refusal) => (StatusCode::FORBIDDEN, refusal).into_response(),
        Ok(()) if endpoint.relay.bot_port.needs_key => {
            (StatusCode::UNAUTHORIZED, "This game needs an API key.\n").into_response()
        }
        Ok(()) => endpoint.admit(upgrade, None, str::to_owned),
    }
}

async fn file(headers: HeaderMap, uri: Uri) -> Response {
    if let Err(refusal) = guard::check_page(&headers, false) {
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let path = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let Some(file) = site::file(path) else {
        let directions = "There is nothing here. The page is at /, and it shows the bots' address.\n";
        return (StatusCode::NOT_FOUND, directions).into_response();
    };
    let frame = FRAMES.into_iter().find(|(name, _)| file.path().ends_with(name));
    let headers = [
        (header::CONTENT_TYPE, mime_guess::from_path(path).first_raw().unwrap_or("text/plain")),
        (header::CONTENT_SECURITY_POLICY, frame.map_or(POLICY, |(_, policy)| policy)),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The page and the bridge must be of one build, so what leads to a build is never cached.
        (
            header::CACHE_CONTROL,
            if site::is_immutable(path) { "max-age=86400, immutable" } else { "no-store" },
        ),
    ];
    (headers, file.contents()).into_response()
}

async fn upgrade(
    State(endpoint): State<Arc<BotEndpoint>>,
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
        let _open = endpoint.open.subscribe();
        serve(socket, &endpoint.relay, local).await;
    })
}

async fn serve(socket: WebSocket, relay: &Relay, trusted: bool) {
    let (conn, outbox) = relay.open_page(trusted);
    let running = socket::run(socket, (conn, &outbox), relay, FRAMING, |message| match message {
        Message::Binary(bytes) => match link::decode(&bytes) {
            Ok(FromPage::Batch(batch)) => relay.deliver(Some(conn), batch),
            Ok(FromPage::Command(command)) => {
                relay.receive(conn, Some(Inbound::Command { conn, command }), bytes.len())
            }
            Err(cause) => relay.expel(conn, close_code::POLICY, &cause),
        },
        Message::Close(Some(frame)) => {
            if let Some(failure) = FailedOn::from_close_frame(frame.code, &frame.reason) {
                relay.host_failed(conn, failure);
            }
        }
        _ => {}
    });
    let checking_host = async {
        if trusted {
            awake::sleep(HOST_ANSWER_LIMIT).await;
            relay.replace_silent_host(conn);
        }
        std::future::pending().await
    };
    let reassuring_host = async {
        loop {
            tokio::time::sleep(awake::from_ms(HEARTBEAT_MS)).await;
            relay.send_heartbeat(conn);
        }
    };
    tokio::select! {
        () = running => {}
        _ = reassuring_host => {}
        () = checking_host => {}
    }
}
