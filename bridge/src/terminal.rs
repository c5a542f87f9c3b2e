//! Lines for the person at the terminal.

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

const MAX_UNWRITTEN_LINES: usize = 4096;

/// Writes from a thread of its own, so that a paused terminal cannot stop the race.
pub fn open() -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(MAX_UNWRITTEN_LINES).finish(std::io::stdout());
    tracing_subscriber::fmt().with_writer(writer).without_time().with_level(false).with_target(false).init();
    guard
}

pub fn say(line: &str) {
    tracing::info!("{}", printable(line));
}

/// Escapes whatever could move the cursor, start a line or reverse the text after it.
pub fn printable(text: &str) -> String {
    let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
