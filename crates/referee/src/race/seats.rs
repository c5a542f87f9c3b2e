//! A venue with a car reserved for each seat.

use botyard_core::link::Batch;
use botyard_core::race::event::{Event, Phase};
use botyard_core::race::house::{HouseDriver, style_names};
use botyard_core::race::settings::Settings;
use botyard_core::race::venue::{Hello, Outgoing, Request, Role, Venue};
use botyard_core::race::{CarId, wire};
use botyard_core::replay::Saving;
use botyard_core::replay::file::End;

use crate::seating::{self, Player, conn_of, seat_of};
use crate::turn_clock::{Seat, SeatMessage};

/// A racing venue that a referee addresses by seat, and not by socket.
pub struct RaceSeats {
    pub venue: Venue,
    /// The venue takes a reserved car's driver for one that resumes, and would not tell it that it has joined.
    arrival: Option<Outgoing>,
}

pub fn read(frame: Option<&str>) -> Request {
    frame.map_or_else(wire::binary_request, wire::read_request)
}

/// Cars are reserved in the order of the seats, from id 0.
pub fn car_of(seat: Seat) -> CarId {
    seat as CarId
}

/// It need not be secret, since each seat has a port of its own.
fn token_of(seat: Seat) -> String {
    format!("{:032x}", seat + 1)
}

impl RaceSeats {
    /// The settings must be valid, and hold all the players.
    pub fn new(mut settings: Settings, players: &[Player]) -> Self {
        settings.setup.house_cars = 0;
        Self::behind_house_cars(settings, players)
    }

    /// The same, but the setup's own house cars have the first seats.
    pub fn behind_house_cars(mut settings: Settings, players: &[Player]) -> Self {
        settings.min_drivers = usize::MAX;
        let mut venue = Venue::new(settings).expect("the settings were checked");
        venue.recorder().saving = Saving::Everything;
        for (seat, &Player { name, house }) in (venue.seats().len()..).zip(players) {
            let reserved = match house {
                // Two of one style get different numbers, and so differ in form.
                Some(style) => venue.reserve_house_car(
                    name,
                    HouseDriver::of_style(style, style + seat * style_names().len(), 0),
                ),
                None => venue.reserve_car(name, &token_of(seat)),
            };
            reserved.expect("the capacity was checked");
        }
        Self { venue, arrival: None }
    }

    /// Gives a bot its car, whatever name it asks for, and returns that name.
    pub fn greet(&mut self, seat: Seat, frame: Option<&str>) -> Result<Option<String>, String> {
        let Hello { role: Role::Driver, name, .. } = read(frame).into_hello()? else {
            return Err(r#"role must be "driver""#.into());
        };
        let hello = Hello { token: Some(token_of(seat)), ..Hello::default() };
        self.venue.handle_open(conn_of(seat), token_of(seat));
        self.venue.handle_request(conn_of(seat), Request::Hello(hello));
        self.arrival = self.venue.seat(car_of(seat)).map(|own| {
            let event = Event::CarJoined { car_id: own.car, name: own.name.clone() };
            Outgoing::Event { to: vec![conn_of(seat)], tick: self.venue.tick(), event }
        });
        Ok(name)
    }

    pub fn start_race(&mut self) {
        self.venue.start_race().expect("the cars are reserved");
    }

    /// A replay file exists only from the green flag on.
    pub fn run_out_countdown(&mut self) {
        while self.venue.phase() == Phase::Countdown {
            self.venue.step();
            while self.venue.poll().is_some() {}
        }
    }

    /// The venue's next output, and what the seats are sent for it.
    pub fn poll(&mut self) -> Option<(Outgoing, Vec<SeatMessage>)> {
        let (outgoing, mut batch) = (self.venue.poll().or_else(|| self.arrival.take())?, Batch::default());
        wire::write_outgoing(&outgoing, &self.venue, &mut batch);
        let mut messages = Vec::new();
        for item in &batch.items {
            let bytes = batch.message(item).expect("the pieces are of this batch");
            let message =
                |&conn| SeatMessage { seat: seat_of(conn), class: item.class, bytes: bytes.clone() };
            messages.extend(item.to.iter().map(message));
        }
        Some((outgoing, messages))
    }

    /// Of the last race that had a green flag.
    pub fn take_replay(&mut self) -> Vec<u8> {
        self.venue.recorder().end_file(End::Finished);
        let mut replay = Vec::new();
        self.venue.recorder().take_parts().iter().for_each(|part| seating::append(&mut replay, part));
        replay
    }
}
