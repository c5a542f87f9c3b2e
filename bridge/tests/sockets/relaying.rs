//! The test plays the hosting page, so that it decides exactly what is sent.

use botyard_core::link::{Batch, Checkpoint, Class, ConnId, FailedOn, FromPage, Inbound, ToPage};
use serde_json::json;
use tungstenite::protocol::CloseFrame;

use crate::support::*;

fn checkpoint(page: &mut Client) -> Checkpoint {
    page.link_message(|message| if let ToPage::Host(checkpoint) = message { Some(checkpoint) } else { None })
}

fn next_text(page: &mut Client) -> (ConnId, String) {
    page.link_message(|it| {
        if let ToPage::Inbound(Inbound::Text { conn, text }) = it { Some((conn, text)) } else { None }
    })
}

/// A state of 20 KB and an event.
fn send_tick(page: &mut Client, to: &[ConnId], tick: u64) {
    let mut batch = Batch::default();
    let state = json!({"type": "state", "tick": tick, "filler": " ".repeat(20_000)});
    for (class, message) in
        [(Class::Newest, state), (Class::Reliable, json!({"type": "event", "tick": tick}))]
    {
        batch.send(to.into(), class, |out| out.extend(message.to_string().bytes()));
    }
    page.send_on_link(&FromPage::Batch(batch));
}

/// Runs ticks while one driver reads each and the other none, and returns the other.
fn outrun_a_reader(bridge: &Bridge, ticks: u64) -> Client {
    let mut page = bridge.page();
    let (slow, mut prompt) = (bridge.driver("slow"), bridge.driver("prompt"));
    let both = [next_text(&mut page).0, next_text(&mut page).0];
    for tick in 0..ticks {
        send_tick(&mut page, &both, tick);
        assert_eq!(prompt.next("state")["tick"], tick);
    }
    slow
}

#[test]
fn a_driver_waits_for_a_page_and_the_terminal_says_why() {
    let bridge = Bridge::start("race");
    let _driver = bridge.driver("early");
    bridge.says("the simulation runs in the page");
    assert!(next_text(&mut bridge.page()).1.contains("early"));
}

#[test]
fn a_slow_reader_gets_every_event_and_the_newest_state_and_delays_nobody() {
    let bridge = Bridge::start("race");
    let mut slow = outrun_a_reader(&bridge, 1000);
    let (mut states, mut events) = (Vec::new(), Vec::new());
    while events.len() < 1000 {
        let message: serde_json::Value = serde_json::from_slice(&slow.0.read().unwrap().into_data()).unwrap();
        let tick = message["tick"].as_u64().unwrap();
        (if message["type"] == "state" { &mut states } else { &mut events }).push(tick);
    }
    assert_eq!(events, Vec::from_iter(0..1000));
    assert!(states.len() < 500 && states.is_sorted() && states.last() == Some(&999), "{states:?}");
}

#[test]
fn a_reader_past_the_bound_is_closed_with_the_reason() {
    let bridge = Bridge::start("race");
    assert!(outrun_a_reader(&bridge, 4600).close_frame().starts_with("1008 too many unread messages"));
}

#[test]
fn the_next_host_gets_the_checkpoint_and_what_the_last_did_not_acknowledge() {
    let bridge = Bridge::start("race");
    let mut first = bridge.page();
    checkpoint(&mut first);
    let (mut driver, mut taken) = (bridge.driver("a"), 0);
    first.link_message(|message| {
        taken += usize::from(matches!(message, ToPage::Inbound(_)));
        matches!(message, ToPage::Inbound(Inbound::Text { .. })).then_some(())
    });
    driver.send(json!("unacknowledged"));
    next_text(&mut first);
    let batch = Batch { acknowledged: taken, snapshot: Some(b"saved".to_vec().into()), ..Batch::default() };
    first.send_on_link(&FromPage::Batch(batch.clone()));

    // A page that does not host has no say.
    let mut second = bridge.page();
    second.send_on_link(&FromPage::Batch(Batch { snapshot: Some(b"forged".to_vec().into()), ..batch }));
    second.send_on_link(&FromPage::Command(vec![].into()));
    first.link_message(|message| matches!(message, ToPage::Inbound(Inbound::Command { .. })).then_some(()));
    drop(first);
    assert_eq!(checkpoint(&mut second).snapshot(), b"saved");
    assert_eq!(next_text(&mut second).1, "\"unacknowledged\"");
}

/// Takes messages as a host would, and fails on the first that `is_fatal` picks.
fn fail_on(mut page: Client, is_fatal: impl Fn(&Inbound) -> bool) {
    let mut taken = 0;
    page.link_message(|message| {
        let ToPage::Inbound(inbound) = message else { return None };
        taken += 1;
        is_fatal(&inbound).then_some(())
    });
    let (code, data) = FailedOn { index: taken - 1 }.to_close_frame();
    page.0.close(Some(CloseFrame { code: code.into(), reason: data.into() })).unwrap();
    while page.0.read().is_ok() {}
}

#[test]
fn a_message_that_a_host_fails_on_is_dropped_and_its_sender_is_told() {
    let bridge = Bridge::start("race");
    let (first, mut driver) = (bridge.page(), bridge.socket());
    ["before", "fatal", "after"].into_iter().for_each(|text| driver.send(json!(text)));
    fail_on(first, |it| matches!(it, Inbound::Text { text, .. } if text == "\"fatal\""));
    assert!(driver.next("error")["message"].as_str().unwrap().contains("was dropped"));
    let mut second = bridge.page();
    assert_eq!([(); 2].map(|()| next_text(&mut second).1), ["\"before\"", "\"after\""]);
}

#[test]
fn a_page_is_told_of_its_fatal_command_and_a_bot_is_closed_if_its_arrival_is_fatal() {
    let bridge = Bridge::start("race");
    let mut first = bridge.page();
    checkpoint(&mut first);
    let mut second = bridge.page();
    second.send_on_link(&FromPage::Command(vec![1].into()));
    fail_on(first, |it| matches!(it, Inbound::Command { .. }));
    let warning = second.link_message(|it| if let ToPage::Warning(text) = it { text } else { None });
    assert!(warning.contains("was dropped"), "{warning}");

    let mut driver = bridge.socket();
    fail_on(second, |it| match it {
        Inbound::Command { .. } => panic!("the next host got the command"),
        _ => matches!(it, Inbound::BotOpened { .. }),
    });
    assert!(driver.close_frame().starts_with("1011 "));
}

#[test]
fn a_new_page_replaces_a_host_that_has_stopped_answering() {
    let bridge = Bridge::start("race");
    let mut frozen = bridge.page();
    checkpoint(&mut frozen);
    checkpoint(&mut bridge.page());
    assert!(frozen.close_frame().contains("stopped answering"));
}
