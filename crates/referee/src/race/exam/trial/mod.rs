//! One trial of a driver: its venue, and the messages both ways.

mod judging;
mod steps;

use std::collections::VecDeque;

use botyard_core::link::Class;
use botyard_core::race::event::Event;
use botyard_core::race::house::style_names;
use botyard_core::race::model::CarModel;
use botyard_core::race::settings::{Mode, Settings};
use botyard_core::race::venue::{Outgoing, Request};
use botyard_core::race::world::Car;
use botyard_core::race::{TICK_RATE_HZ, Tick};

use super::courses::Course;
use super::diagnosis::Diagnosis;
use super::script::{Script, Step};
use super::{causes, controls};
use crate::exam::{
    CANDIDATE, Duty, Examiner, Findings, LikelyCause, Marks, RunningTrial, WELCOME_PAUSE_MS,
    with_unknown_fields,
};
use crate::race::seats::{self, RaceSeats, car_of};
use crate::seating::{Player, conn_of};
use crate::turn_clock::{RefereedGame, Seat, SeatMessage, TurnClock};

/// Of each so many ticks, the first few are skipped.
const SKIPPING: (Tick, Tick) = (40, 3);
/// The messages that follow a welcome come so many answers apart, so that a crash tells which one it was.
const HELD_FOR: u64 = 6;

/// A trial of `check-driver` while it runs.
pub struct DriverTrial {
    seats: RaceSeats,
    /// The driver's seat in the venue, which is the last one. To the turn clock it is the only seat.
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
    held: VecDeque<(SeatMessage, Option<LikelyCause>)>,
    adds_fields: bool,
    has_finished: bool,
}

impl DriverTrial {
    pub fn new(course: Course, script: Script, car: CarModel, marks: &Marks) -> Self {
        let mut settings = Settings::default();
        let mut players = vec![Player { name: CANDIDATE, house: None }];
        (settings.setup.track, settings.cooldown) = (course.track().into(), TICK_RATE_HZ);
        settings.setup.car = car;
        settings.setup.laps = if script == Script::Race { 1 } else { 2 };
        if script == Script::Sprint {
            settings.setup.mode = Mode::Sprint;
            players.splice(
                ..0,
                (0..).zip(style_names()).map(|(style, name)| Player { name, house: Some(style) }),
            );
        }
        // Only a race starts a replay file, which then goes on through practice.
        let mut seats = RaceSeats::new(settings, &players);
        seats.start_race();
        seats.run_out_countdown();
        seats.venue.reopen();
        while seats.poll().is_some() {}
        let mut trial = Self {
            seats,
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
        trial.begin_step();
        trial
    }

    fn car(&self) -> &Car {
        self.seats.venue.world().car(car_of(self.seat)).expect("the car is never withdrawn")
    }

    fn position(&self) -> (Tick, f64) {
        (self.seats.venue.tick(), self.car().distance(self.seats.venue.world().track()))
    }

    fn send_all(&mut self, clock: &mut TurnClock) {
        let tick = self.seats.venue.tick();
        let skips = self.script == Script::SkippedTicks && tick % SKIPPING.0 < SKIPPING.1;
        while let Some((outgoing, messages)) = self.seats.poll() {
            for message in messages.into_iter().map(|message| SeatMessage { seat: 0, ..message }) {
                match outgoing {
                    Outgoing::States if skips => self.examiner.note_cause(causes::SKIPPED_TICKS),
                    Outgoing::Leaderboard { .. } | Outgoing::Event { event: Event::CarJoined { .. }, .. } => {
                        self.held.push_back((message, causes::of(&outgoing)))
                    }
                    _ => self.send(message, causes::of(&outgoing), clock),
                }
            }
        }
    }

    fn send_held_message(&mut self, clock: &mut TurnClock) {
        if self.answers % HELD_FOR == HELD_FOR - 1
            && let Some((message, likely)) = self.held.pop_front()
        {
            self.send(message, likely, clock);
        }
    }

    fn send(&mut self, message: SeatMessage, likely: Option<LikelyCause>, clock: &mut TurnClock) {
        if message.class == Class::Newest {
            clock.ask(0);
        }
        likely.into_iter().for_each(|likely| self.examiner.note_cause(likely));
        clock.send(if self.adds_fields {
            with_unknown_fields(message, &["/you", "/cars/0"])
        } else {
            message
        });
    }
}

impl RefereedGame for DriverTrial {
    fn greet(&mut self, _: Seat, frame: Option<&str>, clock: &mut TurnClock) -> Result<(), String> {
        let name = self.seats.greet(self.seat, frame)?;
        self.examiner.heard_name(name);
        self.send_all(clock);
        Ok(())
    }

    fn hear(&mut self, _: Seat, frame: Option<&str>, clock: &mut TurnClock) {
        let (request, now) = (seats::read(frame), self.seats.venue.tick());
        if let Err(failure) = controls::judge(frame, &request, now, &mut self.examiner) {
            return self.examiner.halt(failure, clock);
        }
        if let Request::Control { controls, tick } = request {
            if tick != Some(now) || self.seats.venue.awaited().next().is_none() || !clock.take_answer(0) {
                return;
            }
            self.answers += 1;
            self.examiner.heard_answer();
            let world = self.seats.venue.world();
            world.cars().last().into_iter().for_each(|car| self.diagnosis.watch(car, world, controls));
        }
        self.seats.venue.handle_request(conn_of(self.seat), request);
        self.send_all(clock);
    }

    fn advance(&mut self, clock: &mut TurnClock) {
        if let Some(dropout) = clock.dropout(0) {
            return self.judge_dropout(&dropout, clock);
        }
        if !std::mem::replace(&mut self.paused, true) {
            self.examiner.note_cause(causes::WELCOME);
            return clock.invite(0, WELCOME_PAUSE_MS);
        } else if self.answers == 0 {
            self.examiner.forget_cause();
        }
        self.start_race_if_it_waits();
        self.follow_script(clock);
        if self.steps.is_empty() {
            return self.examiner.end(self.exit_rule(), clock);
        }
        self.send_all(clock);
        self.send_held_message(clock);
        self.take_wheel_if_due();
        self.seats.venue.step();
        self.send_all(clock);
        self.judge_car();
    }

    fn is_over(&self) -> bool {
        self.examiner.is_over()
    }

    fn exit_patience_ms(&self) -> f64 {
        self.examiner.exit_patience_ms()
    }
}

impl RunningTrial for DriverTrial {
    fn finish(mut self: Box<Self>) -> Findings {
        self.seats.run_out_countdown();
        let replay = self.seats.take_replay();
        self.examiner.into_findings(replay)
    }
}
