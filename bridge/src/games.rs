//! Sets up each game: its settings, its relay, its port and what it saves.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use anyhow::{Result, ensure};
use botyard_core::link::{BotPort, Checkpoint};
use botyard_core::race::track::Track;
use botyard_core::replay::FilePart;
use botyard_core::script::Scripted;
use botyard_core::{race, tag};
use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;

use crate::cli::{Cli, Race, Tag};
use crate::headless;
use crate::lobby::Lobby;
use crate::net::{Server, agents, drivers};
use crate::relay::{DiskWriters, Relay};
use crate::replays::{EndedFiles, Folder, Writer};
use crate::script::Script;
use crate::store::{self, Store};

/// A game that is ready to start.
pub struct ServedGame {
    /// The simulation, if the bridge runs it itself.
    headless: Option<LocalBoxFuture<'static, ()>>,
    store: Option<Store>,
    replay_parts: Option<(mpsc::Receiver<FilePart>, Arc<Relay>)>,
    /// With the names of its replays.
    pub script: Option<(Script, EndedFiles)>,
}

impl ServedGame {
    /// `flag` is the option that picks the port.
    pub fn race(cli: &Cli, options: &Race, track: Track, flag: &str, server: &mut Server) -> Result<Self> {
        use race::host::Host;
        let script = script(cli, "--races", options.races, &options.results)?;
        let mut settings = options.settings(track)?;
        settings.saves_replays = !cli.no_replays;
        let pace = cli.pace(options.lockstep, options.timeout);
        let opening = Host::opening(settings, pace);
        let (opening, port) = (opening.map_err(anyhow::Error::msg)?, server.bind_game(options.port, flag)?);
        let (records, to_store) = store::channel(cli.data_dir()?);
        let disk = DiskWriters { records: Some(records), replays: None };
        let (mut game, relay) =
            Self::new::<Host>(cli, "racing", opening, server.bot_port(&port), disk, script)?;
        server.add_game(&drivers::PROTOCOL, port, &relay, pace, drivers::router);
        game.store = Some(Store::new(cli.data_dir()?, to_store, relay));
        Ok(game)
    }

    pub fn tag(cli: &Cli, options: &Tag, flag: &str, server: &mut Server) -> Result<Self> {
        use tag::host::Host;
        let script = script(cli, "--matches", options.matches, &options.results)?;
        let mut settings = options.settings()?;
        settings.saves_replays = !cli.no_replays;
        let lobby = Lobby::new(&settings, options.api_keys()?);
        let pace = cli.pace(true, options.timeout);
        let opening = Host::opening(settings, pace).map_err(anyhow::Error::msg)?;
        let port = server.bind_game(options.port, flag)?;
        let bot_port = BotPort { needs_key: lobby.has_keys(), ..server.bot_port(&port) };
        let (game, relay) =
            Self::new::<Host>(cli, "laser tag", opening, bot_port, DiskWriters::default(), script)?;
        server.add_game(&agents::PROTOCOL, port, &relay, pace, |endpoint| agents::router(endpoint, lobby));
        Ok(game)
    }

    fn new<H: Scripted + 'static>(
        cli: &Cli,
        title: &'static str,
        opening: Checkpoint,
        bot_port: BotPort,
        disk: DiskWriters,
        script: Option<Script>,
    ) -> Result<(Self, Arc<Relay>)> {
        let data_dir = (!cli.no_replays).then(|| cli.data_dir()).transpose()?;
        let (replays, to_writer) = data_dir.map(|_| mpsc::channel()).unzip();
        let relay = Arc::new(Relay::new(title, opening, bot_port, DiskWriters { replays, ..disk }));
        let replay_parts = to_writer.map(|parts| (parts, relay.clone()));
        let headless = cli.headless.then(|| headless::host::<H>(relay.clone(), script.clone()).boxed_local());
        let script = script.map(|script| (script, EndedFiles::default()));
        Ok((Self { headless, store: None, replay_parts, script }, relay))
    }

    /// Starts the threads that write to the disk. They end when the relay shuts down.
    pub fn start_saving(&mut self, replays: Option<Folder>) -> Vec<JoinHandle<()>> {
        let writer = replays.zip(self.replay_parts.take());
        let ended = self.script.as_ref().map(|(_, ended)| ended.clone());
        let writer = writer.map(|(folder, (parts, relay))| Writer::new(folder, parts, relay, ended));
        let threads = [self.store.take().map(Store::start), writer.map(Writer::start)];
        threads.into_iter().flatten().collect()
    }
}

fn script(cli: &Cli, flag: &str, count: Option<u32>, results: &Option<PathBuf>) -> Result<Option<Script>> {
    ensure!(
        count.is_none() || cli.headless,
        "{flag} needs --headless, so that the run does not depend on a page"
    );
    count.map(|count| Script::new(count, results.clone())).transpose()
}

/// Ends only when a script is complete.
pub async fn run(game: Option<ServedGame>) {
    game.and_then(|game| game.headless).unwrap_or_else(|| std::future::pending().boxed_local()).await;
}
