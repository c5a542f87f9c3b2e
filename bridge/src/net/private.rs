//! A port on loopback for one bot, with the routes and the limits of its game's own port.

use std::sync::Arc;

use anyhow::Result;
use axum::http::{StatusCode, Uri};
use tokio::sync::mpsc::{Receiver, channel};
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::accept;
use super::bots::{BotEndpoint, Protocol};
use super::listen::Port;
use crate::relay::Relay;

const MAX_SOCKETS: usize = 8;
const MAX_PATH_CHARS: usize = 100;

/// It stops listening when it is dropped.
pub struct PrivatePort {
    /// The paths that were asked for in vain.
    pub strays: Receiver<String>,
    _accepting: JoinSet<()>,
}

impl PrivatePort {
    pub fn open(
        listener: std::net::TcpListener,
        protocol: &'static Protocol,
        relay: Arc<Relay>,
        allowed_origins: Vec<String>,
    ) -> Result<Self> {
        let (port, (report, strays)) = (Port::of(listener)?, channel(1));
        let open = Arc::new(watch::channel(()).0);
        let endpoint = Arc::new(BotEndpoint {
            protocol,
            relay,
            open,
            allowed_origins,
            page_port: 0,
            waits_for_ever: false,
        });
        let stray = async move |uri: Uri| {
            _ = report.try_send(uri.path().chars().take(MAX_PATH_CHARS).collect());
            StatusCode::NOT_FOUND
        };
        let mut accepting = JoinSet::new();
        let router = endpoint.clone().guard((protocol.open_routes)(endpoint)).fallback(stray);
        accept::start(&mut accepting, port, router, accept::Clients::Bots, MAX_SOCKETS);
        Ok(Self { strays, _accepting: accepting })
    }
}
