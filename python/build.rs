//! Writes the wheel's licence notices, and lets plain cargo link the module on macOS, as maturin does.

use std::path::Path;
use std::{env, fs};

use botyard_notices::{FILE_NAME, linked_crates, notices};

fn main() -> anyhow::Result<()> {
    pyo3_build_config::add_extension_module_link_args();
    println!("cargo::rerun-if-changed=../Cargo.lock");
    let crates = linked_crates(Path::new("."), &["botyard-python"], &env::var("TARGET")?)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(FILE_NAME), notices(crates)?)?)
}
