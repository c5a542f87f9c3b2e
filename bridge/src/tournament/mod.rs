//! `botyard tournament`: plays the games that have no stored result yet, and writes the standings.

mod folder;
mod named_files;
mod workers;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use botyard_referee::tournament::{Outcome, Plan, Standings};
use indicatif::HumanDuration;

use self::folder::Folder;
use self::named_files::NamedFiles;
use crate::cli::Tournament;
use crate::files;
use crate::terminal::print;
use crate::tracks::KeptTracks;

pub fn run(options: &Tournament, kept: Option<&KeptTracks>, allowed_origins: &[String]) -> Result<()> {
    let Tournament { file, .. } = options;
    let named_files = NamedFiles::new(file, kept);
    let plan = read_plan(file, &named_files)?;
    if options.check {
        print(&format!("{} is valid: {}.", file.display(), plan.size()));
        return Ok(());
    }
    let folder = Folder::open(options.output())?;
    let mut outcomes = folder.load(&plan)?;
    if options.retry_forfeits {
        outcomes.iter_mut().for_each(|outcome| _ = outcome.take_if(|it| it.has_forfeit()));
    }
    let due = outcomes.iter().filter(|outcome| outcome.is_none()).count();
    print(&format!("{}: {}, {due} to play.", plan.title, plan.size()));

    let start = Instant::now();
    workers::play_all(&plan, &named_files, &folder, &mut outcomes, options.jobs(), allowed_origins)?;
    let outcomes: Vec<Outcome> = outcomes.into_iter().flatten().collect();
    let standings = Standings::new(&plan, &outcomes);
    let written = folder.write_standings(&standings)?;
    table(&standings).iter().for_each(|line| print(line));
    let forfeited = outcomes.iter().filter(|outcome| outcome.has_forfeit()).count();
    if forfeited > 0 {
        print(&format!(
            "Games with a forfeit: {forfeited}. The report says why, and --retry-forfeits plays them again."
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
