//! Lines for the person at the terminal.

use std::io::Write;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

const MAX_UNWRITTEN_LINES: usize = 4096;

/// Writes from a thread of its own, so that a paused terminal cannot stop the race.
pub fn open() -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(MAX_UNWRITTEN_LINES).finish(std::io::stdout());
    tracing_subscriber::fmt().with_writer(writer).without_time().with_level(false).with_target(false).init();
    guard
}

/// While a game is hosted.
pub fn say(line: &str) {
    tracing::info!("{}", printable(line));
}

/// For a command's report. The work is done whether or not anyone still reads it.
pub fn print(line: &str) {
    _ = writeln!(std::io::stdout(), "{}", printable(line));
}

pub fn complain(line: &str) {
    _ = writeln!(std::io::stderr(), "botyard: {}", printable(line));
}

/// On standard error, and only if that is a terminal. `ending` is a template of indicatif.
pub fn progress_bar(total: usize, done: usize, ending: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:30}} {{pos}} of {{len}}: {ending}"));
    let bar = ProgressBar::new(total as u64).with_position(done as u64).with_finish(ProgressFinish::AndClear);
    bar.set_style(style.expect("the template is valid"));
    bar.reset_eta();
    bar.enable_steady_tick(Duration::from_secs(1));
    bar
}

/// Escapes whatever could move the cursor, start a line or reverse the text after it.
pub fn printable(text: &str) -> String {
    let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
