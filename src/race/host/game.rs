//! The part of a host that depends on its inputs alone, and so can be saved and replayed.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::console::{Answer, Console, ConsoleCommand, ConsoleFeed, Note, Verdict};
use crate::journal::Replayable;
use crate::link::{self, Batch, Class, ConnId, Inbound};
use crate::pace::Pace;
use crate::race::event::Event;
use crate::race::feed::{Command, Feed, Frame, Line, Results, Stage, Topic};
use crate::race::settings::Settings;
use crate::race::track::Track;
use crate::race::venue::{Entry, Outgoing, Request, Venue};
use crate::race::wire;
use crate::replay::Saving;

const LINES_FOR_A_NEW_PAGE: usize = 20;
/// A page simulates the race again for its timeline, and could not keep up with a faster one.
const MAX_FOLLOWED_SPEED: f64 = 100.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    Inbound(Inbound),
    Step,
    /// Pages are due a frame, and the entries that led to it.
    Frame,
    /// Lockstep has been waiting for long enough to say so.
    Remind,
    /// Lockstep gave up on the drivers that it was waiting for.
    TimeOut,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub venue: Venue,
    pub console: Console,
    opening_track: Arc<Track>,
    pages: BTreeSet<ConnId>,
    /// As pages last saw them.
    board: Vec<Entry>,
    results: Option<Results>,
    lines: VecDeque<Line>,
}

impl Replayable for Game {
    type Input = Input;

    fn apply(&mut self, input: &Input, batch: &mut Batch) {
        let first_item = batch.items.len();
        self.console.tap.keeps_routine = !self.pages.is_empty();
        match input {
            Input::Inbound(inbound) => self.take_in(inbound, batch),
            Input::Step => self.venue.step(),
            Input::Frame => {
                self.show_entries(batch);
                show(self.all_pages(), &Feed::Frame(Frame::of(&self.venue)), batch);
            }
            Input::Remind => {
                Line::about_waiting(&self.venue).into_iter().for_each(|line| self.tell(line, batch))
            }
            Input::TimeOut => {
                let (tick, limit) = (self.venue.tick(), self.console.pace.timeout_ms.unwrap_or_default());
                for conn in self.venue.awaited().collect::<Vec<_>>() {
                    self.venue.expel(
                        conn,
                        format!("lockstep timeout: no control echoed tick {tick} within {limit} ms"),
                    );
                }
            }
        }
        while let Some(outgoing) = self.venue.poll() {
            wire::write_outgoing(&outgoing, &self.venue, batch);
            self.report(outgoing, batch);
        }
        batch.replays.extend(self.venue.recorder().take_parts());
        self.console.tap.see(batch, first_item, |_| Some(self.venue.tick()));
    }
}

impl Game {
    pub fn new(settings: Settings, pace: Pace) -> Result<Self, String> {
        let opening_track = settings.setup.track.clone();
        let mut venue = Venue::new(settings)?;
        venue.recorder().saving = Saving::of_contests(venue.settings().saves_replays);
        let (pages, board, results, lines) = Default::default();
        Ok(Self { venue, console: Console::new(pace), opening_track, pages, board, results, lines })
    }

    pub fn is_watched(&self) -> bool {
        !self.pages.is_empty()
    }

    fn is_followed(&self) -> bool {
        let Pace { speed, lockstep, .. } = self.console.pace;
        self.is_watched() && (lockstep || speed <= MAX_FOLLOWED_SPEED)
    }

    fn show_entries(&mut self, batch: &mut Batch) {
        let followed = self.is_followed();
        let entries = self.venue.recorder().take_stream(followed);
        if !entries.is_empty() {
            show(self.all_pages(), &Feed::Console(ConsoleFeed::Entries(entries)), batch);
        }
    }

    /// Starts these pages' timelines at this tick, and drops the entries that nobody has been shown.
    fn start_tapes(&mut self, pages: Vec<ConnId>, batch: &mut Batch) {
        let followed = self.is_followed();
        self.venue.recorder().take_stream(followed);
        let playback = followed.then(|| link::encode(&self.venue.playback()).into());
        show(pages, &Feed::Console(ConsoleFeed::Tape(playback)), batch);
    }

    fn hear(&mut self, conn: ConnId, text: &str, request: Request) {
        let (venue, tap) = (&mut self.venue, &mut self.console.tap);
        tap.hear(
            conn,
            text,
            matches!(request, Request::Control { .. } | Request::Draw(_)),
            Some(venue.tick()),
        );
        if let (&Request::Control { controls, tick }, true) = (&request, tap.keeps_routine) {
            wire::control_notes(text, controls, tick, conn, venue)
                .into_iter()
                .for_each(|note| tap.note(conn, note));
        }
        venue.handle_request(conn, request);
        tap.name(conn, || {
            Some(venue.seats().iter().find(|seat| seat.conn() == Some(conn))?.name.to_string())
        });
    }

    fn take_in(&mut self, inbound: &Inbound, batch: &mut Batch) {
        match inbound {
            Inbound::BotOpened { conn, token, .. } => self.venue.handle_open(*conn, token.clone()),
            Inbound::Text { conn, text } => self.hear(*conn, text, wire::read_request(text)),
            Inbound::Binary { conn } => self.hear(*conn, "(binary)", wire::binary_request()),
            Inbound::PageOpened { conn } => {
                self.show_entries(batch);
                self.pages.insert(*conn);
                let so_far =
                    [self.stage(), Feed::Board(self.board.clone()), Feed::Frame(Frame::of(&self.venue))];
                let lines = self.lines.iter().cloned().map(Feed::Line);
                for feed in so_far.into_iter().chain(lines).chain(self.results.clone().map(Feed::Results)) {
                    show(vec![*conn], &feed, batch);
                }
                show(vec![*conn], &Feed::Console(ConsoleFeed::Pace(self.console.pace)), batch);
                self.start_tapes(vec![*conn], batch);
            }
            Inbound::Command { conn, command } => {
                if let Err(refusal) =
                    link::decode(command).and_then(|command| self.obey(*conn, command, batch))
                {
                    show(vec![*conn], &Feed::Refusal(refusal), batch);
                }
            }
            Inbound::Choice { .. } => {}
            Inbound::Closed { conn } => {
                self.pages.remove(conn);
                self.venue.leave_wheel(*conn);
                self.venue.handle_close(*conn);
                self.console.tap.close(*conn);
                self.show_entries(batch);
            }
            Inbound::Records(records) => self.venue.handle_records(records),
        }
    }

    fn obey(&mut self, page: ConnId, command: Command, batch: &mut Batch) -> Result<(), String> {
        match command {
            Command::ChangeSetup(setup) => {
                self.venue.change_setup(setup)?;
                self.results = None;
                show(self.all_pages(), &self.stage(), batch);
                self.start_tapes(self.all_pages(), batch);
            }
            Command::StartRace => self.venue.start_race()?,
            Command::TakeWheel => self.venue.take_wheel(page)?,
            Command::TurnWheel(input) => self.venue.turn_wheel(page, input),
            Command::LeaveWheel => self.venue.leave_wheel(page),
            Command::Rescue => self.venue.rescue(page)?,
            Command::SetLab(car, lab) => self.venue.set_lab(car, lab)?,
            Command::Console(command) => self.obey_console(page, command, batch)?,
        }
        Ok(())
    }

    fn obey_console(
        &mut self,
        page: ConnId,
        command: ConsoleCommand,
        batch: &mut Batch,
    ) -> Result<(), String> {
        let followed = self.is_followed();
        match self.console.obey(command)? {
            Answer::Everyone(feed) => show(self.all_pages(), &Feed::Console(feed), batch),
            Answer::Asker(feed) => show(vec![page], &Feed::Console(feed), batch),
        }
        if followed != self.is_followed() {
            self.start_tapes(self.all_pages(), batch);
        }
        Ok(())
    }

    /// Tells the pages, the terminal and the disk what concerns them.
    fn report(&mut self, outgoing: Outgoing, batch: &mut Batch) {
        if let Some(line) = Line::about(&outgoing, &self.venue) {
            self.tell(line, batch);
        }
        match outgoing {
            Outgoing::Record(record) => batch.records.push(record),
            Outgoing::Ignored { conn, why } => self.console.tap.note(conn, Note::new(Verdict::Ignored, why)),
            Outgoing::Leaderboard { entries, .. } if entries != self.board => {
                self.board = entries;
                show(self.all_pages(), &Feed::Board(self.board.clone()), batch);
            }
            Outgoing::Event { event: Event::Finish { results }, .. } => {
                batch.log.extend(results.iter().map(|result| result.terminal_row()));
                let liveries =
                    self.venue.race().into_iter().flat_map(|race| race.entrants()).map(|it| it.livery);
                let rows = results.into_iter().zip(liveries).collect();
                let results = Results { mode: self.venue.settings().setup.mode, rows };
                show(self.all_pages(), &Feed::Results(results.clone()), batch);
                self.results = Some(results);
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

    fn stage(&self) -> Feed {
        let settings = self.venue.settings();
        Feed::Stage(Stage {
            setup: settings.setup.clone(),
            opening_track: self.opening_track.clone(),
            capacity: settings.rules.capacity,
            min_drivers: settings.min_drivers,
        })
    }

    fn all_pages(&self) -> Vec<ConnId> {
        self.pages.iter().copied().collect()
    }
}

fn show(pages: Vec<ConnId>, feed: &Feed, batch: &mut Batch) {
    let class = if matches!(feed, Feed::Frame(_)) { Class::Newest } else { Class::Reliable };
    batch.send(pages, class, |out| out.extend(link::encode(feed)));
}
