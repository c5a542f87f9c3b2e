//! One room: two seats, and their match from `welcome` to the close.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::entries::Entry;
use super::seat::{Player, Seat, SteeredRobot};
use super::{Ending, Line, Message, Outgoing, RoomNumber, Topic};
use crate::draw::{Drawing, DrawingLayers};
use crate::link::ConnId;
use crate::replay::file::End;
use crate::replay::{Recorder, Saving};
use crate::tag::contest::{Contest, Phase};
use crate::tag::round::{Commands, ShotOutcome};
use crate::tag::{Arena, ROBOTS, RobotId, Team};

/// Two teams and their match.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Room {
    pub(super) number: RoomNumber,
    /// The id in its URL; the bare address has none.
    pub(super) id: Option<String>,
    /// By slot.
    pub(super) seats: Vec<Seat>,
    pub(super) contest: Contest,
    /// How the match ended, in words.
    pub(super) ending: Option<String>,
    /// Counts the room's waits, so that a host can tell a new one from the last.
    pub(super) wait_number: u64,
    /// Whether its result has had its time on show. It stays in the list.
    pub(super) archived: bool,
    pub(super) steering: BTreeMap<ConnId, SteeredRobot>,
    /// The ticks played in all rounds, and the commands of the last.
    pub(super) ticks: u64,
    pub(super) applied: Commands,
    pub(super) recorder: Recorder,
    #[serde(skip)]
    pub(super) outbox: VecDeque<Outgoing>,
}

/// What a room needs before it can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wait {
    Opponent,
    Orders,
    Commands,
    /// Only the clock, for its next tick.
    Step,
    /// Nothing: the match is over.
    Ended,
}

impl Room {
    pub(super) fn new(number: RoomNumber, id: Option<String>, arena: Arc<Arena>, saving: Saving) -> Self {
        let (seats, ending, wait_number, archived, steering, ticks, applied, outbox) = Default::default();
        let (contest, recorder) = (Contest::new(arena), Recorder::new(saving, number));
        Self {
            number,
            id,
            seats,
            contest,
            ending,
            wait_number,
            archived,
            steering,
            ticks,
            applied,
            recorder,
            outbox,
        }
    }

    pub fn number(&self) -> RoomNumber {
        self.number
    }

    pub fn contest(&self) -> &Contest {
        &self.contest
    }

    pub fn wait_number(&self) -> u64 {
        self.wait_number
    }

    /// The ticks played in all rounds.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn layers(&self, team: Team) -> Option<&DrawingLayers> {
        Some(&self.seats.get(team)?.layers)
    }

    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    pub fn is_archived(&self) -> bool {
        self.archived
    }

    pub fn ending(&self) -> Option<&str> {
        self.ending.as_deref()
    }

    /// By slot; empty for an empty seat.
    pub fn names(&self) -> [String; 2] {
        [0, 1].map(|team| self.seats.get(team).map(|seat| seat.name.clone()).unwrap_or_default())
    }

    pub fn is_house(&self, team: Team) -> bool {
        self.seats.get(team).is_some_and(Seat::is_house)
    }

    pub fn is_demonstration(&self) -> bool {
        self.is_house(0)
    }

    /// Whether a robot is dead in a round that is still being played.
    pub fn is_out(&self, robot: RobotId) -> bool {
        self.contest.phase() == Phase::Playing && !self.contest.round().robots[robot].alive()
    }

    /// The shots of the last tick, each with its robot.
    pub fn shots(&self) -> impl Iterator<Item = (RobotId, ShotOutcome)> {
        let (arena, round) = (self.contest.arena(), self.contest.round());
        (0..ROBOTS)
            .filter_map(|robot| Some((robot, round.shot_outcome(arena, robot, self.applied[robot].aim)?)))
    }

    /// Whether this socket has, or had, one of its seats.
    pub fn has_agent(&self, conn: ConnId) -> bool {
        self.seats.iter().any(|seat| seat.conn() == Some(conn))
    }

    /// Each steered robot, with its page.
    pub fn steered(&self) -> impl Iterator<Item = (ConnId, RobotId)> {
        self.steering.iter().map(|(&page, steered)| (page, steered.robot))
    }

    pub fn wait(&self) -> Wait {
        match self.contest.phase() {
            _ if self.ending.is_some() => Wait::Ended,
            _ if self.seats.len() < 2 => Wait::Opponent,
            Phase::Buying => Wait::Orders,
            _ if self.seats.iter().any(Seat::is_awaited) => Wait::Commands,
            _ => Wait::Step,
        }
    }

    /// The second seat starts the match.
    pub(super) fn seat(&mut self, seat: Seat) {
        self.say(Topic::Presence, None, format!("{} takes slot {}", seat.name, self.seats.len()));
        self.recorder.log(|| Entry::Seated { name: seat.name.clone(), house: seat.is_house() });
        self.seats.push(seat);
        if self.seats.len() == 2 {
            self.send_each(|room, slot| Message::Welcome { slot, arena: room.contest.arena().clone() });
            self.open_shop();
        }
    }

    pub(super) fn start_round(&mut self) {
        self.record_round_start();
        self.contest.start_round();
        self.send_tick();
    }

    /// Sends `error` to whoever is still there, and ends the match. People are told `detail` too.
    pub(super) fn abort(&mut self, error: &str, detail: &str) {
        self.send_each(|_, _| Message::Error(error.into()));
        let ending = format!("{error}{detail}");
        self.recorder.log(|| Entry::Aborted(ending.clone()));
        self.recorder.end_file(End::Unfinished);
        self.end(Topic::Fault, ending);
    }

    pub(super) fn say(&mut self, topic: Topic, robot: Option<RobotId>, text: String) {
        self.outbox
            .push_back(Outgoing::Line(Some(self.number), Line { topic, tick: self.ticks, robot, text }));
    }

    /// Returns `false` if the drawing is past its allowance.
    pub(super) fn draw(&mut self, team: Team, drawing: Drawing) -> bool {
        let layers = &mut self.seats[team].layers;
        if layers.shows(&drawing) {
            return true;
        }
        layers.affords(&drawing, self.ticks).then(|| self.add_drawing(team, drawing.into())).is_some()
    }

    pub(super) fn add_drawing(&mut self, team: Team, drawing: Arc<Drawing>) {
        self.recorder.log(|| Entry::Drew(team, drawing.clone()));
        self.seats[team].layers.add(drawing);
    }

    pub(super) fn open_shop(&mut self) {
        let (config, tally) = (self.contest.arena().config, self.contest.tally().clone());
        self.send_each(|_, _| Message::RoundStart {
            round: tally.rounds_played(),
            total_rounds: config.rounds_per_match,
        });
        self.send_each(|_, slot| Message::BuyPhase {
            money: tally.money[slot],
            duration_ms: config.buy_timeout_ms,
        });
        for (team, seat) in self.seats.iter_mut().enumerate() {
            match &mut seat.player {
                Player::Agent(agent) => agent.reported = Default::default(),
                Player::House(house) => house.buy(team, tally.money[team]).into_iter().for_each(|order| {
                    self.contest.buy(team, order).expect("the house orders only what it can have");
                }),
                Player::Recorded { .. } => {}
            }
        }
        self.await_answers();
    }

    pub(super) fn send_tick(&mut self) {
        self.send_each(|room, slot| {
            let tick = Message::Tick(Box::new(room.contest.sensors(slot)));
            room.with_zones(tick)
        });
        self.await_answers();
    }

    pub(super) fn with_zones(&self, message: Message) -> Message {
        match self.contest.zones() {
            Some(zones) => Message::WithZones(message.into(), self.contest.arena().clone(), *zones),
            None => message,
        }
    }

    fn await_answers(&mut self) {
        self.wait_number += 1;
        for seat in &mut self.seats {
            if let Player::Agent(agent) = &mut seat.player {
                agent.answered = false;
            }
        }
    }

    pub(super) fn end(&mut self, topic: Topic, ending: String) {
        self.outbox.extend(
            self.seats.iter().filter_map(Seat::conn).map(|conn| Outgoing::Close(conn, ending.clone())),
        );
        if self.seats.len() == 2 && !self.is_demonstration() {
            let (map, tally) = (self.contest.arena().map.id().into(), self.contest.tally().clone());
            let abort = (topic == Topic::Fault).then(|| ending.clone());
            self.outbox.push_back(Outgoing::Ended(
                Ending { room: self.number, map, names: self.names(), tally, abort }.into(),
            ));
        }
        self.steering.clear();
        self.say(topic, None, ending.clone());
        (self.ending, self.wait_number) = (Some(ending), self.wait_number + 1);
    }

    pub(super) fn send_each(&mut self, message: impl Fn(&mut Self, Team) -> Message) {
        for slot in 0..self.seats.len() {
            if let Some(conn) = self.seats[slot].conn() {
                let message = message(self, slot);
                self.outbox.push_back(Outgoing::Send(conn, message));
            }
        }
    }
}
