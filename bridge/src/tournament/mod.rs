//! `botyard tournament`: plays the games that have no stored result yet, and writes the standings.

mod folder;
mod named_files;
mod stored;
mod workers;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use botyard_referee::tournament::{Outcome, Plan, Standings};
use indicatif::HumanDuration;

use self::folder::Folder;
use self::named_files::NamedFiles;
use self::stored::Stored;
use crate::cli::Tournament;
use crate::files;
use crate::terminal::print;
use crate::tracks::KeptTracks;

pub fn run(options: &Tournament, kept: Option<&KeptTracks>, allowed_origins: &[String]) -> Result<()> {
    let Tournament { file, .. } = options;
    let named_files = NamedFiles::new(file, kept);
    let mut plan = read_plan(file, &named_files)?;
    if options.check {
        print(&format!("{} is valid: {}.", file.display(), plan.size()));
        return Ok(());
    }
    let folder = Folder::open(options.output(), options.shard.is_some())?;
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
        let games =
            workers::Games { plan: &plan, named_files: &named_files, folder: &folder, allowed_origins };
        workers::play_all(games, due, &mut stored.outcomes, options.jobs())?;
        if options.shard.is_some() {
            break;
        }
        stored.follow(&mut plan, &folder, options)?;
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
    let written = folder.write_standings(&standings)?;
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
    written.iter().for_each(|path| print(&format!("Wrote {}", path.display())));
    Ok(())
}

fn read_plan(file: &Path, named_files: &NamedFiles) -> Result<Plan> {
    let text = files::read_text(file).with_context(|| format!("tournament {}", file.display()))?;
    let title = file.file_stem().unwrap_or_default().to_string_lossy();
    Plan::read(&text, &title, named_files).map_err(|mistake| anyhow!("{}, {mistake}", file.display()))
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
