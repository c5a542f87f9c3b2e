//! Each socket's handshake, requests and end.

use serde::{Deserialize, Serialize};

use super::driving::{MAX_SAY_BYTES, SAY_INTERVAL};
use super::seats::Driver;
use super::{Hello, Outgoing, Request, Role, Venue, Welcome};
use crate::draw::DrawingLayers;
use crate::link::{ConnId, MAX_NAME_CHARS, close_code};
use crate::race::{CarId, TICK_RATE_HZ, Tick};

const MAX_SPECTATORS: usize = 64;
const ERRORS_PER_SECOND: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Peer {
    standing: Standing,
    /// The ticks of the latest errors, oldest first.
    errors_at: [Option<Tick>; ERRORS_PER_SECOND],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Standing {
    AwaitingHello { token: String },
    Driver(CarId),
    Spectator,
}

impl Venue {
    /// A socket opened. If it becomes a new driver, `token` lets it resume.
    pub fn handle_open(&mut self, conn: ConnId, token: String) {
        let peer = Peer { standing: Standing::AwaitingHello { token }, errors_at: Default::default() };
        self.peers.insert(conn, peer);
    }

    pub fn handle_request(&mut self, conn: ConnId, request: Request) {
        let Some(peer) = self.peers.get(&conn) else { return };
        match (peer.standing.clone(), request) {
            (Standing::AwaitingHello { token }, request) => {
                let greeted = request.into_hello().and_then(|hello| self.greet(conn, hello, token));
                greeted.unwrap_or_else(|cause| self.expel(conn, cause));
            }
            (_, Request::Hello(_)) => self.complain(conn, "hello was already sent on this connection".into()),
            (_, Request::Invalid(cause)) => self.complain(conn, cause),
            (Standing::Driver(car), Request::Control { controls, tick }) => self.control(car, controls, tick),
            (Standing::Driver(_), Request::Say(text)) if text.len() > MAX_SAY_BYTES => {
                self.complain(
                    conn,
                    format!("say is {} bytes long; the limit is {MAX_SAY_BYTES}", text.len()),
                );
            }
            (Standing::Driver(car), Request::Say(text)) => {
                if !self.say(car, &text) {
                    self.ignore(conn, format!("a say within {SAY_INTERVAL} ticks of the last"));
                }
            }
            (Standing::Driver(_), Request::Draw(Err(cause))) => self.complain(conn, format!("draw: {cause}")),
            (Standing::Driver(car), Request::Draw(Ok(drawing))) => {
                if !self.draw(car, drawing) {
                    self.complain(conn, DrawingLayers::OVERDRAWN.into());
                }
            }
            (_, Request::Unknown) => {
                self.ignore(conn, "a type other than hello, control, say and draw".into())
            }
            (Standing::Spectator, _) => self.ignore(conn, "a spectator has no car".into()),
        }
    }

    /// A socket ended, cleanly or not. Its car drives on, and can be resumed for a while.
    pub fn handle_close(&mut self, conn: ConnId) {
        if let Some(Peer { standing: Standing::Driver(car), .. }) = self.peers.remove(&conn) {
            self.drop_driver(car);
            self.report_connection(car, "disconnected");
        }
    }

    /// Sends an error, then closes the socket.
    pub fn expel(&mut self, conn: ConnId, cause: String) {
        self.outbox.push_back(Outgoing::Error { conn, message: cause.clone() });
        self.outbox.push_back(Outgoing::Close { conn, code: close_code::POLICY, reason: cause });
        self.handle_close(conn);
    }

    pub fn spectators(&self) -> impl Iterator<Item = ConnId> {
        self.peers.iter().filter(|(_, peer)| peer.standing == Standing::Spectator).map(|(&conn, _)| conn)
    }

    /// Everyone who has been welcomed.
    pub(super) fn audience(&self) -> Vec<ConnId> {
        self.seats.iter().filter_map(|seat| seat.conn()).chain(self.spectators()).collect()
    }

    /// Closes a socket that did nothing wrong.
    pub(super) fn dismiss(&mut self, conn: ConnId, reason: &str) {
        self.outbox.push_back(Outgoing::Close { conn, code: close_code::NORMAL, reason: reason.into() });
        if let Some(Peer { standing: Standing::Driver(car), .. }) = self.peers.remove(&conn) {
            self.drop_driver(car);
        }
    }

    fn greet(&mut self, conn: ConnId, hello: Hello, fresh_token: String) -> Result<(), String> {
        let name = hello.name.filter(|name| !name.trim().is_empty());
        if name.as_ref().is_some_and(|name| name.chars().count() > MAX_NAME_CHARS) {
            return Err(format!("name is over {MAX_NAME_CHARS} characters long"));
        }
        let resumed = hello.token.and_then(|token| Some((self.car_with_token(&token)?, token)));
        if hello.role == Role::Spectator {
            if self.spectators().count() == MAX_SPECTATORS {
                return Err(format!("the venue already has {MAX_SPECTATORS} spectators"));
            }
            self.welcome(conn, None);
        } else if let Some((car, token)) = resumed {
            if let Some(old) = self.seat_mut(car).conn() {
                self.dismiss(old, "another connection resumed this car");
            }
            self.restore_driver(car, Driver::outside(conn, token.clone()));
            self.welcome(conn, Some((car, token)));
            self.report_connection(car, "reconnected");
        } else {
            self.make_room(name.as_deref())?;
            let car = self.add_seat(name, Driver::outside(conn, fresh_token.clone()));
            self.welcome(conn, Some((car, fresh_token)));
            self.announce_arrival(car);
        }
        self.send_leaderboard(vec![conn]);
        let (to, tick) = (vec![conn], self.tick());
        self.outbox.extend(self.conditions_event().map(|event| Outgoing::Event { to, tick, event }));
        Ok(())
    }

    fn welcome(&mut self, conn: ConnId, car: Option<(CarId, String)>) {
        let standing = car.as_ref().map_or(Standing::Spectator, |&(car, _)| Standing::Driver(car));
        self.peers.insert(conn, Peer { standing, errors_at: Default::default() });
        let (setup, rules) = (self.settings.setup.clone(), self.settings.rules);
        self.outbox.push_back(Outgoing::Welcome {
            conn,
            welcome: Welcome { car, phase: self.phase(), setup, rules },
        });
    }

    /// A non-fatal error, unless the socket has had its share this second.
    fn complain(&mut self, conn: ConnId, message: String) {
        self.ignore(conn, message.clone());
        let tick = self.tick();
        let Some(Peer { errors_at, .. }) = self.peers.get_mut(&conn) else { return };
        if errors_at[0].is_none_or(|oldest| tick - oldest >= TICK_RATE_HZ) {
            errors_at[0] = Some(tick);
            errors_at.rotate_left(1);
            self.outbox.push_back(Outgoing::Error { conn, message });
        }
    }

    fn ignore(&mut self, conn: ConnId, why: String) {
        self.outbox.push_back(Outgoing::Ignored { conn, why });
    }

    pub(super) fn report_connection(&mut self, car: CarId, news: &'static str) {
        let name = self.seat_mut(car).name.clone();
        self.outbox.push_back(Outgoing::Connection { car, name, news });
    }
}
