//! Racing's port.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use botyard_core::link::close_code;

use super::bots::{BotEndpoint, Protocol, Upgrade};

pub const PROTOCOL: Protocol = Protocol {
    name: "race",
    bots: "Drivers",
    usual_port: 7350,
    path: "/session",
    first_message_limit: Duration::from_secs(5),
    too_late: (close_code::POLICY, "no hello came within 5 seconds"),
    open_routes: router,
};

pub fn router(endpoint: Arc<BotEndpoint>) -> Router {
    Router::new()
        .route(PROTOCOL.path, get(async |upgrade: Upgrade| endpoint.admit(upgrade, None, str::to_owned)))
}
