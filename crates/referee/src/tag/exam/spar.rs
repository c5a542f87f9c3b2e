//! One trial of an agent: a short match against the house.

use botyard_core::tag::config::Config;
use botyard_core::tag::map::Map;
use botyard_core::tag::round::{Command, FULL_HEALTH};
use botyard_core::tag::venue::{Message, Outgoing, Request, Wait};
use botyard_core::tag::{RobotId, TEAM_SIZE, Team, Tick};

use super::{commands, suspects};
use crate::desk::{Desk, Game, Lapse, Letter, Seat};
use crate::exam::{
    CANDIDATE, Duty, Examiner, ExitRule, Failure, Findings, Marks, Sitting, WELCOME_PAUSE_MS, letter,
    with_unknown_fields,
};
use crate::post::Player;
use crate::tag::ring::{self, Ring};

const REGISTER: &str = r#"{"type": "register", "name": "…"}"#;
/// After the first answer, so that a second cannot pass for the next tick's.
const ANSWER_PAUSE_MS: f64 = 100.0;
const EXIT_PATIENCE_MS: f64 = 10_000.0;
/// With the next tick's 5 s, an agent still has the protocol's 10 s.
const BUY_TIMEOUT_MS: u32 = 5000;
const UNKNOWN_TYPE_AT: Tick = 20;
const UNKNOWN_FIELDS_FROM: Tick = 40;
const ABORT_AT: Tick = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    FirstRound,
    FirstSlot,
    SecondSlot,
    Strange,
}

pub struct Spar {
    ring: Ring,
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

impl Spar {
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
            ring: Ring::new(config, Map::built_in().swap_remove(team), players, 0),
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
        self.ring.room().contest().round().tick
    }

    /// Tells whether there was a message.
    fn send_next(&mut self, desk: &mut Desk) -> bool {
        let Some((outgoing, letter)) = self.ring.poll() else { return false };
        match outgoing {
            Outgoing::Note(_, note) => self.examiner.note(format!("The server ignores {}.", note.why)),
            Outgoing::Send(_, Message::BuyPhase { duration_ms, .. }) => {
                self.examiner.suspect(suspects::BUY_PHASE);
                desk.invite(0, duration_ms.into());
            }
            Outgoing::Send(_, Message::Tick(sensors)) => {
                self.suspect_tick(sensors.robots.iter().filter(|robot| robot.alive()).count());
                desk.ask(0);
            }
            _ => {}
        }
        let is_strange =
            self.script == Script::Strange && (UNKNOWN_FIELDS_FROM..ABORT_AT).contains(&self.tick());
        for letter in letter.into_iter().map(|letter| Letter { seat: 0, ..letter }) {
            desk.send(if is_strange {
                with_unknown_fields(letter, &["/sensors", "/sensors/robots/0"])
            } else {
                letter
            });
        }
        true
    }

    fn suspect_tick(&mut self, alive: usize) {
        let has_lost_one = alive < std::mem::replace(&mut self.alive, alive);
        match (self.tick(), self.script) {
            (0, _) if self.answers > 0 => self.examiner.suspect(suspects::NEXT_ROUND),
            (0, Script::SecondSlot) => self.examiner.suspect(suspects::SECOND_SLOT),
            (0, _) => self.examiner.acquit(),
            (UNKNOWN_FIELDS_FROM, Script::Strange) => self.examiner.suspect(suspects::UNKNOWN_FIELDS),
            _ if has_lost_one => self.examiner.suspect(suspects::LOST_ROBOT),
            _ => {}
        }
    }

    fn follow_script(&mut self, desk: &mut Desk) {
        match (self.script, self.tick()) {
            (Script::Strange, UNKNOWN_TYPE_AT) => {
                desk.send(letter(r#"{"type":"weather","fog":0.2,"wind":[3,-1]}"#));
                self.examiner.suspect(suspects::UNKNOWN_TYPE);
            }
            (Script::Strange, ABORT_AT) => self.ring.abort("Match aborted: agent disconnected"),
            _ => {}
        }
    }

    fn take_commands(&mut self, commands: &[Result<(RobotId, Command), String>], desk: &mut Desk) -> bool {
        if self.stage != Stage::Playing || self.ring.room().wait() != Wait::Commands || !desk.take_answer(0) {
            let cause = "It sends a message for each robot, or answers other messages too. Send one for each tick, with all its robots.";
            let evidence = format!("It sent commands that answer no tick ({}).", self.ring.moment());
            self.examiner.halt(Failure::new(Duty::Answers, evidence, cause), desk);
            return false;
        }
        self.has_acted |=
            commands.iter().flatten().any(|(_, it)| it.drive != 0.0 || it.turn != 0.0 || it.shoot);
        self.answers += 1;
        self.examiner.heard_answer();
        if self.answers == 1 {
            self.stage = Stage::PausedAfterAnswer;
            desk.invite(0, ANSWER_PAUSE_MS);
        }
        true
    }

    fn judge_lapse(&mut self, lapse: &Lapse, desk: &Desk) {
        let usual = match lapse {
            _ if self.answers == 0 => suspects::FIRST_TICK,
            Lapse::Silent { .. } => suspects::SILENCE,
            _ => suspects::CRASH,
        };
        let failure = self.examiner.blame(lapse, &self.ring.moment(), usual, REGISTER);
        self.examiner.halt(failure, desk);
    }

    fn end(&mut self, desk: &Desk) {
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
        self.examiner.end(self.judges_exit.then_some(rule), desk);
    }
}

impl Game for Spar {
    fn greet(&mut self, _: Seat, frame: Option<&str>, _: &mut Desk) -> Result<(), String> {
        ring::read(frame).into_register().map(|name| self.examiner.heard_name(name))
    }

    fn hear(&mut self, _: Seat, frame: Option<&str>, desk: &mut Desk) {
        let request = ring::read(frame);
        if let Err(failure) = commands::judge(frame, &request, self.team, &mut self.examiner) {
            return self.examiner.halt(failure, desk);
        }
        let counts = match &request {
            Request::Commands(commands) => self.take_commands(commands, desk),
            Request::Buy(_) if self.ring.room().wait() == Wait::Orders => {
                self.has_bought = true;
                self.stage == Stage::Playing && desk.take_answer(0)
            }
            _ => true,
        };
        if counts {
            self.ring.handle(self.team, request);
        }
    }

    fn advance(&mut self, desk: &mut Desk) {
        if let Some(lapse) = desk.lapse(0) {
            return self.judge_lapse(&lapse, desk);
        }
        match std::mem::replace(&mut self.stage, Stage::Playing) {
            Stage::Unwelcomed => {
                while !desk.has_letters() && self.send_next(desk) {}
                self.stage = Stage::Welcomed;
                self.examiner.suspect(suspects::WELCOME);
                return desk.invite(0, WELCOME_PAUSE_MS);
            }
            Stage::Welcomed => {}
            Stage::Playing | Stage::PausedAfterAnswer => {
                self.follow_script(desk);
                self.ring.advance();
            }
        }
        while self.send_next(desk) {}
        if self.ring.room().wait() == Wait::Ended {
            self.end(desk);
        }
    }

    fn is_over(&self) -> bool {
        self.examiner.is_over()
    }

    fn exit_patience_ms(&self) -> f64 {
        self.examiner.exit_patience_ms()
    }
}

impl Sitting for Spar {
    fn finish(mut self: Box<Self>) -> Findings {
        self.ring.abort("Match aborted: the agent failed its check");
        while self.ring.poll().is_some() {}
        let replay = self.ring.take_replay();
        self.examiner.into_findings(replay)
    }
}
