//! Who drives each car, and how cars come and go.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Venue;
use crate::link::ConnId;
use crate::race::car::Controls;
use crate::race::event::{Event, Phase};
use crate::race::house::{HouseDriver, Plan};
use crate::race::view::{View, You};
use crate::race::wheel::{Wheel, WheelInput};
use crate::race::{CarId, TICK_RATE_HZ, Tick};

const GHOST_AFTER_DROP: Tick = 3 * TICK_RATE_HZ;
const REMOVE_AFTER_DROP: Tick = 30 * TICK_RATE_HZ;
const SAY_SHOWN: Tick = 100;
const SAY_INTERVAL: Tick = 25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seat {
    pub car: CarId,
    pub name: Arc<str>,
    /// The lowest number that no other car had, which picks its colours.
    pub livery: usize,
    pub(super) driver: Driver,
    pub(super) echo: Option<Tick>,
    said: Option<(Arc<str>, Tick)>,
    pub(super) you: You,
    pub(super) rays: Vec<f64>,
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
}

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

impl Seat {
    pub fn kind(&self) -> DriverKind {
        match self.driver {
            Driver::Connected { .. } => DriverKind::Connected,
            Driver::Dropped { .. } => DriverKind::Dropped,
            Driver::House(_) => DriverKind::House,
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

    pub(super) fn conn(&self) -> Option<ConnId> {
        if let Driver::Connected { conn, .. } = self.driver { Some(conn) } else { None }
    }

    pub(super) fn token(&self) -> Option<&str> {
        match &self.driver {
            Driver::Connected { token, .. } | Driver::Dropped { token, .. } => Some(token),
            Driver::House(_) | Driver::Person { .. } => None,
        }
    }

    pub(super) fn dropped_at(&self) -> Option<Tick> {
        if let Driver::Dropped { since, .. } = self.driver { Some(since) } else { None }
    }

    pub(super) fn disconnect(&mut self, since: Tick) {
        if let Driver::Connected { token, .. } = &mut self.driver {
            self.driver = Driver::Dropped { since, token: std::mem::take(token) };
        }
    }

    pub(super) fn speak(&mut self, text: &str, tick: Tick) {
        if self.said.as_ref().is_none_or(|(_, at)| tick - at >= SAY_INTERVAL) {
            self.said = Some((text.into(), tick));
        }
    }

    pub(super) fn overhear(&mut self, event: &Event) {
        if let Driver::House(driver) = &mut self.driver {
            driver.hear(self.car, event);
        }
    }
}

impl Venue {
    /// Gives a page a car to drive by hand, unless it has one.
    pub fn take_wheel(&mut self, page: ConnId) -> Result<(), String> {
        if self.car_of_page(page).is_none() {
            self.make_room()?;
            let taken = |name: &String| self.seats.iter().any(|seat| *seat.name == **name);
            let name = (1..)
                .map(|n| if n == 1 { "Player".into() } else { format!("Player {n}") })
                .find(|name| !taken(name));
            let car = self.add_seat(name, Driver::Person { page, wheel: Wheel::default() });
            self.announce_arrival(car);
        }
        Ok(())
    }

    pub fn turn_wheel(&mut self, page: ConnId, input: WheelInput) {
        if let Some(car) = self.car_of_page(page)
            && let Driver::Person { wheel, .. } = &mut self.seat_mut(car).driver
        {
            wheel.input = input;
        }
    }

    pub fn leave_wheel(&mut self, page: ConnId) {
        if let Some(car) = self.car_of_page(page) {
            self.remove_seat(car);
        }
    }

    /// Puts a page's car back on the road, unless it is in a race.
    pub fn rescue(&mut self, page: ConnId) -> Result<(), String> {
        let Some(car) = self.car_of_page(page) else { return Ok(()) };
        if self.phase() == Phase::Countdown || self.race().is_some_and(|race| race.is_running(car)) {
            return Err(
                "A race has no resets. Hold the throttle and steer away from the wall, or restart.".into()
            );
        }
        self.world.rescue(car);
        Ok(())
    }

    /// The connected drivers that have yet to echo the last state.
    pub fn awaited(&self) -> impl Iterator<Item = ConnId> {
        let awaited = |seat: &&Seat| matches!(seat.driver, Driver::Connected { awaited: true, .. });
        self.seats.iter().filter(awaited).filter_map(Seat::conn)
    }

    pub(super) fn control(&mut self, car: CarId, controls: Controls, echo: Option<Tick>) {
        let tick = self.tick();
        self.world.set_controls(car, controls);
        let seat = self.seat_mut(car);
        seat.echo = echo.filter(|&echo| echo <= tick).or(seat.echo);
        if let Driver::Connected { awaited, .. } = &mut seat.driver {
            *awaited &= echo != Some(tick);
        }
    }

    /// House drivers and people answer the last state, as a prompt outside driver would.
    pub(super) fn drive_inside_cars(&mut self) {
        let (tick, track) = (self.world.tick(), self.world.track().clone());
        let plan = || self.plan.get_or_init(|| Arc::new(Plan::new(track.clone())));
        let (phase, range) = (self.shown_phase, self.settings.setup.sensors.v2v.range);
        for seat in &mut self.seats {
            let view = View { tick, phase, you: &seat.you, rays: &seat.rays, air: &self.air, range };
            let (controls, remark) = match &mut seat.driver {
                Driver::House(driver) => (driver.drive(plan(), &view), driver.remark(tick)),
                Driver::Person { wheel, .. } => (wheel.drive(plan(), view.you), None),
                Driver::Connected { .. } | Driver::Dropped { .. } => continue,
            };
            self.world.set_controls(seat.car, controls);
            seat.echo = Some(tick);
            if let Some(remark) = remark {
                seat.speak(remark, tick);
            }
        }
    }

    pub(super) fn ghost_absent_cars(&mut self) {
        let next_tick = self.tick() + 1;
        for seat in &self.seats {
            let absent = seat.dropped_at().is_some_and(|since| next_tick - since >= GHOST_AFTER_DROP);
            self.world.set_absent(seat.car, absent);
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
            let driver = HouseDriver::new(house(self));
            let car = self.add_seat(Some(driver.name()), Driver::House(driver));
            self.announce_arrival(car);
        }
    }

    pub(super) fn make_room(&mut self) -> Result<(), String> {
        let capacity = self.settings.rules.capacity;
        if self.seats.len() >= capacity {
            let leaver = self.newest_house_car().or(self.longest_dropped().map(|(_, car)| car));
            self.remove_seat(leaver.ok_or(format!("the venue is full: all {capacity} cars have a driver"))?);
        }
        Ok(())
    }

    pub(super) fn add_seat(&mut self, name: Option<String>, driver: Driver) -> CarId {
        let car = self.world.add_car(self.session.status_of_newcomer());
        let name = name.unwrap_or_else(|| default_name(car)).into();
        let livery = (0..).find(|&n| self.seats.iter().all(|seat| seat.livery != n)).unwrap_or_default();
        let (you, rays) = Default::default();
        self.seats.push(Seat { car, name, livery, driver, echo: None, said: None, you, rays });
        self.put_newcomer_on_air();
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
        self.seats.retain(|seat| seat.car != car);
        self.air.retain(|sent| sent.beacon.car_id != car);
        self.world.remove_car(car);
        self.broadcast(Event::CarLeft { car_id: car, name });
    }

    pub fn seat(&self, car: CarId) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.car == car)
    }

    pub(super) fn seat_mut(&mut self, car: CarId) -> &mut Seat {
        self.seats.iter_mut().find(|seat| seat.car == car).expect("a car's socket ends before its seat does")
    }

    pub(super) fn car_with_token(&self, token: &str) -> Option<CarId> {
        self.seats.iter().find(|seat| seat.token() == Some(token)).map(|seat| seat.car)
    }

    fn car_of_page(&self, page: ConnId) -> Option<CarId> {
        self.seats.iter().find(|seat| seat.kind() == DriverKind::Person { page }).map(|seat| seat.car)
    }

    fn newest_house_car(&self) -> Option<CarId> {
        self.seats.iter().rfind(|seat| seat.kind() == DriverKind::House).map(|seat| seat.car)
    }

    fn longest_dropped(&self) -> Option<(Tick, CarId)> {
        self.seats.iter().filter_map(|seat| Some((seat.dropped_at()?, seat.car))).min()
    }
}
