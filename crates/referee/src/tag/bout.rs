//! One match of a tournament.

use botyard_core::tag::venue::{Message, Outgoing, Request, Wait};
use serde_json::json;

use super::ring::{self, Ring};
use crate::desk::{Desk, Game, Seat};
use crate::post::seat_of;
use crate::tournament::{Fixture, Placing};

pub struct Bout {
    ring: Ring,
    welcomed: bool,
    forfeits: [Option<String>; 2],
    /// Kept until the buy phase ends, since the venue would start the round on the second at once.
    orders: [Option<Request>; 2],
}

impl Bout {
    pub fn new(ring: Ring) -> Self {
        Self { ring, welcomed: false, forfeits: [None, None], orders: [None, None] }
    }

    fn abort_for_forfeits(&mut self) {
        let names = self.ring.room().names();
        let losers = (0..2).filter(|&seat| self.forfeits[seat].is_some()).map(|seat| &*names[seat]);
        self.ring.abort(&format!("Match aborted: forfeited by {}", Vec::from_iter(losers).join(" and ")));
    }

    fn send_all(&mut self, desk: &mut Desk) {
        while let Some((outgoing, letter)) = self.ring.poll() {
            letter.into_iter().for_each(|letter| desk.send(letter));
            match outgoing {
                Outgoing::Send(conn, Message::Tick(_)) => desk.ask(seat_of(conn)),
                Outgoing::Send(conn, Message::BuyPhase { duration_ms, .. }) => {
                    desk.invite(seat_of(conn), duration_ms.into());
                }
                _ => {}
            }
        }
    }
}

impl Game for Bout {
    fn greet(&mut self, _: Seat, frame: Option<&str>, _: &mut Desk) -> Result<(), String> {
        ring::read(frame).into_register().map(drop)
    }

    fn hear(&mut self, seat: Seat, frame: Option<&str>, desk: &mut Desk) {
        match (ring::read(frame), self.ring.room().wait()) {
            (request @ Request::Buy(_), Wait::Orders) if desk.take_answer(seat) => {
                self.orders[seat] = Some(request);
            }
            (request @ Request::Commands(_), Wait::Commands) if desk.take_answer(seat) => {
                self.ring.handle(seat, request);
            }
            (request @ Request::Draw(_), _) => self.ring.handle(seat, request),
            _ => {}
        }
    }

    fn advance(&mut self, desk: &mut Desk) {
        let moment = || self.ring.moment();
        self.forfeits =
            [0, 1].map(|seat| desk.lapse(seat).map(|lapse| format!("It {}", lapse.told(&moment()))));
        if self.forfeits.iter().any(Option::is_some) {
            self.abort_for_forfeits();
        } else if std::mem::replace(&mut self.welcomed, true) {
            for seat in 0..2 {
                self.orders[seat].take().into_iter().for_each(|orders| self.ring.handle(seat, orders));
            }
            self.ring.advance();
        }
        self.send_all(desk);
    }

    fn is_over(&self) -> bool {
        self.ring.room().wait() == Wait::Ended
    }
}

impl Fixture for Bout {
    fn placings(&self) -> Vec<Placing> {
        let (names, tally) = (self.ring.room().names(), self.ring.room().contest().tally());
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
        self.ring.take_replay()
    }
}
