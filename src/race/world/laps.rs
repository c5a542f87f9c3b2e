//! Counts and times one car's laps.

use serde::{Deserialize, Serialize};

use crate::race::Tick;

/// One car's lap count and lap times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LapTimer {
    laps_driven: i32,
    /// Backward crossings that the car has yet to undo.
    crossings_owed: i32,
    /// `None` on the way from the grid to the line.
    current: Option<Lap>,
    last: Option<Tick>,
    best: Option<Tick>,
    /// A car that starts at speed may reach the line faster than any lap would let it, so its first sets no record.
    starts_rolling: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Lap {
    started: Tick,
    void: bool,
    blemished: bool,
}

/// A forward crossing that does not merely undo a backward one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineCrossing {
    /// The time of the lap that it completed, unless that was void.
    pub time: Option<Tick>,
    /// Whether that lap never touched a wall.
    pub clean: bool,
}

impl Lap {
    fn starting(started: Tick) -> Self {
        Self { started, void: false, blemished: false }
    }
}

impl LapTimer {
    pub(super) fn on_the_line(tick: Tick) -> Self {
        Self { current: Some(Lap::starting(tick)), ..Self::default() }
    }

    /// For a start away from the grid. After the line, the car is in a first lap that gets no time.
    pub(super) fn away_from_grid(tick: Tick, is_after_line: bool, starts_rolling: bool) -> Self {
        let current = is_after_line.then_some(Lap { void: true, ..Lap::starting(tick) });
        Self { current, starts_rolling, ..Self::default() }
    }

    /// The wire's `lap`.
    pub fn completed(&self) -> i32 {
        self.laps_driven - self.crossings_owed
    }

    pub fn last(&self) -> Option<Tick> {
        self.last
    }

    pub fn best(&self) -> Option<Tick> {
        self.best
    }

    /// When the lap in progress began, unless the car has backed over the line since.
    pub fn started(&self) -> Option<Tick> {
        self.current.filter(|_| self.crossings_owed == 0).map(|lap| lap.started)
    }

    /// Whole laps since the start of lap 1; -1 on the grid.
    pub(super) fn position(&self) -> i32 {
        self.completed() - i32::from(self.current.is_none())
    }

    /// The lap in progress counts toward the distance but gets no time.
    pub(super) fn void(&mut self) {
        self.current.iter_mut().for_each(|lap| lap.void = true);
    }

    /// The lap in progress gets a time but is no record.
    pub(super) fn blemish(&mut self) {
        self.current.iter_mut().for_each(|lap| lap.blemished = true);
    }

    /// A car that starts a race on the line starts its clock at the green flag.
    pub(super) fn hold_clock(&mut self, tick: Tick) {
        self.current.iter_mut().for_each(|lap| lap.started = tick);
    }

    pub(super) fn advance(
        &mut self,
        from_s: f64,
        to_s: f64,
        length: f64,
        tick: Tick,
    ) -> Option<LineCrossing> {
        if to_s - from_s > length / 2.0 {
            self.crossings_owed += 1;
        }
        if from_s - to_s <= length / 2.0 {
            return None;
        }
        if self.crossings_owed > 0 {
            self.crossings_owed -= 1;
            return None;
        }
        let Some(lap) = self.current.replace(Lap::starting(tick)) else {
            self.current = Some(Lap { blemished: self.starts_rolling, ..Lap::starting(tick) });
            return Some(LineCrossing { time: None, clean: false });
        };
        self.laps_driven += 1;
        let time = (!lap.void).then_some(tick - lap.started);
        self.last = time.or(self.last);
        self.best = self.best.into_iter().chain(time).min();
        Some(LineCrossing { time, clean: !lap.void && !lap.blemished })
    }
}
