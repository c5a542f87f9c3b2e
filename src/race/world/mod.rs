//! The cars on the road and the rules between them. A step takes inputs and allocates nothing.

mod car;
mod contact;
mod ghosting;
mod incident;
mod laps;
mod overlap;
mod penalties;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::car::{Car, Status};
use self::contact::Episode;
pub use self::incident::Incident;
pub use self::laps::{LapTimer, LineCrossing};
pub(crate) use self::overlap::overlap;
pub use self::penalties::{PENALTY_SPEED_CAP, Penalties};
use super::car::Controls;
use super::event::{Event, Obstacle, Offence};
use super::grip::Tyres;
use super::model::CarModel;
use super::settings::{Mode, Rules};
use super::start::StartPoint;
use super::track::grid::RUN_UP_M;
use super::track::{Slot, Solid, Track};
use super::{CarId, Tick, seconds};
use crate::math::Vec2;

/// The track and its cars at one tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct World {
    track: Arc<Track>,
    rules: Rules,
    mode: Mode,
    model: CarModel,
    tick: Tick,
    /// The countdown holds every car still.
    frozen: bool,
    lined_up_at: Tick,
    /// Of the last line-up, if it was away from the grid, with the number of its cars.
    start: Option<(StartPoint, usize)>,
    /// In id order.
    cars: Vec<Car>,
    next_id: CarId,
    episodes: Vec<Episode>,
    #[serde(skip)]
    events: Vec<Event>,
    #[serde(skip)]
    incidents: Vec<Incident>,
    /// The cars' positions side by side, while contacts are looked for.
    #[serde(skip)]
    centres: Vec<Vec2>,
}

impl World {
    /// With the kinematic car.
    pub fn new(track: Arc<Track>, rules: Rules, mode: Mode) -> Self {
        let (cars, episodes, events, incidents, centres) = Default::default();
        Self {
            track,
            rules,
            mode,
            model: CarModel::Kinematic,
            tick: 0,
            frozen: false,
            lined_up_at: 0,
            start: None,
            cars,
            next_id: 0,
            episodes,
            events,
            incidents,
            centres,
        }
    }

    /// Moves on to a later tick, or to a later id for the next car.
    pub(super) fn skip_to(&mut self, tick: Tick, next_id: CarId) {
        (self.tick, self.next_id) = (tick, next_id);
    }

    pub fn step(&mut self) {
        self.tick += 1;
        self.events.clear();
        self.incidents.clear();
        if self.frozen {
            self.cars.iter_mut().for_each(|car| car.laps.hold_clock(self.tick));
        } else {
            self.integrate();
            self.resolve_contacts();
            self.confine_to_road();
            self.impose_cap();
            self.time_laps();
            self.detect_stalls();
        }
        self.update_ghosts();
    }

    fn integrate(&mut self) {
        for car in &mut self.cars {
            car.applied = car.register;
            car.before_step = (car.body, car.place);
            self.model.step(&mut car.body, car.applied, car.penalties.pay_one_tick());
        }
    }

    fn confine_to_road(&mut self) {
        let tick = self.tick;
        for car in &mut self.cars {
            if let Some((body, outward)) =
                self.track.hold_back(&car.before_step, &mut car.body, &mut car.place)
            {
                if !car.in_excursion(tick, &self.rules) {
                    self.incidents.push(Incident::Wall { car: car.id, body, outward });
                    self.events.push(Event::Collision { car_id: car.id, with: Obstacle::Wall });
                    car.penalise(Offence::OffTrack, &self.rules, &mut self.events);
                }
                car.touched_wall_at = Some(tick);
            }
        }
    }

    /// A penalty slows its car in the tick that issues it.
    fn impose_cap(&mut self) {
        for car in &mut self.cars {
            car.penalties.impose_cap(&mut car.body.speed, self.tick);
        }
    }

    fn time_laps(&mut self) {
        for car in &mut self.cars {
            car.judge_lap(self.tick, &self.rules);
            car.crossing = car.laps.advance(car.before_step.1.s, car.place.s, self.track.length(), self.tick);
            // What spoils the old lap in the tick of a crossing spoils the new one too.
            car.judge_lap(self.tick, &self.rules);
            if let Some(LineCrossing { time: Some(time), .. }) = car.crossing {
                self.events.push(Event::Lap {
                    car_id: car.id,
                    lap: car.laps.completed(),
                    time: seconds(time),
                });
            }
        }
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn ticks_since_line_up(&self) -> Tick {
        self.tick - self.lined_up_at
    }

    /// Of the last line-up, unless that was on the track's own grid.
    pub fn start(&self) -> Option<StartPoint> {
        self.start.map(|(start, _)| start)
    }

    /// The cars that the rays of this one can meet.
    pub fn solid_cars_but(&self, own: CarId) -> impl Iterator<Item = Solid> {
        self.cars.iter().filter(move |car| car.id != own).filter_map(Car::solid)
    }

    pub fn track(&self) -> &Arc<Track> {
        &self.track
    }

    pub fn model(&self) -> &CarModel {
        &self.model
    }

    pub fn set_model(&mut self, model: CarModel) {
        self.model = model;
    }

    /// What a car's tyres did in the last step, if its model has tyres.
    pub fn tyres(&self, car: &Car) -> Option<Tyres> {
        self.model.tyres(&car.before_step.0, car.applied)
    }

    /// In id order.
    pub fn cars(&self) -> &[Car] {
        &self.cars
    }

    pub fn car(&self, id: CarId) -> Option<&Car> {
        self.index_of(id).map(|index| &self.cars[index])
    }

    /// What the last step caused.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The geometry behind the last step's collisions.
    pub fn incidents(&self) -> &[Incident] {
        &self.incidents
    }

    pub(super) fn next_id(&self) -> CarId {
        self.next_id
    }

    /// Adds a car on the first free grid slot, or else on the line.
    pub fn add_car(&mut self, status: Status) -> CarId {
        let id = self.next_id;
        self.next_id += 1;
        let mut grid = (0..self.rules.capacity).map(|index| self.car_on_slot(id, index, status));
        let is_free = |new: &Car| {
            let slot = Slot { body: new.body, place: new.place };
            !self.cars.iter().any(|car| car.overlaps(&slot, &self.track))
        };
        let on_line = || Car::new(id, self.track.clear_slot_at(0.0, 0.0, RUN_UP_M).0, status, self.tick);
        let car = grid.find(is_free).unwrap_or_else(on_line);
        self.cars.push(car);
        // Room for every pair to touch at once.
        self.episodes.reserve(self.cars.len() * self.cars.len() / 2);
        self.events.reserve(self.cars.len() * (2 * self.cars.len() + 4));
        self.incidents.reserve(self.cars.len() * (self.cars.len() + 1) / 2);
        self.centres.reserve(self.cars.len());
        self.update_ghosts();
        id
    }

    pub fn remove_car(&mut self, id: CarId) {
        self.cars.retain(|car| car.id != id);
    }

    /// Overwrites the car's latest-command register.
    pub fn set_controls(&mut self, id: CarId, controls: Controls) {
        self.with_car(id, |car| car.register = controls.clamped());
    }

    /// An absent car is a ghost.
    pub fn set_absent(&mut self, id: CarId, absent: bool) {
        self.with_car(id, |car| car.absent = absent);
    }

    pub fn set_status(&mut self, id: CarId, status: Status) {
        self.with_car(id, |car| car.set_status(status));
    }

    pub(super) fn set_statuses(&mut self, next: impl Fn(Status) -> Status) {
        self.cars.iter_mut().for_each(|car| car.set_status(next(car.status)));
    }

    /// Puts a car at rest on the centerline where it is, or before an obstacle there, and voids its lap.
    pub fn rescue(&mut self, id: CarId) {
        let Some(index) = self.index_of(id) else { return };
        let car = &mut self.cars[index];
        let (from_s, (slot, moved_back)) =
            (car.place.s, self.track.clear_slot_at(car.place.s, 0.0, RUN_UP_M));
        Slot { body: car.body, place: car.place } = slot;
        if moved_back > from_s {
            car.laps.advance(from_s, car.place.s, self.track.length(), self.tick);
        }
        car.laps.void();
        car.ghosted = true;
    }

    /// Puts every car on its grid slot, in join order, and wipes its laps and penalties.
    pub fn line_up(&mut self, status: Status) {
        self.line_up_at(None, status);
    }

    /// The same, with the grid moved to `start` if there is one.
    pub fn line_up_at(&mut self, start: Option<StartPoint>, status: Status) {
        (self.lined_up_at, self.start) = (self.tick, start.map(|start| (start, self.cars.len())));
        self.episodes.clear();
        for index in 0..self.cars.len() {
            let Car { id, register, absent, .. } = self.cars[index];
            self.cars[index] = Car { register, absent, ..self.car_on_slot(id, index, status) };
        }
        self.update_ghosts();
    }

    /// Begins again at tick 0 with the same cars, on another track or the same, and allocates nothing.
    pub(super) fn rewind(&mut self, track: &Arc<Track>) {
        if !Arc::ptr_eq(&self.track, track) {
            self.track = track.clone();
        }
        self.tick = 0;
        self.cars.iter_mut().for_each(|car| car.register = Controls::default());
    }

    /// Only a car that is to race takes a moved grid.
    fn car_on_slot(&self, id: CarId, index: usize, status: Status) -> Car {
        let Some((start, cars)) = self.start.filter(|_| status == Status::Racing) else {
            return Car::new(id, self.track.grid_slot(index), status, self.tick);
        };
        let (slot, is_after_line) = start.slot(&self.track, index, cars);
        let laps = LapTimer::away_from_grid(self.tick, is_after_line, start.speed > 0.0);
        Car { laps, ..Car::new(id, slot, status, self.tick) }
    }

    pub fn set_frozen(&mut self, frozen: bool) {
        self.frozen = frozen;
    }

    /// Moves every car to the grid of another track or mode, to practise.
    pub fn change_course(&mut self, track: Arc<Track>, mode: Mode) {
        (self.track, self.mode) = (track, mode);
        self.line_up(Status::Practice);
    }

    pub(super) fn index_of(&self, id: CarId) -> Option<usize> {
        // Until a car leaves, its id is its index.
        if self.cars.get(id as usize).is_some_and(|car| car.id == id) {
            return Some(id as usize);
        }
        self.cars.binary_search_by_key(&id, |car| car.id).ok()
    }

    fn with_car(&mut self, id: CarId, change: impl FnOnce(&mut Car)) {
        if let Some(index) = self.index_of(id) {
            change(&mut self.cars[index]);
        }
    }
}
