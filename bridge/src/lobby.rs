//! Matchmaking for laser tag: API keys, the queue, and the rooms that have been handed out.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use botyard_core::link::RoomChoice;
use botyard_core::tag::venue::Settings;
use constant_time_eq::constant_time_eq;

const MAX_ROOMS: usize = 1024;
const MAX_UNUSED_ROOMS_PER_OTHER_MACHINE: usize = 64;
const MAX_ROOM_ID_CHARS: usize = 64;

/// Why a matchmaking request is turned down.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    BadRequest(String),
    Unauthorized(&'static str),
    Full(String),
}

/// Where an entrant stands in the queue.
#[derive(Debug, PartialEq)]
pub enum Status {
    Queued(String),
    Matched(RoomChoice),
    None,
}

/// The queue, and the rooms that matchmaking has handed out.
pub struct Lobby {
    keys: Vec<String>,
    /// The first is the default.
    maps: Vec<String>,
    room_patience: Duration,
    queue_patience: Duration,
    /// Entrants are paired as they come, so at most one is waiting.
    waiting: Option<Entrant>,
    rooms: BTreeMap<String, Room>,
}

/// Whoever asks matchmaking for a room.
#[derive(Clone, Default)]
pub struct Applicant {
    pub name: Option<String>,
    /// `None` is the bridge's own.
    pub machine: Option<IpAddr>,
}

#[derive(Clone)]
struct Entrant {
    applicant: Applicant,
    queue_id: String,
    map: String,
    polled_at: Instant,
}

struct Room {
    map: String,
    queue_id: Option<String>,
    machine: Option<IpAddr>,
    /// Those who have not registered yet, in the order in which they learn of the room.
    expected: Vec<Applicant>,
    sockets: usize,
    used: bool,
    empty_since: Instant,
}

/// 128 random bits as 32 hex digits.
pub fn random_id() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has a random source");
    format!("{:032x}", u128::from_be_bytes(bytes))
}

impl Lobby {
    /// Without `keys`, any key passes.
    pub fn new(settings: &Settings, keys: Vec<String>) -> Self {
        Self {
            keys,
            maps: settings.maps.iter().map(|map| map.id().into()).collect(),
            room_patience: Duration::from_millis(settings.config.opponent_timeout_ms.into()),
            queue_patience: Duration::from_millis(settings.config.queue_timeout_ms.into()),
            waiting: None,
            rooms: BTreeMap::new(),
        }
    }

    pub fn has_keys(&self) -> bool {
        !self.keys.is_empty()
    }

    pub fn check_key(&self, given: Option<&str>) -> Result<(), Refusal> {
        let matches =
            |key: &String| given.is_some_and(|given| constant_time_eq(key.as_bytes(), given.as_bytes()));
        let passes = self.keys.is_empty() || self.keys.iter().any(matches);
        passes.then_some(()).ok_or(Refusal::Unauthorized("apiKey is missing or wrong"))
    }

    pub fn practise(
        &mut self,
        map: Option<&str>,
        applicant: Applicant,
        now: Instant,
    ) -> Result<Status, Refusal> {
        self.open_room(self.map(map)?, None, applicant, now)
    }

    pub fn queue(
        &mut self,
        map: Option<&str>,
        applicant: Applicant,
        now: Instant,
    ) -> Result<Status, Refusal> {
        let map = self.map(map)?;
        self.expire(now);
        let Some(first) = &self.waiting else {
            let entrant =
                self.waiting.insert(Entrant { applicant, queue_id: random_id(), map, polled_at: now });
            return Ok(Status::Queued(entrant.queue_id.clone()));
        };
        let matched = self.open_room(first.map.clone(), Some(first.clone()), applicant, now)?;
        self.waiting = None;
        Ok(matched)
    }

    pub fn poll(&mut self, queue_id: &str, now: Instant) -> Status {
        self.expire(now);
        if let Some(entrant) = self.waiting.as_mut().filter(|entrant| entrant.queue_id == queue_id) {
            entrant.polled_at = now;
            return Status::Queued(queue_id.into());
        }
        let room = self.rooms.iter().find(|(_, room)| room.queue_id.as_deref() == Some(queue_id));
        room.map_or(Status::None, |(id, room)| Status::Matched(room.choice(id)))
    }

    /// Where a socket's address leads. Without keys, that may be the bare address or a room of its own naming.
    pub fn find(
        &mut self,
        id: Option<&str>,
        map: Option<&str>,
        now: Instant,
    ) -> Result<Option<RoomChoice>, Refusal> {
        self.expire(now);
        match id.map(|id| (id, self.rooms.get(id))) {
            Some((id, Some(room))) => Ok(Some(room.choice(id))),
            Some(_) if self.has_keys() => {
                Err(Refusal::Unauthorized("that room has closed or never was: get one from /api/matchmaking"))
            }
            None if self.has_keys() => {
                Err(Refusal::Unauthorized("this server needs an API key: get a room from /api/matchmaking"))
            }
            Some((id, None)) if !(1..=MAX_ROOM_ID_CHARS).contains(&id.chars().count()) => {
                Err(Refusal::BadRequest(format!("room must have 1 to {MAX_ROOM_ID_CHARS} characters")))
            }
            Some((id, None)) => Ok(Some(RoomChoice { id: id.into(), map: self.map(map)?, paired: false })),
            None if self.map(map)? != self.maps[0] => {
                Err(Refusal::BadRequest("to choose a map, name a room too: ?room=ID&map=MAP".into()))
            }
            None => Ok(None),
        }
    }

    pub fn socket_opened(&mut self, id: &str) {
        if let Some(room) = self.rooms.get_mut(id) {
            room.sockets += 1;
            room.used = true;
        }
    }

    /// The name that matchmaking was given by whoever now registers in this room. Both agents of a room have the same
    /// address, so they are told apart by the name that they register with, their machines, and their order.
    pub fn claim_name(
        &mut self,
        id: &str,
        registered: Option<&str>,
        machine: Option<IpAddr>,
    ) -> Option<String> {
        let Room { expected, queue_id, .. } = self.rooms.get_mut(id)?;
        let could_be =
            |it: &Applicant| registered.is_none() || it.name.is_none() || it.name.as_deref() == registered;
        let candidates = expected.iter().enumerate().filter(|(_, it)| could_be(it));
        let (index, _) = candidates
            .min_by_key(|(_, it)| (it.machine != machine, registered.is_some() && it.name.is_none()))?;
        // A practice room has one agent, which may come back.
        if queue_id.is_some() { expected.remove(index).name } else { expected[index].name.clone() }
    }

    pub fn socket_closed(&mut self, id: &str, now: Instant) {
        if let Some(room) = self.rooms.get_mut(id) {
            (room.sockets, room.empty_since) = (room.sockets.saturating_sub(1), now);
        }
    }

    fn map(&self, name: Option<&str>) -> Result<String, Refusal> {
        let found = self.maps.iter().find(|map| name.is_none_or(|name| name == *map));
        found
            .cloned()
            .ok_or_else(|| Refusal::BadRequest(format!("map must be one of {}", self.maps.join(", "))))
    }

    fn open_room(
        &mut self,
        map: String,
        opponent: Option<Entrant>,
        applicant: Applicant,
        now: Instant,
    ) -> Result<Status, Refusal> {
        self.expire(now);
        let machine = applicant.machine;
        if self.rooms.len() == MAX_ROOMS {
            self.rooms.retain(|_, room| room.sockets > 0 || !room.used);
        }
        let unused = self.rooms.values().filter(|room| !room.used && room.machine == machine).count();
        if self.rooms.len() == MAX_ROOMS
            || (machine.is_some() && unused == MAX_UNUSED_ROOMS_PER_OTHER_MACHINE)
        {
            return Err(Refusal::Full(format!(
                "too many rooms: {unused} that this machine asked for are still unused"
            )));
        }
        let (queue_id, opponent) = opponent.map(|it| (it.queue_id, it.applicant)).unzip();
        let expected = [applicant].into_iter().chain(opponent).collect();
        let (id, room) = (
            random_id(),
            Room { map, queue_id, machine, expected, sockets: 0, used: false, empty_since: now },
        );
        let choice = room.choice(&id);
        self.rooms.insert(id, room);
        Ok(Status::Matched(choice))
    }

    fn expire(&mut self, now: Instant) {
        self.waiting.take_if(|entrant| now - entrant.polled_at >= self.queue_patience);
        self.rooms.retain(|_, room| room.sockets > 0 || now - room.empty_since < self.room_patience);
    }
}

impl Room {
    fn choice(&self, id: &str) -> RoomChoice {
        RoomChoice { id: id.into(), map: self.map.clone(), paired: self.queue_id.is_some() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A lobby, and the time a number of seconds after it opened.
    fn lobby() -> (Lobby, impl Fn(u64) -> Instant) {
        let opened = Instant::now();
        (Lobby::new(&Settings::default(), vec!["key".into()]), move |seconds| {
            opened + Duration::from_secs(seconds)
        })
    }

    fn id(status: Result<Status, Refusal>) -> String {
        match status.unwrap() {
            Status::Queued(id) | Status::Matched(RoomChoice { id, .. }) => id,
            Status::None => panic!("no id"),
        }
    }

    #[test]
    fn an_agent_that_registers_under_a_new_name_takes_nobody_elses() {
        let (mut lobby, at) = lobby();
        let named = |name: Option<&str>| Applicant { name: name.map(String::from), machine: None };
        for first in [None, Some("Ada")] {
            lobby.queue(None, named(first), at(0)).unwrap();
            let room = id(lobby.queue(None, named(Some("Bo")), at(0)));
            assert_eq!(
                [Some("X"), None].map(|it| lobby.claim_name(&room, it, None)),
                [None, Some("Bo".into())]
            );
        }
        let room = id(lobby.practise(None, named(Some("Cy")), at(0)));
        assert_eq!([(); 2].map(|()| lobby.claim_name(&room, None, None).unwrap()), ["Cy"; 2]);
    }

    #[test]
    fn a_name_goes_to_the_agent_that_is_likeliest_to_have_given_it() {
        let (mut lobby, at) = lobby();
        let [here, there] = [None, Some(IpAddr::from([192, 0, 2, 1]))];
        for (bos_machine, registered, claimed) in
            [(there, None, "Ada"), (here, None, "Bo"), (here, Some("Ada"), "Ada")]
        {
            lobby.queue(None, Applicant { name: Some("Ada".into()), machine: here }, at(0)).unwrap();
            let room =
                id(lobby.queue(None, Applicant { name: Some("Bo".into()), machine: bos_machine }, at(0)));
            assert_eq!(lobby.claim_name(&room, registered, here).unwrap(), claimed);
            assert_ne!(lobby.claim_name(&room, None, bos_machine).unwrap(), claimed);
        }
    }

    #[test]
    fn an_entry_lasts_while_it_is_polled_and_for_five_minutes_more() {
        let (mut lobby, at) = lobby();
        let entry = id(lobby.queue(None, Applicant::default(), at(0)));
        assert_eq!(lobby.poll(&entry, at(299)), Status::Queued(entry.clone()));
        assert_eq!(lobby.poll(&entry, at(598)), Status::Queued(entry.clone()));
        assert!(matches!(lobby.queue(None, Applicant::default(), at(898)), Ok(Status::Queued(_))));
        assert_eq!(lobby.poll(&entry, at(898)), Status::None);
    }

    #[test]
    fn a_match_can_be_polled_for_as_long_as_its_room_lives() {
        let (mut lobby, at) = lobby();
        let entry = id(lobby.queue(Some("industrial"), Applicant::default(), at(0)));
        let room = id(lobby.queue(Some("urban"), Applicant::default(), at(1)));
        (0..2).for_each(|_| lobby.socket_opened(&room));
        let matched =
            Status::Matched(RoomChoice { id: room.clone(), map: "industrial".into(), paired: true });
        assert_eq!(lobby.poll(&entry, at(9000)), matched);
        (0..2).for_each(|_| lobby.socket_closed(&room, at(9000)));
        assert_eq!(lobby.poll(&entry, at(9600)), Status::None);
    }

    #[test]
    fn an_empty_room_is_freed_after_ten_minutes() {
        let (mut lobby, at) = lobby();
        let room = id(lobby.practise(None, Applicant::default(), at(0)));
        lobby.socket_opened(&room);
        lobby.socket_closed(&room, at(1000));
        assert!(lobby.find(Some(&room), None, at(1599)).is_ok());
        assert!(lobby.find(Some(&room), None, at(1600)).is_err());
    }

    #[test]
    fn unused_rooms_are_limited_and_played_ones_make_way() {
        let (mut lobby, at) = lobby();
        let mut take_all = |machine| {
            Vec::from_iter(std::iter::from_fn(|| {
                lobby.practise(None, Applicant { name: None, machine }, at(0)).ok()
            }))
        };
        assert_eq!(take_all(Some(IpAddr::from([192, 0, 2, 1]))).len(), 64);
        let mut rest = take_all(None);
        assert_eq!(rest.len(), 1024 - 64);
        let played = id(Ok(rest.remove(0)));
        lobby.socket_opened(&played);
        lobby.socket_closed(&played, at(0));
        assert!(lobby.practise(None, Applicant::default(), at(0)).is_ok());
    }
}
