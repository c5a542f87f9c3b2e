//! One lap lifted from a timeline, to race against and to compare by distance.

use std::sync::Arc;

use super::line::{LinePoint, RacingLine};
use super::track::Track;
use super::venue::RacePlayback;
use super::{CarId, DT_S, Tick};
use crate::math::{Vec2, wrap_angle};
use crate::replay::Timeline;

/// A dip in speed by this much is a corner.
const CORNER_M_PER_S: f64 = 1.0;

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

    /// The lap of a point mass on the racing line.
    pub fn ideal(track: Arc<Track>, line: &RacingLine) -> Self {
        let mut driven = 0.0_f64;
        let sample = |point: &LinePoint| {
            driven += track.ahead(driven, point.s).max(0.0);
            let &LinePoint { time, pos, heading, speed, d, .. } = point;
            Sample { time_s: time, distance: driven, pos, heading, speed, d }
        };
        let points = Vec::from_iter(line.points().iter().map(sample));
        let at_tick = |tick: Tick| {
            let time_s = tick as f64 * DT_S;
            let next = points.partition_point(|point| point.time_s <= time_s).min(points.len() - 1);
            let (from, to) = (&points[next - 1], &points[next]);
            from.toward(to, (time_s - from.time_s) / (to.time_s - from.time_s))
        };
        Self { samples: (0..=(line.lap_time() / DT_S).ceil() as Tick).map(at_tick).collect(), track }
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

    /// The seconds that `other` loses to this lap in each corner, with the distance at which this lap is slowest
    /// there. A corner runs from one peak of this lap's speed to the next.
    pub fn losses_of(&self, other: &Self) -> Vec<(f64, f64)> {
        let behind = |sample: &Sample| other.at_distance(sample.distance).time_s - sample.time_s;
        let (mut losses, mut counted) = (Vec::new(), 0.0);
        let (mut slowest, mut fastest) = (&self.samples[0], &self.samples[0]);
        let mut top = fastest.speed;
        for sample in &self.samples {
            let was_corner =
                top - slowest.speed > CORNER_M_PER_S && fastest.speed - slowest.speed > CORNER_M_PER_S;
            if was_corner && sample.speed < fastest.speed - CORNER_M_PER_S {
                losses.push((slowest.distance, behind(fastest) - counted));
                (counted, top, slowest, fastest) = (behind(fastest), fastest.speed, sample, sample);
            } else if sample.speed < slowest.speed || !was_corner && sample.speed > top {
                (top, slowest, fastest) = (top.max(sample.speed), sample, sample);
            } else if sample.speed > fastest.speed {
                fastest = sample;
            }
        }
        let rest = self.samples.last().map_or(0.0, behind) - counted;
        losses.extend((top - slowest.speed > CORNER_M_PER_S).then_some((slowest.distance, rest)));
        losses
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
