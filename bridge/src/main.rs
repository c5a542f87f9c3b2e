//! The bridge: serves the page, and relays bots' sockets to whoever hosts the simulation.

mod cli;
mod files;
mod games;
mod headless;
mod lobby;
mod net;
mod relay;
mod replays;
mod site;
mod store;
mod terminal;
mod tracks;

use std::process::ExitCode;

use anyhow::Result;

use crate::cli::{Cli, Games, Job};
use crate::games::Game;
use crate::net::Server;
use crate::tracks::Shelf;

fn main() -> ExitCode {
    let (outcome, failure) = match Cli::read() {
        Ok((cli, job)) => {
            let shelf = cli.data_dir().ok().map(|folder| Shelf::in_data_dir(&folder));
            let outcome = match job {
                Job::Host(games) => host(&cli, &games, shelf),
                Job::Track(command) => tracks::run(&command, shelf.as_ref()),
                Job::Replay(command) => replays::run(&command),
                Job::Site(folder) => site::write(&folder),
            };
            (outcome, ExitCode::FAILURE)
        }
        Err(usage) => (Err(usage), ExitCode::from(2)),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("botyard: {}", terminal::printable(&format!("{error:#}")));
    failure
}

#[tokio::main(flavor = "current_thread")]
async fn host(cli: &Cli, Games { race, tag }: &Games, shelf: Option<Shelf>) -> Result<()> {
    let opened = race
        .as_ref()
        .map(|race| tracks::open(&race.track, &race.import.options(), shelf.as_ref()))
        .transpose()?;
    let mut server = Server::bind(cli)?;
    let flags = if race.is_some() && tag.is_some() { ["--race-port", "--tag-port"] } else { ["--port"; 2] };
    let race = race.as_ref().zip(opened.as_ref().map(|(import, _)| import.track.clone()));
    let mut race =
        race.map(|(race, track)| Game::race(cli, race, track, flags[0], &mut server)).transpose()?;
    let mut tag = tag.as_ref().map(|tag| Game::tag(cli, tag, flags[1], &mut server)).transpose()?;
    let stop = stop_requested()?;

    let _terminal = terminal::open();
    server.announce(cli);
    if let Some((import, true)) = &opened {
        tracks::announce(import, shelf.as_ref());
    }
    let saving = Vec::from_iter(race.iter_mut().chain(&mut tag).flat_map(Game::start_saving));
    if !cli.no_open && !cli.headless {
        open_browser(server.page_address());
    }
    let serving = server.serve(cli.data_dir().ok().as_deref());
    tokio::select! {
        () = stop => {}
        () = games::run(race) => {}
        () = games::run(tag) => {}
    }
    serving.finish().await;
    saving
        .into_iter()
        .try_for_each(|thread| thread.join().map_err(|_| anyhow::anyhow!("saving to the disk failed")))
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
