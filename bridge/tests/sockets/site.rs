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
    for name in ["lessons/index.md", "lessons/mine.md", "main.js"] {
        fs::write(folder.path().join("out").join(name), "mine").unwrap();
    }
    assert!(run_in(folder.path(), "site out").1.contains("Kept your own lessons/index.md"));
    assert_eq!(
        ["lessons/index.md", "lessons/mine.md", "main.js"].map(|it| read(it) == "mine"),
        [true, true, false]
    );
    let (succeeded, said) = run_in(folder.path(), "site out/main.js");
    assert!(!succeeded && said.contains("cannot be written"), "{said}");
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
