//! The race as a host runs it: the venue, and what its pages have been shown.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::console::{ConsoleCommand, ConsoleFeed, MessageLog, Note, Verdict};
use crate::hosting::{HostedGame, show};
use crate::link::{self, Batch, ConnId, Record, RoomChoice};
use crate::pace::Pace;
use crate::race::event::Event;
use crate::race::feed::{Command, Feed, Frame, Line, Results, Topic, VenueSetup};
use crate::race::settings::Settings;
use crate::race::track::Track;
use crate::race::venue::{Entry, Outgoing, Request, Venue};
use crate::race::wheel::WheelInput;
use crate::race::{TICK_RATE_HZ, Tick, wire};
use crate::replay::Saving;
use crate::script::Outcome;

const LINES_FOR_A_NEW_PAGE: usize = 20;
/// A page simulates the race again for its timeline, and could not keep up with a faster one.
const MAX_FOLLOWED_SPEED: f64 = 100.0;
/// The car of a page that has closed waits this long for the page to be reloaded.
const CAR_WAITS: Tick = 30 * TICK_RATE_HZ;

/// What the host's clock makes happen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Due {
    Step,
    /// Pages are due a frame, and the entries that led to it.
    Frame,
    /// Lockstep has been waiting for long enough to say so.
    Remind,
    /// Lockstep gave up on the drivers that it was waiting for.
    TimeOut {
        limit_ms: f64,
    },
}

/// All of a racing host that another host needs in order to go on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HostedRace {
    pub venue: Venue,
    opening_track: Arc<Track>,
    pages: BTreeSet<ConnId>,
    /// The pages that closed while they had a car, each with its tick.
    closed_drivers: BTreeMap<ConnId, Tick>,
    can_be_followed: bool,
    /// As pages last saw them.
    board: Vec<Entry>,
    results: Option<Results>,
    lines: VecDeque<Line>,
    /// Only in a scripted run.
    #[serde(skip)]
    pub outcomes: Option<Vec<Outcome>>,
}

fn can_be_followed(pace: Pace) -> bool {
    pace.lockstep || pace.speed <= MAX_FOLLOWED_SPEED
}

impl HostedGame for HostedRace {
    type Due = Due;
    type Request = Request;
    type Command = Command;
    type Feed = Feed;

    fn run_due(&mut self, due: &Due, batch: &mut Batch) {
        match due {
            Due::Step => {
                self.venue.step();
                self.remove_abandoned_cars();
            }
            Due::Frame => {
                self.show_entries(batch);
                show(self.all_pages(), &Feed::Frame(Frame::of(&self.venue)), batch);
            }
            Due::Remind => {
                Line::about_waiting(&self.venue).into_iter().for_each(|line| self.tell(line, batch))
            }
            Due::TimeOut { limit_ms } => {
                let tick = self.venue.tick();
                for conn in self.venue.awaited().collect::<Vec<_>>() {
                    let reason =
                        format!("lockstep timeout: no control echoed tick {tick} within {limit_ms} ms");
                    self.venue.expel(conn, reason);
                }
            }
        }
    }

    fn flush(&mut self, log: &mut MessageLog, batch: &mut Batch) {
        while let Some(outgoing) = self.venue.poll() {
            wire::write_outgoing(&outgoing, &self.venue, batch);
            self.report(outgoing, log, batch);
        }
        batch.replays.extend(self.venue.recorder().take_parts());
    }

    fn open_bot(&mut self, bot: ConnId, token: &str, _room: Option<&RoomChoice>) {
        self.venue.handle_open(bot, token.into());
    }

    fn read_request(frame: Option<&str>) -> Request {
        frame.map_or_else(wire::binary_request, wire::read_request)
    }

    fn is_routine(request: &Request) -> bool {
        matches!(request, Request::Control { .. } | Request::Draw(_))
    }

    fn notes_on(&self, bot: ConnId, text: &str, request: &Request) -> Vec<Note> {
        let &Request::Control { controls, tick } = request else { return Vec::new() };
        wire::control_notes(text, controls, tick, bot, &self.venue)
    }

    fn handle_request(&mut self, bot: ConnId, request: Request) {
        self.venue.handle_request(bot, request);
    }

    fn tick_of(&self, _bot: ConnId) -> Option<u64> {
        Some(self.venue.tick())
    }

    fn name_of(&self, bot: ConnId) -> Option<String> {
        Some(self.venue.seats().iter().find(|seat| seat.conn() == Some(bot))?.name.to_string())
    }

    fn pages(&self) -> impl Iterator<Item = ConnId> {
        self.pages.iter().copied()
    }

    fn open_page(&mut self, page: ConnId, batch: &mut Batch) {
        self.show_entries(batch);
        self.pages.insert(page);
        let so_far =
            [self.setup_feed(), Feed::Board(self.board.clone()), Feed::Frame(Frame::of(&self.venue))];
        let lines = self.lines.iter().cloned().map(Feed::Line);
        for feed in so_far.into_iter().chain(lines).chain(self.results.clone().map(Feed::Results)) {
            show(vec![page], &feed, batch);
        }
        self.start_timelines(vec![page], batch);
    }

    fn for_console(command: &Command) -> Option<ConsoleCommand> {
        if let Command::Console(command) = command { Some(*command) } else { None }
    }

    fn obey(&mut self, page: ConnId, command: Command, batch: &mut Batch) -> Result<(), String> {
        match command {
            Command::ChangeSetup(setup) => {
                self.venue.change_setup(setup)?;
                self.results = None;
                show(self.all_pages(), &self.setup_feed(), batch);
                self.start_timelines(self.all_pages(), batch);
            }
            Command::StartRace => self.venue.start_race()?,
            Command::TakeWheel => self.venue.take_wheel(page)?,
            Command::TurnWheel(input) => self.venue.turn_wheel(page, input),
            Command::LeaveWheel => self.venue.leave_wheel(page),
            Command::Rescue => self.venue.rescue(page)?,
            Command::SetLab(car, lab) => self.venue.set_lab(car, lab)?,
            Command::ResumeWheel(closed) if self.closed_drivers.contains_key(&closed) => {
                self.venue.pass_wheel(closed, page)
            }
            Command::ShowBoard(track) => {
                let entries = self.venue.leaderboard_of(&track);
                show(vec![page], &Feed::BoardOf(track, entries), batch);
            }
            Command::ResumeWheel(_) | Command::Console(_) => {}
        }
        Ok(())
    }

    fn only_changes_view(command: &Command) -> bool {
        matches!(command, Command::ShowBoard(_))
    }

    fn change_pace(&mut self, pace: Pace, batch: &mut Batch) {
        let was_followed = self.is_followed();
        self.can_be_followed = can_be_followed(pace);
        if was_followed != self.is_followed() {
            self.start_timelines(self.all_pages(), batch);
        }
    }

    fn load_records(&mut self, records: &[Record]) {
        self.venue.handle_records(records);
    }

    fn close(&mut self, conn: ConnId, batch: &mut Batch) {
        self.pages.remove(&conn);
        if self.venue.car_of_page(conn).is_some() {
            self.venue.turn_wheel(conn, WheelInput::default());
            self.closed_drivers.insert(conn, self.venue.tick());
        }
        self.venue.handle_close(conn);
        self.show_entries(batch);
    }
}

impl HostedRace {
    pub fn new(settings: Settings, pace: Pace) -> Result<Self, String> {
        let opening_track = settings.setup.track.clone();
        let mut venue = Venue::new(settings)?;
        venue.recorder().saving = Saving::of_contests(venue.settings().saves_replays);
        let (pages, closed_drivers, board, results, lines) = Default::default();
        Ok(Self {
            venue,
            opening_track,
            pages,
            closed_drivers,
            can_be_followed: can_be_followed(pace),
            board,
            results,
            lines,
            outcomes: None,
        })
    }

    pub fn is_watched(&self) -> bool {
        !self.pages.is_empty()
    }

    fn remove_abandoned_cars(&mut self) {
        self.closed_drivers.retain(|&page, since| {
            let waits = self.venue.tick() - *since < CAR_WAITS;
            if !waits {
                self.venue.leave_wheel(page);
            }
            waits
        });
    }

    fn is_followed(&self) -> bool {
        self.is_watched() && self.can_be_followed
    }

    fn show_entries(&mut self, batch: &mut Batch) {
        let followed = self.is_followed();
        let entries = self.venue.recorder().take_stream(followed);
        if !entries.is_empty() {
            show(self.all_pages(), &Feed::Console(ConsoleFeed::Entries(entries)), batch);
        }
    }

    /// Starts these pages' timelines at this tick, and drops the entries that nobody has been shown.
    fn start_timelines(&mut self, pages: Vec<ConnId>, batch: &mut Batch) {
        let followed = self.is_followed();
        self.venue.recorder().take_stream(followed);
        self.venue.recorder().flush_file();
        let playback = followed.then(|| link::encode(&self.venue.playback()).into());
        show(pages, &Feed::Console(ConsoleFeed::Tape(playback)), batch);
    }

    /// Tells the pages, the terminal and the disk what concerns them.
    fn report(&mut self, outgoing: Outgoing, log: &mut MessageLog, batch: &mut Batch) {
        if let Some(line) = Line::about(&outgoing, &self.venue) {
            self.tell(line, batch);
        }
        match outgoing {
            Outgoing::Record(record) => batch.records.push(record),
            Outgoing::Ignored { conn, why } => log.note(conn, Note::new(Verdict::Ignored, why)),
            Outgoing::Leaderboard { entries, .. } if entries != self.board => {
                self.board = entries;
                show(self.all_pages(), &Feed::Board(self.board.clone()), batch);
            }
            Outgoing::Event { event: Event::Finish { results }, .. } => {
                batch.log.extend(results.iter().map(|result| result.terminal_row()));
                self.outcomes
                    .iter_mut()
                    .for_each(|kept| kept.push(super::script::outcome(&results, &self.venue)));
                self.results = Results::of(&self.venue);
                self.results.iter().for_each(|it| show(self.all_pages(), &Feed::Results(it.clone()), batch));
            }
            Outgoing::Close { code: link::close_code::POLICY, reason, .. } => {
                batch.log.push(format!("Closed a connection: {reason}"));
            }
            _ => {}
        }
    }

    fn tell(&mut self, line: Line, batch: &mut Batch) {
        if !matches!(line.topic, Topic::Pass | Topic::Contact) {
            batch.log.push(line.text.clone());
        }
        self.lines.drain(..self.lines.len().saturating_sub(LINES_FOR_A_NEW_PAGE - 1));
        self.lines.push_back(line.clone());
        show(self.all_pages(), &Feed::Line(line), batch);
    }

    fn setup_feed(&self) -> Feed {
        let settings = self.venue.settings();
        Feed::Stage(VenueSetup {
            setup: settings.setup.clone(),
            opening_track: self.opening_track.clone(),
            capacity: settings.rules.capacity,
            min_drivers: settings.min_drivers,
        })
    }

    fn all_pages(&self) -> Vec<ConnId> {
        self.pages().collect()
    }
}
