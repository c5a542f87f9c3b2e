//! Which room each page watches, and what it is shown.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use crate::console::ConsoleFeed;
use crate::hosting::show;
use crate::link::{self, Batch, ConnId};
use crate::tag::feed::{Feed, Frame, Summary};
use crate::tag::venue::{Line, Room, RoomNumber, Venue, Wait};

const LINES_FOR_A_NEW_VIEWER: usize = 30;

/// The open pages, and what they have been shown so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Viewers {
    /// No room has the number 0.
    pages: BTreeMap<ConnId, RoomNumber>,
    lines: BTreeMap<RoomNumber, VecDeque<Line>>,
    /// As pages last saw it.
    list: Vec<Summary>,
    newest_room: RoomNumber,
}

impl Viewers {
    /// A page that is there already is shown its room afresh.
    pub fn admit(&mut self, page: ConnId, venue: &mut Venue, batch: &mut Batch) {
        let watched = *self.pages.entry(page).or_default();
        show(vec![page], &Feed::Rooms(self.list.clone()), batch);
        show(vec![page], &chosen(venue), batch);
        self.show_room(page, watched, venue, batch);
    }

    /// After a change of objective or house team, which gives each waiting room a new arena.
    pub fn show_choice(&mut self, venue: &mut Venue, batch: &mut Batch) {
        show(self.all().collect(), &chosen(venue), batch);
        for (page, number) in self.pages.clone() {
            if venue.room(number).is_some_and(|room| room.wait() == Wait::Opponent) {
                self.show_room(page, number, venue, batch);
            }
        }
    }

    pub fn dismiss(&mut self, page: ConnId) {
        self.pages.remove(&page);
    }

    pub fn all(&self) -> impl Iterator<Item = ConnId> {
        self.pages.keys().copied()
    }

    pub fn room_of(&self, page: ConnId) -> Option<RoomNumber> {
        self.pages.get(&page).copied()
    }

    pub fn of(&self, room: RoomNumber) -> impl Iterator<Item = ConnId> {
        self.pages.iter().filter(move |(_, watched)| **watched == room).map(|(&page, _)| page)
    }

    pub fn watch(&mut self, page: ConnId, number: RoomNumber, venue: &mut Venue, batch: &mut Batch) {
        if self.room_of(page).is_some_and(|watched| watched != number) && venue.room(number).is_some() {
            self.show_room(page, number, venue, batch);
            venue.release(page);
        }
    }

    fn show_room(&mut self, page: ConnId, number: RoomNumber, venue: &mut Venue, batch: &mut Batch) {
        self.show_entries(number, true, venue, batch);
        venue.flush_replay(number);
        let Some(room) = venue.room(number) else { return };
        self.pages.insert(page, number);
        let lines = self.lines.get(&number).into_iter().flatten().cloned().map(Feed::Line);
        let so_far = [
            Feed::Stage,
            Feed::Console(ConsoleFeed::Tape(Some(link::encode(&room.playback()).into()))),
            Feed::Frame(Frame::of(room).into()),
        ];
        so_far.into_iter().chain(lines).for_each(|feed| show(vec![page], &feed, batch));
    }

    /// Stops recording a room for pages once none watches it.
    pub fn drop_unwatched_entries(&self, number: RoomNumber, venue: &mut Venue) {
        if let (None, Some(recorder)) = (self.of(number).next(), venue.recorder(number)) {
            recorder.take_stream(false);
        }
    }

    pub fn move_on_from(&mut self, room: RoomNumber) {
        self.pages.values_mut().filter(|watched| **watched == room).for_each(|watched| *watched = 0);
    }

    /// Moves on the pages whose room has gone, and those with nothing better to watch when a room opens.
    pub fn follow_rooms(&mut self, venue: &mut Venue, batch: &mut Batch) {
        let is_live_match = |room: &Room| !room.is_demonstration() && room.wait() != Wait::Ended;
        let newest = venue.rooms().rfind(|room| is_live_match(room)).map(Room::number);
        let opened = newest > Some(self.newest_room);
        self.newest_room = self.newest_room.max(newest.unwrap_or(0));
        let moves = |page: ConnId, room: Option<&Room>| {
            room.is_none_or(|room| opened && !is_live_match(room) && room.steered().all(|(by, _)| by != page))
        };
        let movers = Vec::from_iter(
            self.pages.iter().filter(|(page, room)| moves(**page, venue.room(**room))).map(|it| *it.0),
        );
        for page in movers {
            let playing = venue
                .rooms()
                .rfind(|room| is_live_match(room) && room.wait() != Wait::Opponent)
                .map(Room::number);
            let next = playing.filter(|_| !opened).or(newest).unwrap_or_else(|| venue.demonstration());
            self.watch(page, next, venue, batch);
        }
        if self.lines.keys().any(|&number| venue.room(number).is_none()) {
            self.renew_list(venue, batch);
        }
    }

    /// A line of no room goes to every page.
    pub fn tell(&mut self, room: Option<RoomNumber>, line: Line, venue: &Venue, batch: &mut Batch) {
        let pages = room.map_or(Vec::from_iter(self.all()), |room| self.of(room).collect());
        show(pages, &Feed::Line(line.clone()), batch);
        if let Some(room) = room {
            let lines = self.lines.entry(room).or_default();
            lines.drain(..lines.len().saturating_sub(LINES_FOR_A_NEW_VIEWER - 1));
            lines.push_back(line);
            // Whatever changes a room's summary also makes a line.
            self.renew_list(venue, batch);
        }
    }

    /// With the entries that led to it.
    pub fn show_frame(&self, number: RoomNumber, venue: &mut Venue, batch: &mut Batch) {
        self.show_entries(number, self.of(number).next().is_some(), venue, batch);
        if let Some(room) = venue.room(number) {
            show(self.of(number).collect(), &Feed::Frame(Frame::of(room).into()), batch);
        }
    }

    fn show_entries(&self, number: RoomNumber, go_on: bool, venue: &mut Venue, batch: &mut Batch) {
        let entries = venue.recorder(number).map(|recorder| recorder.take_stream(go_on));
        if let Some(entries) = entries.filter(|entries| !entries.is_empty()) {
            show(self.of(number).collect(), &Feed::Console(ConsoleFeed::Entries(entries)), batch);
        }
    }

    fn renew_list(&mut self, venue: &Venue, batch: &mut Batch) {
        self.lines.retain(|&number, _| venue.room(number).is_some());
        let list: Vec<Summary> = venue.rooms().map(Summary::of).collect();
        if list != self.list {
            show(self.all().collect(), &Feed::Rooms(list.clone()), batch);
            self.list = list;
        }
    }
}

fn chosen(venue: &Venue) -> Feed {
    Feed::Chosen(venue.settings().config.objective, venue.settings().house_level)
}
