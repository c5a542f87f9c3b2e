//! What a socket is closed or refused for.

use std::io::{Read, Write};

use serde_json::json;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::support::*;

const PRACTICE: &str = "race --headless --bots 0 --min-drivers 99";

#[test]
fn a_message_may_have_64_kib_and_no_more() {
    let bridge = Bridge::start(PRACTICE);
    for size in [65_537, 3_000_000] {
        let mut driver = bridge.driver("a");
        let control = r#"{"type": "control", "brake": 1}"#;
        driver.0.send((control.to_owned() + &" ".repeat(65_536 - control.len())).into()).unwrap();
        while driver.next("state")["you"]["applied"]["brake"] != 1.0 {}
        driver.0.send(" ".repeat(size).into()).unwrap();
        assert_eq!(driver.close_frame(), "1009 a message may be 64 KiB at most");
    }
}

#[test]
fn a_burst_passes_and_a_flood_is_closed_while_others_drive_on() {
    let bridge = Bridge::start(PRACTICE);
    let (mut good, mut flooder) = (bridge.driver("good"), bridge.driver("flood"));
    (0..=3000).for_each(|n| good.send(json!({"type": "control", "brake": f64::from(n) / 3000.0})));
    // Ready-made binary frames of 60 kB, which cost neither side much, until the socket closes.
    let (frame, mut stream) =
        ([&b"\x82\xfe\xea\x60mask"[..], &[0; 60_000]].concat(), flooder.0.get_ref().try_clone().unwrap());
    let flooding = std::thread::spawn(move || (0..50_000).try_for_each(|_| stream.write_all(&frame)));
    while !flooder.next("error")["message"].as_str().unwrap().contains("too many messages") {}
    assert!(flooder.close_frame().starts_with("1008 too many messages"));
    _ = flooder.0.get_ref().shutdown(std::net::Shutdown::Both);
    assert!(flooding.join().unwrap().is_err());
    while good.next("state")["you"]["applied"]["brake"] != 1.0 {}
}

#[test]
fn lockstep_is_no_flood() {
    let bridge = Bridge::start(&format!("{PRACTICE} --lockstep --speed max --timeout 0"));
    let mut driver = bridge.driver("a");
    let first = driver.next("state")["tick"].as_u64().unwrap();
    for tick in first..first + 3000 {
        driver.send(json!({"type": "control", "tick": tick}));
        assert_eq!(driver.next("state")["tick"], tick + 1);
    }
}

#[test]
fn text_that_is_not_utf_8_is_closed_with_the_reason() {
    let bridge = Bridge::start(PRACTICE);
    let mut driver = bridge.driver("a");
    let frame = Frame::message(vec![0xff], OpCode::Data(Data::Text), true);
    driver.0.send(tungstenite::Message::Frame(frame)).unwrap();
    assert_eq!(driver.close_frame(), "1007 a text frame must be UTF-8");
}

#[test]
fn a_handshake_that_never_ends_is_cut_off() {
    let bridge = Bridge::start(PRACTICE);
    let (mut no_hello, silent, mut unfinished) = (bridge.socket(), tcp(bridge.page_port), tcp(bridge.port));
    unfinished.write_all(b"GET /session HTTP/1.1\r\nHost: loc").unwrap();
    assert_eq!(no_hello.close_frame(), "1008 no hello came within 5 seconds");
    for mut stream in [silent, unfinished] {
        assert!(stream.read_to_end(&mut Vec::new()).is_ok());
    }
}

#[test]
fn the_socket_after_the_limit_is_refused_until_one_closes() {
    // Without a host, sockets that have said hello wait for as long as it takes.
    let bridge = Bridge::start("race");
    let mut open = Vec::from_iter((0..256).map(|_| bridge.driver("a")));
    let refusal = http(bridge.port, "GET /session HTTP/1.1", "");
    assert!(refusal.starts_with("HTTP/1.1 503") && refusal.contains("this port takes 256"), "{refusal}");
    open.pop();
    assert!((0..10_000).any(|_| Client::open(bridge.port, "/session", &[]).is_ok()));
}

#[test]
fn a_broken_frame_is_closed_with_1002_in_both_games() {
    for (args, path) in [(PRACTICE, "/session"), ("tag --headless", "/")] {
        let bridge = Bridge::start(args);
        // Unmasked, with a reserved bit, with an unknown opcode, and continuing nothing.
        for frame in [&b"\x81\x02{}"[..], b"\xc1\x80mask", b"\x83\x80mask", b"\x80\x80mask"] {
            let mut client = Client::open(bridge.port, path, &[]).unwrap();
            client.0.get_mut().write_all(frame).unwrap();
            assert!(client.close_frame().starts_with("1002 that is not a valid frame"), "{frame:?}");
        }
    }
}

#[test]
fn a_head_may_have_32_kib_and_a_426_names_the_version() {
    let bridge = Bridge::start(PRACTICE);
    let ask = |size| {
        http(bridge.port, &format!("GET /session HTTP/1.1\r\nHost: a\r\nCookie: {}", "c".repeat(size)), "")
    };
    let refusal = ask(32_000);
    assert!(
        refusal.starts_with("HTTP/1.1 426") && refusal.contains("sec-websocket-version: 13"),
        "{refusal}"
    );
    assert!(ask(32_768).starts_with("HTTP/1.1 431"));
}
