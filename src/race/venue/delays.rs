//! The latency lab at work: it holds controls back and drops states. It counts in ticks, so a pause changes nothing.

use super::lab::{DelayedLink, Lab};
use super::{Seat, Venue};
use crate::math::uniform;
use crate::race::car::Controls;
use crate::race::{CarId, Tick, ticks};

/// Streams of the venue's seed. The beacons' noise has the lower ones.
const JITTER_STREAM: u64 = 8;
const DROP_STREAM: u64 = 9;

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
        let drawn = if seat.conn().is_some() { self.conditions.delay() } else { 0 };
        let DelayedLink { lab, delayed, .. } = &mut seat.link;
        if lab.delay_ms + lab.jitter_ms == 0 && drawn == 0 && delayed.is_empty() {
            return self.apply_controls(index, controls, echo);
        }
        let jitter = uniform([self.settings.seed, tick, seat.car.into(), JITTER_STREAM]);
        let due =
            tick + drawn + ticks((f64::from(lab.delay_ms) + jitter * f64::from(lab.jitter_ms)) / 1000.0);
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
