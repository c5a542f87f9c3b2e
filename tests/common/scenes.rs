//! Plays a lesson's scene.

use botyard_core::link::Inbound;
use botyard_core::scene::{Grade, Scene, Staging};
use serde_json::{Value, json};

/// `answer` is given each message to a bot, with the bot's index in the cast.
pub fn graded<H: Staging>(
    setup: Value,
    cast: &[&str],
    mut answer: impl FnMut(usize, &Value) -> Option<Value>,
) -> Grade {
    let (mut host, examiner) = H::stage(&Scene::new(&setup.to_string(), cast), 0.0).unwrap();
    let mut examiner = examiner.unwrap();
    for step in 0..100_000 {
        let Some(batch) = host.poll(f64::from(step) * 20.0) else { continue };
        let grade = examiner(&host);
        if grade.passed.is_some() {
            return grade;
        }
        for (item, bot) in batch.items.iter().flat_map(|item| (0..cast.len()).map(move |bot| (item, bot))) {
            let conn = Scene::conn(bot);
            let message = batch.message(item).filter(|_| item.to.contains(&conn));
            if let Some(reply) = message.and_then(|it| answer(bot, &serde_json::from_slice(&it).unwrap())) {
                host.handle_local(Inbound::Text { conn, text: reply.to_string() });
            }
        }
    }
    panic!("there was no verdict");
}

/// The verdict, and the state of each aim.
pub fn verdict(grade: &Grade) -> Value {
    json!([grade.passed, Vec::from_iter(grade.aims.iter().map(|aim| aim.state))])
}

#[track_caller]
pub fn assert_scene_refused<H: Staging>(setup: Value, cast: &[&str], cause: &str) {
    let refusal = H::stage(&Scene::new(&setup.to_string(), cast), 0.0).err().unwrap_or_default();
    assert!(refusal.contains(cause), "{setup}: {refusal}");
}
