//! One race of a tournament.

use botyard_core::race::event::{Event, Phase, RaceResult};
use botyard_core::race::settings::{Mode, Settings};
use botyard_core::race::venue::{Outgoing, Request, Venue};
use botyard_core::race::world::Status;
use serde_json::json;

use super::seats::{self, RaceSeats, car_of};
use crate::marking::Watched;
use crate::seating::{Player, conn_of, seat_of};
use crate::tournament::{Placing, TournamentGame};
use crate::turn_clock::{RefereedGame, Seat, TurnClock};

/// A tournament's race while it runs, and who has forfeited it.
pub struct Heat {
    seats: RaceSeats,
    names: Vec<String>,
    forfeits: Vec<Option<String>>,
    results: Option<Vec<RaceResult>>,
}

impl Heat {
    /// The players are in the order of the grid.
    pub fn new(settings: Settings, players: &[Player]) -> Self {
        Self::of(RaceSeats::new(settings, players), players.iter().map(|player| player.name.into()).collect())
    }

    /// With a name for each seat.
    pub fn of(seats: RaceSeats, names: Vec<String>) -> Self {
        Self { seats, forfeits: vec![None; names.len()], names, results: None }
    }

    pub fn venue(&self) -> &Venue {
        &self.seats.venue
    }

    fn withdraw_dropped_out_cars(&mut self, clock: &mut TurnClock) {
        let venue = &mut self.seats.venue;
        for (seat, forfeit) in self.forfeits.iter_mut().enumerate() {
            let Some(dropout) = clock.dropout(seat) else { continue };
            let reason = format!("It {}", dropout.told(&format!("tick {}", venue.tick())));
            clock.dismiss(seat, &reason);
            // A driver may go home once its own race is over.
            let status = venue.world().car(car_of(seat)).map(|car| car.status);
            let racing = matches!(status, Some(Status::Racing | Status::Late));
            *forfeit = racing.then_some(reason);
            venue.withdraw(car_of(seat));
        }
    }

    fn send_all(&mut self, clock: &mut TurnClock) {
        while let Some((outgoing, messages)) = self.seats.poll() {
            if let (Outgoing::Leaderboard { .. }, Some(message)) = (&outgoing, messages.first()) {
                clock.sign_of_life = Some(message.bytes.clone());
            }
            messages.into_iter().for_each(|message| clock.send(message));
            if let Outgoing::Event { event: Event::Finish { results }, .. } = outgoing {
                self.results = Some(results);
            }
        }
    }
}

impl RefereedGame for Heat {
    fn greet(&mut self, seat: Seat, frame: Option<&str>, clock: &mut TurnClock) -> Result<(), String> {
        self.seats.greet(seat, frame).map(|_| self.send_all(clock))
    }

    fn hear(&mut self, seat: Seat, frame: Option<&str>, clock: &mut TurnClock) {
        let (request, now) = (seats::read(frame), self.seats.venue.tick());
        // Any other control would come before the step in one run, and after it in the next.
        let counts = match request {
            Request::Control { tick, .. } => tick == Some(now) && clock.take_answer(seat),
            _ => true,
        };
        if counts {
            self.seats.venue.handle_request(conn_of(seat), request);
            self.send_all(clock);
        }
    }

    fn advance(&mut self, clock: &mut TurnClock) {
        // Before anyone is withdrawn, so that no grid slot depends on who came.
        if self.seats.venue.phase() == Phase::Open {
            self.seats.start_race();
        }
        self.withdraw_dropped_out_cars(clock);
        self.seats.venue.step();
        self.send_all(clock);
        self.seats.venue.awaited().for_each(|conn| clock.ask(seat_of(conn)));
    }

    fn is_over(&self) -> bool {
        self.results.is_some()
    }
}

impl TournamentGame for Heat {
    fn placings(&self) -> Vec<Placing> {
        let stayed = |result: &&RaceResult| self.forfeits[result.car_id as Seat].is_none();
        let order = Vec::from_iter(self.results.iter().flatten().filter(stayed));
        let is_sprint = self.seats.venue.settings().setup.mode == Mode::Sprint;
        let ties = |a: &RaceResult, b: &RaceResult| a.pos == b.pos || is_sprint && a.best_lap == b.best_lap;
        let placing = |(seat, name): (Seat, &String)| match order.iter().find(|it| it.car_id == car_of(seat))
        {
            Some(own) => {
                classified(name, 1 + order.iter().take_while(|other| !ties(other, own)).count(), own)
            }
            None => {
                Placing::forfeited(name, order.len() + 1, self.forfeits[seat].clone().unwrap_or_default())
            }
        };
        self.names.iter().enumerate().map(placing).collect()
    }

    fn take_replay(&mut self) -> Vec<u8> {
        self.seats.take_replay()
    }
}

impl Watched for Heat {
    fn seats(&self) -> Vec<(String, Option<String>)> {
        self.names.iter().cloned().zip(self.forfeits.clone()).collect()
    }
}

fn classified(name: &str, place: usize, result: &RaceResult) -> Placing {
    let &RaceResult { laps, time, best_lap, penalties, dsq, dnf, collisions, .. } = result;
    let distance = format!("{} lap{}", laps.max(0), if laps == 1 { "" } else { "s" });
    let outcome = match (dsq, dnf) {
        (true, _) => "Disqualified".into(),
        (_, true) => format!("Did not finish, after {distance}"),
        _ => format!("{distance} in {time:.2} s"),
    };
    let parts = [
        Some(outcome),
        best_lap.map(|best| format!("best lap {best:.2} s")),
        (penalties > 0.0).then(|| format!("{penalties} s of penalties")),
    ];
    let figures = json!({
        "laps": laps, "time": time, "bestLap": best_lap, "penalties": penalties,
        "dsq": dsq, "dnf": dnf, "collisions": collisions,
    });
    Placing::played(name, place, Vec::from_iter(parts.into_iter().flatten()).join(", "), figures)
}
