//! The crates that end up in a binary, as Cargo resolves them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, MetadataCommand};

use crate::Package;

/// The third-party crates that these members of the workspace link for `target`. Build scripts and macros run only
/// while compiling, so what they alone use is left out.
pub fn linked_crates(workspace: &Path, members: &[&str], target: &str) -> Result<Vec<Package>> {
    let options = ["--locked", "--filter-platform", target].map(String::from);
    let metadata = MetadataCommand::new().current_dir(workspace).other_options(options).exec()?;
    let graph = metadata.resolve.as_ref().context("Cargo resolved no dependencies")?;
    let roots = metadata.workspace_packages().into_iter().filter(|it| members.contains(&it.name.as_str()));
    let (mut unvisited, mut linked) = (Vec::from_iter(roots.map(|it| &it.id)), BTreeSet::new());
    while let Some(id) = unvisited.pop() {
        if !metadata[id].targets.iter().any(|it| it.is_proc_macro()) && linked.insert(id) {
            let edges = graph[id].deps.iter();
            let normal =
                edges.filter(|edge| edge.dep_kinds.iter().any(|it| it.kind == DependencyKind::Normal));
            unvisited.extend(normal.map(|edge| &edge.pkg));
        }
    }
    let third_party = linked.into_iter().map(|id| &metadata[id]).filter(|it| it.source.is_some());
    Ok(Vec::from_iter(third_party.map(|it| Package {
        name: it.name.to_string(),
        version: it.version.to_string(),
        licence: it.license.clone().unwrap_or_default(),
        authors: it.authors.clone(),
        source: format!("https://crates.io/crates/{}/{}", it.name, it.version),
        folder: it.manifest_path.with_file_name("").into(),
    })))
}
