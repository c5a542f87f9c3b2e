//! One lap lifted from a timeline, to race against and to compare by distance.

use std::sync::Arc;

use super::track::Track;
use super::venue::RacePlayback;
use super::{CarId, DT_S, Tick};
use crate::math::{Vec2, wrap_angle};
use crate::replay::Timeline;

/// One car's lap, tick by tick.
#[derive(Clone, Debug)]
pub struct LapTrace {
    pub track: Arc<Track>,
    /// One for each tick, from the crossing that began the lap to the one that ended it.
    samples: Vec<Sample>,
}

/// One tick of a [`LapTrace`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// Since the lap began.
    pub time_s: f64,
    /// The farthest that the car has been since the line, so it never falls.
    pub distance: f64,
    pub pos: Vec2,
    pub heading: f64,
    pub speed: f64,
    pub d: f64,
}

impl LapTrace {
    /// The lap of `ticks` that a car ended at tick `end`, if all of it is on the timeline.
    pub fn from_timeline(
        timeline: &Timeline<RacePlayback>,
        car: CarId,
        end: Tick,
        ticks: Tick,
    ) -> Option<Self> {
        let track = timeline.head().venue().world().track().clone();
        let (mut samples, mut driven) = (Vec::<Sample>::new(), 0.0);
        timeline.walk(end.checked_sub(ticks)?, end, |state| {
            let Some(you) = state.venue().seat(car).map(|seat| seat.you()) else { return };
            driven += track.ahead(driven, you.s);
            let distance = samples.last().map_or(driven, |last| last.distance.max(driven));
            let time_s = samples.len() as f64 * DT_S;
            samples.push(Sample {
                time_s,
                distance,
                pos: you.pos,
                heading: you.heading,
                speed: you.speed,
                d: you.d,
            });
        });
        (ticks > 0 && samples.len() as Tick == ticks + 1).then_some(Self { track, samples })
    }

    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// `None` once the lap is over.
    pub fn at_time(&self, time_s: f64) -> Option<Sample> {
        let tick = (time_s / DT_S).max(0.0);
        Some(self.samples.get(tick as usize)?.toward(self.samples.get(tick as usize + 1)?, tick.fract()))
    }

    /// When the car first got this far.
    pub fn at_distance(&self, distance: f64) -> Sample {
        let next = self
            .samples
            .partition_point(|sample| sample.distance < distance)
            .clamp(1, self.samples.len() - 1);
        let (from, to) = (&self.samples[next - 1], &self.samples[next]);
        from.toward(
            to,
            ((distance - from.distance) / (to.distance - from.distance).max(1e-9)).clamp(0.0, 1.0),
        )
    }

    /// The seconds by which a car at `s`, this many ticks into its lap, is behind this one.
    pub fn gap_s(&self, s: f64, lap_ticks: Tick) -> f64 {
        lap_ticks as f64 * DT_S - self.at_distance(s).time_s
    }
}

impl Sample {
    fn toward(&self, next: &Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Self {
            time_s: mix(self.time_s, next.time_s),
            distance: mix(self.distance, next.distance),
            pos: self.pos.lerp(next.pos, share),
            heading: self.heading + wrap_angle(next.heading - self.heading) * share,
            speed: mix(self.speed, next.speed),
            d: mix(self.d, next.d),
        }
    }
}
