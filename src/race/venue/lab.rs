//! The latency lab: delay, jitter and dropped states for one car. It counts in ticks, so a pause changes nothing.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Seat, Venue};
use crate::json::check_range;
use crate::math::uniform;
use crate::race::car::Controls;
use crate::race::{CarId, Tick, ticks};

/// Streams of the venue's seed. The beacons' noise has the lower ones.
const JITTER_STREAM: u64 = 8;
const DROP_STREAM: u64 = 9;

/// The faults that the latency lab adds to one car's connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Lab {
    /// Added to each round trip.
    pub delay_ms: u32,
    /// The most that is added to that at random.
    pub jitter_ms: u32,
    /// Of the states, which never reach the driver.
    pub drop_percent: u32,
}

impl Lab {
    pub const MOST: Self = Self { delay_ms: 1000, jitter_ms: 500, drop_percent: 95 };

    fn check(self) -> Result<(), String> {
        check_range("The delay in ms", self.delay_ms.into(), 0.0, Self::MOST.delay_ms.into())?;
        check_range("The jitter in ms", self.jitter_ms.into(), 0.0, Self::MOST.jitter_ms.into())?;
        check_range("The percentage dropped", self.drop_percent.into(), 0.0, Self::MOST.drop_percent.into())
    }
}

/// The way between one driver and its car.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct DelayedLink {
    lab: Lab,
    /// Controls on their way, each with the tick at which it arrives, and its echo.
    delayed: VecDeque<(Tick, Controls, Option<Tick>)>,
    pub missed_state: bool,
}

impl Seat {
    pub fn lab(&self) -> Lab {
        self.link.lab
    }
}

impl Venue {
    pub fn set_lab(&mut self, car: CarId, lab: Lab) -> Result<(), String> {
        lab.check()?;
        self.seat(car).ok_or("That car has left.")?;
        self.seat_mut(car).link.lab = lab;
        Ok(())
    }

    pub(super) fn send_controls(&mut self, index: usize, controls: Controls, echo: Option<Tick>) {
        let (tick, seat) = (self.tick(), &mut self.seats[index]);
        let DelayedLink { lab, delayed, .. } = &mut seat.link;
        if lab.delay_ms + lab.jitter_ms == 0 && delayed.is_empty() {
            return self.apply_controls(index, controls, echo);
        }
        let jitter = uniform([self.settings.seed, tick, seat.car.into(), JITTER_STREAM]);
        let due = tick + ticks((f64::from(lab.delay_ms) + jitter * f64::from(lab.jitter_ms)) / 1000.0);
        match delayed.back_mut() {
            // As on a socket, nothing overtakes: what arrives in the same tick replaces what came first.
            Some(last) if last.0 >= due => *last = (last.0, controls, echo.or(last.2)),
            _ => delayed.push_back((due, controls, echo)),
        }
    }

    pub(super) fn deliver_delayed_controls(&mut self) {
        for index in 0..self.seats.len() {
            while let Some(&(due, controls, echo)) = self.seats[index].link.delayed.front()
                && due <= self.tick()
            {
                self.seats[index].link.delayed.pop_front();
                self.apply_controls(index, controls, echo);
            }
        }
    }

    pub(super) fn drop_states(&mut self) {
        for Seat { car, link, .. } in &mut self.seats {
            let luck = || uniform([self.settings.seed, self.world.tick(), (*car).into(), DROP_STREAM]);
            link.missed_state = link.lab.drop_percent > 0 && luck() * 100.0 <= link.lab.drop_percent.into();
        }
    }

    pub(super) fn apply_controls(&mut self, index: usize, controls: Controls, echo: Option<Tick>) {
        let seat = &mut self.seats[index];
        self.world.set_controls(seat.car, controls);
        seat.echo = echo.or(seat.echo);
    }
}
