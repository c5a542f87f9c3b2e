//! One trial of a driver: runs its script, and judges its controls and its car.

use std::collections::VecDeque;

use botyard_core::link::Class;
use botyard_core::race::car::Controls;
use botyard_core::race::event::{Event, Obstacle, Phase};
use botyard_core::race::house::style_names;
use botyard_core::race::settings::{Mode, Settings};
use botyard_core::race::venue::{Outgoing, Request};
use botyard_core::race::world::Car;
use botyard_core::race::{TICK_RATE_HZ, Tick};

use super::courses::Course;
use super::diagnosis::{Diagnosis, pursuit};
use super::script::{Script, Step};
use super::{controls, suspects};
use crate::desk::{Desk, Game, Lapse, Letter, Seat};
use crate::exam::{
    CANDIDATE, Duty, Examiner, ExitRule, Failure, Findings, Marks, Sitting, Suspect, letter,
    with_unknown_fields,
};
use crate::post::{Player, conn_of};
use crate::race::paddock::{self, Paddock, car_of};

const HELLO: &str = r#"{"type": "hello", "protocol": 0, "role": "driver", "name": "…"}"#;
/// Before the first state, so that a crash on the welcome can be told from one on the state.
const WELCOME_PAUSE_MS: f64 = 300.0;
/// A driver may try to resume for 30 s before it gives up.
const EXIT_PATIENCE_MS: f64 = 40_000.0;
const PRACTICE_PATIENCE: Tick = 4 * TICK_RATE_HZ;
/// A car has stopped if it gains less than this many metres in this time.
const PROGRESS: (f64, Tick) = (10.0, 30 * TICK_RATE_HZ);
const RUN_OUT_M: f64 = 30.0;
/// Of each so many ticks, the first few are skipped.
const SKIPPING: (Tick, Tick) = (40, 3);
/// The leaderboard comes apart from the welcome, for the same reason as the pause.
const HELD_FOR: Tick = 8;

pub struct Drive {
    paddock: Paddock,
    examiner: Examiner,
    diagnosis: Diagnosis,
    course: Course,
    script: Script,
    steps: VecDeque<Step>,
    /// The tick and the car's distance when the step began, and when the car last made progress.
    step_began: (Tick, f64),
    progress: (Tick, f64),
    /// A driver that cannot lap is driven round, so that its other duties can be tested.
    chauffeured: bool,
    paused: bool,
    answers: u64,
    held: Vec<(Letter, Option<Suspect>)>,
    adds_fields: bool,
    has_finished: bool,
}

impl Drive {
    pub fn new(course: Course, script: Script, marks: &Marks) -> Self {
        let mut settings = Settings::default();
        let mut players = vec![Player { name: CANDIDATE, house: None }];
        (settings.setup.track, settings.cooldown) = (course.track().into(), TICK_RATE_HZ);
        settings.setup.laps = if script == Script::Race { 1 } else { 2 };
        if script == Script::Sprint {
            settings.setup.mode = Mode::Sprint;
            players.extend((0..).zip(style_names()).map(|(style, name)| Player { name, house: Some(style) }));
        }
        // Only a race starts a replay file, which then goes on through practice.
        let mut paddock = Paddock::new(settings, &players);
        paddock.start_race();
        paddock.run_out_countdown();
        paddock.venue.reopen();
        while paddock.poll().is_some() {}
        let mut drive = Self {
            paddock,
            examiner: Examiner::default(),
            diagnosis: Diagnosis::default(),
            course,
            script,
            steps: script.steps().into(),
            step_began: (0, 0.0),
            progress: (0, 0.0),
            chauffeured: marks.has_failed(Duty::Play),
            paused: script != Script::FirstLap,
            answers: 0,
            held: Vec::new(),
            adds_fields: false,
            has_finished: false,
        };
        drive.begin_step();
        drive
    }

    fn car(&self) -> &Car {
        self.paddock.venue.world().car(car_of(0)).expect("the car is never withdrawn")
    }

    fn position(&self) -> (Tick, f64) {
        (self.paddock.venue.tick(), self.car().distance(self.paddock.venue.world().track()))
    }

    fn begin_step(&mut self) {
        (self.step_began, self.progress) = (self.position(), self.position());
    }

    fn follow_script(&mut self, desk: &mut Desk) {
        while let Some(&step) = self.steps.front()
            && self.take_step(step, desk)
        {
            self.steps.pop_front();
            self.begin_step();
        }
    }

    /// Does what a step asks in this tick, and tells whether it is done.
    fn take_step(&mut self, step: Step, desk: &mut Desk) -> bool {
        let ((tick, distance), (began_at, began_m)) = (self.position(), self.step_began);
        let (phase, track) = (self.paddock.venue.phase(), self.paddock.venue.world().track().clone());
        match step {
            Step::Lap => distance > track.length() + RUN_OUT_M,
            Step::Idle(ticks) => tick >= began_at + ticks,
            Step::Countdown if tick == began_at => {
                self.paddock.start_race();
                false
            }
            Step::Countdown => phase != Phase::Countdown,
            Step::DriveMetres(metres, _) => distance > began_m + metres,
            Step::BrushWall => self.car().penalties.serving(),
            Step::LeaveWall => self.car().place.d.abs() < 1.0 || self.car().penalties.owed < TICK_RATE_HZ / 2,
            Step::DriveToFlag(_) => {
                self.has_finished = phase == Phase::Finished;
                self.has_finished
            }
            Step::Send(message, suspect) => {
                desk.send(letter(message));
                self.examiner.suspect(suspect);
                true
            }
            Step::AddUnknownFields => {
                self.adds_fields = true;
                self.examiner.suspect(suspects::UNKNOWN_FIELDS);
                true
            }
        }
    }

    /// A driver may save itself for the race.
    fn start_race_if_it_waits(&mut self) {
        let needs_to_move = matches!(self.steps.front(), Some(Step::Lap | Step::DriveMetres(..)));
        let waited =
            self.position().0 - self.step_began.0 >= PRACTICE_PATIENCE && !self.diagnosis.has_moved();
        if needs_to_move && waited && self.paddock.venue.phase() == Phase::Open {
            self.steps.push_front(Step::Countdown);
            self.begin_step();
        }
    }

    fn take_wheel_if_due(&mut self) {
        let (venue, track) = (&self.paddock.venue, self.paddock.venue.world().track());
        let offset_m = match self.steps.front() {
            Some(Step::BrushWall) => (self.car().place.d - 3.0).max(-track.half_width() - 1.0),
            Some(Step::LeaveWall) => 0.0,
            _ if self.chauffeured => 0.0,
            _ => return,
        };
        let request =
            Request::Control { controls: pursuit(self.car(), track, offset_m), tick: Some(venue.tick()) };
        self.paddock.venue.handle_request(conn_of(0), request);
    }

    fn send_all(&mut self, desk: &mut Desk) {
        let tick = self.paddock.venue.tick();
        let skips = self.script == Script::SkippedTicks && tick % SKIPPING.0 < SKIPPING.1;
        while let Some((outgoing, letters)) = self.paddock.poll() {
            for letter in letters {
                match outgoing {
                    Outgoing::States if skips => self.examiner.suspect(suspects::SKIPPED_TICKS),
                    Outgoing::Leaderboard { .. } => self.held.push((letter, suspects::of(&outgoing))),
                    _ => self.send(letter, suspects::of(&outgoing), desk),
                }
            }
        }
        if self.answers >= HELD_FOR {
            std::mem::take(&mut self.held).into_iter().for_each(|(it, suspect)| self.send(it, suspect, desk));
        }
    }

    fn send(&mut self, letter: Letter, suspect: Option<Suspect>, desk: &mut Desk) {
        if letter.class == Class::Newest {
            desk.ask(0);
        }
        suspect.into_iter().for_each(|suspect| self.examiner.suspect(suspect));
        desk.send(if self.adds_fields { with_unknown_fields(letter, &["/you", "/cars/0"]) } else { letter });
    }

    /// A car that hits the wall or stops ends its script.
    fn judge_car(&mut self) {
        let (world, (tick, distance)) = (self.paddock.venue.world(), self.position());
        let wall = Event::Collision { car_id: car_of(0), with: Obstacle::Wall };
        let (hit_wall, car) = (world.events().contains(&wall), self.car());
        if distance >= self.progress.1 + PROGRESS.0 && !hit_wall {
            self.progress = (tick, distance);
            return;
        }
        let suspect = match self.steps.front() {
            _ if !hit_wall && tick - self.progress.0 < PROGRESS.1 => return,
            Some(&Step::DriveMetres(_, suspect) | &Step::DriveToFlag(suspect)) => Some(suspect),
            Some(Step::Lap) if self.script == Script::SkippedTicks => Some(Suspect {
                duty: Duty::Play,
                when: "while some ticks were skipped",
                ..suspects::SKIPPED_TICKS
            }),
            Some(Step::Lap) => None,
            _ => return,
        };
        let mishap = match (hit_wall, car.place.d > 0.0) {
            (true, true) => "It hit the left wall",
            (true, false) => "It hit the right wall",
            (false, _) => "It gained less than 10 m in 30 s",
        };
        let Controls { throttle, brake, steer } = car.applied;
        let evidence = format!(
            "{mishap}{}. At tick {tick}: s {:.0} m, speed {:.1} m/s, throttle {throttle:.2}, brake {brake:.2}, steer {steer:.2}.",
            suspect.map_or(String::new(), |suspect| format!(", {}", suspect.when)),
            car.place.s,
            self.diagnosis.last_speed(),
        );
        let of_course =
            || self.course.cause().unwrap_or_else(|| self.diagnosis.cause(car, world.track(), hit_wall));
        let failure = match suspect {
            Some(Suspect { duty, cause, .. }) => Failure::new(duty, evidence, cause),
            None => Failure::new(Duty::Play, evidence, self.diagnosis.wrap_fault().unwrap_or_else(of_course)),
        };
        self.examiner.fail(failure);
        // The replay shows a second more.
        self.steps = [Step::Idle(TICK_RATE_HZ)].into();
        self.begin_step();
    }

    fn judge_lapse(&mut self, lapse: &Lapse, desk: &Desk) {
        let (venue, is_silent) = (&self.paddock.venue, matches!(lapse, Lapse::Silent { .. }));
        let usual = match self.steps.front() {
            _ if venue.phase() == Phase::Countdown => suspects::COUNTDOWN,
            _ if self.car().penalties.serving() => suspects::PENALTY,
            _ if self.answers == 0 => suspects::FIRST_STATE,
            Some(&Step::DriveMetres(_, suspect) | &Step::DriveToFlag(suspect)) => suspect,
            _ if self.has_finished => suspects::FINISH,
            _ if is_silent => suspects::SILENCE,
            _ => suspects::CRASH,
        };
        let failure = self.examiner.blame(lapse, &format!("tick {}", venue.tick()), usual, HELLO);
        if self.has_finished && *lapse == Lapse::Left {
            // To go home after one race is a driver's own choice.
            let rule = ExitRule {
                patience_ms: 5000.0,
                if_failed: Some(failure.clone()),
                if_lingered: Some(failure),
            };
            self.examiner.end(Some(rule), desk);
        } else {
            self.examiner.halt(failure, desk);
        }
    }

    fn exit_rule(&self) -> Option<ExitRule> {
        let failure = |evidence: String, cause| Some(Failure::new(Duty::Exit, evidence, cause));
        (self.script == Script::FirstLap).then(|| ExitRule {
            patience_ms: EXIT_PATIENCE_MS,
            if_failed: failure(
                "The server closed the connection, with code 1000.".into(),
                "It treats the close as an error. Catch it, also where it sends, and exit with code 0.",
            ),
            if_lingered: failure(
                format!(
                    "It was still running {} s after the server closed and went away.",
                    EXIT_PATIENCE_MS / 1000.0
                ),
                "It reconnects for ever, or a thread or timer keeps it alive. A token is good for 30 s only.",
            ),
        })
    }
}

impl Game for Drive {
    fn greet(&mut self, seat: Seat, frame: Option<&str>, desk: &mut Desk) -> Result<(), String> {
        let name = self.paddock.greet(seat, frame)?;
        self.examiner.heard_name(name);
        self.send_all(desk);
        Ok(())
    }

    fn hear(&mut self, _: Seat, frame: Option<&str>, desk: &mut Desk) {
        let (request, now) = (paddock::read(frame), self.paddock.venue.tick());
        if let Err(failure) = controls::judge(frame, &request, now, &mut self.examiner) {
            return self.examiner.halt(failure, desk);
        }
        if let Request::Control { controls, tick } = request {
            if tick != Some(now) || self.paddock.venue.awaited().next().is_none() || !desk.take_answer(0) {
                return;
            }
            self.answers += 1;
            self.examiner.heard_answer();
            let world = self.paddock.venue.world();
            self.diagnosis.watch(&world.cars()[0], world.track(), controls);
        }
        self.paddock.venue.handle_request(conn_of(0), request);
        self.send_all(desk);
    }

    fn advance(&mut self, desk: &mut Desk) {
        if let Some(lapse) = desk.lapse(0) {
            return self.judge_lapse(&lapse, desk);
        }
        if !std::mem::replace(&mut self.paused, true) {
            self.examiner.suspect(suspects::WELCOME);
            return desk.invite(0, WELCOME_PAUSE_MS);
        } else if self.answers == 0 {
            self.examiner.acquit();
        }
        self.start_race_if_it_waits();
        self.follow_script(desk);
        if self.steps.is_empty() {
            return self.examiner.end(self.exit_rule(), desk);
        }
        self.send_all(desk);
        self.take_wheel_if_due();
        self.paddock.venue.step();
        self.send_all(desk);
        self.judge_car();
    }

    fn is_over(&self) -> bool {
        self.examiner.is_over()
    }

    fn exit_patience_ms(&self) -> f64 {
        self.examiner.exit_patience_ms()
    }
}

impl Sitting for Drive {
    fn finish(mut self: Box<Self>) -> Findings {
        self.paddock.run_out_countdown();
        let replay = self.paddock.take_replay();
        self.examiner.into_findings(replay)
    }
}
