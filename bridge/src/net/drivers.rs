//! Racing's port.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use botyard_core::link::close_code;

use super::bots::{Door, Entrance, Upgrade};

pub const ENTRANCE: Entrance = Entrance {
    name: "race",
    bots: "Drivers",
    path: "/session",
    first_message_limit: Duration::from_secs(5),
    too_late: (close_code::POLICY, "no hello came within 5 seconds"),
    open_routes: router,
};

pub fn router(door: Arc<Door>) -> Router {
    Router::new().route(ENTRANCE.path, get(async |upgrade: Upgrade| door.admit(upgrade, None, ())))
}
