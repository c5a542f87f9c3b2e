//! Plays games side by side, each on a thread of its own, and stores each as it ends.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail};
use botyard_core::replay::file::{End, Replay};
use botyard_referee::tournament::{Bot, Entrant, Outcome, Plan, REPLAY_FILE, output_file};
use botyard_referee::turn_clock::Exit;
use indicatif::ProgressBar;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::sync::watch;

use super::folder::Folder;
use super::named_files::NamedFiles;
use crate::{awake, entrants, net, signals, terminal};

/// A game's place in the schedule, and how it went.
type Played = (usize, Result<(Outcome, Vec<Forfeit>)>);

/// An entrant's name, and the lines that tell the terminal why.
type Forfeit = (String, Vec<String>);

/// All that a game is played with.
#[derive(Clone, Copy)]
pub struct Games<'a> {
    pub plan: &'a Plan,
    pub named_files: &'a NamedFiles<'a>,
    pub folder: &'a Folder,
    pub allowed_origins: &'a [String],
}

/// Fills in the outcome of each game that is due, or says why it stopped.
pub fn play_all(games: Games, due: &[usize], outcomes: &mut [Option<Outcome>], jobs: usize) -> Result<()> {
    let total = games.plan.games_in_all();
    let progress = terminal::progress_bar(total, outcomes.iter().flatten().count(), "about {eta} left");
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
                        outcome = play(games, index) => drop(reports.send((index, outcome))),
                    }
                }
            };
            scope.spawn(move || run(work()));
        }
        collect(played, due.len(), outcomes, &progress)
    });
    let stored = outcomes.iter().flatten().count();
    collected.map_err(|cause| {
        anyhow!("{cause:#}; {stored} of {total} games are stored, and the same command goes on from there")
    })
}

#[tokio::main(flavor = "current_thread")]
async fn run(work: impl Future<Output = ()>) {
    work.await;
}

#[tokio::main(flavor = "current_thread")]
async fn collect(
    mut played: UnboundedReceiver<Played>,
    due: usize,
    outcomes: &mut [Option<Outcome>],
    progress: &ProgressBar,
) -> Result<()> {
    let (mut stop, mut forfeiters) = (std::pin::pin!(signals::stop_requested()?), BTreeSet::new());
    for _ in 0..due {
        let (index, outcome) = tokio::select! {
            () = &mut stop => bail!("the tournament was stopped"),
            next = played.recv() => next.context("a game failed")?,
        };
        let (outcome, forfeits) = outcome?;
        outcomes[index] = Some(outcome);
        // Each entrant's later ones are mostly the same.
        let news = forfeits.into_iter().filter(|(name, _)| forfeiters.insert(name.clone()));
        news.flat_map(|(_, lines)| lines).for_each(|line| progress.suspend(|| terminal::print(&line)));
        progress.inc(1);
        if progress.is_hidden() {
            terminal::print(&format!(
                "Played {} of {}.",
                progress.position(),
                progress.length().unwrap_or(0)
            ));
        }
    }
    Ok(())
}

async fn play(games: Games<'_>, index: usize) -> Result<(Outcome, Vec<Forfeit>)> {
    let Games { plan, named_files, folder, allowed_origins } = games;
    let scheduled = &plan.schedule[index];
    let launch = |Entrant { name, bot }: &Entrant| match bot {
        Bot::Program(program) => Some(named_files.launch(name, program)),
        Bot::House(_) => None,
    };
    let launches = Vec::from_iter(plan.field(&scheduled.pairing).into_iter().map(launch));
    let (mut placings, replay, ended_programs) = loop {
        let (mut game, suspensions) = (plan.begin(&scheduled.pairing), awake::read().suspensions);
        let protocol = net::protocol(plan.sport.name);
        let ended_programs =
            entrants::play(&mut *game, protocol, &launches, plan.limits, allowed_origins).await?;
        let placings = game.placings();
        // A bot that gave up on us while we were suspended gets the game again.
        if awake::read().suspensions == suspensions || placings.iter().all(|placing| !placing.forfeit) {
            break (placings, game.take_replay(), ended_programs);
        }
    };
    let replay_cut_off = Replay::read(&replay).is_ok_and(|replay| replay.end == Some(End::TooLong));
    let mut files = vec![(REPLAY_FILE.to_string(), replay)];
    let mut forfeits = Vec::new();
    for (seat, (placing, ended)) in placings.iter_mut().zip(ended_programs).enumerate() {
        let Some(ended) = ended else { continue };
        let output = output_file(seat, &placing.name);
        if placing.forfeit {
            if let Exit::Failed(how) = &ended.exit {
                placing.summary += &format!(", and ended with {how}");
            }
            let mut lines =
                vec![format!("{} forfeits game {}: {}.", placing.name, index + 1, placing.summary)];
            lines.extend(ended.last_lines(1).iter().map(|line| format!("  It last printed: {line}")));
            lines.push(format!("  Its output: {}", folder.path(&scheduled.path(&output)).display()));
            forfeits.push((placing.name.clone(), lines));
        }
        files.push((output, ended.output.into()));
    }
    let mut outcome = Outcome::new(placings);
    outcome.replay_cut_off = replay_cut_off;
    folder.store(scheduled, &outcome, &files).map(|()| (outcome, forfeits))
}
