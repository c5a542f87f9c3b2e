//! Replay files: saving them, and the `replay` command.

mod folder;
mod writer;

use anyhow::{Context, Result, bail};
use botyard_core::race::venue::RacePlayback;
use botyard_core::replay::file::{MAX_BYTES, Replay};
use botyard_core::replay::{Playback, Player, Timeline};
use botyard_core::tag::venue::TagPlayback;

pub use self::folder::Folder;
pub use self::writer::Writer;
use crate::cli::ReplayCommand;
use crate::{files, terminal};

pub fn run(command: &ReplayCommand) -> Result<()> {
    let (ReplayCommand::Verify { file } | ReplayCommand::Export { file, .. }) = command;
    let run = || {
        let bytes = files::read_start(file, MAX_BYTES + 1)?;
        let replay = Replay::read(&bytes).map_err(anyhow::Error::msg)?;
        match replay.label.game.as_str() {
            TagPlayback::GAME => run_on::<TagPlayback>(command, &replay),
            RacePlayback::GAME => run_on::<RacePlayback>(command, &replay),
            game => bail!("it is of the game {game:?}, which needs a newer Botyard"),
        }
    };
    run().with_context(|| format!("replay {}", file.display()))
}

fn run_on<G: Playback>(command: &ReplayCommand, replay: &Replay) -> Result<()> {
    let (timeline, fault) = Timeline::<G>::from_replay(replay).map_err(anyhow::Error::msg)?;
    if let Some(fault) = fault {
        bail!("{fault}");
    }
    let (label, ticks) = (&replay.label, timeline.head().tick() - timeline.first_tick());
    let report = match command {
        ReplayCommand::Verify { .. } => {
            format!("Verified: all {ticks} ticks match. {} on {}.", label.players, label.place)
        }
        ReplayCommand::Export { file, player, output } => {
            files::write_from(file, output, &timeline.telemetry_csv(find_player(&timeline, player)?))?;
            format!("Wrote {}.", output.display())
        }
    };
    [Some(report.as_str()), replay.caveat()].into_iter().flatten().for_each(terminal::print);
    Ok(())
}

fn find_player<G: Playback>(timeline: &Timeline<G>, wanted: &str) -> Result<Player> {
    let players = timeline.players();
    let by_id = wanted.parse().ok().filter(|id| players.contains_key(id));
    let named = players.iter().filter(|(_, name)| name.to_lowercase() == wanted.to_lowercase());
    match (by_id, &Vec::from_iter(named)[..]) {
        (Some(id), _) | (None, &[(&id, _)]) => Ok(id),
        (None, named) => {
            let all = Vec::from_iter(players.iter().map(|(id, name)| format!("{id} ({name})"))).join(", ");
            let how_many = if named.is_empty() { "no" } else { "more than one" };
            bail!("{how_many} player is {wanted:?}; give --player one of {all}")
        }
    }
}
