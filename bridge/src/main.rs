//! The bridge: serves the page, and relays bots' sockets to whoever hosts the simulation.

mod cli;
mod files;
mod headless;
mod net;
mod relay;
mod store;
mod terminal;

use std::process::ExitCode;
use std::sync::{Arc, mpsc};

use anyhow::Result;
use botyard_core::race::host::Host;

use crate::cli::Cli;
use crate::net::Server;
use crate::relay::Relay;

fn main() -> ExitCode {
    let (outcome, failure) = match Cli::read() {
        Ok(cli) => (run(cli), ExitCode::FAILURE),
        Err(usage) => (Err(usage), ExitCode::from(2)),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("botyard: {}", terminal::printable(&format!("{error:#}")));
    failure
}

#[tokio::main(flavor = "current_thread")]
async fn run(cli: Cli) -> Result<()> {
    let opening = Host::opening(cli.race().settings()?, cli.pace()).map_err(anyhow::Error::msg)?;
    let server = Server::bind(&cli)?;
    let stop = stop_requested()?;
    let _terminal = terminal::open();
    server.announce(&cli);

    let (records, to_store) = mpsc::channel();
    let relay = Arc::new(Relay::new(opening, server.bot_port(), records));
    let store = store::start(cli.data_dir()?, to_store, relay.clone());
    let hosting = cli.headless.then(|| headless::host::<Host>(relay.clone()));
    if !cli.no_open && !cli.headless {
        open_browser(server.page_address());
    }
    let serving = server.serve(&cli, &relay);
    tokio::select! {
        () = stop => {}
        Some(()) = futures_util::future::OptionFuture::from(hosting) => {}
    }
    relay.shut_down();
    serving.finish().await;
    store.join().map_err(|_| anyhow::anyhow!("the record store failed"))
}

fn open_browser(address: String) {
    // A text browser would hold this thread for as long as it runs.
    std::thread::spawn(move || {
        if webbrowser::open(&address).is_err() {
            terminal::say(&format!("No browser could be started. Open {address} yourself."));
        }
    });
}

/// Listens from now on, so that no signal is missed before the first poll.
#[cfg(unix)]
fn stop_requested() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_requested() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
