//! Laser tag's port: the matchmaking API, and the rooms' sockets.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{Query, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use botyard_core::link::{MAX_NAME_CHARS, RoomChoice, close_code};
use botyard_core::tag::venue::Settings;
use serde_json::{Map, Value, json};
use tower_http::cors::{AllowOrigin, CorsLayer};

use super::accept::Machine;
use super::bots::{BotEndpoint, Protocol, Upgrade};
use crate::lobby::{Applicant, Lobby, Refusal, Status};
use crate::{awake, terminal};

pub const PROTOCOL: Protocol = Protocol {
    name: "tag",
    bots: "Agents",
    usual_port: 3001,
    path: "/",
    first_message_limit: Duration::from_secs(30),
    too_late: (close_code::NORMAL, "timeout: no register came within 30 seconds"),
    open_routes: |endpoint| router(endpoint, Lobby::new(&Settings::default(), Vec::new())),
};
const ROOM_PATH: &str = "/party/game-room";
const MAX_BODY_BYTES: usize = 16 << 10;
const BODY_LIMIT: Duration = Duration::from_secs(5);

type Parameters = Query<HashMap<String, String>>;

#[derive(Clone)]
struct Port {
    endpoint: Arc<BotEndpoint>,
    lobby: Arc<Mutex<Lobby>>,
}

/// A socket in a room. It tells the lobby when it ends.
struct Occupant {
    port: Port,
    room: String,
    machine: Option<IpAddr>,
    has_spoken: bool,
}

pub fn router(endpoint: Arc<BotEndpoint>, lobby: Lobby) -> Router {
    // The endpoint's guard has already refused every origin that is not allowed.
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods([Method::GET, Method::POST]);
    Router::new()
        .route("/api/matchmaking", get(poll).post(enter).layer(cors.allow_headers([header::CONTENT_TYPE])))
        .route(PROTOCOL.path, get(connect))
        .route(ROOM_PATH, get(connect))
        .with_state(Port { endpoint, lobby: Arc::new(Mutex::new(lobby)) })
}

async fn enter(
    State(port): State<Port>,
    Extension(Machine(machine)): Extension<Machine>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let bad = |cause: &str| Refusal::BadRequest(cause.into());
    let body = awake::timeout(BODY_LIMIT, to_bytes(body, MAX_BODY_BYTES)).await;
    let body = body
        .ok_or_else(|| bad("the body took over 5 seconds"))?
        .map_err(|_| bad("the body may be 16 KiB at most"))?;
    let fields: Map<String, Value> =
        serde_json::from_slice(&body).map_err(|_| bad("the body must be one JSON object"))?;
    let text = |key: &str| match fields.get(key) {
        None | Some(Value::Null) => Ok(None),
        Some(value) => value.as_str().map(Some).ok_or_else(|| bad(&format!("{key} must be a string"))),
    };

    let (host, mut lobby) = (host(&headers)?, port.lobby());
    lobby.check_key(fields.get("apiKey").and_then(Value::as_str))?;
    if text("name")?.is_some_and(|name| name.chars().count() > MAX_NAME_CHARS) {
        return Err(bad(&format!("name is over {MAX_NAME_CHARS} characters long")));
    }
    let applicant = Applicant { name: text("name")?.map(String::from), machine };
    let status = match text("mode")? {
        Some("practice") => lobby.practise(text("map")?, applicant, awake::now())?,
        Some("competitive") | None => lobby.queue(text("map")?, applicant, awake::now())?,
        Some(_) => return Err(bad(r#"mode must be "practice" or "competitive""#)),
    };
    Ok(reply(status, &host))
}

async fn poll(
    State(port): State<Port>,
    headers: HeaderMap,
    Query(query): Parameters,
) -> Result<Response, Refusal> {
    let queue_id =
        query.get("queueId").ok_or(Refusal::BadRequest("give a queueId, or POST to enter".into()))?;
    Ok(reply(port.lobby().poll(queue_id, awake::now()), &host(&headers)?))
}

async fn connect(
    State(port): State<Port>,
    Extension(Machine(machine)): Extension<Machine>,
    Query(query): Parameters,
    upgrade: Upgrade,
) -> Result<Response, Refusal> {
    let [room, map] = ["room", "map"].map(|key| query.get(key).map(String::as_str));
    let found = if upgrade.is_ok() { port.lobby().find(room, map, awake::now()) } else { Ok(None) };
    // Most WebSocket clients show nothing of a refusal but its status.
    let room =
        found.inspect_err(|refusal| terminal::say(&format!("Refused an agent: {}", refusal.parts().1)))?;
    let mut occupant = room.as_ref().map(|room| {
        port.lobby().socket_opened(&room.id);
        Occupant { port: port.clone(), room: room.id.clone(), machine, has_spoken: false }
    });
    let pass_on =
        move |text: &str| occupant.as_mut().and_then(|it| it.with_name(text)).unwrap_or_else(|| text.into());
    Ok(port.endpoint.admit(upgrade, room, pass_on))
}

fn host(headers: &HeaderMap) -> Result<Authority, Refusal> {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    host.ok_or(Refusal::BadRequest("the request needs a Host header".into()))
}

fn reply(status: Status, host: &Authority) -> Response {
    let body = match status {
        Status::Queued(queue_id) => json!({"status": "queued", "queueId": queue_id}),
        Status::Matched(RoomChoice { id, map, .. }) => {
            let query = url::form_urlencoded::Serializer::new(String::new())
                .extend_pairs([("room", &id), ("map", &map)])
                .finish();
            json!({"status": "matched", "roomUrl": format!("ws://{host}{ROOM_PATH}?{query}"), "roomId": id})
        }
        Status::None => json!({"status": "none"}),
    };
    ([(header::CACHE_CONTROL, "no-store")], Json(body)).into_response()
}

impl Port {
    fn lobby(&self) -> MutexGuard<'_, Lobby> {
        self.lobby.lock().expect("no holder panics")
    }
}

impl Occupant {
    /// If this is a `register` without a name, the same with the name that matchmaking was given.
    fn with_name(&mut self, text: &str) -> Option<String> {
        if std::mem::replace(&mut self.has_spoken, true) {
            return None;
        }
        let mut message: Value =
            serde_json::from_str(text).ok().filter(|it: &Value| it["type"] == "register")?;
        let own_name = message["name"].as_str().filter(|name| !name.trim().is_empty());
        let is_nameless = own_name.is_none() && !message["name"].is_number();
        let name =
            self.port.lobby().claim_name(&self.room, own_name, self.machine).filter(|_| is_nameless)?;
        message["name"] = name.into();
        Some(message.to_string())
    }
}

impl Drop for Occupant {
    fn drop(&mut self) {
        self.port.lobby().socket_closed(&self.room, awake::now());
    }
}

impl Refusal {
    fn parts(&self) -> (StatusCode, &str) {
        match self {
            Self::BadRequest(cause) => (StatusCode::BAD_REQUEST, cause),
            Self::Unauthorized(cause) => (StatusCode::UNAUTHORIZED, cause),
            Self::Full(cause) => (StatusCode::TOO_MANY_REQUESTS, cause),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, cause) = self.parts();
        (status, Json(json!({ "error": cause }))).into_response()
    }
}
