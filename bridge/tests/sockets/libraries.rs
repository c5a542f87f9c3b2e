//! The requests of the usual client libraries, each with its own spelling, order and extra headers.

use std::io::{Read, Write};

use serde_json::json;
use tungstenite::WebSocket;
use tungstenite::protocol::Role;

use crate::support::*;

/// The headers of a handshake, with `|` for a line end. `@` is the host with its port, and `KEY` is the key's header.
#[rustfmt::skip]
const HANDSHAKES: [(&str, &str); 13] = [
    ("IXWebSocket (C++)", "Host: @|Upgrade: websocket|Connection: Upgrade|Sec-WebSocket-Version: 13|KEY|User-Agent: ixwebsocket|Origin: ws://@"),
    ("Boost.Beast (C++)", "Host: localhost|Upgrade: websocket|Connection: upgrade|KEY|Sec-WebSocket-Version: 13|User-Agent: Boost.Beast"),
    ("websocketpp (C++)", "Connection: Upgrade|Host: @|KEY|Sec-WebSocket-Version: 13|Upgrade: websocket|User-Agent: WebSocket++"),
    ("HttpClient (Java)", "Connection: Upgrade|Content-Length: 0|Host: @|Upgrade: websocket|User-Agent: Java-http-client|KEY|Sec-WebSocket-Version: 13"),
    ("OkHttp (Java)", "Upgrade: websocket|Connection: Upgrade|KEY|Sec-WebSocket-Version: 13|Sec-WebSocket-Extensions: permessage-deflate|Host: @|Accept-Encoding: gzip|User-Agent: okhttp"),
    ("Java-WebSocket", "Connection: Upgrade|Host: @|KEY|Sec-WebSocket-Version: 13|Upgrade: websocket"),
    ("ClientWebSocket (C#)", "Host: @|Connection: Upgrade|Upgrade: websocket|KEY|Sec-WebSocket-Version: 13"),
    ("websocket-sharp (C#)", "User-Agent: websocket-sharp/1.0|Host: @|Upgrade: websocket|Connection: Upgrade|KEY|Sec-WebSocket-Version: 13"),
    ("gorilla/websocket (Go)", "Host: @|User-Agent: Go-http-client/1.1|Connection: Upgrade|KEY|Sec-WebSocket-Version: 13|Upgrade: websocket"),
    ("x/net/websocket (Go)", "Host: @|Upgrade: websocket|Connection: Upgrade|KEY|Origin: http://@/|Sec-WebSocket-Version: 13"),
    ("Starscream (Swift)", "Host: @|Origin: ws://@|Upgrade: websocket|Connection: Upgrade|Sec-WebSocket-Version: 13|KEY"),
    ("Starscream, compressing", "Host: @|Origin: ws://@|Upgrade: websocket|Connection: Upgrade|Sec-WebSocket-Version: 13|KEY|Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits; server_max_window_bits=15"),
    ("websocket-client (Python)", "Upgrade: websocket|Host: @|Origin: http://@|KEY|Sec-WebSocket-Version: 13|Connection: Upgrade"),
];

fn connect(port: u16, path: &str, (library, headers): (&str, &str)) -> Client {
    let headers = headers.replace('@', &format!("localhost:{port}")).replace('|', "\r\n");
    let headers = headers.replace("KEY", "Sec-WebSocket-Key: Ym90eWFyZCdzIG93biBrZQ==");
    let (mut stream, mut head) = (tcp(port), String::new());
    write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
    while !head.ends_with("\r\n\r\n") {
        let mut byte = [0];
        stream.read_exact(&mut byte).unwrap();
        head.push(byte[0].into());
    }
    assert!(head.starts_with("HTTP/1.1 101") && !head.contains("deflate"), "{library}: {head}");
    Client(WebSocket::from_raw_socket(stream, Role::Client, None))
}

#[test]
fn each_library_is_welcomed_to_both_games() {
    let (race, tag) = (Bridge::start("race --headless --bots 0"), Bridge::start("tag --headless --house"));
    for handshake in HANDSHAKES {
        let (mut driver, mut agent) =
            (connect(race.port, "/session", handshake), connect(tag.port, "/", handshake));
        driver.send(json!({"type": "hello"}));
        agent.send(json!({"type": "register"}));
        assert!(driver.next("welcome")["carId"].is_number() && agent.next("welcome")["slot"].is_number());
    }
}

#[test]
fn javas_offer_of_http_2_does_not_lose_its_request_for_a_room() {
    let bridge = Bridge::start("tag --headless");
    let head = "POST /api/matchmaking HTTP/1.1\r\nConnection: Upgrade, HTTP2-Settings\r\nHost: localhost\r\n\
        HTTP2-Settings: AAEAAEAAAAIAAAAB\r\nUpgrade: h2c";
    let response = http(bridge.port, head, r#"{"mode": "practice"}"#);
    assert!(response.starts_with("HTTP/1.1 200") && response.contains("roomUrl"), "{response}");
}
