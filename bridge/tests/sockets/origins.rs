//! Which websites and hosts get in.

use crate::support::*;

#[test]
fn the_drivers_port_takes_programs_and_allowed_sites_only() {
    let bridge = Bridge::start("race --allow-origin HTTPS://Class.example:443/lesson");
    let machine = format!("{}:7350", gethostname::gethostname().to_string_lossy());
    for (host, origin, welcome) in [
        (&*machine, Some(&*format!("http://{machine}")), true),
        (&*machine, Some(&*format!("https://{machine}")), false),
        ("teacher.example:7350", Some("ws://teacher.example:7350"), true),
        ("teacher.example:7350", None, true),
        ("localhost:7350", Some("http://localhost:7350"), true),
        ("192.0.2.7:7350", Some("http://192.0.2.7:7350"), true),
        ("[::1]:7350", Some("http://[::1]:7350"), true),
        ("localhost:7350", Some("https://class.example"), true),
        ("localhost:7350", Some("http://localhost:8000"), false),
        ("localhost:7350", Some("https://class.example.evil.example"), false),
        ("localhost:7350", Some("null"), false),
        ("rebound.example:7350", Some("http://rebound.example:7350"), false),
    ] {
        let headers =
            Vec::from_iter([("host", host)].into_iter().chain(origin.map(|origin| ("origin", origin))));
        assert_eq!(
            Client::open(bridge.port, "/session", &headers).err(),
            (!welcome).then_some(403),
            "{headers:?}"
        );
    }
    let refusal =
        http(bridge.port, "GET /session HTTP/1.1\r\nHost: localhost\r\nOrigin: https://other.example", "");
    assert!(refusal.contains("--allow-origin"), "{refusal}");
    bridge.says("https://other.example was refused");
}

#[test]
fn the_link_takes_the_bridges_own_page_only() {
    let bridge = Bridge::start("race --allow-origin https://class.example");
    let open = |headers: &[_]| Client::open(bridge.page_port, "/link/race", headers).err();
    assert_eq!(open(&[("host", "localhost:1"), ("origin", "http://localhost:1")]), None);
    assert_eq!(open(&[]), Some(403));
    assert_eq!(open(&[("origin", "https://class.example")]), Some(403));
    assert_eq!(open(&[("host", "rebound.example"), ("origin", "http://rebound.example")]), Some(403));
}

#[test]
fn the_page_has_a_strict_policy_and_is_not_served_under_a_name() {
    let bridge = Bridge::start("race");
    let get =
        |path: &str, host: &str| http(bridge.page_port, &format!("GET {path} HTTP/1.1\r\nHost: {host}"), "");
    let page = get("/?x=1", "localhost");
    assert!(
        ["<title>Botyard", "default-src 'none'", "frame-ancestors 'none'"].iter().all(|it| page.contains(it))
    );
    assert!(page.contains("script-src 'self' 'wasm-unsafe-eval';"));
    assert!(!page.replace("style-src-attr 'unsafe-inline';", "").contains("unsafe-inline"));
    assert!(get("/", "rebound.example").starts_with("HTTP/1.1 403"));
    assert!(get("/../Cargo.toml", "localhost").starts_with("HTTP/1.1 404"));
}

#[test]
fn another_path_of_the_drivers_port_points_to_the_page() {
    let bridge = Bridge::start("race");
    let response = http(bridge.port, "GET / HTTP/1.1\r\nHost: localhost", "");
    assert!(response.starts_with("HTTP/1.1 404") && response.ends_with(&format!(":{}/\n", bridge.page_port)));
    assert!(Client::open(bridge.port, "/session?team=1", &[]).is_ok());
}
