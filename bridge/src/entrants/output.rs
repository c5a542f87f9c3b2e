//! What a program prints: its start and its end, within a limit.

use std::collections::VecDeque;
use std::io::{PipeReader, Read};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

/// Of the start, and as many of the end.
const KEPT_BYTES: usize = 32 << 10;
/// After each of these, the reader rests, so that a flood cannot take a whole core.
const BYTES_PER_REST: u64 = 64 << 10;
const REST: Duration = Duration::from_millis(2);

/// A program's printed text, which a thread collects while the program runs.
pub struct Output {
    kept: Arc<Mutex<Kept>>,
    reader: JoinHandle<()>,
}

#[derive(Default)]
struct Kept {
    start: Vec<u8>,
    end: VecDeque<u8>,
    total: u64,
}

impl Output {
    pub fn read(mut pipe: PipeReader) -> Self {
        let kept = Arc::new(Mutex::new(Kept::default()));
        let (shared, mut buffer) = (kept.clone(), vec![0; BYTES_PER_REST as usize]);
        let reader = std::thread::spawn(move || {
            let mut unrested = 0;
            // A process that has escaped its group can hold the pipe open for ever.
            while let (Ok(count @ 1..), 2) = (pipe.read(&mut buffer), Arc::strong_count(&shared)) {
                shared.lock().expect("no holder panics").add(&buffer[..count]);
                unrested += count as u64;
                if unrested >= BYTES_PER_REST {
                    unrested = 0;
                    std::thread::sleep(REST);
                }
            }
        });
        Self { kept, reader }
    }

    /// Whether every process that could print has ended.
    pub fn is_complete(&self) -> bool {
        self.reader.is_finished()
    }

    pub fn text(&self) -> String {
        self.kept.lock().expect("no holder panics").text()
    }
}

impl Kept {
    fn add(&mut self, bytes: &[u8]) {
        let (start, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.start.len()));
        self.start.extend(start);
        self.end.extend(rest);
        self.end.drain(..self.end.len().saturating_sub(KEPT_BYTES));
        self.total += bytes.len() as u64;
    }

    fn text(&self) -> String {
        let lost = self.total - (self.start.len() + self.end.len()) as u64;
        let gap = if lost > 0 { format!("\n[{lost} bytes are left out]\n") } else { String::new() };
        let bytes = Vec::from_iter(self.start.iter().chain(gap.as_bytes()).chain(&self.end).copied());
        String::from_utf8_lossy(&bytes).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_output_is_whole_and_a_flood_keeps_both_its_ends() {
        let mut kept = Kept::default();
        ["first", &"x".repeat(KEPT_BYTES)].iter().for_each(|part| kept.add(part.as_bytes()));
        assert_eq!(kept.text().len(), 5 + KEPT_BYTES);
        [&"x".repeat(10 * KEPT_BYTES), "last"].iter().for_each(|part| kept.add(part.as_bytes()));
        assert_eq!(
            kept.text().replace('x', ""),
            format!("first\n[{} bytes are left out]\nlast", 9 * KEPT_BYTES + 9)
        );
    }
}
