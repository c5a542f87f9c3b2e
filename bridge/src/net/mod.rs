//! The two ports: the drivers' and the page's.

mod accept;
mod bots;
mod guard;
mod lingering;
mod listen;
mod pages;
mod socket;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::sync::watch;
use tokio::task::JoinSet;

use self::listen::Port;
use crate::cli::Cli;
use crate::relay::Relay;
use crate::terminal;

const MAX_DRIVER_SOCKETS: usize = 256;
const MAX_PAGE_SOCKETS: usize = 512;
const SHUTDOWN_WAIT: Duration = Duration::from_secs(1);

pub struct Server {
    drivers: Port,
    pages: Port,
}

pub struct Serving {
    accepting: JoinSet<()>,
    open: OpenSockets,
}

/// Counts WebSockets: each holds a receiver.
type OpenSockets = Arc<watch::Sender<()>>;

impl Server {
    pub fn bind(cli: &Cli) -> Result<Self> {
        let port = cli.race().port;
        anyhow::ensure!(
            port == 0 || port != cli.page_port,
            "--port and --page-port are both {port}: change one"
        );
        Ok(Self {
            drivers: Port::bind(port, cli.bind, "--port")?,
            pages: Port::bind(cli.page_port, cli.bind, "--page-port")?,
        })
    }

    pub fn bot_port(&self) -> u16 {
        self.drivers.number
    }

    pub fn page_address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.pages.number)
    }

    pub fn announce(&self, cli: &Cli) {
        terminal::say(&format!("Page:    {}", self.page_address()));
        terminal::say(&format!("Drivers: ws://localhost:{}/session", self.drivers.number));
        for ip in cli.bind.map(listen::addresses_to_hand_out).unwrap_or_default() {
            let [page, drivers] = [&self.pages, &self.drivers].map(|port| SocketAddr::new(ip, port.number));
            terminal::say(&format!(
                "Other machines watch at http://{page}/ and drive at ws://{drivers}/session"
            ));
        }
        terminal::say(if cli.headless {
            "The simulation runs in this process. Ctrl-C stops it."
        } else {
            "The simulation runs in the page, so keep it open. Ctrl-C stops the bridge."
        });
    }

    pub fn serve(self, cli: &Cli, relay: &Arc<Relay>) -> Serving {
        let (mut accepting, open) = (JoinSet::new(), Arc::new(watch::channel(()).0));
        let bots = bots::router(relay.clone(), open.clone(), cli.allow_origin.clone(), self.pages.number);
        accept::start(&mut accepting, self.drivers, bots, MAX_DRIVER_SOCKETS);
        accept::start(
            &mut accepting,
            self.pages,
            pages::router(relay.clone(), open.clone()),
            MAX_PAGE_SOCKETS,
        );
        Serving { accepting, open }
    }
}

impl Serving {
    /// Stops listening, and gives the sockets a moment for their closing handshakes.
    pub async fn finish(mut self) {
        self.accepting.shutdown().await;
        let _ = tokio::time::timeout(SHUTDOWN_WAIT, self.open.closed()).await;
    }
}
