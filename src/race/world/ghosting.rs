//! When a car is transparent, and when it turns solid again.

use super::{Car, Status, World};
use crate::race::settings::Mode;
use crate::race::ticks;
use crate::race::track::Slot;

impl World {
    pub(super) fn detect_stalls(&mut self) {
        for car in &mut self.cars {
            let slow = car.status == Status::Racing && car.body.speed < self.rules.stall_speed;
            car.slow_ticks = if slow { car.slow_ticks + 1 } else { 0 };
            car.stalled = slow && car.slow_ticks >= ticks(self.rules.stall_seconds);
        }
    }

    pub(super) fn update_ghosts(&mut self) {
        for car in &mut self.cars {
            car.ghosted |= car.must_be_ghost(self.mode);
        }
        for index in 0..self.cars.len() {
            let car = &self.cars[index];
            if car.ghosted && !car.must_be_ghost(self.mode) {
                let space = Slot { body: car.body, place: car.place };
                let blocked =
                    self.cars.iter().any(|other| !other.ghosted && other.overlaps(&space, &self.track));
                self.cars[index].ghosted = blocked;
            }
        }
    }
}

impl Car {
    fn must_be_ghost(&self, mode: Mode) -> bool {
        let solid_status = matches!(self.status, Status::Practice | Status::Racing);
        mode == Mode::Sprint || self.absent || self.stalled || !solid_status
    }
}
