//! The part of a host that depends on its inputs alone, and so can be saved and replayed.

use serde::{Deserialize, Serialize};

use super::audience::Audience;
use crate::journal::Replayable;
use crate::link::{self, Batch, Class, ConnId, Inbound, close_code};
use crate::pace::Pace;
use crate::tag::feed::Command;
use crate::tag::venue::{Message, Outgoing, Request, RoomNumber, Topic, Venue};
use crate::tag::wire;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    Inbound(Inbound),
    /// This room's wait is up.
    Advance(RoomNumber),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub venue: Venue,
    pub pace: Pace,
    pub audience: Audience,
}

impl Replayable for Game {
    type Input = Input;

    fn apply(&mut self, input: &Input, batch: &mut Batch) {
        match input {
            Input::Inbound(inbound) => self.take_in(inbound, batch),
            &Input::Advance(number) => {
                self.venue.advance(number);
                if self.venue.room(number).is_some_and(|room| room.is_archived()) {
                    self.audience.move_on_from(number);
                }
            }
        }
        self.audience.follow_rooms(&mut self.venue, batch);
        while let Some(outgoing) = self.venue.poll() {
            self.send(outgoing, batch);
        }
    }
}

impl Game {
    fn take_in(&mut self, inbound: &Inbound, batch: &mut Batch) {
        match inbound {
            Inbound::BotOpened { conn, room, .. } => self.venue.handle_open(*conn, room.clone()),
            Inbound::Text { conn, text } => self.venue.handle_request(*conn, wire::read_request(text)),
            Inbound::Binary { conn } => {
                self.venue.handle_request(*conn, Request::Invalid("a binary frame".into()))
            }
            Inbound::PageOpened { conn } => self.audience.admit(*conn, batch),
            Inbound::Command { conn, command } => {
                if let Err(refusal) =
                    link::decode(command).and_then(|command| self.obey(*conn, command, batch))
                {
                    Audience::refuse(*conn, refusal, batch);
                }
            }
            Inbound::Choice { conn, choice } => {
                if let Ok(Command::Watch(room)) = link::decode(choice) {
                    self.audience.watch(*conn, room, &mut self.venue, batch);
                }
            }
            Inbound::Closed { conn } => {
                self.audience.dismiss(*conn);
                self.venue.release(*conn);
                self.venue.handle_close(*conn);
            }
            Inbound::Records(_) => {}
        }
    }

    fn obey(&mut self, page: ConnId, command: Command, batch: &mut Batch) -> Result<(), String> {
        let Some(watched) = self.audience.room_of(page) else { return Ok(()) };
        let hands_change = matches!(command, Command::Take(_) | Command::Release);
        match command {
            Command::Watch(room) => self.audience.watch(page, room, &mut self.venue, batch),
            Command::SeatHouse => self.venue.seat_house(watched),
            Command::Take(robot) => self.venue.take(watched, page, robot)?,
            Command::Steer(steering) => self.venue.steer(page, steering),
            Command::Release => self.venue.release(page),
        }
        // The room may be waiting, and so have no frame coming.
        if let Some(room) = self.venue.room(watched).filter(|_| hands_change) {
            self.audience.show_frame(room, batch);
        }
        Ok(())
    }

    fn send(&mut self, outgoing: Outgoing, batch: &mut Batch) {
        match outgoing {
            Outgoing::Send(conn, message) => {
                // Lockstep never has two ticks waiting. The class lets the bridge expect an answer.
                let class = if matches!(message, Message::Tick(_)) { Class::Newest } else { Class::Reliable };
                batch.send(vec![conn], class, |out| wire::write_message(out, &message));
            }
            Outgoing::Close(conn, reason) => {
                batch.send(vec![conn], Class::Close(close_code::NORMAL), |out| out.extend(reason.bytes()));
            }
            Outgoing::Line(number, line) => {
                let demonstration = number
                    .and_then(|number| self.venue.room(number))
                    .is_some_and(|room| room.is_demonstration());
                if !demonstration && !matches!(line.topic, Topic::Kill | Topic::Item) {
                    batch.log.push(
                        number.map_or(line.text.clone(), |number| format!("Room {number}: {}", line.text)),
                    );
                }
                self.audience.tell(number, line, &self.venue, batch);
            }
        }
    }
}
