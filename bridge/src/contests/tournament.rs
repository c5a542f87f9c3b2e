//! `botyard tournament`: plays the games that have no stored result yet, and writes the standings.

use std::time::Instant;

use anyhow::Result;
use botyard_referee::tournament::{Outcome, Plan, Standings};
use indicatif::HumanDuration;

use super::folder::Folder;
use super::launches::Launches;
use super::named_files::NamedFiles;
use super::stored::Stored;
use super::{read_toml, workers};
use crate::cli::Tournament;
use crate::site;
use crate::terminal::print;
use crate::tracks::KeptTracks;

pub fn run(options: &Tournament, kept: Option<&KeptTracks>, allowed_origins: &[String]) -> Result<()> {
    let Tournament { file, playing, .. } = options;
    let named_files = NamedFiles::new(file, kept);
    let mut plan = read_toml("tournament", file, |text, title| Plan::read(text, title, &named_files))?;
    plan.not_entered().iter().for_each(|(name, why)| print(&format!("{name} is not entered: {why}.")));
    if playing.check {
        print(&format!("{} is valid: {}.", file.display(), plan.size()));
        return Ok(());
    } else if playing.trust {
        plan.trust();
    }
    let folder = Folder::open("tournament", playing.output(file), options.shard.is_some())?;
    let launches = match plan.isolates() {
        true => Launches::isolating(&named_files, &folder.path(""), &plan.entrants)?,
        false => Launches::trusting(&named_files),
    };
    let mut stored = Stored::default();
    stored.follow(&mut plan, &folder, options)?;
    let due = match options.shard {
        Some(_) => stored.due(options).len(),
        None => plan.games_in_all() - stored.outcomes.iter().flatten().count(),
    };
    // Of the pairings that are not known yet, some may turn out to be stored.
    let at_most =
        if options.shard.is_none() && plan.schedule.len() < plan.games_in_all() { " at most" } else { "" };
    print(&format!("{}: {}, {due} to play{at_most}.", plan.title, plan.size()));

    let start = Instant::now();
    while let due @ [_, ..] = &stored.due(options)[..] {
        let (total, launches, folder) = (plan.games_in_all(), &launches, &folder);
        let games = workers::Games {
            schedule: &plan,
            total,
            tells_forfeits: true,
            launches,
            folder,
            allowed_origins,
        };
        workers::play_all(games, due, &mut stored.outcomes, playing.jobs())?;
        if options.shard.is_some() {
            break;
        }
        stored.follow(&mut plan, folder, options)?;
    }
    if options.shard.is_some() {
        let later = if plan.schedule.len() < plan.games_in_all() {
            "Later pairings depend on this round, so run all shards again once it is over. "
        } else {
            ""
        };
        print(&format!(
            "This share is stored. {later}A run without --shard plays what is left, and writes the standings."
        ));
        return Ok(());
    }
    let outcomes: Vec<Outcome> = stored.outcomes.into_iter().flatten().collect();
    let standings = Standings::new(&plan, &outcomes);
    let written =
        standings.files(&|path| folder.read(path), site::text(&format!("viewers/{}.html", plan.sport.name)));
    folder.write(&written)?;
    table(&standings).iter().for_each(|line| print(line));
    let forfeited = outcomes.iter().filter(|outcome| outcome.has_forfeit()).count();
    if forfeited > 0 {
        print(&format!(
            "Games with a forfeit: {forfeited}. The report says why, and --retry-forfeits plays them again."
        ));
    }
    if stored.unhashed > 0 {
        print(&format!(
            "Games that were stored without a hash of the code: {}. They count as they are, even if the code has \
            changed, and --replay-unhashed plays them again.",
            stored.unhashed
        ));
    }
    for (number, _) in (1..).zip(&outcomes).filter(|(_, outcome)| outcome.replay_cut_off) {
        print(&format!(
            "The replay of game {number} stops at the size limit. Its result is of the whole game."
        ));
    }
    if due > 0 {
        print(&format!("The games took {}.", HumanDuration(start.elapsed())));
    }
    written.iter().for_each(|(name, _)| print(&format!("Wrote {}", folder.path(name).display())));
    Ok(())
}

fn table(standings: &Standings) -> Vec<String> {
    let rows = standings.rows.iter().map(|row| {
        let figures = format!("{:>8.2}{:>6}{:>10}{:>8.1}", row.points, row.wins, row.forfeits, row.rating);
        format!("{:>4}{figures}  {}", row.rank, row.name)
    });
    ["".into(), "Rank  Points  Wins  Forfeits  Rating  Entrant".into()]
        .into_iter()
        .chain(rows)
        .chain(["".into()])
        .collect()
}
