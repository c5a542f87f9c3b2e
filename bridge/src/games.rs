//! Sets up each game: its settings, its relay and its port.

use std::sync::{Arc, mpsc};

use anyhow::Result;
use botyard_core::link::Doors;
use botyard_core::race::track::Track;
use botyard_core::{race, tag};
use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;

use crate::cli::{Cli, Race, Tag};
use crate::headless;
use crate::lobby::Lobby;
use crate::net::{Server, agents, drivers};
use crate::relay::Relay;
use crate::store::Store;

/// The simulation, if the bridge runs it itself.
pub type Headless = Option<LocalBoxFuture<'static, ()>>;

/// `flag` is the option that picks the port.
pub fn race(
    cli: &Cli,
    options: &Race,
    track: Track,
    flag: &str,
    server: &mut Server,
) -> Result<(Headless, Store)> {
    use race::host::Host;
    let opening = Host::opening(options.settings(track)?, cli.pace(options.lockstep, options.timeout));
    let (port, (records, to_store)) = (server.bind_game(options.port, flag)?, mpsc::channel());
    let relay = Arc::new(Relay::new(
        "racing",
        opening.map_err(anyhow::Error::msg)?,
        server.doors(&port),
        Some(records),
    ));
    server.add_game(&drivers::GAME, port, &relay, drivers::router);
    let store = Store::new(cli.data_dir()?, to_store, relay.clone());
    Ok((cli.headless.then(|| headless::host::<Host>(relay).boxed_local()), store))
}

pub fn tag(cli: &Cli, options: &Tag, flag: &str, server: &mut Server) -> Result<Headless> {
    use tag::host::Host;
    let settings = options.settings()?;
    let lobby = Lobby::new(&settings, options.api_keys()?);
    let opening = Host::opening(settings, cli.pace(true, options.timeout)).map_err(anyhow::Error::msg)?;
    let port = server.bind_game(options.port, flag)?;
    let doors = Doors { needs_key: lobby.has_keys(), ..server.doors(&port) };
    let relay = Arc::new(Relay::new("laser tag", opening, doors, None));
    server.add_game(&agents::GAME, port, &relay, |door| agents::router(door, lobby));
    Ok(cli.headless.then(|| headless::host::<Host>(relay).boxed_local()))
}

/// Never ends.
pub async fn run(game: Option<Headless>) {
    game.flatten().unwrap_or_else(|| std::future::pending().boxed_local()).await;
}
