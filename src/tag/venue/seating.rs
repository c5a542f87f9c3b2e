//! Each socket's way to a seat, and its leaving.

use super::seat::Seat;
use super::{Line, Message, Outgoing, Peer, Request, RoomNumber, Topic, Venue, Wait};
use crate::link::{ConnId, MAX_NAME_CHARS, RoomChoice};
use crate::tag::Arena;

const MAX_ROOMS: usize = 64;

impl Venue {
    /// A socket opened, for a room or on the bare address.
    pub fn handle_open(&mut self, conn: ConnId, choice: Option<RoomChoice>) {
        let full = self.open_seat(choice.as_ref()).err();
        self.peers.insert(conn, Peer::Unregistered(choice));
        full.into_iter().for_each(|cause| self.refuse(conn, cause));
    }

    pub fn handle_request(&mut self, conn: ConnId, request: Request) {
        match (self.peers.get(&conn).cloned(), request) {
            (None, _) => {}
            (Some(Peer::Seated(number, team)), request) => {
                self.in_room(number, |room| room.handle(team, request))
            }
            (Some(Peer::Unregistered(choice)), request) => {
                let seated = request.into_register().and_then(|name| self.register(conn, name, choice));
                seated.unwrap_or_else(|cause| self.refuse(conn, cause));
            }
        }
    }

    pub fn handle_close(&mut self, conn: ConnId) {
        let Some(Peer::Seated(number, team)) = self.peers.remove(&conn) else { return };
        self.in_room(number, |room| {
            let name = room.seats[team].name.clone();
            if room.wait() == Wait::Opponent {
                room.say(Topic::Presence, None, format!("{name} left"));
                room.seats.clear();
            } else {
                room.abort("Match aborted: agent disconnected", &format!(" ({name})"));
            }
        });
    }

    /// Seats the house team opposite an agent that is waiting.
    pub fn seat_house(&mut self, number: RoomNumber) {
        self.seat_seeded_house(number, self.settings.seed.rotate_left(u32::BITS) ^ u64::from(number));
    }

    /// `seed` varies the house team's routes.
    pub fn seat_seeded_house(&mut self, number: RoomNumber, seed: u64) {
        let level = self.settings.house_level;
        self.in_room(number, |room| {
            if room.wait() == Wait::Opponent {
                room.seat(Seat::house(level.title(), level, seed));
            }
        });
    }

    fn register(
        &mut self,
        conn: ConnId,
        name: Option<String>,
        choice: Option<RoomChoice>,
    ) -> Result<(), String> {
        let name = name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "Anonymous".into());
        if name.chars().count() > MAX_NAME_CHARS {
            return Err(format!("name is over {MAX_NAME_CHARS} characters long"));
        }
        let (number, team) = match self.open_seat(choice.as_ref())? {
            Some(number) => (number, 1),
            None => (self.open_room_for(choice.as_ref())?, 0),
        };
        self.peers.insert(conn, Peer::Seated(number, team));
        self.in_room(number, |room| room.seat(Seat::agent(conn, name)));
        if self.settings.house && !choice.is_some_and(|choice| choice.paired) {
            self.seat_house(number);
        }
        Ok(())
    }

    /// The room in which an agent is waiting for whoever makes this choice, if there is one.
    fn open_seat(&self, choice: Option<&RoomChoice>) -> Result<Option<RoomNumber>, String> {
        let id = choice.map(|choice| &choice.id);
        let live = self
            .rooms()
            .rfind(|room| room.id.as_ref() == id && room.wait() != Wait::Ended && !room.is_demonstration());
        match live {
            Some(room) if room.wait() == Wait::Opponent => Ok(Some(room.number)),
            Some(_) if id.is_some() => Err("this room already has two teams".into()),
            _ => Ok(None),
        }
    }

    fn open_room_for(&mut self, choice: Option<&RoomChoice>) -> Result<RoomNumber, String> {
        if self.rooms().filter(|room| room.wait() != Wait::Ended && !room.is_demonstration()).count()
            >= MAX_ROOMS
        {
            return Err(format!("all {MAX_ROOMS} rooms are in use: try again when a match has ended"));
        }
        let map = self.settings.maps.iter().find(|map| choice.is_none_or(|choice| choice.map == map.id()));
        let arena = Arena { config: self.settings.config, map: map.ok_or("there is no such map")?.clone() };
        Ok(self.open_room(choice.map(|choice| choice.id.clone()), arena))
    }

    fn refuse(&mut self, conn: ConnId, cause: String) {
        self.peers.remove(&conn);
        let line =
            Line { topic: Topic::Fault, tick: 0, robot: None, text: format!("Refused an agent: {cause}") };
        let error = Outgoing::Send(conn, Message::Error(cause.clone()));
        self.outbox.extend([error, Outgoing::Close(conn, cause), Outgoing::Line(None, line)]);
    }
}
