//! What becomes of a car whose driver has dropped: when it is a ghost, whether it starts, and when it is removed.

use super::lifecycle::Session;
use super::rules_version::RulesVersion;
use super::{DriverKind, Venue};
use crate::race::world::Status;
use crate::race::{CarId, TICK_RATE_HZ, Tick};

const GHOST_AFTER_DROP: Tick = 3 * TICK_RATE_HZ;
const REMOVE_AFTER_DROP: Tick = 30 * TICK_RATE_HZ;

impl Venue {
    fn sidelines_dropped_cars(&self) -> bool {
        self.rules_version >= RulesVersion::DROPPED_CARS_SIDELINED
    }

    pub(super) fn ghost_absent_cars(&mut self) {
        let (next_tick, sidelines) = (self.tick() + 1, self.sidelines_dropped_cars());
        for (index, seat) in self.seats.iter().enumerate() {
            let stays_absent = sidelines && self.world.cars()[index].is_absent();
            let absent = (seat.dropped_at())
                .is_some_and(|since| stays_absent || next_tick - since >= GHOST_AFTER_DROP);
            self.world.set_absent(seat.car, absent);
            if sidelines && matches!(self.session, Session::Countdown { .. }) {
                let status = if seat.dropped_at().is_some() { Status::Late } else { Status::Racing };
                self.world.set_status(seat.car, status);
            }
        }
    }

    /// A driver with the name of a dropped car is that program run again, and should not meet its old car.
    pub(super) fn ghost_dropped_cars_named(&mut self, name: &str) {
        if self.sidelines_dropped_cars() {
            for car in Vec::from_iter(self.dropped_cars_named(name)) {
                self.world.set_absent(car, true);
            }
        }
    }

    /// A car that missed the start joins the race when its driver returns.
    pub(super) fn admit_to_race(&mut self, car: CarId) {
        if let Session::Racing(race) = &mut self.session
            && race.admit(car)
        {
            self.world.set_status(car, Status::Racing);
        }
    }

    pub(super) fn remove_expired_cars(&mut self) {
        while let Some((since, car)) = self.longest_dropped()
            && self.tick() - since >= REMOVE_AFTER_DROP
        {
            self.remove_seat(car);
            let waiting = self
                .seats
                .iter()
                .find(|seat| matches!(seat.kind(), DriverKind::Connected | DriverKind::Person { .. }));
            waiting.map(|seat| seat.car).into_iter().for_each(|car| self.cut_demonstration_short(car));
        }
    }

    /// Oldest first.
    pub(super) fn dropped_cars_named(&self, name: &str) -> impl Iterator<Item = CarId> {
        let named = self.seats.iter().filter(move |seat| *seat.name == *name);
        named.filter(|seat| seat.dropped_at().is_some()).map(|seat| seat.car)
    }

    fn longest_dropped(&self) -> Option<(Tick, CarId)> {
        self.seats.iter().filter_map(|seat| Some((seat.dropped_at()?, seat.car))).min()
    }
}
