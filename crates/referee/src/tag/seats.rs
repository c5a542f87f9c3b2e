//! A venue with one match, whose slots are the seats.

use botyard_core::link::{Class, close_code};
use botyard_core::replay::Saving;
use botyard_core::tag::config::Config;
use botyard_core::tag::house::Level;
use botyard_core::tag::map::Map;
use botyard_core::tag::venue::{Outgoing, Request, Room, RoomNumber, Settings, Side, Venue, Wait};
use botyard_core::tag::wire;

use crate::seating::{self, Player, conn_of, seat_of};
use crate::turn_clock::{Seat, SeatMessage};

/// In the order of [`Player::house`]. Stored results know a house team by its place here.
pub const HOUSE_TEAMS: [Level; 3] = [Level::House, Level::Rookie, Level::Veteran];

pub fn house_player(level: Level) -> Player<'static> {
    Player { name: level.title(), house: HOUSE_TEAMS.iter().position(|it| *it == level) }
}

/// A laser tag venue that a referee addresses by seat, and not by socket.
pub struct TagSeats {
    venue: Venue,
    number: RoomNumber,
    replay: Vec<u8>,
}

pub fn read(frame: Option<&str>) -> Request {
    frame.map_or_else(wire::binary_request, wire::read_request)
}

impl TagSeats {
    /// The `welcome` is ready to be polled. `seed` varies the house teams' routes.
    pub fn new(config: Config, map: Map, players: [Player; 2], seed: u64) -> Self {
        let mut settings = Settings::default();
        (settings.config, settings.maps) = (config, vec![map]);
        let mut venue = Venue::new(settings).expect("the settings were checked");
        venue.saving = Saving::Everything;
        let side = |seat: Seat| match players[seat].house {
            Some(_) => Side::House(2 * seed + seat as u64),
            None => Side::Agent(conn_of(seat)),
        };
        let levels = players.map(|player| HOUSE_TEAMS[player.house.unwrap_or(0)]);
        let number =
            venue.open_match_with_levels([0, 1].map(|seat| (players[seat].name, side(seat))), levels);
        Self { venue, number, replay: Vec::new() }
    }

    pub fn room(&self) -> &Room {
        self.venue.room(self.number).expect("the room is never put away")
    }

    pub fn handle(&mut self, seat: Seat, request: Request) {
        self.venue.handle_request(conn_of(seat), request);
    }

    /// Starts the round or plays the tick, unless a tick's commands are missing.
    pub fn advance(&mut self) {
        if matches!(self.room().wait(), Wait::Orders | Wait::Step) {
            self.venue.advance(self.number);
        }
    }

    pub fn abort(&mut self, error: &str) {
        // A replay file exists only from the first round on.
        if self.room().wait() == Wait::Orders {
            self.advance();
        }
        self.venue.abort_match(self.number, error);
    }

    /// The venue's next output, and what a seat is sent for it.
    pub fn poll(&mut self) -> Option<(Outgoing, Option<SeatMessage>)> {
        let outgoing = self.venue.poll()?;
        let message = match &outgoing {
            Outgoing::Send(conn, message) => {
                let mut bytes = Vec::new();
                wire::write_message(&mut bytes, message);
                Some(SeatMessage { seat: seat_of(*conn), class: wire::class_of(message), bytes })
            }
            Outgoing::Close(conn, reason) => {
                let class = Class::Close(close_code::NORMAL);
                Some(SeatMessage { seat: seat_of(*conn), class, bytes: reason.clone().into() })
            }
            Outgoing::Replay(part) => {
                seating::append(&mut self.replay, part);
                None
            }
            _ => None,
        };
        Some((outgoing, message))
    }

    pub fn moment(&self) -> String {
        let (room, contest) = (self.room(), self.room().contest());
        let round = contest.tally().rounds_played() + 1;
        match room.wait() {
            Wait::Orders => format!("before round {round}"),
            _ => format!("round {round}, tick {}", contest.round().tick),
        }
    }

    pub fn take_replay(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.replay)
    }
}
