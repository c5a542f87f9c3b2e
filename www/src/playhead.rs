//! Plays frames back a moment behind their arrival, so that motion is smooth at any display rate.

use std::collections::VecDeque;

const KEPT_FRAMES: usize = 24;
const DELAY_FRAMES: f64 = 1.5;
/// How quickly the playhead gives up a lead or a lag.
const CORRECTION_MS: f64 = 200.0;
/// After a longer silence, the old frames say nothing about the rate.
const PAUSE_MS: f64 = 2500.0;

struct Arrival<T> {
    frame: T,
    tick: f64,
    at_ms: f64,
}

/// The latest frames, and the moment between them that is on screen.
pub struct Playhead<T> {
    frames: VecDeque<Arrival<T>>,
    tick: f64,
    moved_at_ms: f64,
}

impl<T> Default for Playhead<T> {
    fn default() -> Self {
        Self { frames: VecDeque::new(), tick: 0.0, moved_at_ms: 0.0 }
    }
}

impl<T> Playhead<T> {
    pub fn push(&mut self, frame: T, tick: u64, at_ms: f64) {
        let tick = tick as f64;
        if self.frames.back().is_some_and(|last| tick <= last.tick || at_ms - last.at_ms > PAUSE_MS) {
            self.frames.clear();
        }
        if self.frames.len() == KEPT_FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(Arrival { frame, tick, at_ms });
    }

    pub fn newest(&self) -> Option<&T> {
        self.frames.back().map(|arrival| &arrival.frame)
    }

    pub fn advance(&mut self, now_ms: f64) {
        let elapsed_ms = (now_ms - std::mem::replace(&mut self.moved_at_ms, now_ms)).max(0.0);
        let (Some(first), Some(last)) = (self.frames.front(), self.frames.back()) else { return };
        let ticks_per_ms = (last.tick - first.tick) / (last.at_ms - first.at_ms).max(1.0);
        let ticks_per_frame = (last.tick - first.tick) / (self.frames.len() - 1).max(1) as f64;
        let wanted = last.tick - DELAY_FRAMES * ticks_per_frame + (now_ms - last.at_ms) * ticks_per_ms;
        let coasted = self.tick + elapsed_ms * ticks_per_ms;
        let corrected = coasted + (wanted - coasted) * (elapsed_ms / CORRECTION_MS).min(1.0);
        self.tick = corrected.max(self.tick).clamp(first.tick, last.tick);
    }

    /// The frames on either side of the playhead, and its share of the way between them.
    pub fn between(&self) -> Option<(&T, &T, f64)> {
        let after = self.frames.iter().position(|arrival| arrival.tick >= self.tick)?;
        let (from, to) = (&self.frames[after.saturating_sub(1)], &self.frames[after]);
        Some((&from.frame, &to.frame, ((self.tick - from.tick) / (to.tick - from.tick).max(1.0)).max(0.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jittery_frames_at_50_hz_play_evenly_at_144() {
        let (mut playhead, mut next, mut shown) = (Playhead::default(), 0, Vec::new());
        for now_ms in (0..1000).map(|n| f64::from(n) * 1000.0 / 144.0) {
            let arrival_ms = next as f64 * 20.0 + (next * 7 % 5) as f64;
            if arrival_ms <= now_ms {
                playhead.push(next as f64, next, arrival_ms);
                next += 1;
            }
            playhead.advance(now_ms);
            shown.extend(playhead.between().map(|(from, to, share)| from + (to - from) * share));
        }
        for pair in shown[200..].windows(2) {
            assert!(((pair[1] - pair[0]) * 144.0 / 50.0 - 1.0).abs() < 0.05, "{pair:?}");
        }
    }
}
