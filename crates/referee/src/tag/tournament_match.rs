//! One match of a tournament.

use botyard_core::tag::venue::{Message, Outgoing, Request, Room, Wait};
use serde_json::json;

use super::seats::{self, TagSeats};
use crate::marking::Watched;
use crate::seating::seat_of;
use crate::tournament::{Placing, TournamentGame};
use crate::turn_clock::{RefereedGame, Seat, TurnClock};

/// A tournament's match while it runs, and who has forfeited it.
pub struct TournamentMatch {
    seats: TagSeats,
    welcomed: bool,
    forfeits: [Option<String>; 2],
    /// Kept until the buy phase ends, since the venue would start the round on the second at once.
    orders: [Option<Request>; 2],
}

impl TournamentMatch {
    pub fn new(seats: TagSeats) -> Self {
        Self { seats, welcomed: false, forfeits: [None, None], orders: [None, None] }
    }

    pub fn room(&self) -> &Room {
        self.seats.room()
    }

    fn abort_for_forfeits(&mut self) {
        let names = self.seats.room().names();
        let losers = (0..2).filter(|&seat| self.forfeits[seat].is_some()).map(|seat| &*names[seat]);
        self.seats.abort(&format!("Match aborted: forfeited by {}", Vec::from_iter(losers).join(" and ")));
    }

    fn send_all(&mut self, clock: &mut TurnClock) {
        while let Some((outgoing, message)) = self.seats.poll() {
            message.into_iter().for_each(|message| clock.send(message));
            match outgoing {
                Outgoing::Send(conn, message) if matches!(message.plain(), Message::Tick(_)) => {
                    clock.ask(seat_of(conn))
                }
                Outgoing::Send(conn, Message::BuyPhase { duration_ms, .. }) => {
                    clock.invite(seat_of(conn), duration_ms.into());
                }
                _ => {}
            }
        }
    }
}

impl RefereedGame for TournamentMatch {
    fn greet(&mut self, _: Seat, frame: Option<&str>, _: &mut TurnClock) -> Result<(), String> {
        seats::read(frame).into_register().map(drop)
    }

    fn hear(&mut self, seat: Seat, frame: Option<&str>, clock: &mut TurnClock) {
        match (seats::read(frame), self.seats.room().wait()) {
            (request @ Request::Buy(_), Wait::Orders) if clock.take_answer(seat) => {
                self.orders[seat] = Some(request);
            }
            (request @ Request::Commands(_), Wait::Commands) if clock.take_answer(seat) => {
                self.seats.handle(seat, request);
            }
            (request @ Request::Draw(_), _) => self.seats.handle(seat, request),
            _ => {}
        }
    }

    fn advance(&mut self, clock: &mut TurnClock) {
        let moment = || self.seats.moment();
        self.forfeits =
            [0, 1].map(|seat| clock.dropout(seat).map(|dropout| format!("It {}", dropout.told(&moment()))));
        if self.forfeits.iter().any(Option::is_some) {
            self.abort_for_forfeits();
        } else if std::mem::replace(&mut self.welcomed, true) {
            for seat in 0..2 {
                self.orders[seat].take().into_iter().for_each(|orders| self.seats.handle(seat, orders));
            }
            self.seats.advance();
        }
        self.send_all(clock);
    }

    fn is_over(&self) -> bool {
        self.seats.room().wait() == Wait::Ended
    }
}

impl TournamentGame for TournamentMatch {
    fn placings(&self) -> Vec<Placing> {
        let (names, tally) = (self.seats.room().names(), self.seats.room().contest().tally());
        let placing = |seat: Seat| {
            let (name, own, other) = (&names[seat], tally.score()[seat], tally.score()[1 - seat]);
            let figures =
                json!({"score": own, "roundWins": tally.round_wins[seat], "roundDraws": tally.round_draws});
            match (&self.forfeits[seat], &self.forfeits[1 - seat]) {
                (Some(reason), _) => Placing::forfeited(name, 2, reason.clone()),
                (None, Some(_)) => Placing::played(name, 1, "Won by forfeit".into(), figures),
                (None, None) => {
                    let verb = ["Lost", "Drew", "Won"][usize::from(own >= other) + usize::from(own > other)];
                    Placing::played(
                        name,
                        1 + usize::from(own < other),
                        format!("{verb} {own}–{other}"),
                        figures,
                    )
                }
            }
        };
        vec![placing(0), placing(1)]
    }

    fn take_replay(&mut self) -> Vec<u8> {
        if !self.is_over() {
            self.seats.abort("Match ended: its result is certain");
            while self.seats.poll().is_some() {}
        }
        self.seats.take_replay()
    }
}

impl Watched for TournamentMatch {
    fn seats(&self) -> Vec<(String, Option<String>)> {
        self.room().names().into_iter().zip(self.forfeits.clone()).collect()
    }
}
