//! One trial of a driver: its venue, and the messages both ways.

mod directing;
mod judging;

use std::collections::VecDeque;

use botyard_core::link::Class;
use botyard_core::race::event::Event;
use botyard_core::race::house::style_names;
use botyard_core::race::settings::{Mode, Settings};
use botyard_core::race::venue::{Outgoing, Request};
use botyard_core::race::world::Car;
use botyard_core::race::{TICK_RATE_HZ, Tick};

use super::courses::Course;
use super::diagnosis::Diagnosis;
use super::script::{Script, Step};
use super::{controls, suspects};
use crate::desk::{Desk, Game, Letter, Seat};
use crate::exam::{
    CANDIDATE, Duty, Examiner, Findings, Marks, Sitting, Suspect, WELCOME_PAUSE_MS, with_unknown_fields,
};
use crate::post::{Player, conn_of};
use crate::race::paddock::{self, Paddock, car_of};

/// Of each so many ticks, the first few are skipped.
const SKIPPING: (Tick, Tick) = (40, 3);
/// The messages that follow a welcome come so many answers apart, so that a crash tells which one it was.
const HELD_FOR: u64 = 6;

pub struct Drive {
    paddock: Paddock,
    /// In the paddock, where it is the last. At the desk it is the only one.
    seat: Seat,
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
    held: VecDeque<(Letter, Option<Suspect>)>,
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
            players.splice(
                ..0,
                (0..).zip(style_names()).map(|(style, name)| Player { name, house: Some(style) }),
            );
        }
        // Only a race starts a replay file, which then goes on through practice.
        let mut paddock = Paddock::new(settings, &players);
        paddock.start_race();
        paddock.run_out_countdown();
        paddock.venue.reopen();
        while paddock.poll().is_some() {}
        let mut drive = Self {
            paddock,
            seat: players.len() - 1,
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
            held: VecDeque::new(),
            adds_fields: false,
            has_finished: false,
        };
        drive.begin_step();
        drive
    }

    fn car(&self) -> &Car {
        self.paddock.venue.world().car(car_of(self.seat)).expect("the car is never withdrawn")
    }

    fn position(&self) -> (Tick, f64) {
        (self.paddock.venue.tick(), self.car().distance(self.paddock.venue.world().track()))
    }

    fn send_all(&mut self, desk: &mut Desk) {
        let tick = self.paddock.venue.tick();
        let skips = self.script == Script::SkippedTicks && tick % SKIPPING.0 < SKIPPING.1;
        while let Some((outgoing, letters)) = self.paddock.poll() {
            for letter in letters.into_iter().map(|letter| Letter { seat: 0, ..letter }) {
                match outgoing {
                    Outgoing::States if skips => self.examiner.suspect(suspects::SKIPPED_TICKS),
                    Outgoing::Leaderboard { .. } | Outgoing::Event { event: Event::CarJoined { .. }, .. } => {
                        self.held.push_back((letter, suspects::of(&outgoing)))
                    }
                    _ => self.send(letter, suspects::of(&outgoing), desk),
                }
            }
        }
    }

    fn send_held_message(&mut self, desk: &mut Desk) {
        if self.answers % HELD_FOR == HELD_FOR - 1
            && let Some((letter, suspect)) = self.held.pop_front()
        {
            self.send(letter, suspect, desk);
        }
    }

    fn send(&mut self, letter: Letter, suspect: Option<Suspect>, desk: &mut Desk) {
        if letter.class == Class::Newest {
            desk.ask(0);
        }
        suspect.into_iter().for_each(|suspect| self.examiner.suspect(suspect));
        desk.send(if self.adds_fields { with_unknown_fields(letter, &["/you", "/cars/0"]) } else { letter });
    }
}

impl Game for Drive {
    fn greet(&mut self, _: Seat, frame: Option<&str>, desk: &mut Desk) -> Result<(), String> {
        let name = self.paddock.greet(self.seat, frame)?;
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
            world
                .cars()
                .last()
                .into_iter()
                .for_each(|car| self.diagnosis.watch(car, world.track(), controls));
        }
        self.paddock.venue.handle_request(conn_of(self.seat), request);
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
        self.send_held_message(desk);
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
