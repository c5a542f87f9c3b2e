//! Plays a lesson's lesson.

use botyard_core::lesson::{Grade, LessonHost, LessonSetup};
use botyard_core::link::Inbound;
use serde_json::{Value, json};

/// `answer` is given each message to a bot, with the bot's index among the bots.
pub fn graded<H: LessonHost>(
    setup: Value,
    bots: &[&str],
    mut answer: impl FnMut(usize, &Value) -> Option<Value>,
) -> Grade {
    let (mut host, grader) = H::start_lesson(&LessonSetup::new(&setup.to_string(), bots), 0.0).unwrap();
    let mut grader = grader.unwrap();
    for step in 0..100_000 {
        let Some(batch) = host.poll(f64::from(step) * 20.0) else { continue };
        let grade = grader(&host);
        if grade.passed.is_some() {
            return grade;
        }
        for (item, bot) in batch.items.iter().flat_map(|item| (0..bots.len()).map(move |bot| (item, bot))) {
            let conn = LessonSetup::conn(bot);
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
pub fn assert_setup_refused<H: LessonHost>(setup: Value, bots: &[&str], cause: &str) {
    let refusal = H::start_lesson(&LessonSetup::new(&setup.to_string(), bots), 0.0).err().unwrap_or_default();
    assert!(refusal.contains(cause), "{setup}: {refusal}");
}
