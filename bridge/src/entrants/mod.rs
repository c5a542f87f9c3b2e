//! Plays one refereed game with real programs: starts each on a port of its own, and ends them all.

mod launch;
mod output;
mod port;
mod process;
#[cfg(unix)]
mod watchdog;

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use botyard_core::link::Class;
use botyard_referee::turn_clock::{BotEvent, Exit, Limits, RefereedGame, Seat, TurnClock};
use futures_util::future::{OptionFuture, join_all};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

pub use self::launch::{Launch, Start};
use self::port::{EntrantPort, EntrantSender};
use self::process::Process;
use crate::awake;
use crate::net::Protocol;

/// How a program ended, and what it printed.
pub struct EndedProgram {
    pub exit: Exit,
    pub output: String,
}

impl EndedProgram {
    pub fn last_lines(&self, count: usize) -> Vec<String> {
        const LINE_CHARS: usize = 200;
        let lines = Vec::from_iter(self.output.lines().filter(|line| !line.trim().is_empty()));
        lines[lines.len().saturating_sub(count)..]
            .iter()
            .map(|line| line.chars().take(LINE_CHARS).collect())
            .collect()
    }
}

/// The way to one seat's bot, and the signal to end its program after so long.
type Contact = (Rc<EntrantSender>, Option<oneshot::Sender<Duration>>);

/// There is a launch for each seat but the house's. Dropping the future ends every program.
pub async fn play(
    game: &mut dyn RefereedGame,
    protocol: &'static Protocol,
    launches: &[Option<&Launch>],
    limits: Limits,
    allowed_origins: &[String],
) -> Result<Vec<Option<EndedProgram>>> {
    let (reports, events) = unbounded_channel();
    let (mut contacts, mut supervisors) = (Vec::new(), Vec::new());
    for (seat, launch) in launches.iter().enumerate() {
        let start = |launch: &Launch| -> Result<_> {
            let (listener, process) =
                Process::start(launch, protocol).context("a bot cannot be started: lower --jobs")?;
            let (port, (dismiss, dismissed)) =
                (EntrantPort::open(listener, protocol, allowed_origins)?, oneshot::channel());
            Ok(((port.sender(), Some(dismiss)), supervise(seat, port, process, reports.clone(), dismissed)))
        };
        let (contact, supervisor) = launch.map(start).transpose()?.unzip();
        contacts.push(contact);
        supervisors.push(OptionFuture::from(supervisor));
    }
    let clock = TurnClock::new(launches.iter().map(Option::is_some), limits);
    Ok(tokio::join!(referee(game, clock, events, contacts), join_all(supervisors)).1)
}

async fn referee(
    game: &mut dyn RefereedGame,
    mut clock: TurnClock,
    mut events: UnboundedReceiver<(Seat, BotEvent)>,
    mut contacts: Vec<Option<Contact>>,
) {
    let start = awake::now();
    let now_ms = || awake::ms_since(start);
    loop {
        clock.poll(game, now_ms());
        for message in clock.take_messages() {
            let Some((sender, dismiss)) = &mut contacts[message.seat] else { continue };
            sender.send(message.class, &message.bytes);
            if let Some(dismiss) = dismiss.take_if(|_| matches!(message.class, Class::Close(_))) {
                _ = dismiss.send(awake::from_ms(game.exit_patience_ms()));
            }
        }
        if game.is_over() {
            return;
        }
        let mut next = match clock.deadline_ms().map(|ms| start + awake::from_ms(ms)) {
            Some(deadline) => awake::timeout_at(deadline, events.recv()).await.flatten(),
            None => {
                tokio::task::yield_now().await;
                None
            }
        };
        while let Some((seat, event)) = next.take().or_else(|| events.try_recv().ok()) {
            clock.handle(game, seat, event, now_ms());
        }
    }
}

async fn supervise(
    seat: Seat,
    mut port: EntrantPort,
    process: Result<Process>,
    reports: UnboundedSender<(Seat, BotEvent)>,
    mut dismissed: oneshot::Receiver<Duration>,
) -> EndedProgram {
    // Once the game is over, nobody listens.
    let report = |event| drop(reports.send((seat, event)));
    let mut process = match process {
        Ok(process) => process,
        Err(error) => {
            report(BotEvent::Exited);
            return EndedProgram {
                exit: Exit::Failed("a failure to start".into()),
                output: format!("{error:#}\n"),
            };
        }
    };
    let patience = {
        let watching = async {
            process.gone().await;
            report(BotEvent::Exited);
            std::future::pending().await
        };
        tokio::select! {
            biased;
            patience = &mut dismissed => patience.unwrap_or_default(),
            never = port.listen(report) => never,
            never = watching => never,
        }
    };
    // A bot that tries to resume must find the server gone.
    drop(port);
    process.end(patience).await
}
