//! Builds the site that the binary embeds: the page's wasm, its scripts and styles, and the licence notices.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use botyard_notices::{FILE_NAME, linked_crates, notices, npm_package};

const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// The page loads each when it is first wanted.
const WASM_PACKAGES: [&str; 4] =
    ["botyard-race-web", "botyard-tag-web", "botyard-import-web", "botyard-referee-web"];
/// All that the site is made from. The page's tests and their tools are not among them.
const SOURCES: &str = "Cargo.toml Cargo.lock src tracks crates/import/Cargo.toml crates/import/src crates/import/web \
    crates/referee/Cargo.toml crates/referee/src crates/referee/web \
    www/Cargo.toml www/src www/race www/tag www/static www/build.js www/build-python.js www/build-viewer.js \
    www/package-lock.json www/licences python/botlib \
    examples/driver.py examples/driver.mjs examples/agent.py examples/agent.mjs";

fn main() -> Result<()> {
    let manifest_dir = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = manifest_dir.parent().context("the bridge is not in its workspace")?;
    for source in SOURCES.split_whitespace() {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }
    println!("cargo::rerun-if-env-changed=BOTYARD_REPOSITORY");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // Beside the profiles' folders, so that every build and every test has the one page that users get.
    let work = out.ancestors().nth(4).context("OUT_DIR has an unknown layout")?.join("page");
    let site = out.join("site");

    build_wasm(root, &work)?;
    let mut packages = linked_crates(root, &WASM_PACKAGES, WASM_TARGET)?;
    packages.extend(linked_crates(root, &["botyard"], &env::var("TARGET")?)?);
    for folder in build_site(root, &work, &site)? {
        packages.push(npm_package(&folder)?);
    }
    Ok(fs::write(site.join(FILE_NAME), notices(packages)?)?)
}

/// Leaves the wasm files, their bindings and their type declarations in `work`/pkg.
fn build_wasm(root: &Path, work: &Path) -> Result<()> {
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--locked", "--target", WASM_TARGET, "--profile", "wasm"])
        .args(WASM_PACKAGES.iter().flat_map(|package| ["--package", package]))
        .arg("--target-dir")
        .arg(work)
        .current_dir(root)
        // These are meant for the host's build.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(
        status.success(),
        "the page did not build. If its target is missing: rustup target add {WASM_TARGET}"
    );
    for package in WASM_PACKAGES {
        let file = format!("{WASM_TARGET}/wasm/{}.wasm", package.replace('-', "_"));
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(work.join(file))
            .web(true)?
            .typescript(true)
            .omit_default_module_path(false)
            .generate(work.join("pkg"))?;
    }
    Ok(())
}

/// Returns the folders of the npm packages that went into the site.
fn build_site(root: &Path, work: &Path, site: &Path) -> Result<Vec<PathBuf>> {
    let output = Command::new("node")
        .args([&root.join("www/build.js"), work, site])
        .stderr(Stdio::inherit())
        .output()
        .context("Botyard needs Node 20 or later to build its page. Install it from https://nodejs.org")?;
    ensure!(output.status.success(), "the page's scripts did not build");
    Ok(String::from_utf8(output.stdout)?.lines().map(PathBuf::from).collect())
}
