//! A program that was written against the names of an earlier release.
#![allow(deprecated)]

use botyard_core::draw::Easel;
use botyard_core::link::{ConnId, Doors, Greeting, Hosting, Inbound};
use botyard_core::race::feed::{Feed, Stage};
use botyard_core::race::host::Host;
use botyard_core::race::venue::RacePlayback;
use botyard_core::replay::{Playback, Tape};
use botyard_core::scene::{AimState, Examiner, Scene, Staging};

#[test]
fn a_lesson_is_staged_graded_and_paused() {
    let scene = Scene::new(r#"{"laps": 2, "goal": {"laps": 2}}"#, &["Ada"]);
    assert_eq!((scene.cast.len(), scene.pupil, Scene::conn(0)), (1, 0, ConnId(1)));
    let (mut host, examiner): (Host, Option<Examiner<Host>>) = Host::stage(&scene, 0.0).unwrap();
    assert_eq!(examiner.unwrap()(&host).aims[0].state, AimState::Open);
    let easel: &Easel = &host.venue().seats()[0].easel;
    assert_eq!(easel.plots().count(), 0);
    let tape: Tape<RacePlayback> = Tape::new(host.venue().playback());
    assert!(tape.head().easel(0).is_some());

    host.handle_local(Inbound::PageOpened { conn: ConnId(0) });
    host.pause(ConnId(0));
    let batch = host.poll(1000.0).unwrap();
    let mut feeds = batch.items.iter().filter(|item| item.to == [ConnId(0)]);
    let laps = feeds.find_map(|item| match botyard_core::link::decode(&batch.message(item)?) {
        Ok(Feed::Stage(Stage { setup, .. })) => Some(setup.laps),
        _ => None,
    });
    assert_eq!((laps, host.tick()), (Some(2), 0));
}

#[test]
fn a_greeting_has_doors() {
    let doors = Doors { port: 7350, hosts: Vec::new(), needs_key: false };
    assert_eq!(Greeting { conn: ConnId(0), doors, trusted: true, headless: false }.doors.port, 7350);
}
