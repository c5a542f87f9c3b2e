//! The page's files, which the build embeds. Scripts, styles and wasm lie in a folder that is named after their
//! content, so a page never mixes the files of two builds.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use include_dir::{Dir, DirEntry, File, include_dir};

use crate::terminal;

static FILES: Dir = include_dir!("$OUT_DIR/site");
const BUILDS: &str = "builds";
/// Lists the files of the site's builds, newest first, for a host that replaces the whole site each time.
const BUILD_LIST: &str = "builds/files.txt";
const LISTED_BUILDS: usize = 10;
/// A teacher adds to this list, so a later release must not write over it.
const CATALOGUE: &str = "lessons/index.md";

/// This build's files also answer to their plain paths, such as `pkg/botyard_race_web.js`.
pub fn file(path: &str) -> Option<&'static File<'static>> {
    FILES.get_file(path).or_else(|| FILES.get_file(this_build().path().join(path)))
}

/// Of a text file that every build has.
pub fn text(path: &str) -> &'static str {
    file(path).and_then(File::contents_utf8).expect("the build made it")
}

/// Whether the file at this path is the same for all time.
pub fn is_immutable(path: &str) -> bool {
    Path::new(path).starts_with(BUILDS)
}

fn this_build() -> &'static Dir<'static> {
    FILES.get_dir(BUILDS).and_then(|builds| builds.dirs().next()).expect("the build made its folder")
}

/// Writes the site into a folder, for any static host. Other files there are left alone, and so are earlier builds,
/// which a page that is still open may ask for.
pub fn write(folder: &Path) -> Result<()> {
    let catalogue = folder.join(CATALOGUE);
    let edited = fs::read(&catalogue)
        .ok()
        .filter(|old| FILES.get_file(CATALOGUE).is_some_and(|new| new.contents() != old));
    let failed = || format!("{} cannot be written", folder.display());
    fs::create_dir_all(folder).and_then(|()| FILES.extract(folder)).with_context(failed)?;
    let earlier = fs::read_to_string(folder.join(BUILD_LIST)).unwrap_or_default();
    fs::write(folder.join(BUILD_LIST), build_list(&earlier)).with_context(failed)?;
    if let Some(edited) = edited {
        fs::write(&catalogue, edited).with_context(failed)?;
        println!("Kept your own {CATALOGUE}. Delete it and run this again to get Botyard's.");
    }
    println!(
        "{}",
        terminal::printable(&format!(
            "Wrote the site to {}. Any static host can serve it.",
            folder.display()
        ))
    );
    Ok(())
}

/// A paragraph for each build, with a line for each of its files.
fn build_list(earlier: &str) -> String {
    let own = paths_in(this_build()).join("\n");
    let others = earlier.trim().split_terminator("\n\n").filter(|build| *build != own);
    Vec::from_iter([own.as_str()].into_iter().chain(others).take(LISTED_BUILDS)).join("\n\n") + "\n"
}

fn paths_in(folder: &Dir) -> Vec<String> {
    let paths = folder.entries().iter().flat_map(|entry| match entry {
        DirEntry::Dir(inner) => paths_in(inner),
        DirEntry::File(file) => vec![file.path().display().to_string()],
    });
    paths.collect()
}
