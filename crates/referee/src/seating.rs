//! What both games need between a venue and the turn clock.

use botyard_core::link::ConnId;
use botyard_core::replay::FilePart;

use crate::turn_clock::Seat;

/// Who has a seat.
#[derive(Clone, Copy, Debug)]
pub struct Player<'a> {
    pub name: &'a str,
    /// Which of the game's house bots it is, if any.
    pub house: Option<usize>,
}

/// A venue knows each bot by its seat, whatever its socket.
pub fn conn_of(seat: Seat) -> ConnId {
    ConnId(seat as u64)
}

pub fn seat_of(conn: ConnId) -> Seat {
    conn.0 as Seat
}

/// Keeps the newest replay file.
pub fn append(replay: &mut Vec<u8>, part: &FilePart) {
    if part.first {
        replay.clear();
    }
    replay.extend_from_slice(&part.bytes);
}
