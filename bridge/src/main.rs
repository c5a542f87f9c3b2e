//! The bridge: serves the page, and relays bots' sockets to whoever hosts the simulation.

mod awake;
mod bot_file;
mod check;
mod cli;
mod contests;
mod entrants;
mod files;
mod games;
mod headless;
mod isolation;
mod lobby;
mod net;
mod relay;
mod replays;
mod script;
mod signals;
mod site;
mod store;
mod terminal;
mod track_names;
mod tracks;

use std::process::ExitCode;

use anyhow::Result;
use botyard_referee::{race, tag};

use crate::cli::{CheckDriver, Cli, Games, Job, Tool};
use crate::games::ServedGame;
use crate::net::{Server, agents, drivers};
use crate::tracks::KeptTracks;

const BAD_USAGE: u8 = 2;
const OPEN_FILES: u64 = 10_240;

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    if let Some(exit) = isolation::supervise_if_inside() {
        return exit;
    }
    // macOS starts a program with 256, which a class or a tournament uses up.
    _ = rlimit::increase_nofile_limit(OPEN_FILES);
    let (outcome, failure) = match Cli::read() {
        Ok((cli, job)) => (run(&cli, job), ExitCode::FAILURE),
        Err(usage) => (Err(usage), ExitCode::from(BAD_USAGE)),
    };
    outcome.unwrap_or_else(|error| {
        terminal::complain(&format!("{error:#}"));
        failure
    })
}

fn run(cli: &Cli, job: Job) -> Result<ExitCode> {
    let kept = cli.data_dir().ok().map(|folder| KeptTracks::in_data_dir(&folder));
    match job {
        Job::Host(games) => host(cli, &games, kept)?,
        Job::Tool(tool) => match *tool {
            Tool::Run(options) => return bot_file::run(&options),
            Tool::CheckDriver(CheckDriver { car, check }) => {
                let exam = if car.eq_ignore_ascii_case("grip") { &race::EXAM_WITH_GRIP } else { &race::EXAM };
                return check::run(exam, &drivers::PROTOCOL, &check, cli);
            }
            Tool::CheckAgent(options) => return check::run(&tag::EXAM, &agents::PROTOCOL, &options, cli),
            Tool::Mark(options) => contests::mark::run(&options, kept.as_ref())?,
            Tool::Tournament(options) => {
                contests::tournament::run(&options, kept.as_ref(), &cli.allow_origin)?
            }
            Tool::Season(options) => contests::season::run(&options)?,
            Tool::Track(command) => tracks::run(&command, kept.as_ref())?,
            Tool::Replay(command) => replays::run(&command)?,
            Tool::Site { folder } => site::write(&folder)?,
            Tool::Completions { shell } => Cli::print_completions(shell),
        },
    }
    Ok(ExitCode::SUCCESS)
}

#[tokio::main(flavor = "current_thread")]
async fn host(cli: &Cli, Games { race, tag }: &Games, kept: Option<KeptTracks>) -> Result<()> {
    let opened = race
        .as_ref()
        .map(|race| tracks::open(&race.track, &race.import.options(), kept.as_ref()))
        .transpose()?;
    let mut server = Server::bind(cli)?;
    let flags = if race.is_some() && tag.is_some() { ["--race-port", "--tag-port"] } else { ["--port"; 2] };
    let race = race.as_ref().zip(opened.as_ref().map(|(import, _)| import.track.clone()));
    let mut race =
        race.map(|(race, track)| ServedGame::race(cli, race, track, flags[0], &mut server)).transpose()?;
    let mut tag = tag.as_ref().map(|tag| ServedGame::tag(cli, tag, flags[1], &mut server)).transpose()?;
    let stop = signals::stop_requested()?;

    let _terminal = terminal::open();
    server.announce(cli);
    if let Some((import, true)) = &opened {
        tracks::announce(import, kept.as_ref());
    }
    let replays = cli.data_dir().ok().map(|folder| replays::Folder::in_data_dir(&folder));
    let saving =
        Vec::from_iter(race.iter_mut().chain(&mut tag).flat_map(|game| game.start_saving(replays.clone())));
    if !cli.no_open && !cli.headless {
        open_browser(server.page_address());
    }
    let script = race.iter().chain(&tag).find_map(|game| game.script.clone());
    let serving = server.serve(kept.zip(replays));
    tokio::select! {
        () = stop => {}
        () = games::run(race) => {}
        () = games::run(tag) => {}
    }
    serving.finish().await;
    saving
        .into_iter()
        .try_for_each(|thread| thread.join().map_err(|_| anyhow::anyhow!("saving to the disk failed")))?;
    script.map_or(Ok(()), |(script, replays)| script.finish(&replays))
}

fn open_browser(address: String) {
    // A text browser would hold this thread for as long as it runs.
    std::thread::spawn(move || {
        if webbrowser::open(&address).is_err() {
            terminal::say(&format!("No browser could be started. Open {address} yourself."));
        }
    });
}
