//! Turns a crash, a stop, a dropout or a bad exit into a failure of one duty.

use botyard_core::race::car::Controls;
use botyard_core::race::event::{Event, Obstacle, Phase};
use botyard_core::race::{TICK_RATE_HZ, Tick};

use super::DriverTrial;
use crate::exam::{Duty, ExitRule, Failure, LikelyCause};
use crate::race::exam::causes;
use crate::race::exam::script::{Script, Step};
use crate::race::seats::car_of;
use crate::turn_clock::{Dropout, TurnClock};

const HELLO: &str = r#"{"type": "hello", "protocol": 0, "role": "driver", "name": "…"}"#;
/// A driver may try to resume for 30 s before it gives up.
const EXIT_PATIENCE_MS: f64 = 40_000.0;
/// A car has stopped if it gains less than this many metres in this time.
const PROGRESS: (f64, Tick) = (10.0, 30 * TICK_RATE_HZ);

impl DriverTrial {
    /// A car that hits the wall or stops ends its script.
    pub(super) fn judge_car(&mut self) {
        let (world, (tick, distance)) = (self.seats.venue.world(), self.position());
        let wall = Event::Collision { car_id: car_of(self.seat), with: Obstacle::Wall };
        let (hit_wall, car) = (world.events().contains(&wall), self.car());
        if distance >= self.progress.1 + PROGRESS.0 && !hit_wall {
            self.progress = (tick, distance);
            return;
        }
        let likely = match self.steps.front() {
            _ if !hit_wall && tick - self.progress.0 < PROGRESS.1 => return,
            Some(&Step::DriveMetres(_, likely) | &Step::DriveToFlag(likely)) => Some(likely),
            Some(Step::Lap) if self.script == Script::SkippedTicks => Some(LikelyCause {
                duty: Duty::Play,
                when: "while some ticks were skipped",
                ..causes::SKIPPED_TICKS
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
            likely.map_or(String::new(), |likely| format!(", {}", likely.when)),
            car.place.s,
            self.diagnosis.last_speed(),
        );
        let of_course =
            || self.course.cause().unwrap_or_else(|| self.diagnosis.cause(car, world.track(), hit_wall));
        let too_fast = self.diagnosis.too_fast(car, world).filter(|_| hit_wall);
        let failure = match (too_fast, likely) {
            (Some(cause), _) => Failure::new(Duty::Play, evidence, cause),
            (None, Some(LikelyCause { duty, cause, .. })) => Failure::new(duty, evidence, cause),
            (None, None) => {
                Failure::new(Duty::Play, evidence, self.diagnosis.wrap_fault().unwrap_or_else(of_course))
            }
        };
        self.examiner.fail(failure);
        // The replay shows a second more.
        self.steps = [Step::Idle(TICK_RATE_HZ)].into();
        self.begin_step();
    }

    pub(super) fn judge_dropout(&mut self, dropout: &Dropout, clock: &TurnClock) {
        let (venue, is_silent) = (&self.seats.venue, matches!(dropout, Dropout::Silent { .. }));
        let has_finished = self.has_finished || venue.phase() == Phase::Finished;
        let usual = match self.steps.front() {
            _ if venue.phase() == Phase::Countdown => causes::COUNTDOWN,
            _ if self.car().penalties.serving() => causes::PENALTY,
            _ if self.answers == 0 && is_silent => causes::FIRST_SILENCE,
            _ if self.answers == 0 => causes::FIRST_STATE,
            Some(&Step::DriveMetres(_, likely) | &Step::DriveToFlag(likely)) => likely,
            _ if has_finished => causes::FINISH,
            _ if is_silent => causes::SILENCE,
            _ => causes::CRASH,
        };
        let failure = self.examiner.blame(dropout, &format!("tick {}", venue.tick()), usual, HELLO);
        if has_finished && *dropout == Dropout::Left {
            // To go home after one race is a driver's own choice.
            let rule = ExitRule {
                patience_ms: 5000.0,
                if_failed: Some(failure.clone()),
                if_lingered: Some(failure),
            };
            self.examiner.end(Some(rule), clock);
        } else {
            self.examiner.halt(failure, clock);
        }
    }

    pub(super) fn exit_rule(&self) -> Option<ExitRule> {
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
