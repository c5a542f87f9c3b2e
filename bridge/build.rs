//! Builds the page's wasm and gathers the site that the binary embeds.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

const TARGET: &str = "wasm32-unknown-unknown";
/// The page loads each when it is first wanted.
const PACKAGES: [&str; 3] = ["botyard-race-web", "botyard-tag-web", "botyard-import-web"];
const EDITOR_PACKAGE: &str = "dioxus_codemirror";
/// Parts of the names of its files that the page has no use for.
const EDITOR_SPARES: [&str; 6] = ["css", "html", "yaml", "markdown", "lsp-client", "index.js"];
const STARTERS: [&str; 4] = ["driver.py", "driver.mjs", "agent.py", "agent.mjs"];

fn main() -> Result<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    for source in
        ["Cargo.toml", "Cargo.lock", "src", "import/Cargo.toml", "import/src", "import/web", "tracks", "www"]
    {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // Beside `build`, so that `cargo build`, `cargo test` and `cargo clippy` share one wasm build.
    let wasm_dir = out.ancestors().nth(3).context("OUT_DIR has an unknown layout")?.join("wasm");
    let compiled = compile(&root, &wasm_dir)?;

    let bindings = wasm_dir.join("pkg");
    for package in PACKAGES {
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(compiled.join(package.replace('-', "_")).with_extension("wasm"))
            .web(true)?
            .typescript(true)
            .omit_default_module_path(false)
            .generate(&bindings)?;
    }

    let site = out.join("site");
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    dircpy::CopyBuilder::new(root.join("www/static"), &site).with_exclude_filter(".d.ts").run()?;
    copy_editor(&root, &site.join("editor"))?;
    dircpy::CopyBuilder::new(bindings, site.join("pkg")).with_exclude_filter(".d.ts").run()?;
    fs::create_dir(site.join("starters"))?;
    for starter in STARTERS {
        let source = root.join("examples").join(starter);
        println!("cargo::rerun-if-changed={}", source.display());
        fs::copy(source, site.join("starters").join(starter))?;
    }
    Ok(())
}

/// CodeMirror and marked, which `www/static/studio/libraries.js` imports.
fn copy_editor(root: &Path, to: &Path) -> Result<()> {
    let metadata =
        cargo_metadata::MetadataCommand::new().current_dir(root).other_options(["--locked".into()]).exec()?;
    let package = metadata.packages.iter().find(|package| *package.name == EDITOR_PACKAGE);
    let files = package.context("the editor is no dependency")?.manifest_path.with_file_name("assets");
    for file in fs::read_dir(files.join("codemirror-vendor"))? {
        let file = file?;
        if !EDITOR_SPARES.iter().any(|spare| file.file_name().to_string_lossy().contains(spare)) {
            fs::copy(file.path(), to.join(file.file_name()))?;
        }
    }
    Ok(())
}

/// Returns the folder of the wasm files.
fn compile(root: &Path, target_dir: &Path) -> Result<PathBuf> {
    let (profile, folder) =
        if env::var("PROFILE")? == "release" { ("wasm", "wasm") } else { ("dev", "debug") };
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--locked", "--target", TARGET, "--profile", profile])
        .args(PACKAGES.iter().flat_map(|package| ["--package", package]))
        .arg("--target-dir")
        .arg(target_dir)
        .current_dir(root)
        // These are meant for the host's build.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(status.success(), "the page did not build. If its target is missing: rustup target add {TARGET}");
    Ok(target_dir.join(TARGET).join(folder))
}
