//! The ports: the page's, and one for each game.

mod accept;
pub mod agents;
mod bots;
pub mod drivers;
mod guard;
mod kept;
mod lingering;
mod listen;
mod liveness;
mod pages;
mod private;
mod socket;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use botyard_core::link::BotPort;
use botyard_core::pace::Pace;
use tokio::sync::watch;
use tokio::task::JoinSet;

use self::accept::Clients;
use self::bots::BotEndpoint;
pub use self::bots::Protocol;
use self::listen::Port;
pub use self::private::PrivatePort;
use crate::cli::Cli;
use crate::relay::Relay;
use crate::replays::Folder;
use crate::terminal;
use crate::tracks::KeptTracks;

const MAX_BOT_SOCKETS: usize = 256;
const MAX_PAGE_SOCKETS: usize = 512;
const SHUTDOWN_WAIT: Duration = Duration::from_secs(1);

/// The bound ports, before any of them is served.
pub struct Server {
    pages: Port,
    games: Vec<(Arc<BotEndpoint>, Port, Router)>,
    bind: Option<IpAddr>,
    allowed_origins: Vec<String>,
    open: OpenSockets,
}

/// The ports while they are served, until the bridge shuts them down.
pub struct Serving {
    accepting: JoinSet<()>,
    relays: Vec<Arc<Relay>>,
    open: OpenSockets,
}

/// Counts WebSockets: each holds a receiver.
type OpenSockets = Arc<watch::Sender<()>>;

/// Of the game with this name.
pub fn protocol(name: &str) -> &'static Protocol {
    let all = [&drivers::PROTOCOL, &agents::PROTOCOL];
    all.into_iter().find(|protocol| protocol.name == name).expect("each game has a protocol")
}

impl Server {
    pub fn bind(cli: &Cli) -> Result<Self> {
        let (pages, open) =
            (Port::bind(cli.page_port, cli.bind, "--page-port")?, Arc::new(watch::channel(()).0));
        Ok(Self { pages, games: Vec::new(), bind: cli.bind, allowed_origins: cli.allow_origin.clone(), open })
    }

    /// `flag` is the option that picks the number.
    pub fn bind_game(&self, number: u16, flag: &str) -> Result<Port> {
        anyhow::ensure!(number != self.pages.number, "{flag} and --page-port are both {number}: change one");
        Port::bind(number, self.bind, flag)
    }

    pub fn bot_port(&self, port: &Port) -> BotPort {
        let addresses = self.bind.map(listen::addresses_to_hand_out).unwrap_or_default();
        let in_url = |ip: &IpAddr| if ip.is_ipv6() { format!("[{ip}]") } else { ip.to_string() };
        BotPort { port: port.number, hosts: addresses.iter().map(in_url).collect(), needs_key: false }
    }

    pub fn add_game(
        &mut self,
        protocol: &'static Protocol,
        port: Port,
        relay: &Arc<Relay>,
        pace: Pace,
        routes: impl FnOnce(Arc<BotEndpoint>) -> Router,
    ) {
        let (relay, open, allowed_origins) = (relay.clone(), self.open.clone(), self.allowed_origins.clone());
        let (page_port, waits_for_ever) = (self.pages.number, pace.timeout_ms.is_none());
        let endpoint =
            Arc::new(BotEndpoint { protocol, relay, open, allowed_origins, page_port, waits_for_ever });
        self.games.push((endpoint.clone(), port, endpoint.clone().guard(routes(endpoint))));
    }

    pub fn page_address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.pages.number)
    }

    pub fn announce(&self, cli: &Cli) {
        let list = |indent: &str, page_host: &str, bot_host: &str| {
            terminal::say(&format!("{indent}Page:    http://{page_host}:{}/", self.pages.number));
            for (endpoint, port, _) in &self.games {
                let label = format!("{}:", endpoint.protocol.bots);
                terminal::say(&format!(
                    "{indent}{label:<8} ws://{bot_host}:{}{}",
                    port.number, endpoint.protocol.path
                ));
            }
        };
        list("", "127.0.0.1", "localhost");
        for host in self.bot_port(&self.pages).hosts {
            terminal::say("To hand out to other machines:");
            list("  ", &host, &host);
        }
        if self.games.iter().any(|(endpoint, ..)| endpoint.relay.bot_port.needs_key) {
            terminal::say(
                "API keys are on: an agent POSTs its key to /api/matchmaking on that port, and connects to the roomUrl.",
            );
        }
        if cli.paused {
            terminal::say("The game starts paused: press Play in the page.");
        }
        terminal::say(if cli.headless {
            "The simulation runs in this process. Ctrl-C stops it."
        } else {
            "The simulation runs in the page, so keep it open. Ctrl-C stops the bridge."
        });
    }

    pub fn serve(self, files: Option<(KeptTracks, Folder)>) -> Serving {
        let (mut accepting, mut endpoints) = (JoinSet::new(), Vec::new());
        for (endpoint, port, router) in self.games {
            accept::start(&mut accepting, port, router, Clients::Bots, MAX_BOT_SOCKETS);
            endpoints.push(endpoint);
        }
        accept::start(
            &mut accepting,
            self.pages,
            pages::router(&endpoints)
                .merge(files.map(|(tracks, replays)| kept::router(tracks, replays)).unwrap_or_default()),
            Clients::Browsers,
            MAX_PAGE_SOCKETS,
        );
        Serving {
            accepting,
            relays: endpoints.iter().map(|endpoint| endpoint.relay.clone()).collect(),
            open: self.open,
        }
    }
}

impl Serving {
    /// Stops listening, closes every socket, and gives them a moment for their closing handshakes.
    pub async fn finish(mut self) {
        self.accepting.shutdown().await;
        self.relays.iter().for_each(|relay| relay.shut_down());
        let _ = tokio::time::timeout(SHUTDOWN_WAIT, self.open.closed()).await;
    }
}
