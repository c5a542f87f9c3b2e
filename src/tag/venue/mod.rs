//! A venue: connections, and the rooms that they play in side by side. Requests go in and messages come out.

mod branch;
pub mod commentary;
mod entries;
mod messages;
mod mistakes;
mod playback;
pub mod recording;
mod requests;
mod reservations;
mod room;
mod seat;
mod seating;
mod tick;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::branch::Branch;
pub use self::messages::{Ending, Line, Message, Outgoing, Request, Topic};
pub use self::playback::TagPlayback;
pub use self::reservations::Side;
pub use self::room::{Room, Wait};
pub use self::seat::Steering;
use self::seat::{Seat, SteeredRobot};
use super::config::{Config, Objective};
use super::contest::Contest;
use super::house::Level;
use super::map::Map;
use super::{Arena, ROBOTS, RobotId, Team, team_of};
use crate::link::{ConnId, RoomChoice};
use crate::replay::{Recorder, Saving};

/// Counts a venue's rooms from 1.
pub type RoomNumber = u32;

/// Older results are dropped from the list of rooms.
const MAX_ENDED_ROOMS: usize = 8;

/// All the choices for one venue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    pub config: Config,
    /// The first is for whoever names none.
    pub maps: Vec<Map>,
    /// Whether the house team plays any agent that registers alone.
    pub house: bool,
    /// Whether its host writes a replay of each match.
    pub saves_replays: bool,
    /// Varies the house team's routes.
    #[serde(default)]
    pub seed: u64,
    /// Which house team plays wherever one does.
    #[serde(default)]
    pub house_level: Level,
}

impl Settings {
    pub fn check(&self) -> Result<(), String> {
        self.config.check()?;
        if self.maps.is_empty() {
            return Err("a venue needs a map".into());
        }
        self.maps.iter().try_for_each(|map| Arena { config: self.config, map: map.clone() }.check())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            config: Config::default(),
            maps: Map::built_in(),
            house: false,
            saves_replays: true,
            seed: 0,
            house_level: Level::House,
        }
    }
}

/// Every room, and the agents who are in one or waiting for one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Venue {
    /// For the rooms that open from now on.
    pub saving: Saving,
    settings: Settings,
    peers: BTreeMap<ConnId, Peer>,
    rooms: BTreeMap<RoomNumber, Room>,
    rooms_opened: RoomNumber,
    demonstrations: usize,
    #[serde(skip)]
    outbox: VecDeque<Outgoing>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Peer {
    Unregistered(Option<RoomChoice>),
    Seated(RoomNumber, Team),
}

impl Venue {
    pub fn new(settings: Settings) -> Result<Self, String> {
        settings.check()?;
        let (saving, peers, rooms, rooms_opened, demonstrations, outbox) = Default::default();
        Ok(Self { saving, settings, peers, rooms, rooms_opened, demonstrations, outbox })
    }

    pub fn poll(&mut self) -> Option<Outgoing> {
        self.outbox.pop_front()
    }

    /// Oldest first.
    pub fn rooms(&self) -> impl DoubleEndedIterator<Item = &Room> {
        self.rooms.values()
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn room(&self, number: RoomNumber) -> Option<&Room> {
        self.rooms.get(&number)
    }

    /// The room and the slot of a socket that has registered.
    pub fn seat_of(&self, conn: ConnId) -> Option<(&Room, Team)> {
        let &Peer::Seated(number, team) = self.peers.get(&conn)? else { return None };
        Some((self.room(number)?, team))
    }

    pub fn recorder(&mut self, number: RoomNumber) -> Option<&mut Recorder> {
        Some(&mut self.rooms.get_mut(&number)?.recorder)
    }

    pub(crate) fn flush_replay(&mut self, number: RoomNumber) {
        self.in_room(number, |room| room.recorder.flush_file());
    }

    /// Ends a room's wait, because its time has come: plays the tick, gives up on an agent, or puts a result away.
    pub fn advance(&mut self, number: RoomNumber) {
        self.in_room(number, |room| match room.wait() {
            Wait::Step => room.step(),
            Wait::Orders => room.start_round(),
            Wait::Opponent => room.abort("Match aborted: no opponent came", ""),
            Wait::Commands => {
                let late = Vec::from_iter(
                    room.seats.iter().filter(|seat| seat.is_awaited()).map(|seat| &*seat.name),
                );
                let tick = room.contest.round().tick;
                room.abort(
                    &format!(
                        "Match aborted: timeout, no commands for tick {tick} from {}",
                        late.join(" or ")
                    ),
                    "",
                );
            }
            Wait::Ended if room.is_demonstration() => room.seats.clear(),
            Wait::Ended => room.archived = true,
        });
    }

    /// The room in which two house teams play. It opens on the next map if there is none.
    pub fn demonstration(&mut self) -> RoomNumber {
        if let Some(room) = self.rooms().find(|room| room.is_demonstration() && room.wait() != Wait::Ended) {
            return room.number;
        }
        let Settings { mut config, maps, house_level, .. } = self.settings.clone();
        // So that the items show from the first round.
        config.starting_money =
            config.starting_money.max(super::shop::Item::ALL.map(|item| item.cost()).iter().sum());
        let number =
            self.open_room(None, Arena { config, map: maps[self.demonstrations % maps.len()].clone() });
        self.demonstrations += 1;
        for (colour, seed) in [("Blue", 2 * number), ("Orange", 2 * number + 1)] {
            let name = format!("{} {colour}", house_level.title());
            self.in_room(number, |room| room.seat(Seat::house(&name, house_level, seed.into())));
        }
        number
    }

    /// For the matches that have not begun. A match in play goes on as it is, and the demonstration closes.
    pub fn choose(&mut self, objective: Objective, house_level: Level) -> Result<(), String> {
        let mut settings = Settings { house_level, ..self.settings.clone() };
        settings.config.objective = objective;
        settings.check()?;
        if settings != self.settings {
            // The next demonstration is then on the same map, so that two teams can be compared.
            self.demonstrations -=
                self.rooms().filter(|it| it.is_demonstration() && it.wait() != Wait::Ended).count();
            self.rooms.retain(|_, room| !room.is_demonstration());
            for room in self.rooms.values_mut().filter(|room| room.wait() == Wait::Opponent) {
                let map = room.contest.arena().map.clone();
                room.contest = Contest::new(Arena { config: settings.config, map }.into());
            }
            self.settings = settings;
        }
        Ok(())
    }

    /// Gives a page a house robot to steer.
    pub fn take(&mut self, number: RoomNumber, page: ConnId, robot: RobotId) -> Result<(), &'static str> {
        let room = self
            .rooms
            .get_mut(&number)
            .filter(|room| room.wait() != Wait::Ended)
            .ok_or("That match is over.")?;
        if robot >= ROBOTS || !room.is_house(team_of(robot)) {
            return Err("Only a house team's robots can be steered.");
        } else if room.steered().any(|(other, taken)| other != page && taken == robot) {
            return Err("Another page is steering that robot.");
        } else if room.is_out(robot) {
            return Err("That robot is out. Choose another, or wait for the next round.");
        }
        room.steering.insert(page, SteeredRobot::new(robot));
        Ok(())
    }

    /// The input for the robot that a page has taken, if it has one.
    pub fn steer(&mut self, page: ConnId, steering: Steering) {
        self.rooms
            .values_mut()
            .filter_map(|room| room.steering.get_mut(&page))
            .for_each(|steered| steered.set(steering));
    }

    pub fn release(&mut self, page: ConnId) {
        self.rooms.values_mut().for_each(|room| _ = room.steering.remove(&page));
    }

    fn open_room(&mut self, id: Option<String>, arena: Arena) -> RoomNumber {
        self.rooms_opened += 1;
        self.rooms.insert(self.rooms_opened, Room::new(self.rooms_opened, id, Arc::new(arena), self.saving));
        let stale = self
            .rooms()
            .rev()
            .filter(|room| room.wait() == Wait::Ended)
            .nth(MAX_ENDED_ROOMS)
            .map(Room::number);
        if let Some(stale) = stale {
            self.rooms.retain(|&number, room| number > stale || room.wait() != Wait::Ended);
        }
        self.rooms_opened
    }

    /// Changes a room, passes on what it sends to sockets that are still there, and frees it if it is empty.
    fn in_room(&mut self, number: RoomNumber, change: impl FnOnce(&mut Room)) {
        let Some(room) = self.rooms.get_mut(&number) else { return };
        change(room);
        for outgoing in room.outbox.drain(..) {
            let wanted = match &outgoing {
                Outgoing::Send(conn, _) => self.peers.contains_key(conn),
                Outgoing::Close(conn, _) => self.peers.remove(conn).is_some(),
                Outgoing::Line(..) | Outgoing::Note(..) | Outgoing::Replay(_) | Outgoing::Ended(_) => true,
            };
            self.outbox.extend(wanted.then_some(outgoing));
        }
        self.outbox.extend(room.recorder.take_parts().into_iter().map(Outgoing::Replay));
        if room.seats.is_empty() {
            self.rooms.remove(&number);
        }
    }
}
