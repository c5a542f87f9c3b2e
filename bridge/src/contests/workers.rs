//! Plays games side by side, each on a thread of its own, and stores each as it ends.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail};
use botyard_referee::schedule::{BotTrace, Schedule, game_file};
use botyard_referee::tournament::{Outcome, output_file};
use botyard_referee::turn_clock::Exit;
use indicatif::ProgressBar;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::sync::watch;

use super::folder::Folder;
use super::launches::Launches;
use crate::{awake, entrants, net, signals, terminal};

/// A game's place in the schedule, and how it went.
type Played = (usize, Result<(Outcome, Vec<Forfeit>)>);

/// An entrant's name, and the lines that tell the terminal why.
type Forfeit = (String, Vec<String>);

/// All that a game is played with.
#[derive(Clone, Copy)]
pub struct Games<'a> {
    pub schedule: &'a dyn Schedule,
    /// Also those that are not known yet.
    pub total: usize,
    /// Whether the terminal is told of each entrant's first forfeit.
    pub tells_forfeits: bool,
    pub launches: &'a Launches<'a>,
    pub folder: &'a Folder,
    pub allowed_origins: &'a [String],
}

/// Fills in the outcome of each game that is due, or says why it stopped.
pub fn play_all(games: Games, due: &[usize], outcomes: &mut [Option<Outcome>], jobs: usize) -> Result<()> {
    let total = games.total;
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
            () = &mut stop => bail!("the games were stopped"),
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
    let Games { schedule, launches, folder, allowed_origins, .. } = games;
    let (mut game, ended_programs) = loop {
        let prepared =
            schedule.participants(index).iter().map(|it| launches.prepare(it)).collect::<Result<Vec<_>>>()?;
        let seated = Vec::from_iter(prepared.iter().map(|it| it.as_ref().map(|it| &it.launch)));
        let (mut game, suspensions) = (schedule.start(index), awake::read().suspensions);
        let protocol = net::protocol(schedule.sport().name);
        let mut ended =
            entrants::play(&mut *game, protocol, &seated, schedule.limits(), allowed_origins).await?;
        for (ended, prepared) in
            ended.iter_mut().flatten().zip(prepared.iter().flatten()).filter(|(_, it)| it.copy.is_some())
        {
            // A student knows their files by their own names.
            ended.output = ended.output.replace(&*prepared.launch.folder.join("").to_string_lossy(), "");
        }
        // A bot that gave up on us while we were suspended gets the game again.
        if awake::read().suspensions == suspensions || game.placings().iter().all(|placing| !placing.forfeit)
        {
            break (game, ended);
        }
    };
    let trace = |ended: &entrants::EndedProgram| BotTrace {
        output: ended.output.clone(),
        failed_with: if let Exit::Failed(how) = &ended.exit { Some(how.clone()) } else { None },
    };
    let traces = ended_programs.iter().map(|ended| ended.as_ref().map(trace)).collect();
    let (outcome, files) = schedule.conclude(index, &mut *game, traces);
    folder.write(&files)?;
    let mut forfeits = Vec::new();
    for (seat, (placing, ended)) in outcome.placings.iter().zip(ended_programs).enumerate() {
        let Some(ended) = ended.filter(|_| placing.forfeit && games.tells_forfeits) else { continue };
        let output = folder.path(&game_file(schedule.game_id(index), &output_file(seat, &placing.name)));
        let mut lines = vec![format!("{} forfeits game {}: {}.", placing.name, index + 1, placing.summary)];
        let is_news =
            |line: &&String| !placing.figures.contains_key("errorAt") && !placing.summary.contains(*line);
        lines.extend(
            ended.last_lines(1).iter().filter(is_news).map(|line| format!("  It last printed: {line}")),
        );
        lines.push(format!("  Its output: {}", output.display()));
        forfeits.push((placing.name.clone(), lines));
    }
    Ok((outcome, forfeits))
}
