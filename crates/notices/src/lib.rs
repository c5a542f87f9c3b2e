//! Gathers the licence notices of the packages in a build. The build scripts of the bridge and of the Python package
//! run it, so every site, archive and wheel has notices that match its lock files.

mod crates;
mod npm;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

pub use self::crates::linked_crates;
pub use self::npm::npm_package;

pub const FILE_NAME: &str = "THIRD-PARTY-NOTICES.txt";
/// The starts of the names that packages give their licence files, in upper case.
const LICENCE_FILES: [&str; 5] = ["COPYING", "COPYRIGHT", "LICEN", "NOTICE", "UNLICENSE"];
const OWN_LICENCE: &str = include_str!("../../../LICENSE");

/// A crate or an npm package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Package {
    pub name: String,
    pub version: String,
    /// An SPDX expression.
    pub licence: String,
    pub authors: Vec<String>,
    /// The address at which anyone can get its source, which some licences ask for.
    pub source: String,
    pub folder: PathBuf,
}

/// Botyard's own licence, a list of the packages, and then each licence text once, under the packages that have it.
pub fn notices(packages: impl IntoIterator<Item = Package>) -> Result<String> {
    let mut out =
        format!("Botyard\n\n{OWN_LICENCE}\nThis build of Botyard contains the following software.\n\n");
    out += "The Rust standard library (MIT OR Apache-2.0), https://github.com/rust-lang/rust\n";
    let mut holders =
        BTreeMap::from([(mit_licence("The Rust Project Contributors"), vec!["Rust".to_owned()])]);
    for package in BTreeSet::from_iter(packages) {
        let title = format!("{} {}", package.name, package.version);
        writeln!(out, "{title} ({}), {}", package.licence, package.source)?;
        for text in package.licence_texts().with_context(|| format!("the licence of {title}"))? {
            holders.entry(text).or_default().push(title.clone());
        }
    }
    for (text, titles) in holders {
        write!(out, "\n{}\nFor {}:\n\n{text}\n", "=".repeat(80), titles.join(", "))?;
    }
    Ok(out)
}

impl Package {
    fn licence_texts(&self) -> Result<BTreeSet<String>> {
        let mut texts = BTreeSet::new();
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_uppercase();
            if entry.path().is_file() && LICENCE_FILES.iter().any(|start| name.starts_with(start)) {
                texts.insert(String::from_utf8_lossy(&fs::read(entry.path())?).trim().replace("\r\n", "\n"));
            }
        }
        if texts.is_empty() {
            // Some packages leave the file in their repository, and only name the licence.
            let offers_mit = self.licence.split(" OR ").any(|choice| choice == "MIT");
            ensure!(offers_mit, "the package has no licence file, and {:?} is not MIT", self.licence);
            let unnamed = format!("The authors of {}", self.name);
            texts.insert(mit_licence(&if self.authors.is_empty() {
                unnamed
            } else {
                self.authors.join(", ")
            }));
        }
        Ok(texts)
    }
}

/// Botyard's own licence is MIT, and its first two paragraphs are the title and the copyright line.
fn mit_licence(holder: &str) -> String {
    let terms = OWN_LICENCE.splitn(3, "\n\n").last().unwrap_or_default();
    format!("MIT License\n\nCopyright (c) {holder}\n\n{}", terms.trim())
}
