//! Cars that are reserved before their drivers connect. They line up in the order in which they are reserved.

use super::Venue;
use super::seats::Driver;
use crate::race::CarId;
use crate::race::house::HouseDriver;

impl Venue {
    /// A car for whoever says hello with `token`. Like a dropped car, it expires if the venue steps on.
    pub fn reserve_car(&mut self, name: &str, token: &str) -> Result<CarId, String> {
        self.reserve(name, Driver::Dropped { since: self.tick(), token: token.into() })
    }

    /// A house car beyond those of the setup.
    pub fn reserve_house_car(&mut self, name: &str, driver: HouseDriver) -> Result<CarId, String> {
        self.reserve(name, Driver::House(driver)).inspect(|_| self.settings.setup.house_cars += 1)
    }

    /// Takes a car off the road at once, so that it is in nobody's way. Its socket is left to the caller.
    pub fn withdraw(&mut self, car: CarId) {
        let Some(seat) = self.seat(car) else { return };
        seat.conn().into_iter().for_each(|conn| _ = self.peers.remove(&conn));
        self.remove_seat(car);
    }

    fn reserve(&mut self, name: &str, driver: Driver) -> Result<CarId, String> {
        let capacity = self.settings.rules.capacity;
        if self.seats.len() >= capacity {
            return Err(format!("the venue holds {capacity} cars"));
        }
        Ok(self.add_seat(Some(name.into()), driver))
    }
}
