//! When ticks are due, in wall time that the host supplies.

use serde::{Deserialize, Serialize};

/// How fast a host runs its game, and whether it waits for bots.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    /// The multiple of real time; infinite for as fast as possible.
    pub speed: f64,
    /// Whether each tick waits for every connected bot.
    pub lockstep: bool,
    /// How long lockstep waits for one bot; `None` is for ever.
    pub timeout_ms: Option<f64>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { speed: 1.0, lockstep: false, timeout_ms: Some(5000.0) }
    }
}

/// The least time between a page's frames. Above real time, it gets no more than a display shows.
pub(crate) fn frame_interval_ms(speed: f64) -> f64 {
    if speed > 1.0 { 16.0 } else { 0.0 }
}

const MAX_CATCH_UP_TICKS: f64 = 5.0;

/// Absolute deadlines, so that a late timer never slows the rate.
#[derive(Clone, Debug)]
pub(crate) struct Metronome {
    tick_ms: f64,
    last_deadline_ms: f64,
}

impl Metronome {
    pub fn new(tick_ms: f64, now_ms: f64) -> Self {
        Self { tick_ms, last_deadline_ms: now_ms }
    }

    pub fn deadline_ms(&self, speed: f64) -> f64 {
        self.last_deadline_ms + self.tick_ms / speed
    }

    /// Takes one tick if it is due.
    pub fn take(&mut self, now_ms: f64, speed: f64) -> bool {
        let deadline_ms = self.deadline_ms(speed);
        if deadline_ms > now_ms {
            return false;
        }
        // Above real time the allowance stays in wall time, since timers are coarser than such ticks.
        let allowance_ms = (MAX_CATCH_UP_TICKS - 1.0) * self.tick_ms / speed.min(1.0);
        self.last_deadline_ms = deadline_ms.max(now_ms - allowance_ms);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_at(metronome: &mut Metronome, now_ms: f64, speed: f64) -> usize {
        std::iter::from_fn(|| metronome.take(now_ms, speed).then_some(())).count()
    }

    #[test]
    fn late_timers_do_not_slow_the_rate() {
        let mut metronome = Metronome::new(20.0, 0.0);
        let ticks: usize = (1..=1000).map(|n| ticks_at(&mut metronome, f64::from(n) * 27.0, 1.0)).sum();
        assert_eq!(ticks, 1350);
    }

    #[test]
    fn a_hiccup_catches_up_five_ticks_and_re_anchors() {
        let mut metronome = Metronome::new(20.0, 0.0);
        assert_eq!(ticks_at(&mut metronome, 1007.0, 1.0), 5);
        assert_eq!(metronome.deadline_ms(1.0), 1027.0);
    }

    #[test]
    fn a_coarse_timer_holds_a_high_speed() {
        let mut metronome = Metronome::new(20.0, 0.0);
        let ticks: usize = (1..=250).map(|n| ticks_at(&mut metronome, f64::from(n) * 4.0, 80.0)).sum();
        assert_eq!(ticks, 4000);
    }
}
