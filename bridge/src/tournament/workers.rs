//! Plays games side by side, each on a thread of its own, and stores each as it ends.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use botyard_referee::desk::Exit;
use botyard_referee::tournament::{Booking, Bot, Entrant, Outcome, Plan, REPLAY_FILE, output_file};
use indicatif::ProgressBar;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::sync::watch;

use super::folder::Folder;
use super::surroundings::Surroundings;
use crate::{entrants, net, signals, terminal};

/// A game's place in the schedule, and how it went.
type Played = (usize, Result<Outcome>);

/// Fills in each missing outcome, or says why it stopped.
pub fn play_all(
    plan: &Plan,
    surroundings: &Surroundings,
    folder: &Folder,
    outcomes: &mut [Option<Outcome>],
    jobs: usize,
) -> Result<()> {
    let due = Vec::from_iter((0..outcomes.len()).filter(|&index| outcomes[index].is_none()));
    let progress = terminal::progress_bar(outcomes.len(), outcomes.len() - due.len());
    let (queue, (reports, played)) = (Mutex::new(due.iter().copied()), unbounded_channel());
    let next = || queue.lock().expect("no holder panics").next();
    let collected = std::thread::scope(|scope| {
        // The workers stop when this is dropped.
        let (_running, running) = watch::channel(());
        for (reports, mut running) in std::iter::repeat_n((reports, running), jobs.min(due.len())) {
            let mut work = async move || {
                while let Some(index) = next() {
                    tokio::select! {
                        biased;
                        _ = running.changed() => return,
                        outcome = play(plan, &plan.schedule[index], surroundings, folder) => drop(reports.send((index, outcome))),
                    }
                }
            };
            scope.spawn(move || run(work()));
        }
        collect(played, outcomes, &progress)
    });
    collected.with_context(|| {
        let stored = outcomes.iter().flatten().count();
        format!("{stored} of {} games are stored, and the same command goes on from there", outcomes.len())
    })
}

#[tokio::main(flavor = "current_thread")]
async fn run(work: impl Future<Output = ()>) {
    work.await;
}

#[tokio::main(flavor = "current_thread")]
async fn collect(
    mut played: UnboundedReceiver<Played>,
    outcomes: &mut [Option<Outcome>],
    progress: &ProgressBar,
) -> Result<()> {
    let (mut stop, mut forfeiters) = (std::pin::pin!(signals::stop_requested()?), BTreeSet::new());
    while outcomes.iter().any(Option::is_none) {
        let (index, outcome) = tokio::select! {
            () = &mut stop => bail!("stopped"),
            next = played.recv() => next.context("a game failed")?,
        };
        for placing in &outcomes[index].insert(outcome?).placings {
            if placing.forfeit && forfeiters.insert(placing.name.clone()) {
                let line = format!("{} forfeits game {}: {}.", placing.name, index + 1, placing.summary);
                progress.suspend(|| terminal::print(&line));
            }
        }
        progress.inc(1);
        if progress.is_hidden() {
            terminal::print(&format!("Played {} of {}.", progress.position(), outcomes.len()));
        }
    }
    Ok(())
}

async fn play(
    plan: &Plan,
    booking: &Booking,
    surroundings: &Surroundings<'_>,
    folder: &Folder,
) -> Result<Outcome> {
    let launch = |Entrant { name, bot }: &Entrant| match bot {
        Bot::Program(program) => Some(surroundings.launch(name, program)),
        Bot::House(_) => None,
    };
    let launches = Vec::from_iter(plan.field(&booking.pairing).into_iter().map(launch));
    let mut game = plan.begin(&booking.pairing);
    let aftermaths =
        entrants::play(&mut *game, net::entrance(plan.sport.name), &launches, plan.limits).await?;

    let (mut placings, mut files) = (game.placings(), vec![(REPLAY_FILE.to_string(), game.take_replay())]);
    for (seat, (placing, aftermath)) in placings.iter_mut().zip(aftermaths).enumerate() {
        let Some(aftermath) = aftermath else { continue };
        if let (true, Exit::Failed(how)) = (placing.forfeit, &aftermath.exit) {
            placing.summary += &format!(", and ended with {how}");
        }
        files.push((output_file(seat, &placing.name), aftermath.output.into()));
    }
    let outcome = Outcome::new(placings);
    folder.store(booking, &outcome, &files).map(|()| outcome)
}
