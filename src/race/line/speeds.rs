//! The fastest speeds of a point mass on a path, and what each bend and each metre of the path costs it.

use super::path::{Path, around};
use crate::race::car::CAR;

/// What holds the speed down at a station.
#[derive(Clone, Copy, PartialEq)]
enum Limit {
    Bend,
    TopSpeed,
    Accelerating,
    Braking,
}

/// The speeds on a path, within a friction circle of radius `grip`.
pub struct Profile<'a> {
    path: &'a Path,
    grip: f64,
    /// Each station's speed squared, and its limit.
    stations: Vec<(f64, Limit)>,
}

/// For each station, the seconds that the lap gains for a unit of curvature squared, and for a metre of length.
pub struct Costs {
    pub bending: Vec<f64>,
    pub length: Vec<f64>,
}

impl<'a> Profile<'a> {
    pub fn of(path: &'a Path, grip: f64) -> Self {
        let alone = |curvature: &f64| match grip / curvature.abs() {
            squared if squared < CAR.v_max * CAR.v_max => (squared, Limit::Bend),
            _ => (CAR.v_max * CAR.v_max, Limit::TopSpeed),
        };
        let mut profile = Self { path, grip, stations: path.curvatures.iter().map(alone).collect() };
        for limit in [Limit::Accelerating, Limit::Braking] {
            for (from, to, step) in profile.sweep(limit) {
                let squared = profile.stations[from].0;
                let reached =
                    (squared + 2.0 * step * profile.gain((from, to, step), limit)).max(squared / 2.0);
                if reached < profile.stations[to].0 {
                    profile.stations[to] = (reached, limit);
                }
            }
        }
        profile
    }

    pub fn speeds(&self) -> Vec<f64> {
        self.stations.iter().map(|(squared, _)| squared.sqrt()).collect()
    }

    pub fn lap_time(&self) -> f64 {
        let (speeds, steps) = (self.speeds(), self.path.steps.iter().enumerate());
        steps.map(|(i, step)| 2.0 * step / (speeds[i] + speeds[around(i, speeds.len())[2]])).sum()
    }

    /// Speed at a station saves time. That worth is handed back along each spell of accelerating or braking, and
    /// the bends on the way take their share of it.
    pub fn costs(&self) -> Costs {
        let (speeds, count) = (self.speeds(), self.stations.len());
        let mut worth =
            Vec::from_iter((0..count).map(|i| self.path.steps[i] / (2.0 * libm::pow(speeds[i], 3.0))));
        let (mut taken, mut length) = (vec![0.0; count], Vec::from_iter(speeds.iter().map(|it| 1.0 / it)));
        for limit in [Limit::Braking, Limit::Accelerating] {
            for (from, to, step) in self.sweep(limit).rev().filter(|&(_, to, _)| self.stations[to].1 == limit)
            {
                let (handed, curvature) = (std::mem::take(&mut worth[to]), self.path.curvatures[from].abs());
                let (sideways, spare) = (self.stations[from].0 * curvature, self.spare(from));
                // The pedals' limit is rounded off, so that a bend starts to cost before the tyres are the limit.
                let pressed =
                    libm::pow(sideways / self.grip, if limit == Limit::Braking { 2.0 } else { 8.0 });
                let share = (2.0 * step * pressed * sideways * curvature / spare.max(1e-9)).min(1.0);
                taken[from] += handed * share;
                worth[from] += handed * (1.0 - share);
                length[if limit == Limit::Braking { to } else { from }] -=
                    handed * 2.0 * self.gain((from, to, step), limit);
            }
        }
        let bending = |i: usize| {
            let (squared, limit) = self.stations[i];
            let taken = taken[i] + if limit == Limit::Bend { worth[i] } else { 0.0 };
            taken * squared / (2.0 * self.path.curvatures[i] * self.path.curvatures[i]).max(1e-12)
        };
        Costs { bending: (0..count).map(bending).collect(), length }
    }

    /// Each station, the one whose speed it limits, and the metres between them. Twice round, to cross the line.
    fn sweep(&self, limit: Limit) -> impl DoubleEndedIterator<Item = (usize, usize, f64)> + use<'a> {
        let (steps, count) = (&self.path.steps, self.stations.len());
        (0..count).chain(0..count).map(move |n| {
            let i = if limit == Limit::Braking { count - 1 - n } else { n };
            let next = around(i, count)[2];
            if limit == Limit::Braking { (next, i, steps[i]) } else { (i, next, steps[i]) }
        })
    }

    /// What the bend leaves of the grip.
    fn spare(&self, station: usize) -> f64 {
        let sideways = self.stations[station].0 * self.path.curvatures[station];
        (self.grip * self.grip - sideways * sideways).max(0.0).sqrt()
    }

    /// The most acceleration, or the most deceleration, that keeps both ends of a step within the circle.
    fn gain(&self, (from, to, step): (usize, usize, f64), limit: Limit) -> f64 {
        let (squared, drag) = (self.stations[from].0, CAR.c_drag * self.stations[from].0.sqrt());
        let (pedal, drag) = if limit == Limit::Braking { (CAR.b_max, drag) } else { (CAR.a_max, -drag) };
        // At the far end the sideways acceleration is `coasting + rise * push`, which makes a quadratic of the push.
        let curvature = self.path.curvatures[to].abs();
        let (coasting, rise) = ((squared + 2.0 * step * drag) * curvature, 2.0 * step * curvature);
        let square = 1.0 + rise * rise;
        let far = ((square * self.grip * self.grip - coasting * coasting).max(0.0).sqrt() - coasting * rise)
            / square;
        pedal.min(self.spare(from)).min(far.max(0.0)) + drag
    }
}
