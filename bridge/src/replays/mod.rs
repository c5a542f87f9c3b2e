//! Replay files: saving them, and the `replay` command.

mod folder;
mod writer;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use botyard_core::race::venue::RacePlayback;
use botyard_core::replay::file::{MAX_BYTES, Replay};
use botyard_core::replay::{Playback, Player};
use botyard_core::tag::venue::TagPlayback;

pub use self::folder::Folder;
pub use self::writer::{EndedFiles, Writer};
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
    let (mut players, mut states) = (BTreeMap::new(), 0);
    let walked = replay.walk(|state: &G| {
        players.extend(state.players());
        states += 1;
    });
    walked.map_err(anyhow::Error::msg)?;
    let (label, ticks) = (&replay.label, states - 1);
    let report = match command {
        ReplayCommand::Verify { .. } => {
            format!("Verified: all {ticks} ticks match. {} on {}.", label.players, label.place)
        }
        ReplayCommand::Export { file, player, output } => {
            let player = find_player(&players, player)?;
            files::write_from(file, output, |out| {
                let mut written = Ok(());
                replay.write_telemetry_csv::<G>(player, |rows| {
                    if written.is_ok() {
                        written = out.write_all(rows.as_bytes());
                    }
                });
                written
            })?;
            format!("Wrote {}.", output.display())
        }
    };
    [Some(report.as_str()), replay.caveat()].into_iter().flatten().for_each(terminal::print);
    Ok(())
}

fn find_player(players: &BTreeMap<Player, String>, wanted: &str) -> Result<Player> {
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
