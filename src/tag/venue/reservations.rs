//! A match whose teams are known beforehand.

use super::seat::Seat;
use super::{Peer, RoomNumber, Venue, Wait};
use crate::link::ConnId;
use crate::tag::Arena;
use crate::tag::house::Level;

/// Who is to play one team.
#[derive(Clone, Copy, Debug)]
pub enum Side {
    Agent(ConnId),
    /// The seed varies its routes.
    House(u64),
}

impl Venue {
    /// Starts a match on the first map, with these named sides by slot. An agent need not register.
    pub fn open_match(&mut self, sides: [(&str, Side); 2]) -> RoomNumber {
        self.open_match_with_levels(sides, [self.settings.house_level; 2])
    }

    /// The same, with the level of each side that is a house team.
    pub fn open_match_with_levels(&mut self, sides: [(&str, Side); 2], levels: [Level; 2]) -> RoomNumber {
        let arena = Arena { config: self.settings.config, map: self.settings.maps[0].clone() };
        let number = self.open_room(None, arena);
        for (team, (name, side)) in sides.into_iter().enumerate() {
            let seat = match side {
                Side::Agent(conn) => {
                    self.peers.insert(conn, Peer::Seated(number, team));
                    Seat::agent(conn, name.into())
                }
                Side::House(seed) => Seat::house(name, levels[team], seed),
            };
            self.in_room(number, |room| room.seat(seat));
        }
        number
    }

    /// Ends a match with this `error`, unless it is over.
    pub fn abort_match(&mut self, number: RoomNumber, error: &str) {
        self.in_room(number, |room| {
            if room.wait() != Wait::Ended {
                room.abort(error, "");
            }
        });
    }
}
