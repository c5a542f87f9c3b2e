//! Lines for the person at the terminal.

use std::io::Write;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const MAX_UNWRITTEN_LINES: usize = 4096;
const LAST_LINES_LIMIT: Duration = Duration::from_millis(500);

static UNWRITTEN: Mutex<Option<SyncSender<String>>> = Mutex::new(None);

/// While this lives, [`say`] writes from a thread of its own, so that a terminal that is not read holds nothing up.
pub struct Commentary {
    written: Receiver<()>,
}

pub fn open() -> Commentary {
    let ((sender, lines), (done, written)) = (sync_channel::<String>(MAX_UNWRITTEN_LINES), channel());
    *UNWRITTEN.lock().expect("no holder panics") = Some(sender);
    std::thread::spawn(move || {
        lines.iter().for_each(|line| print(&line));
        done.send(())
    });
    Commentary { written }
}

impl Drop for Commentary {
    fn drop(&mut self) {
        UNWRITTEN.lock().expect("no holder panics").take();
        _ = self.written.recv_timeout(LAST_LINES_LIMIT);
    }
}

/// While a game is hosted. The line is dropped if too many are waiting.
pub fn say(line: &str) {
    if let Some(sender) = &*UNWRITTEN.lock().expect("no holder panics") {
        _ = sender.try_send(line.into());
    }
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
