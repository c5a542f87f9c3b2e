//! A venue: connections, seats and sessions around one world. Requests go in and messages come out.

mod absence;
mod bare;
mod board;
mod branch;
pub(super) mod commentary;
mod connections;
mod delays;
mod driving;
mod entries;
mod lab;
mod lifecycle;
mod messages;
mod opening;
mod playback;
mod race;
pub mod recording;
mod reservations;
mod rules_version;
mod seats;
mod views;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::bare::BareRace;
use self::board::Boards;
pub use self::branch::Branch;
use self::connections::Peer;
pub use self::lab::Lab;
use self::lifecycle::Session;
pub use self::messages::{Entry, Hello, Outgoing, Request, Role, Welcome};
pub use self::playback::RacePlayback;
pub use self::race::{Entrant, Gap, Race};
use self::rules_version::RulesVersion;
pub use self::seats::{DriverKind, Seat};
use super::Tick;
use super::conditions::Conditions;
use super::event::{Event, Phase};
use super::house::Plan;
use super::settings::Settings;
use super::view::Transmission;
use super::world::World;
use crate::replay::Recorder;

/// One track's world, with everyone who drives or watches there.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Venue {
    settings: Settings,
    world: World,
    /// One for each of the world's cars, in the same order.
    seats: Vec<Seat>,
    peers: BTreeMap<crate::link::ConnId, Peer>,
    session: Session,
    /// How many countdowns have begun, and what was drawn for the last.
    races_begun: u64,
    conditions: Conditions,
    boards: Boards,
    /// The beacons of the last refresh.
    transmissions: Vec<Transmission>,
    /// The phase that the last state named. A transition follows the state of its tick.
    shown_phase: Phase,
    purpose: Purpose,
    rules_version: RulesVersion,
    recorder: Recorder,
    #[serde(skip)]
    plan: Option<Arc<Plan>>,
    #[serde(skip)]
    outbox: VecDeque<Outgoing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Purpose {
    Live,
    Playback,
    Branch,
}

impl Venue {
    pub fn new(settings: Settings) -> Result<Self, String> {
        let mut venue = Self::empty(settings, Purpose::Live)?;
        venue.seat_house_cars();
        Ok(venue)
    }

    fn empty(settings: Settings, purpose: Purpose) -> Result<Self, String> {
        settings.check()?;
        let mut world = World::new(settings.setup.track.clone(), settings.rules, settings.setup.mode);
        world.set_model(settings.setup.car);
        Ok(Self {
            world,
            settings,
            seats: Vec::new(),
            peers: BTreeMap::new(),
            session: Session::Open { quorum_since: None },
            races_begun: 0,
            conditions: Conditions::default(),
            boards: Boards::default(),
            transmissions: Vec::new(),
            shown_phase: Phase::Open,
            purpose,
            rules_version: RulesVersion::CURRENT,
            recorder: Recorder::default(),
            plan: None,
            outbox: VecDeque::new(),
        })
    }

    /// One tick. Poll its messages before the next.
    pub fn step(&mut self) {
        self.gather_controls();
        self.run_world();
        self.enter_records();
        self.advance_race();
        self.remove_expired_cars();
        self.advance_programme();
    }

    /// With [`Self::advance_race`], all that a playback runs. It takes the venue's other decisions as recorded.
    fn run_world(&mut self) {
        self.ghost_absent_cars();
        self.world.step();
        self.score_race();
        self.record_tick();
        self.capture_views();
        self.announce_world_events();
    }

    pub fn recorder(&mut self) -> &mut Recorder {
        &mut self.recorder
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

    /// They hold from one countdown to the next.
    pub fn conditions(&self) -> Conditions {
        self.conditions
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
