//! A venue: connections, seats and sessions around one world. Requests go in and messages come out.

mod board;
mod connections;
mod lifecycle;
mod messages;
mod race;
mod seats;
mod views;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use self::board::Boards;
pub use self::board::Entry;
use self::connections::Peer;
use self::lifecycle::Session;
pub use self::messages::{Hello, Outgoing, Request, Role, Welcome};
pub use self::race::{Entrant, Gap, Race};
pub use self::seats::{DriverKind, Seat};
use super::Tick;
use super::event::{Event, Phase};
use super::house::Plan;
use super::settings::Settings;
use super::view::Transmission;
use super::world::World;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Venue {
    settings: Settings,
    world: World,
    /// One for each of the world's cars, in the same order.
    seats: Vec<Seat>,
    peers: BTreeMap<crate::link::ConnId, Peer>,
    session: Session,
    boards: Boards,
    /// The beacons of the last refresh.
    air: Vec<Transmission>,
    /// The phase that the last state named. A transition follows the state of its tick.
    shown_phase: Phase,
    #[serde(skip)]
    plan: OnceLock<Arc<Plan>>,
    #[serde(skip)]
    outbox: VecDeque<Outgoing>,
}

impl Venue {
    pub fn new(settings: Settings) -> Result<Self, String> {
        settings.check()?;
        let mut venue = Self {
            world: World::new(settings.setup.track.clone(), settings.rules, settings.setup.mode),
            settings,
            seats: Vec::new(),
            peers: BTreeMap::new(),
            session: Session::Open { quorum_since: None },
            boards: Boards::default(),
            air: Vec::new(),
            shown_phase: Phase::Open,
            plan: OnceLock::new(),
            outbox: VecDeque::new(),
        };
        venue.seat_house_cars();
        Ok(venue)
    }

    /// One tick. Poll its messages before the next.
    pub fn step(&mut self) {
        self.drive_inside_cars();
        self.ghost_absent_cars();
        self.world.step();
        self.score_race();
        self.capture_views();
        self.announce_world_events();
        self.enter_records();
        self.remove_expired_cars();
        self.advance_session();
    }

    pub fn poll(&mut self) -> Option<Outgoing> {
        self.outbox.pop_front()
    }

    pub fn tick(&self) -> Tick {
        self.world.tick()
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// In the order of the world's cars.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    fn announce_world_events(&mut self) {
        for index in 0..self.world.events().len() {
            self.broadcast(self.world.events()[index].clone());
        }
    }

    fn broadcast(&mut self, event: Event) {
        for seat in &mut self.seats {
            seat.overhear(&event);
        }
        self.outbox.push_back(Outgoing::Event { to: self.audience(), tick: self.tick(), event });
    }
}
