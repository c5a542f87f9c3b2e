//! `botyard season`: adds up the tournaments that have been played, and writes the table.

use anyhow::Result;
use botyard_referee::season::Season;

use super::folder::Folder;
use super::named_files::NamedFiles;
use super::read_toml;
use crate::cli;
use crate::terminal::print;

pub fn run(options: &cli::Season) -> Result<()> {
    let named_files = NamedFiles::new(&options.file, None);
    let season = read_toml("season", &options.file, |text, title| Season::read(text, title, &named_files))?;
    let (folder, written) = (Folder::open("season", options.output(), false)?, season.files());
    folder.write(&written)?;
    print(&format!("{}: {}.", season.title, season.weeks.join(", ")));
    if !season.unplayed.is_empty() {
        print(&format!("No results yet: {}.", season.unplayed.join(", ")));
    }
    season
        .renamed
        .iter()
        .for_each(|[old, new]| print(&format!("{old} and {new} are taken for one student.")));
    ["", "Rank  Points  Played  Rating  Entrant"].into_iter().for_each(print);
    for row in &season.rows {
        let played = row.weeks.iter().flatten().count();
        print(&format!("{:>4}{:>8.1}{played:>8}{:>8.1}  {}", row.rank, row.points, row.rating, row.name));
    }
    print("");
    written.iter().for_each(|(name, _)| print(&format!("Wrote {}", folder.path(name).display())));
    Ok(())
}
