//! An installed npm package, as its package.json describes it.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use crate::Package;

#[derive(Deserialize)]
struct Manifest {
    name: String,
    version: String,
    license: String,
}

pub fn npm_package(folder: &Path) -> Result<Package> {
    let Manifest { name, version, license } =
        serde_json::from_slice(&fs::read(folder.join("package.json"))?)?;
    let source = format!("https://www.npmjs.com/package/{name}/v/{version}");
    Ok(Package { name, version, licence: license, authors: Vec::new(), source, folder: folder.into() })
}
