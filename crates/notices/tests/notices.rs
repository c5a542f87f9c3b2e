//! Which packages get a notice, and what it says.

use std::fs;
use std::path::Path;

use botyard_notices::{Package, linked_crates, notices, npm_package};

fn installed(root: &Path, name: &str, licence: &str, files: &[(&str, &str)]) -> Package {
    let folder = root.join(name);
    fs::create_dir(&folder).unwrap();
    let manifest = format!(r#"{{"name": "{name}", "version": "1.2.3", "license": "{licence}"}}"#);
    for (file, text) in files.iter().chain(&[("package.json", manifest.as_str())]) {
        fs::write(folder.join(file), text).unwrap();
    }
    npm_package(&folder).unwrap()
}

#[test]
fn each_licence_file_is_quoted_once_under_the_packages_that_have_it() {
    let root = tempfile::tempdir().unwrap();
    let one =
        installed(root.path(), "one", "ISC", &[("licence.md", "Terms\r\nof use"), ("README", "Unquoted")]);
    let two = installed(root.path(), "two", "ISC", &[("COPYING", "Terms\nof use\n"), ("NOTICE", "A notice")]);
    let text = notices([one.clone(), two, one]).unwrap();
    assert!(text.contains("\none 1.2.3 (ISC), https://"), "{text}");
    assert!(text.contains("For one 1.2.3, two 1.2.3:\n\nTerms\nof use\n"), "{text}");
    assert!(text.contains("For two 1.2.3:\n\nA notice\n") && !text.contains("Unquoted"), "{text}");
}

#[test]
fn a_package_without_a_licence_file_gets_the_mit_text_or_stops_the_build() {
    let root = tempfile::tempdir().unwrap();
    let text = notices([installed(root.path(), "either", "Zlib OR MIT", &[])]).unwrap();
    assert!(text.contains("Copyright (c) The authors of either\n\nPermission is hereby granted"), "{text}");
    let refusal = notices([installed(root.path(), "both", "Zlib AND MIT", &[])]).unwrap_err();
    assert!(format!("{refusal:#}").contains("both 1.2.3: the package has no licence file"));
}

#[test]
fn a_binary_has_its_indirect_dependencies_but_not_its_macros_or_its_tests() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = linked_crates(workspace, &["botyard-race-web"], "wasm32-unknown-unknown").unwrap();
    let has = |name| crates.iter().any(|it| it.name == name);
    assert_eq!(["postcard", "cobs", "gloo-timers"].map(has), [true; 3]);
    assert_eq!(["serde_derive", "proptest", "tokio", "botyard-core"].map(has), [false; 4]);
}
