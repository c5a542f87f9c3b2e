//! Takes the steps of a trial's script.

use botyard_core::race::event::Phase;
use botyard_core::race::venue::Request;
use botyard_core::race::{TICK_RATE_HZ, Tick};

use super::DriverTrial;
use crate::exam::to_candidate;
use crate::race::exam::causes;
use crate::race::exam::diagnosis::pursuit;
use crate::race::exam::script::Step;
use crate::race::seats::car_of;
use crate::seating::conn_of;
use crate::turn_clock::TurnClock;

const PRACTICE_PATIENCE: Tick = 4 * TICK_RATE_HZ;
const RUN_OUT_M: f64 = 30.0;

impl DriverTrial {
    pub(super) fn begin_step(&mut self) {
        (self.step_began, self.progress) = (self.position(), self.position());
    }

    pub(super) fn follow_script(&mut self, clock: &mut TurnClock) {
        while let Some(&step) = self.steps.front()
            && self.take_step(step, clock)
        {
            self.steps.pop_front();
            self.begin_step();
        }
    }

    /// Does what a step asks in this tick, and tells whether it is done.
    fn take_step(&mut self, step: Step, clock: &mut TurnClock) -> bool {
        let ((tick, distance), (began_at, began_m)) = (self.position(), self.step_began);
        let (phase, track) = (self.seats.venue.phase(), self.seats.venue.world().track().clone());
        match step {
            Step::Lap => distance > track.length() + RUN_OUT_M,
            Step::Idle(ticks) => tick >= began_at + ticks,
            Step::Countdown if tick == began_at => {
                self.seats.start_race();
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
            Step::Send(message, likely) => {
                clock.send(to_candidate(message));
                self.examiner.note_cause(likely);
                true
            }
            Step::RivalLeaves => {
                self.seats.venue.withdraw(car_of(0));
                true
            }
            Step::AddUnknownFields => {
                self.adds_fields = true;
                self.examiner.note_cause(causes::UNKNOWN_FIELDS);
                true
            }
        }
    }

    /// A driver may save itself for the race.
    pub(super) fn start_race_if_it_waits(&mut self) {
        let needs_to_move = matches!(self.steps.front(), Some(Step::Lap | Step::DriveMetres(..)));
        let waited =
            self.position().0 - self.step_began.0 >= PRACTICE_PATIENCE && !self.diagnosis.has_moved();
        if needs_to_move && waited && self.seats.venue.phase() == Phase::Open {
            self.steps.push_front(Step::Countdown);
            self.begin_step();
        }
    }

    pub(super) fn take_wheel_if_due(&mut self) {
        let (venue, track) = (&self.seats.venue, self.seats.venue.world().track());
        let offset_m = match self.steps.front() {
            Some(Step::BrushWall) => (self.car().place.d - 3.0).max(-track.half_width() - 1.0),
            Some(Step::LeaveWall) => 0.0,
            _ if self.chauffeured => 0.0,
            _ => return,
        };
        let request =
            Request::Control { controls: pursuit(self.car(), track, offset_m), tick: Some(venue.tick()) };
        self.seats.venue.handle_request(conn_of(self.seat), request);
    }
}
