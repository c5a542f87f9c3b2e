//! The part of a host that depends on its inputs alone, and so can be saved and replayed.

use serde::{Deserialize, Serialize};

use super::audience::{Audience, show};
use crate::console::{Answer, Console, ConsoleFeed};
use crate::journal::Replayable;
use crate::link::{self, Batch, Class, ConnId, Inbound, close_code};
use crate::tag::feed::{Command, Feed};
use crate::tag::venue::{Outgoing, Request, Room, RoomNumber, Topic, Venue};
use crate::tag::{Team, wire};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    Inbound(Inbound),
    /// This room's wait is up.
    Advance(RoomNumber),
    /// The pages that watch this room are due a frame.
    Frame(RoomNumber),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub venue: Venue,
    pub console: Console,
    pub audience: Audience,
}

impl Replayable for Game {
    type Input = Input;

    fn apply(&mut self, input: &Input, batch: &mut Batch) {
        let first_item = batch.items.len();
        self.console.tap.keeps_routine = self.audience.has_pages();
        match input {
            Input::Inbound(inbound) => self.take_in(inbound, batch),
            &Input::Frame(number) => self.audience.show_frame(number, &mut self.venue, batch),
            &Input::Advance(number) => {
                self.audience.drop_unwatched_entries(number, &mut self.venue);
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
        self.console.tap.see(batch, first_item, |conn| tick_of(&self.venue, conn));
    }
}

fn tick_of(venue: &Venue, conn: ConnId) -> Option<u64> {
    Some(venue.seat_of(conn)?.0.contest().round().tick.into())
}

impl Game {
    fn take_in(&mut self, inbound: &Inbound, batch: &mut Batch) {
        match inbound {
            Inbound::BotOpened { conn, room, .. } => self.venue.handle_open(*conn, room.clone()),
            Inbound::Text { conn, text } => self.hear(*conn, text, wire::read_request(text)),
            Inbound::Binary { conn } => self.hear(*conn, "(binary)", wire::binary_request()),
            Inbound::PageOpened { conn } => {
                self.audience.admit(*conn, batch);
                show(vec![*conn], &Feed::Console(ConsoleFeed::Pace(self.console.pace)), batch);
            }
            Inbound::Command { conn, command } => {
                if let Err(refusal) =
                    link::decode(command).and_then(|command| self.obey(*conn, command, batch))
                {
                    show(vec![*conn], &Feed::Refusal(refusal), batch);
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
                self.console.tap.close(*conn);
            }
            Inbound::Records(_) => {}
        }
    }

    fn hear(&mut self, conn: ConnId, text: &str, request: Request) {
        let (venue, tap) = (&mut self.venue, &mut self.console.tap);
        tap.hear(
            conn,
            text,
            matches!(request, Request::Commands(_) | Request::Draw(_)),
            tick_of(venue, conn),
        );
        if let (Request::Commands(commands), Some((room, _)), true) =
            (&request, venue.seat_of(conn), tap.keeps_routine)
        {
            wire::command_notes(commands, room.contest().round()).for_each(|note| tap.note(conn, note));
        }
        venue.handle_request(conn, request);
        let name = |(room, team): (&Room, Team)| format!("{}, room {}", room.names()[team], room.number());
        tap.name(conn, || venue.seat_of(conn).map(name));
    }

    fn obey(&mut self, page: ConnId, command: Command, batch: &mut Batch) -> Result<(), String> {
        let Some(watched) = self.audience.room_of(page) else { return Ok(()) };
        let hands_change = matches!(command, Command::Take(_) | Command::Release);
        match command {
            Command::Watch(room) => self.audience.watch(page, room, &mut self.venue, batch),
            Command::Console(command) => match self.console.obey(command)? {
                Answer::Everyone(feed) => show(self.audience.all_pages(), &Feed::Console(feed), batch),
                Answer::Asker(feed) => show(vec![page], &Feed::Console(feed), batch),
            },
            Command::SeatHouse => self.venue.seat_house(watched),
            Command::Take(robot) => self.venue.take(watched, page, robot)?,
            Command::Steer(steering) => self.venue.steer(page, steering),
            Command::Release => self.venue.release(page),
        }
        // The room may be waiting, and so have no frame coming.
        if hands_change {
            self.audience.show_frame(watched, &mut self.venue, batch);
        }
        Ok(())
    }

    fn send(&mut self, outgoing: Outgoing, batch: &mut Batch) {
        match outgoing {
            Outgoing::Send(conn, message) => {
                batch.send(vec![conn], wire::class_of(&message), |out| wire::write_message(out, &message));
            }
            Outgoing::Close(conn, reason) => {
                batch.send(vec![conn], Class::Close(close_code::NORMAL), |out| out.extend(reason.bytes()));
            }
            Outgoing::Note(conn, note) => self.console.tap.note(conn, note),
            Outgoing::Replay(part) => batch.replays.push(part),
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
