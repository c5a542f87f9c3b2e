//! A race that goes another way from a recorded tick on. It has no socket, sets no record and saves no replay.

use super::commentary::Line;
use super::seats::Driver;
use super::{Purpose, RacePlayback, Venue};
use crate::link::ConnId;
use crate::race::CarId;
use crate::race::house::HouseDriver;
use crate::race::wheel::Wheel;

/// A copy of a recorded venue in which a person drives one car.
#[derive(Clone, Debug)]
pub struct Branch {
    /// For the wheel and the latency lab. Only [`Self::step`] may step it.
    pub venue: Venue,
}

impl Branch {
    /// Hands a car to a page's wheel, or else to a house driver.
    pub fn new(from: &RacePlayback, car: CarId, page: Option<ConnId>) -> Result<Self, String> {
        let mut venue = Venue { purpose: Purpose::Branch, ..from.0.clone() };
        venue.seat(car).ok_or("That car is not on the track at this moment.")?;
        venue.cast_rays(0);
        let mut branch = Self { venue };
        branch.hand_over(car, page);
        Ok(branch)
    }

    /// `recorded` is the recording after this tick, if it goes that far. Each other car repeats it until the
    /// branch disturbs that car. Its inputs would then be blind, so a house driver takes it on.
    pub fn step(&mut self, recorded: Option<&RacePlayback>, lines: &mut Vec<Line>) {
        let twin = |car| recorded.and_then(|recorded| recorded.0.seat(car).zip(recorded.0.world.car(car)));
        let repeats = |driver: &Driver| matches!(driver, Driver::Recorded(_) | Driver::Dropped { .. });
        let repeating = self.venue.seats.iter().filter(|seat| repeats(&seat.driver));
        let repeating = Vec::from_iter(repeating.map(|seat| seat.car));
        for &car in &repeating {
            if let Some((seat, twin)) = twin(car) {
                self.venue.apply_controls(self.venue.seat_index(car), twin.register(), seat.echo);
                *self.venue.seat_mut(car).layers_mut() = seat.layers().clone();
            }
        }
        self.venue.gather_controls();
        self.venue.run_world();
        self.venue.advance_race();
        for car in repeating {
            if twin(car).map(|(_, twin)| twin.body) != self.venue.world.car(car).map(|own| own.body) {
                self.hand_over(car, None);
                self.venue.report_connection(car, "has left its recording, so a house driver takes over");
            }
        }
        self.venue.take_lines(lines);
    }

    fn hand_over(&mut self, car: CarId, page: Option<ConnId>) {
        let seat = self.venue.seat_mut(car);
        *seat.layers_mut() = Default::default();
        seat.driver = match page {
            Some(page) => Driver::Person { page, wheel: Wheel::default() },
            None => Driver::House(HouseDriver::new(seat.livery)),
        };
    }
}
