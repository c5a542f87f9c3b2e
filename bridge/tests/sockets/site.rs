//! The `site` command.

use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn the_site_is_the_bridges_page_and_keeps_a_teachers_lessons() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    assert!(run_in(folder.path(), "site out").0);
    assert!(ask(&Bridge::start("race"), "GET /", None, "").ends_with(&read("index.html")));
    for name in ["lessons/index.md", "lessons/mine.md", "index.html"] {
        fs::write(folder.path().join("out").join(name), "mine").unwrap();
    }
    assert!(run_in(folder.path(), "site out").1.contains("Kept your own lessons/index.md"));
    assert_eq!(
        ["lessons/index.md", "lessons/mine.md", "index.html"].map(|it| read(it) == "mine"),
        [true, true, false]
    );
    let (succeeded, said) = run_in(folder.path(), "site out/index.html");
    assert!(!succeeded && said.contains("cannot be written"), "{said}");
}

#[test]
fn the_site_lists_its_newest_builds_once_each() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("out/builds/files.txt");
    let builds = || Vec::from_iter(fs::read_to_string(&list).unwrap().trim().split("\n\n").map(String::from));
    assert!(run_in(folder.path(), "site out").0 && run_in(folder.path(), "site out").0);
    let [own] = &builds()[..] else { panic!("{:?}", builds()) };
    assert!(
        own.lines().count() > 10 && own.lines().all(|path| folder.path().join("out").join(path).is_file())
    );

    let earlier = Vec::from_iter((0..12).map(|n| format!("builds/{n}/main.js\nbuilds/{n}/styles.css")));
    fs::write(&list, earlier.join("\n\n")).unwrap();
    assert!(run_in(folder.path(), "site out").0);
    assert_eq!(builds(), [std::slice::from_ref(own), &earlier[..9]].concat());
}

#[test]
fn only_a_builds_own_addresses_are_cached_and_its_plain_paths_still_answer() {
    let bridge = Bridge::start("race");
    let get = |path: &str| ask(&bridge, &format!("GET /{path}"), None, "");
    let page = get("");
    let script = page.split('"').find(|part| part.ends_with("/main.js")).unwrap();
    assert!(get(script).contains("immutable\r\n"));
    assert!(get("builds/000000000000/main.js").starts_with("HTTP/1.1 404"));
    for path in ["", "main.js", "pkg/botyard_race_web.js", "starters/driver.py", "lessons/index.md"] {
        assert!(get(path).contains("cache-control: no-store"), "{path}");
    }
    for sandbox in ["sandbox.html", &script.replace("main.js", "sandbox.html")] {
        assert!(get(sandbox).contains("content-security-policy: sandbox allow-scripts"), "{sandbox}");
    }
}

#[test]
fn the_site_has_the_notices_of_the_wasm_the_scripts_and_the_binary() {
    let folder = tempfile::tempdir().unwrap();
    assert!(run_in(folder.path(), "site out").0);
    let notices = fs::read_to_string(folder.path().join("out/THIRD-PARTY-NOTICES.txt")).unwrap();
    for package in
        ["gloo-timers", "usvg", "@codemirror/view", "@lezer/lr", "marked", "axum", "libsqlite3-sys"]
    {
        let has_text = |line: &str| line.starts_with("For ") && line.contains(&format!(" {package} "));
        assert!(notices.lines().any(has_text), "{package}");
    }
}

#[test]
fn a_bot_of_the_page_joins_through_the_pages_port_unless_keys_are_on() {
    let own = [("host", "localhost:1"), ("origin", "http://localhost:1")];
    let bridge = Bridge::start("race --headless");
    let mut bot = Client::open(bridge.page_port, "/link/race/bot", &own).unwrap();
    bot.send(json!({"type": "hello", "name": "Ada"}));
    assert!(bot.next("welcome")["carId"].is_u64());
    for headers in [&[][..], &[("origin", "null")], &[("origin", "https://other.example")]] {
        assert_eq!(Client::open(bridge.page_port, "/link/race/bot", headers).err(), Some(403));
    }
    let (mut command, folder) = (botyard(), tempfile::tempdir().unwrap());
    command.env("BOTYARD_API_KEYS", "secret");
    let guarded = Bridge::spawn(command, "tag --headless", folder.path());
    assert_eq!(Client::open(guarded.page_port, "/link/tag/bot", &own).err(), Some(401));
}
