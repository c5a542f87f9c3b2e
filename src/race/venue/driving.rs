//! How each kind of driver's controls, words and drawings reach its car.

use std::sync::Arc;

use super::entries::Entry;
use super::seats::Driver;
use super::{DriverKind, Purpose, Seat, Venue};
use crate::draw::Drawing;
use crate::link::ConnId;
use crate::race::car::Controls;
use crate::race::event::Phase;
use crate::race::house::Plan;
use crate::race::view::View;
use crate::race::wheel::{Wheel, WheelInput};
use crate::race::{CarId, Tick};

pub(super) const MAX_SAY_BYTES: usize = 128;
pub(super) const SAY_INTERVAL: Tick = 25;
const HOUSE_DRAWS_EVERY: Tick = 10;

impl Venue {
    /// The connected drivers that have yet to echo the last state.
    pub fn awaited(&self) -> impl Iterator<Item = ConnId> {
        let awaited = |seat: &&Seat| matches!(seat.driver, Driver::Connected { awaited: true, .. });
        self.seats.iter().filter(awaited).filter_map(Seat::conn)
    }

    pub(super) fn control(&mut self, car: CarId, controls: Controls, echo: Option<Tick>) {
        let (tick, index) = (self.tick(), self.seat_index(car));
        if let Driver::Connected { awaited, .. } = &mut self.seats[index].driver {
            *awaited &= echo != Some(tick);
        }
        self.send_controls(index, controls, echo.filter(|&echo| echo <= tick));
    }

    /// Spares the house drivers making a plan, if this one is of their track and their car.
    pub fn offer_plan(&mut self, plan: &Arc<Plan>) {
        if plan.track() == &**self.world.track() && plan.car() == self.world.model() {
            self.plan = Some(plan.clone());
        }
    }

    /// House drivers and people answer the last state, as a prompt outside driver would.
    pub(super) fn gather_controls(&mut self) {
        if self.seats.iter().any(|seat| matches!(seat.driver, Driver::House(_) | Driver::Person { .. })) {
            // Taken out and not cloned, since venues on other threads may share its count.
            let made = || Arc::new(Plan::for_car(self.world.track().clone(), *self.world.model()));
            let plan = self.plan.take().filter(|plan| plan.car() == self.world.model()).unwrap_or_else(made);
            let seen = self.recorder.is_on() || self.purpose == Purpose::Branch;
            let draws = seen && self.tick().is_multiple_of(HOUSE_DRAWS_EVERY);
            (0..self.seats.len()).for_each(|index| self.drive_inside_car(index, &plan, draws));
            self.plan = Some(plan);
        }
        self.deliver_delayed_controls();
    }

    fn drive_inside_car(&mut self, index: usize, plan: &Plan, draws: bool) {
        let (tick, seat) = (self.world.tick(), &mut self.seats[index]);
        let (car, phase, range) = (seat.car, self.shown_phase, self.settings.setup.sensors.v2v.range);
        let (you, rays, turning) = (&seat.you, &seat.rays, seat.turning);
        let view = View { tick, phase, you, rays, turning, transmissions: &self.transmissions, range };
        let (controls, remark, drawing) = match &mut seat.driver {
            _ if seat.link.missed_state => return,
            Driver::House(driver) => {
                (driver.drive(plan, &view), driver.remark(tick), draws.then(|| driver.draw(plan, view.you)))
            }
            Driver::Person { wheel, .. } => (wheel.drive(plan, view.you), None, None),
            Driver::Connected { .. } | Driver::Dropped { .. } | Driver::Recorded(_) => return,
        };
        self.send_controls(index, controls.coarse(), Some(tick));
        remark.into_iter().for_each(|remark| _ = self.say(car, remark));
        drawing.into_iter().for_each(|drawing| _ = self.draw(car, drawing));
    }

    /// Returns `false` if the car spoke too recently.
    pub(super) fn say(&mut self, car: CarId, text: &str) -> bool {
        let (tick, seat) = (self.tick(), self.seat_mut(car));
        let heard = seat.said.as_ref().is_none_or(|(_, at)| tick - at >= SAY_INTERVAL);
        if heard {
            seat.said = Some((text.into(), tick));
            self.recorder.log(|| Entry::Said(car, text.into()));
        }
        heard
    }

    /// Returns `false` if the drawing is past its allowance.
    pub(super) fn draw(&mut self, car: CarId, drawing: Drawing) -> bool {
        let (tick, layers) = (self.tick(), self.seat_mut(car).layers_mut());
        if layers.shows(&drawing) {
            return true;
        }
        layers.affords(&drawing, tick).then(|| self.add_drawing(car, drawing.into())).is_some()
    }

    pub(super) fn add_drawing(&mut self, car: CarId, drawing: Arc<Drawing>) {
        self.recorder.log(|| Entry::Drew(car, drawing.clone()));
        self.seat_mut(car).layers_mut().add(drawing);
    }

    /// Gives a page a car to drive by hand, unless it has one.
    pub fn take_wheel(&mut self, page: ConnId) -> Result<(), String> {
        if self.car_of_page(page).is_none() {
            self.make_room(None)?;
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

    /// Gives one page's car to another, unless that has a car of its own.
    pub fn pass_wheel(&mut self, from: ConnId, to: ConnId) {
        if let (Some(car), None) = (self.car_of_page(from), self.car_of_page(to)) {
            self.seat_mut(car).driver = Driver::Person { page: to, wheel: Wheel::default() };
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
        self.put_back_on_road(car);
        Ok(())
    }

    pub(super) fn put_back_on_road(&mut self, car: CarId) {
        self.recorder.log(|| Entry::Rescued(car));
        self.world.rescue(car);
    }

    pub(crate) fn car_of_page(&self, page: ConnId) -> Option<CarId> {
        self.seats.iter().find(|seat| seat.kind() == DriverKind::Person { page }).map(|seat| seat.car)
    }
}
