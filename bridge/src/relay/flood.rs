//! Tells a flood from a fast driver, by counting messages against the states sent.

use crate::awake::Reading;

/// A bot may send controls on a timer of its own, whatever the game is doing.
pub const BOT_MESSAGES_PER_SECOND: f64 = 2000.0;
pub const PAGE_MESSAGES_PER_SECOND: f64 = 100.0;
/// So many seconds' worth may arrive at once, as after a hiccup of the network.
const BURST_SECONDS: f64 = 2.0;
const EXTRA_PER_STATE: f64 = 4.0;
/// A control and a drawing.
const ANSWERS_PER_STATE: f64 = 2.0;
/// A driver that wakes from a pause answers every state that its own buffers held.
const MAX_ANSWERS_DUE: f64 = 20_000.0;
/// A message counts once more for each of these.
const BYTES_PER_MESSAGE: usize = 4096;

pub const REFUSAL: &str =
    "too many messages: a bot may send 2,000 a second, besides its answers to states and ticks";

/// How many more messages one socket may send.
pub struct FloodMeter {
    per_second: f64,
    answers_due: f64,
    /// What it may have sent while this process was suspended, all of which arrives at once.
    unread: f64,
    extra: f64,
    refilled_at: Reading,
}

impl FloodMeter {
    pub fn new(per_second: f64, clock: Reading) -> Self {
        Self {
            per_second,
            answers_due: 0.0,
            unread: 0.0,
            extra: BURST_SECONDS * per_second,
            refilled_at: clock,
        }
    }

    pub fn state_sent(&mut self) {
        self.answers_due = (self.answers_due + ANSWERS_PER_STATE).min(MAX_ANSWERS_DUE);
        self.refill(EXTRA_PER_STATE);
    }

    pub fn admits(&mut self, bytes: usize, clock: Reading) -> bool {
        let last = std::mem::replace(&mut self.refilled_at, clock);
        self.refill((clock.now - last.now).as_secs_f64() * self.per_second);
        self.unread += (clock.asleep - last.asleep).as_secs_f64() * self.per_second;
        let weight = (1 + bytes / BYTES_PER_MESSAGE) as f64;
        let answers = self.answers_due.min(1.0);
        let unread = self.unread.min(weight - answers);
        self.answers_due -= answers;
        self.unread -= unread;
        self.extra -= weight - answers - unread;
        self.extra >= 0.0
    }

    fn refill(&mut self, messages: f64) {
        self.extra = (self.extra + messages).min(BURST_SECONDS * self.per_second);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::awake;

    fn admitted(meter: &mut FloodMeter, bytes: usize, now: Reading) -> usize {
        (0..100_000).take_while(|_| meter.admits(bytes, now)).count()
    }

    #[test]
    fn a_burst_passes_and_large_messages_use_it_up_sooner() {
        let now = awake::read();
        assert_eq!(admitted(&mut FloodMeter::new(BOT_MESSAGES_PER_SECOND, now), 80, now), 4000);
        assert_eq!(admitted(&mut FloodMeter::new(BOT_MESSAGES_PER_SECOND, now), 65_000, now), 250);
    }

    #[test]
    fn two_thousand_a_second_pass_for_ever_with_no_state_and_more_do_not() {
        let start = awake::read();
        let lasts_ten_minutes = |per_second: u32| {
            let mut meter = FloodMeter::new(BOT_MESSAGES_PER_SECOND, start);
            let at =
                |count| Reading { now: start.now + Duration::from_secs(1) * count / per_second, ..start };
            (0..600 * per_second).all(|count| meter.admits(80, at(count)))
        };
        assert_eq!([2000, 2100].map(lasts_ten_minutes), [true, false]);
    }

    #[test]
    fn what_was_sent_during_our_suspension_may_arrive_at_once() {
        let now = awake::read();
        let woken = Reading { asleep: now.asleep + Duration::from_secs(10), ..now };
        assert_eq!(admitted(&mut FloodMeter::new(BOT_MESSAGES_PER_SECOND, now), 80, woken), 24_000);
    }

    #[test]
    fn lockstep_may_go_at_any_speed() {
        let now = awake::read();
        let mut meter = FloodMeter::new(BOT_MESSAGES_PER_SECOND, now);
        for _ in 0..100_000 {
            meter.state_sent();
            assert!(meter.admits(80, now) && meter.admits(80, now));
        }
    }

    #[test]
    fn a_backlog_of_states_may_be_answered_at_once() {
        let now = awake::read();
        let mut meter = FloodMeter::new(BOT_MESSAGES_PER_SECOND, now);
        (0..3000).for_each(|_| meter.state_sent());
        assert_eq!(admitted(&mut meter, 80, now), 10_000);
    }
}
