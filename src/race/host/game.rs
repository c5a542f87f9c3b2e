//! The part of a host that depends on its inputs alone, and so can be saved and replayed.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::journal::Replayable;
use crate::link::{self, Batch, Class, ConnId, Inbound};
use crate::pace::Pace;
use crate::race::event::Event;
use crate::race::feed::{Command, Feed, Frame, Line, Results, Stage, Topic};
use crate::race::settings::Settings;
use crate::race::track::Track;
use crate::race::venue::{Entry, Outgoing, Request, Venue};
use crate::race::wire;

const LINES_FOR_A_NEW_PAGE: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    Inbound(Inbound),
    Step,
    /// Lockstep has been waiting for long enough to say so.
    Remind,
    /// Lockstep gave up on the drivers that it was waiting for.
    TimeOut,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub venue: Venue,
    pub pace: Pace,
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
        match input {
            Input::Inbound(inbound) => self.take_in(inbound, batch),
            Input::Step => self.venue.step(),
            Input::Remind => {
                Line::about_waiting(&self.venue).into_iter().for_each(|line| self.tell(line, batch))
            }
            Input::TimeOut => {
                let (tick, limit) = (self.venue.tick(), self.pace.timeout_ms.unwrap_or_default());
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
    }
}

impl Game {
    pub fn new(settings: Settings, pace: Pace) -> Result<Self, String> {
        let opening_track = settings.setup.track.clone();
        let venue = Venue::new(settings)?;
        let (pages, board, results, lines) = Default::default();
        Ok(Self { venue, pace, opening_track, pages, board, results, lines })
    }

    pub fn show_frame(&self, batch: &mut Batch) {
        if !self.pages.is_empty() {
            show(self.all_pages(), &Feed::Frame(Frame::of(&self.venue)), batch);
        }
    }

    fn take_in(&mut self, inbound: &Inbound, batch: &mut Batch) {
        match inbound {
            Inbound::BotOpened { conn, token, .. } => self.venue.handle_open(*conn, token.clone()),
            Inbound::Text { conn, text } => self.venue.handle_request(*conn, wire::read_request(text)),
            Inbound::Binary { conn } => {
                self.venue
                    .handle_request(*conn, Request::Invalid("send text frames, not binary ones".into()));
            }
            Inbound::PageOpened { conn } => {
                self.pages.insert(*conn);
                let so_far =
                    [self.stage(), Feed::Board(self.board.clone()), Feed::Frame(Frame::of(&self.venue))];
                let lines = self.lines.iter().cloned().map(Feed::Line);
                for feed in so_far.into_iter().chain(lines).chain(self.results.clone().map(Feed::Results)) {
                    show(vec![*conn], &feed, batch);
                }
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
            }
            Command::StartRace => self.venue.start_race()?,
            Command::TakeWheel => self.venue.take_wheel(page)?,
            Command::TurnWheel(input) => self.venue.turn_wheel(page, input),
            Command::LeaveWheel => self.venue.leave_wheel(page),
            Command::Rescue => self.venue.rescue(page)?,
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
            pace: self.pace,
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
