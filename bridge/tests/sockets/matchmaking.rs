//! Laser tag's HTTP API and its keys.

use serde_json::{Value, json};

use crate::support::*;

fn request(bridge: &Bridge, method: &str, query: &str, body: &str) -> (u16, Value) {
    let head = format!("{method} /api/matchmaking{query} HTTP/1.1\r\nHost: class.example:{}", bridge.port);
    let response = http(bridge.port, &head, body);
    (
        response[9..12].parse().unwrap(),
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap(),
    )
}

fn enter(bridge: &Bridge, body: Value) -> (u16, Value) {
    request(bridge, "POST", "", &body.to_string())
}

fn agent(bridge: &Bridge, reply: &Value, name: &str) -> Client {
    let path =
        reply["roomUrl"].as_str().unwrap().strip_prefix(&format!("ws://class.example:{}", bridge.port));
    let mut agent = Client::open(bridge.port, path.unwrap(), &[]).unwrap();
    agent.send(json!({"type": "register", "name": name}));
    agent
}

#[test]
fn the_queue_leads_to_a_match_that_the_house_stays_out_of() {
    let bridge = Bridge::start("tag --headless --house --rounds 1 --round-ticks 3 --buy-timeout 0");
    let (_, first) = enter(&bridge, json!({"map": "industrial"}));
    let poll = || request(&bridge, "GET", &format!("?queueId={}", first["queueId"].as_str().unwrap()), "");
    assert_eq!(poll().1["status"], "queued");
    let (_, room) = enter(&bridge, json!({}));
    assert_eq!(poll(), (200, room.clone()));

    let ada = agent(&bridge, &room, "Ada");
    bridge.says("Ada takes slot 0");
    let mut agents = [ada, agent(&bridge, &room, "Bo")];
    assert_eq!(agents[1].next("welcome")["mapId"], "industrial");
    for _ in 0..3 {
        for agent in &mut agents {
            agent.next("tick");
            agent.send(json!({"type": "commands", "commands": [{"robotId": 12}]}));
        }
    }
    assert_eq!(agents[0].next("match_end")["result"]["team1Strategy"], "Bo");
    bridge.says("Ada: ignored a command for robot 12");
    bridge.says("Ada and Bo draw, 1 to 1");
}

#[test]
fn with_keys_only_their_holders_get_in_and_no_key_is_ever_logged() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("keys.txt"), "\u{feff}secret-in-file\r\n").unwrap();
    let mut command = botyard();
    command.env("BOTYARD_API_KEYS", "secret-1, secret-2").current_dir(&folder);
    let bridge = Bridge::spawn(command, "tag --headless --house --api-keys keys.txt", folder.path());
    bridge.says("API keys are on");
    for key in [json!("secret-3"), json!(""), json!(null), json!(["secret-1"])] {
        let refusal = (401, json!({"error": "apiKey is missing or wrong"}));
        assert_eq!(enter(&bridge, json!({"apiKey": key, "mode": "practice"})), refusal);
    }
    for path in ["/", "/party/game-room?room=made-up"] {
        assert_eq!(Client::open(bridge.port, path, &[]).err(), Some(401));
    }
    for key in ["secret-in-file", "secret-2"] {
        let (_, room) = enter(&bridge, json!({"apiKey": key, "mode": "practice"}));
        agent(&bridge, &room, "Ada").next("buy_phase");
    }
    let log = bridge.last_words();
    assert!(log.contains("needs an API key") && !log.contains("secret"), "{log}");
}

#[test]
fn a_bad_request_gets_400_and_its_cause() {
    let bridge = Bridge::start("tag --headless");
    let long = json!({"name": "x".repeat(20_000)}).to_string();
    for (body, cause) in [
        (r#"{"mode": "ranked"}"#, "mode must be"),
        (r#"{"map": "moon"}"#, "urban, industrial"),
        (r#"{"map": 3}"#, "map must be a string"),
        ("[]", "JSON object"),
        (&"[".repeat(10_000), "JSON object"),
        (&long, "16 KiB"),
    ] {
        let (status, reply) = request(&bridge, "POST", "", body);
        assert!(status == 400 && reply["error"].as_str().unwrap().contains(cause), "{status} {reply}");
    }
    assert_eq!(request(&bridge, "GET", "?queueId=nobody", ""), (200, json!({"status": "none"})));
    assert_eq!(Client::open(bridge.port, "/party/game-room?room=a&map=moon", &[]).err(), Some(400));
}

#[test]
fn only_an_allowed_website_may_use_matchmaking() {
    let bridge = Bridge::start("tag --allow-origin https://class.example");
    let from = |method: &str, origin: &str| {
        http(
            bridge.port,
            &format!("{method} /api/matchmaking HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}"),
            "{}",
        )
    };
    for method in ["OPTIONS", "POST"] {
        assert!(
            from(method, "https://class.example")
                .contains("access-control-allow-origin: https://class.example")
        );
        let refusal = from(method, "https://other.example");
        assert!(refusal.starts_with("HTTP/1.1 403") && !refusal.contains("access-control"), "{refusal}");
    }
    assert_eq!(Client::open(bridge.port, "/", &[("origin", "https://other.example")]).err(), Some(403));
}

#[test]
fn a_map_file_and_a_venue_file_reach_welcome_and_flags_win() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("yard&co.txt"), include_str!("../../../tests/fixtures/map-v1.txt"))
        .unwrap();
    std::fs::write(folder.path().join("v.json"), include_str!("../../../tests/fixtures/tag-venue-v1.json"))
        .unwrap();
    let mut command = botyard();
    command.current_dir(&folder);
    let bridge = Bridge::spawn(
        command,
        "tag --headless --house --map yard&co.txt --venue v.json --rounds 7",
        folder.path(),
    );
    let welcome = agent(&bridge, &enter(&bridge, json!({"mode": "practice"})).1, "Ada").next("welcome");
    let config = &welcome["config"];
    assert_eq!(
        json!([welcome["mapId"], config["roundsPerMatch"], config["smokeRadius"]]),
        json!(["yard&co", 7, 4.5])
    );
}

#[test]
fn an_agent_that_never_registers_is_closed_after_30_seconds() {
    let bridge = Bridge::start("tag --headless");
    let mut silent = Client::open(bridge.port, "/", &[]).unwrap();
    assert_eq!(silent.next("error")["message"], "timeout: no register came within 30 seconds");
    assert!(silent.close_frame().starts_with("1000 "));
}

#[test]
fn the_name_that_matchmaking_was_given_stands_unless_register_has_another() {
    let bridge = Bridge::start("tag --headless");
    for (registered, shown) in [("", "Ada takes slot 0"), ("Bo", "Bo takes slot 0")] {
        let (_, room) = enter(&bridge, json!({"mode": "practice", "name": "Ada"}));
        let _agent = agent(&bridge, &room, registered);
        assert!(bridge.says("takes slot 0").contains(shown));
    }
}
