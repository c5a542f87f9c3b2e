//! Laser tag as a host runs it: the venue's rooms, and the pages that watch them.

use serde::{Deserialize, Serialize};

use super::viewers::Viewers;
use crate::console::{ConsoleCommand, MessageLog, Note};
use crate::hosting::{HostedGame, show};
use crate::link::{Batch, Class, ConnId, RoomChoice, close_code};
use crate::script::Outcome;
use crate::tag::feed::{Command, Feed, Summary};
use crate::tag::venue::{Outgoing, Request, Room, RoomNumber, Topic, Venue};
use crate::tag::wire;

/// What the host's clocks make happen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Due {
    /// This room's wait is up.
    Advance(RoomNumber),
    /// The pages that watch this room are due a frame.
    Frame(RoomNumber),
    /// They are told for how many milliseconds it has been in its buy phase.
    Waited(RoomNumber, f64),
}

/// All of a laser tag host that another host needs in order to go on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HostedRooms {
    pub venue: Venue,
    pub viewers: Viewers,
    /// Only in a scripted run.
    #[serde(skip)]
    pub outcomes: Option<Vec<Outcome>>,
}

impl HostedGame for HostedRooms {
    type Due = Due;
    type Request = Request;
    type Command = Command;
    type Feed = Feed;

    fn run_due(&mut self, due: &Due, batch: &mut Batch) {
        match *due {
            Due::Frame(number) => self.viewers.show_frame(number, &mut self.venue, batch),
            Due::Waited(number, ms) => {
                let beat = self.venue.room(number).map_or(0, Room::wait_number);
                show(self.viewers.of(number).collect(), &Feed::Waited { beat, ms }, batch);
            }
            Due::Advance(number) => {
                self.viewers.drop_unwatched_entries(number, &mut self.venue);
                self.venue.advance(number);
                if self.venue.room(number).is_some_and(|room| room.is_archived()) {
                    self.viewers.move_on_from(number);
                }
            }
        }
    }

    fn flush(&mut self, log: &mut MessageLog, batch: &mut Batch) {
        self.viewers.follow_rooms(&mut self.venue, batch);
        while let Some(outgoing) = self.venue.poll() {
            self.send(outgoing, log, batch);
        }
    }

    fn open_bot(&mut self, bot: ConnId, _token: &str, room: Option<&RoomChoice>) {
        self.venue.handle_open(bot, room.cloned());
    }

    fn read_request(frame: Option<&str>) -> Request {
        frame.map_or_else(wire::binary_request, wire::read_request)
    }

    fn is_routine(request: &Request) -> bool {
        matches!(request, Request::Commands(_) | Request::Draw(_))
    }

    fn notes_on(&self, bot: ConnId, _text: &str, request: &Request) -> Vec<Note> {
        let (Request::Commands(commands), Some((room, _))) = (request, self.venue.seat_of(bot)) else {
            return Vec::new();
        };
        wire::command_notes(commands, room.contest().round()).collect()
    }

    fn handle_request(&mut self, bot: ConnId, request: Request) {
        self.venue.handle_request(bot, request);
    }

    fn tick_of(&self, bot: ConnId) -> Option<u64> {
        Some(self.venue.seat_of(bot)?.0.contest().round().tick.into())
    }

    fn name_of(&self, bot: ConnId) -> Option<String> {
        let (room, team) = self.venue.seat_of(bot)?;
        Some(format!("{}, {}", room.names()[team], Summary::of(room).title()))
    }

    fn is_on_show(&self, bot: ConnId, page: ConnId) -> Option<bool> {
        let room = self.venue.rooms().find(|room| room.has_agent(bot))?;
        Some(self.viewers.room_of(page) == Some(room.number()))
    }

    fn pages(&self) -> impl Iterator<Item = ConnId> {
        self.viewers.all()
    }

    fn open_page(&mut self, page: ConnId, batch: &mut Batch) {
        self.viewers.admit(page, &mut self.venue, batch);
    }

    fn for_console(command: &Command) -> Option<ConsoleCommand> {
        if let Command::Console(command) = command { Some(*command) } else { None }
    }

    fn obey(&mut self, page: ConnId, command: Command, batch: &mut Batch) -> Result<(), String> {
        let Some(watched) = self.viewers.room_of(page) else { return Ok(()) };
        let steering_changes = matches!(command, Command::Take(_) | Command::Release);
        match command {
            Command::Watch(room) => self.viewers.watch(page, room, &mut self.venue, batch),
            Command::SeatHouse => self.venue.seat_house(watched),
            Command::Take(robot) => self.venue.take(watched, page, robot)?,
            Command::Steer(steering) => self.venue.steer(page, steering),
            Command::Release => self.venue.release(page),
            Command::Choose(objective, level) => {
                self.venue.choose(objective, level).map_err(|cause| format!("Not changed: {cause}."))?;
                self.viewers.show_choice(&mut self.venue, batch);
            }
            Command::Console(_) => {}
        }
        // The room may be waiting, and so have no frame coming.
        if steering_changes {
            self.viewers.show_frame(watched, &mut self.venue, batch);
        }
        Ok(())
    }

    fn only_changes_view(command: &Command) -> bool {
        matches!(command, Command::Watch(_))
    }

    fn close(&mut self, conn: ConnId, _batch: &mut Batch) {
        self.viewers.dismiss(conn);
        self.venue.release(conn);
        self.venue.handle_close(conn);
    }
}

impl HostedRooms {
    fn send(&mut self, outgoing: Outgoing, log: &mut MessageLog, batch: &mut Batch) {
        match outgoing {
            Outgoing::Send(conn, message) => {
                batch.send(vec![conn], wire::class_of(&message), |out| wire::write_message(out, &message));
            }
            Outgoing::Close(conn, reason) => {
                batch.send(vec![conn], Class::Close(close_code::NORMAL), |out| out.extend(reason.bytes()));
            }
            Outgoing::Note(conn, note) => log.note(conn, note),
            Outgoing::Replay(part) => batch.replays.push(part),
            Outgoing::Ended(ending) => {
                if let Some(outcomes) = &mut self.outcomes {
                    outcomes.push(super::script::outcome(*ending));
                }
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
                self.viewers.tell(number, line, &self.venue, batch);
            }
        }
    }
}
