//! Who drives each car, and how cars come and go.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Venue;
use super::entries::{Entry, Kind};
use super::lab::DelayedLink;
use crate::draw::DrawingLayers;
use crate::link::ConnId;
use crate::race::event::Event;
use crate::race::grip::Turning;
use crate::race::house::HouseDriver;
use crate::race::view::You;
use crate::race::wheel::Wheel;
use crate::race::{CarId, Tick};

const SAY_SHOWN: Tick = 100;
/// The page of a person in a playback, which is no page's own.
const NO_PAGE: ConnId = ConnId(u64::MAX);

/// One car's driver, name and connection.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seat {
    pub car: CarId,
    pub name: Arc<str>,
    /// The lowest number that no other car had, which picks its colours.
    pub livery: usize,
    #[deprecated = "use `layers()`"]
    pub easel: DrawingLayers,
    pub(super) driver: Driver,
    pub(super) link: DelayedLink,
    pub(super) echo: Option<Tick>,
    pub(super) said: Option<(Arc<str>, Tick)>,
    pub(super) you: You,
    pub(super) rays: Vec<f64>,
    pub(super) turning: Option<Turning>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Driver {
    /// `awaited` is set from a state going out until its echo.
    Connected {
        conn: ConnId,
        token: String,
        awaited: bool,
    },
    Dropped {
        since: Tick,
        token: String,
    },
    House(HouseDriver),
    Person {
        page: ConnId,
        wheel: Wheel,
    },
    /// In a playback, where the recording drives.
    Recorded(Kind),
}

/// Who is driving a car now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DriverKind {
    Connected,
    Dropped,
    House,
    Person { page: ConnId },
}

fn default_name(car: CarId) -> String {
    format!("driver-{car}")
}

impl Driver {
    pub fn outside(conn: ConnId, token: String) -> Self {
        Self::Connected { conn, token, awaited: false }
    }
}

impl Kind {
    pub(super) fn of(driver: &Driver) -> Self {
        match driver {
            Driver::Connected { .. } | Driver::Dropped { .. } => Self::Outside,
            Driver::House(_) => Self::House,
            Driver::Person { .. } => Self::Person,
            Driver::Recorded(kind) => *kind,
        }
    }
}

impl Seat {
    #[allow(deprecated)]
    pub fn layers(&self) -> &DrawingLayers {
        &self.easel
    }

    #[allow(deprecated)]
    pub(super) fn layers_mut(&mut self) -> &mut DrawingLayers {
        &mut self.easel
    }

    pub fn kind(&self) -> DriverKind {
        match self.driver {
            Driver::Connected { .. } | Driver::Recorded(Kind::Outside) => DriverKind::Connected,
            Driver::Dropped { .. } => DriverKind::Dropped,
            Driver::House(_) | Driver::Recorded(Kind::House) => DriverKind::House,
            Driver::Recorded(Kind::Person) => DriverKind::Person { page: NO_PAGE },
            Driver::Person { page, .. } => DriverKind::Person { page },
        }
    }

    /// The telemetry of the last tick.
    pub fn you(&self) -> &You {
        &self.you
    }

    pub fn saying(&self, tick: Tick) -> Option<&Arc<str>> {
        self.said.as_ref().filter(|(_, at)| tick - at <= SAY_SHOWN).map(|(text, _)| text)
    }

    pub(super) fn given_name(&self) -> Option<&str> {
        Some(&*self.name).filter(|name| *name != default_name(self.car))
    }

    /// `None` before any echo.
    pub(super) fn latency(&self, tick: Tick) -> Option<Tick> {
        self.echo.map(|echo| tick - echo)
    }

    pub fn conn(&self) -> Option<ConnId> {
        if let Driver::Connected { conn, .. } = self.driver { Some(conn) } else { None }
    }

    pub(super) fn token(&self) -> Option<&str> {
        match &self.driver {
            Driver::Connected { token, .. } | Driver::Dropped { token, .. } => Some(token),
            Driver::House(_) | Driver::Person { .. } | Driver::Recorded(_) => None,
        }
    }

    pub(super) fn dropped_at(&self) -> Option<Tick> {
        if let Driver::Dropped { since, .. } = self.driver { Some(since) } else { None }
    }

    pub(super) fn overhear(&mut self, event: &Event) {
        if let Driver::House(driver) = &mut self.driver {
            driver.hear(self.car, event);
        }
    }
}

impl Venue {
    /// Brings the house cars to their number, as far as there are seats.
    pub(super) fn seat_house_cars(&mut self) {
        let house = |venue: &Self| venue.seats.iter().filter(|seat| seat.kind() == DriverKind::House).count();
        while house(self) > self.settings.setup.house_cars
            && let Some(car) = self.newest_house_car()
        {
            self.remove_seat(car);
        }
        while house(self) < self.settings.setup.house_cars && self.seats.len() < self.settings.rules.capacity
        {
            let driver = self.settings.setup.field.driver(house(self));
            let car = self.add_seat(Some(driver.name()), Driver::House(driver));
            self.announce_arrival(car);
        }
    }

    /// Any other dropped car is kept for its driver, whose token must still work.
    pub(super) fn make_room(&mut self, newcomer: Option<&str>) -> Result<(), String> {
        let capacity = self.settings.rules.capacity;
        if self.seats.len() >= capacity {
            let leaver = self.newest_house_car().or_else(|| self.dropped_cars_named(newcomer?).next());
            let full = || {
                format!(
                    "the venue is full: all {capacity} cars have a driver, or wait for one to resume. Its host can raise --capacity"
                )
            };
            self.remove_seat(leaver.ok_or_else(full)?);
        }
        Ok(())
    }

    pub(super) fn add_seat(&mut self, name: Option<String>, driver: Driver) -> CarId {
        let car = self.world.add_car(self.session.status_of_newcomer());
        let name: Arc<str> = name.unwrap_or_else(|| default_name(car)).into();
        self.recorder.log(|| Entry::Joined(name.to_string(), Kind::of(&driver)));
        if Kind::of(&driver) == Kind::Outside {
            self.ghost_dropped_cars_named(&name);
        }
        let livery = (0..).find(|&n| self.seats.iter().all(|seat| seat.livery != n)).unwrap_or_default();
        let (easel, link, echo, said, you, rays, turning) = Default::default();
        #[allow(deprecated)]
        self.seats.push(Seat { car, name, livery, easel, driver, link, echo, said, you, rays, turning });
        self.send_newcomers_beacon();
        car
    }

    pub(super) fn announce_arrival(&mut self, car: CarId) {
        let seat = self.seat_mut(car);
        let (name, kind) = (seat.name.clone(), seat.kind());
        self.broadcast(Event::CarJoined { car_id: car, name });
        if kind != DriverKind::House {
            self.cut_demonstration_short(car);
        }
    }

    pub(super) fn remove_seat(&mut self, car: CarId) {
        let name = self.seat_mut(car).name.clone();
        self.recorder.log(|| Entry::Left(car));
        self.seats.retain(|seat| seat.car != car);
        self.transmissions.retain(|sent| sent.beacon.car_id != car);
        self.world.remove_car(car);
        self.broadcast(Event::CarLeft { car_id: car, name });
    }

    pub fn seat(&self, car: CarId) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.car == car)
    }

    pub(super) fn seat_mut(&mut self, car: CarId) -> &mut Seat {
        let index = self.seat_index(car);
        &mut self.seats[index]
    }

    pub(super) fn seat_index(&self, car: CarId) -> usize {
        self.seats
            .binary_search_by_key(&car, |seat| seat.car)
            .expect("a car's socket ends before its seat does")
    }

    /// Its car drives on, and can be resumed for a while.
    pub(super) fn drop_driver(&mut self, car: CarId) {
        self.recorder.log(|| Entry::Dropped(car));
        let (since, seat) = (self.tick(), self.seat_mut(car));
        seat.driver = Driver::Dropped { since, token: seat.token().unwrap_or_default().into() };
    }

    pub(super) fn restore_driver(&mut self, car: CarId, driver: Driver) {
        self.recorder.log(|| Entry::Resumed(car));
        self.seat_mut(car).driver = driver;
        self.admit_to_race(car);
    }

    pub(super) fn car_with_token(&self, token: &str) -> Option<CarId> {
        self.seats.iter().find(|seat| seat.token() == Some(token)).map(|seat| seat.car)
    }

    pub(super) fn newest_house_car(&self) -> Option<CarId> {
        self.seats.iter().rfind(|seat| seat.kind() == DriverKind::House).map(|seat| seat.car)
    }
}
