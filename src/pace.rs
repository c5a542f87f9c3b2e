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
    /// A pause stops every time limit too.
    pub paused: bool,
}

pub const MIN_SPEED: f64 = 0.01;

impl Default for Pace {
    fn default() -> Self {
        Self { speed: 1.0, lockstep: false, timeout_ms: Some(5000.0), paused: false }
    }
}

/// The least time between a page's frames. Unless ticks are far apart, it gets no more than a display shows.
pub(crate) fn frame_interval_ms(speed: f64, paused: bool) -> f64 {
    if speed > 1.0 || paused { 16.0 } else { 0.0 }
}

/// Wall time without the stretches in which this program did not run, as after Ctrl-Z or a laptop's sleep.
///
/// It must be read every [`Self::BEAT_MS`], because it takes a longer gap for such a stretch.
#[derive(Clone, Copy, Debug)]
pub struct AwakeClock {
    read_at_ms: f64,
    asleep_ms: f64,
}

impl AwakeClock {
    pub const BEAT_MS: f64 = 50.0;
    const LONGEST_GAP_MS: f64 = 2.0 * Self::BEAT_MS;

    pub fn new(wall_ms: f64) -> Self {
        Self { read_at_ms: wall_ms, asleep_ms: 0.0 }
    }

    pub fn read(&mut self, wall_ms: f64) -> f64 {
        let gap_ms = wall_ms - std::mem::replace(&mut self.read_at_ms, wall_ms);
        self.asleep_ms += (gap_ms - Self::LONGEST_GAP_MS).max(0.0);
        wall_ms - self.asleep_ms
    }

    /// All the time that it has left out.
    pub fn asleep_ms(&self) -> f64 {
        self.asleep_ms
    }
}

/// Wall time without the pauses.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameClock {
    paused_for_ms: f64,
    paused_at_ms: Option<f64>,
}

impl GameClock {
    pub fn read(&mut self, wall_ms: f64, paused: bool) -> f64 {
        if paused {
            return *self.paused_at_ms.get_or_insert(wall_ms) - self.paused_for_ms;
        }
        self.paused_for_ms += self.paused_at_ms.take().map_or(0.0, |since| wall_ms - since);
        wall_ms - self.paused_for_ms
    }

    /// When it will read `game_ms`, unless it is paused.
    pub fn wall_ms(&self, game_ms: f64) -> Option<f64> {
        self.paused_at_ms.is_none().then_some(game_ms + self.paused_for_ms)
    }
}

/// Hands out the single steps that pages ask for, far enough apart for a bot to answer each.
#[derive(Clone, Debug)]
pub(crate) struct Stepper {
    taken: u64,
    next_ms: f64,
}

impl Stepper {
    const GAP_MS: f64 = 20.0;
    /// A held key asks on while lockstep waits.
    const MAX_OWED: u64 = 10;

    /// Owes none of the `asked` steps so far.
    pub fn new(asked: u64) -> Self {
        Self { taken: asked, next_ms: f64::NEG_INFINITY }
    }

    /// In wall time.
    pub fn due_ms(&self, asked: u64) -> Option<f64> {
        (asked > self.taken).then_some(self.next_ms)
    }

    pub fn take(&mut self, asked: u64, wall_ms: f64) -> bool {
        let due = self.due_ms(asked).is_some_and(|due| due <= wall_ms);
        if due {
            self.taken = (self.taken + 1).max(asked.saturating_sub(Self::MAX_OWED));
            self.next_ms = wall_ms + Self::GAP_MS;
        }
        due
    }
}

const MAX_CATCH_UP_TICKS: f64 = 5.0;

/// Absolute deadlines, so that a late timer never slows the rate.
#[derive(Clone, Debug)]
pub(crate) struct TickTimer {
    tick_ms: f64,
    last_deadline_ms: f64,
}

impl TickTimer {
    pub fn new(tick_ms: f64, now_ms: f64) -> Self {
        Self { tick_ms, last_deadline_ms: now_ms }
    }

    pub fn deadline_ms(&self, speed: f64) -> f64 {
        self.last_deadline_ms + self.tick_ms / speed
    }

    /// Forgets the time that was owed at another speed.
    pub fn restart(&mut self, now_ms: f64) {
        self.last_deadline_ms = now_ms;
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

    fn ticks_at(timer: &mut TickTimer, now_ms: f64, speed: f64) -> usize {
        std::iter::from_fn(|| timer.take(now_ms, speed).then_some(())).count()
    }

    #[test]
    fn a_suspension_counts_as_a_tenth_of_a_second() {
        let mut clock = AwakeClock::new(0.0);
        let readings = [50.0, 140.0, 10_140.0, 10_190.0].map(|wall_ms| clock.read(wall_ms));
        assert_eq!((readings, clock.asleep_ms()), ([50.0, 140.0, 240.0, 290.0], 9900.0));
    }

    #[test]
    fn late_timers_do_not_slow_the_rate() {
        let mut timer = TickTimer::new(20.0, 0.0);
        let ticks: usize = (1..=1000).map(|n| ticks_at(&mut timer, f64::from(n) * 27.0, 1.0)).sum();
        assert_eq!(ticks, 1350);
    }

    #[test]
    fn a_hiccup_catches_up_five_ticks_and_re_anchors() {
        let mut timer = TickTimer::new(20.0, 0.0);
        assert_eq!(ticks_at(&mut timer, 1007.0, 1.0), 5);
        assert_eq!(timer.deadline_ms(1.0), 1027.0);
    }

    #[test]
    fn a_coarse_timer_holds_a_high_speed() {
        let mut timer = TickTimer::new(20.0, 0.0);
        let ticks: usize = (1..=250).map(|n| ticks_at(&mut timer, f64::from(n) * 4.0, 80.0)).sum();
        assert_eq!(ticks, 4000);
    }
}
