//! Tells a flood from a fast driver, by counting messages against the states sent.

use std::time::Instant;

const BURST: f64 = 200.0;
const EXTRA_PER_STATE: f64 = 4.0;
const EXTRA_PER_SECOND: f64 = 100.0;
/// A control and a drawing.
const ANSWERS_PER_STATE: f64 = 2.0;
/// A driver that wakes from a pause answers every state that its own buffers held.
const MAX_ANSWERS_DUE: f64 = 20_000.0;
/// A message counts once more for each of these.
const BYTES_PER_MESSAGE: usize = 4096;

pub const REFUSAL: &str = "too many messages: send about one for each state or tick";

/// How many more messages one socket may send.
pub struct FloodMeter {
    answers_due: f64,
    extra: f64,
    refilled_at: Instant,
}

impl FloodMeter {
    pub fn new(now: Instant) -> Self {
        Self { answers_due: 0.0, extra: BURST, refilled_at: now }
    }

    pub fn state_sent(&mut self) {
        self.answers_due = (self.answers_due + ANSWERS_PER_STATE).min(MAX_ANSWERS_DUE);
        self.extra = (self.extra + EXTRA_PER_STATE).min(BURST);
    }

    pub fn admits(&mut self, bytes: usize, now: Instant) -> bool {
        let elapsed_s = (now - std::mem::replace(&mut self.refilled_at, now)).as_secs_f64();
        self.extra = (self.extra + elapsed_s * EXTRA_PER_SECOND).min(BURST);
        let answers = self.answers_due.min(1.0);
        self.answers_due -= answers;
        self.extra -= (1 + bytes / BYTES_PER_MESSAGE) as f64 - answers;
        self.extra >= 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admitted(meter: &mut FloodMeter, bytes: usize, now: Instant) -> usize {
        (0..100_000).take_while(|_| meter.admits(bytes, now)).count()
    }

    #[test]
    fn a_burst_passes_and_large_messages_use_it_up_sooner() {
        let now = Instant::now();
        assert_eq!(admitted(&mut FloodMeter::new(now), 80, now), 200);
        assert_eq!(admitted(&mut FloodMeter::new(now), 65_000, now), 12);
    }

    #[test]
    fn lockstep_may_go_at_any_speed() {
        let now = Instant::now();
        let mut meter = FloodMeter::new(now);
        for _ in 0..100_000 {
            meter.state_sent();
            assert!(meter.admits(80, now) && meter.admits(80, now));
        }
    }

    #[test]
    fn a_backlog_of_states_may_be_answered_at_once() {
        let now = Instant::now();
        let mut meter = FloodMeter::new(now);
        (0..3000).for_each(|_| meter.state_sent());
        assert_eq!(admitted(&mut meter, 80, now), 6200);
    }
}
