//! One trial of an agent: a short match against the house.

use botyard_core::tag::config::Config;
use botyard_core::tag::map::Map;
use botyard_core::tag::round::{Command, FULL_HEALTH};
use botyard_core::tag::venue::{Message, Outgoing, Request, Wait};
use botyard_core::tag::{RobotId, TEAM_SIZE, Team, Tick};

use super::{causes, commands};
use crate::exam::{
    CANDIDATE, Duty, Examiner, ExitRule, Failure, Findings, Marks, RunningTrial, WELCOME_PAUSE_MS,
    to_candidate, with_unknown_fields,
};
use crate::seating::Player;
use crate::tag::seats::{self, TagSeats};
use crate::turn_clock::{Dropout, RefereedGame, Seat, SeatMessage, TurnClock};

const REGISTER: &str = r#"{"type": "register", "name": "…"}"#;
/// After the first answer, so that a second cannot pass for the next tick's.
const ANSWER_PAUSE_MS: f64 = 100.0;
const EXIT_PATIENCE_MS: f64 = 10_000.0;
/// With the next tick's 5 s, an agent still has the protocol's 10 s.
const BUY_TIMEOUT_MS: u32 = 5000;
const UNKNOWN_TYPE_AT: Tick = 20;
const UNKNOWN_FIELDS_FROM: Tick = 40;
const ABORT_AT: Tick = 60;

/// The kind of match that a trial puts an agent through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    FirstRound,
    FirstSlot,
    SecondSlot,
    Strange,
}

/// A trial of `check-agent` while it runs.
pub struct AgentTrial {
    seats: TagSeats,
    examiner: Examiner,
    script: Script,
    team: Team,
    judges_exit: bool,
    stage: Stage,
    answers: u64,
    alive: usize,
    has_acted: bool,
    has_bought: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Unwelcomed,
    Welcomed,
    Playing,
    PausedAfterAnswer,
}

impl AgentTrial {
    pub fn new(script: Script, marks: &Marks) -> Self {
        let mut config = Config::default();
        (config.rounds_per_match, config.round_duration_ticks) = (1, 120);
        config.buy_timeout_ms = BUY_TIMEOUT_MS;
        if matches!(script, Script::FirstSlot | Script::SecondSlot) {
            // With money to spend and one hit a kill, two short rounds show all that a match has.
            (config.rounds_per_match, config.round_duration_ticks) = (2, 1200);
            (config.starting_money, config.laser_damage) = (500, FULL_HEALTH);
        }
        let team = Team::from(script == Script::SecondSlot);
        let mut players = [Player { name: CANDIDATE, house: None }, Player { name: "House", house: Some(0) }];
        players.rotate_left(team);
        Self {
            seats: TagSeats::new(config, Map::built_in().swap_remove(team), players, 0),
            examiner: Examiner::default(),
            script,
            team,
            judges_exit: !marks.has_failed(Duty::Exit),
            stage: Stage::Unwelcomed,
            answers: 0,
            alive: TEAM_SIZE,
            has_acted: false,
            has_bought: false,
        }
    }

    fn tick(&self) -> Tick {
        self.seats.room().contest().round().tick
    }

    /// Tells whether there was a message.
    fn send_next(&mut self, clock: &mut TurnClock) -> bool {
        let Some((outgoing, message)) = self.seats.poll() else { return false };
        match outgoing {
            Outgoing::Note(_, note) => self.examiner.note(format!("The server ignores {}.", note.why)),
            Outgoing::Send(_, Message::BuyPhase { duration_ms, .. }) => {
                self.examiner.note_cause(causes::BUY_PHASE);
                clock.invite(0, duration_ms.into());
            }
            Outgoing::Send(_, Message::Tick(sensors)) => {
                self.suspect_tick(sensors.robots.iter().filter(|robot| robot.alive()).count());
                clock.ask(0);
            }
            _ => {}
        }
        let is_strange =
            self.script == Script::Strange && (UNKNOWN_FIELDS_FROM..ABORT_AT).contains(&self.tick());
        for message in message.into_iter().map(|message| SeatMessage { seat: 0, ..message }) {
            clock.send(if is_strange {
                with_unknown_fields(message, &["/sensors", "/sensors/robots/0"])
            } else {
                message
            });
        }
        true
    }

    fn suspect_tick(&mut self, alive: usize) {
        let has_lost_one = alive < std::mem::replace(&mut self.alive, alive);
        match (self.tick(), self.script) {
            (0, _) if self.answers > 0 => self.examiner.note_cause(causes::NEXT_ROUND),
            (0, Script::SecondSlot) => self.examiner.note_cause(causes::SECOND_SLOT),
            (0, _) => self.examiner.forget_cause(),
            (UNKNOWN_FIELDS_FROM, Script::Strange) => self.examiner.note_cause(causes::UNKNOWN_FIELDS),
            _ if has_lost_one => self.examiner.note_cause(causes::LOST_ROBOT),
            _ => {}
        }
    }

    fn follow_script(&mut self, clock: &mut TurnClock) {
        match (self.script, self.tick()) {
            (Script::Strange, UNKNOWN_TYPE_AT) => {
                clock.send(to_candidate(r#"{"type":"weather","fog":0.2,"wind":[3,-1]}"#));
                self.examiner.note_cause(causes::UNKNOWN_TYPE);
            }
            (Script::Strange, ABORT_AT) => self.seats.abort("Match aborted: agent disconnected"),
            _ => {}
        }
    }

    fn take_commands(
        &mut self,
        commands: &[Result<(RobotId, Command), String>],
        clock: &mut TurnClock,
    ) -> bool {
        if self.stage != Stage::Playing || self.seats.room().wait() != Wait::Commands || !clock.take_answer(0)
        {
            let cause = "It sends a message for each robot, or answers other messages too. Send one for each tick, with all its robots.";
            let evidence = format!("It sent commands that answer no tick ({}).", self.seats.moment());
            self.examiner.halt(Failure::new(Duty::Answers, evidence, cause), clock);
            return false;
        }
        self.has_acted |=
            commands.iter().flatten().any(|(_, it)| it.drive != 0.0 || it.turn != 0.0 || it.shoot);
        self.answers += 1;
        self.examiner.heard_answer();
        if self.answers == 1 {
            self.stage = Stage::PausedAfterAnswer;
            clock.invite(0, ANSWER_PAUSE_MS);
        }
        true
    }

    fn judge_dropout(&mut self, dropout: &Dropout, clock: &TurnClock) {
        let usual = match dropout {
            _ if self.answers == 0 => causes::FIRST_TICK,
            Dropout::Silent { .. } => causes::SILENCE,
            _ => causes::CRASH,
        };
        let failure = self.examiner.blame(dropout, &self.seats.moment(), usual, REGISTER);
        self.examiner.halt(failure, clock);
    }

    fn end(&mut self, clock: &TurnClock) {
        if matches!(self.script, Script::FirstSlot | Script::SecondSlot) && !self.has_acted {
            let evidence =
                format!("In slot {}, no robot of its own drove, turned or shot in two rounds.", self.team);
            let cause = "Its commands are empty, or all zero. Take each robotId from the sensors.";
            self.examiner.fail(Failure::new(Duty::Play, evidence, cause));
        }
        if !self.has_bought {
            self.examiner.note(
                "It does not answer buy_phase within 5 s, and each round waits for that. An empty list of orders will do."
                    .into(),
            );
        }
        let aborted = self.script == Script::Strange;
        let closed = format!(
            "The server sent {} and closed the connection",
            if aborted { "error" } else { "match_end" }
        );
        let failed = "It fails on round_end or match_end, or treats the close as an error. Catch it, and exit with code 0.";
        let lingered = "It reconnects for ever, or a thread or timer keeps it alive.";
        let still_running = format!("{closed}. It was still running {} s later.", EXIT_PATIENCE_MS / 1000.0);
        let rule = ExitRule {
            patience_ms: EXIT_PATIENCE_MS,
            if_failed: (!aborted).then(|| Failure::new(Duty::Exit, format!("{closed}."), failed)),
            if_lingered: Some(Failure::new(Duty::Exit, still_running, lingered)),
        };
        self.examiner.end(self.judges_exit.then_some(rule), clock);
    }
}

impl RefereedGame for AgentTrial {
    fn greet(&mut self, _: Seat, frame: Option<&str>, _: &mut TurnClock) -> Result<(), String> {
        seats::read(frame).into_register().map(|name| self.examiner.heard_name(name))
    }

    fn hear(&mut self, _: Seat, frame: Option<&str>, clock: &mut TurnClock) {
        let request = seats::read(frame);
        if let Err(failure) = commands::judge(frame, &request, self.team, &mut self.examiner) {
            return self.examiner.halt(failure, clock);
        }
        let counts = match &request {
            Request::Commands(commands) => self.take_commands(commands, clock),
            Request::Buy(_) if self.seats.room().wait() == Wait::Orders => {
                self.has_bought = true;
                self.stage == Stage::Playing && clock.take_answer(0)
            }
            _ => true,
        };
        if counts {
            self.seats.handle(self.team, request);
        }
    }

    fn advance(&mut self, clock: &mut TurnClock) {
        if let Some(dropout) = clock.dropout(0) {
            return self.judge_dropout(&dropout, clock);
        }
        match std::mem::replace(&mut self.stage, Stage::Playing) {
            Stage::Unwelcomed => {
                while !clock.has_messages() && self.send_next(clock) {}
                self.stage = Stage::Welcomed;
                self.examiner.note_cause(causes::WELCOME);
                return clock.invite(0, WELCOME_PAUSE_MS);
            }
            Stage::Welcomed => {}
            Stage::Playing | Stage::PausedAfterAnswer => {
                self.follow_script(clock);
                self.seats.advance();
            }
        }
        while self.send_next(clock) {}
        if self.seats.room().wait() == Wait::Ended {
            self.end(clock);
        }
    }

    fn is_over(&self) -> bool {
        self.examiner.is_over()
    }

    fn exit_patience_ms(&self) -> f64 {
        self.examiner.exit_patience_ms()
    }
}

impl RunningTrial for AgentTrial {
    fn finish(mut self: Box<Self>) -> Findings {
        self.seats.abort("Match aborted: the agent failed its check");
        while self.seats.poll().is_some() {}
        let replay = self.seats.take_replay();
        self.examiner.into_findings(replay)
    }
}
