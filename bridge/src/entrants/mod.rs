//! Plays one refereed game with real programs: starts each on a port of its own, and ends them all.

mod launch;
mod line;
mod output;
mod process;
#[cfg(unix)]
mod watchdog;

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use botyard_core::link::Class;
use botyard_referee::desk::{Desk, Exit, Game, Happening, Limits, Seat};
use futures_util::future::{OptionFuture, join_all};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout_at};

pub use self::launch::Launch;
use self::line::{Line, Mouthpiece};
use self::process::Process;
use crate::net::Entrance;

/// What is left of a program after its game.
pub struct Aftermath {
    pub exit: Exit,
    pub output: String,
}

impl Aftermath {
    pub fn last_lines(&self, count: usize) -> Vec<String> {
        const LINE_CHARS: usize = 200;
        let lines = Vec::from_iter(self.output.lines().filter(|line| !line.trim().is_empty()));
        lines[lines.len().saturating_sub(count)..]
            .iter()
            .map(|line| line.chars().take(LINE_CHARS).collect())
            .collect()
    }
}

/// The way to one seat's bot, and the word to end its program after so long.
type Contact = (Rc<Mouthpiece>, Option<oneshot::Sender<Duration>>);

/// There is a launch for each seat but the house's. Dropping the future ends every program.
pub async fn play(
    game: &mut dyn Game,
    entrance: &'static Entrance,
    launches: &[Option<Launch>],
    limits: Limits,
) -> Result<Vec<Option<Aftermath>>> {
    let (reports, happenings) = unbounded_channel();
    let (mut contacts, mut attendants) = (Vec::new(), Vec::new());
    for (seat, launch) in launches.iter().enumerate() {
        let start = |launch: &Launch| -> Result<_> {
            let (line, (dismiss, dismissed)) = (Line::open(entrance)?, oneshot::channel());
            let process = Process::start(launch, &line.url)
                .context("this machine is short of something: lower --jobs")?;
            Ok(((line.mouthpiece(), Some(dismiss)), attend(seat, line, process, reports.clone(), dismissed)))
        };
        let (contact, attendant) = launch.as_ref().map(start).transpose()?.unzip();
        contacts.push(contact);
        attendants.push(OptionFuture::from(attendant));
    }
    let desk = Desk::new(launches.iter().map(Option::is_some), limits);
    Ok(tokio::join!(referee(game, desk, happenings, contacts), join_all(attendants)).1)
}

async fn referee(
    game: &mut dyn Game,
    mut desk: Desk,
    mut happenings: UnboundedReceiver<(Seat, Happening)>,
    mut contacts: Vec<Option<Contact>>,
) {
    let start = Instant::now();
    let now_ms = || start.elapsed().as_secs_f64() * 1000.0;
    loop {
        desk.poll(game, now_ms());
        for letter in desk.take_letters() {
            let Some((mouthpiece, dismiss)) = &mut contacts[letter.seat] else { continue };
            mouthpiece.send(letter.class, &letter.bytes);
            if let Some(dismiss) = dismiss.take_if(|_| matches!(letter.class, Class::Close(_))) {
                _ = dismiss.send(Duration::from_secs_f64(game.exit_patience_ms() / 1000.0));
            }
        }
        if game.is_over() {
            return;
        }
        let mut next = match desk.deadline_ms().map(|ms| start + Duration::from_secs_f64(ms / 1000.0)) {
            Some(deadline) => timeout_at(deadline, happenings.recv()).await.ok().flatten(),
            None => {
                tokio::task::yield_now().await;
                None
            }
        };
        while let Some((seat, happening)) = next.take().or_else(|| happenings.try_recv().ok()) {
            desk.handle(game, seat, happening, now_ms());
        }
    }
}

async fn attend(
    seat: Seat,
    mut line: Line,
    process: Result<Process>,
    reports: UnboundedSender<(Seat, Happening)>,
    mut dismissed: oneshot::Receiver<Duration>,
) -> Aftermath {
    // Once the game is over, nobody listens.
    let report = |happening| drop(reports.send((seat, happening)));
    let mut process = match process {
        Ok(process) => process,
        Err(error) => {
            report(Happening::Exited);
            return Aftermath {
                exit: Exit::Failed("a failure to start".into()),
                output: format!("{error:#}\n"),
            };
        }
    };
    let patience = {
        let watching = async {
            process.gone().await;
            report(Happening::Exited);
            std::future::pending().await
        };
        tokio::select! {
            biased;
            patience = &mut dismissed => patience.unwrap_or_default(),
            never = line.listen(report) => never,
            never = watching => never,
        }
    };
    // A bot that tries to resume must find the server gone.
    drop(line);
    process.end(patience).await
}
