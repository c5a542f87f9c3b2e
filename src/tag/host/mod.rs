//! Hosts a venue for a bridge, or for a page alone. Each room has its own clock, so none waits for another.

mod lesson;
mod script;
mod state;
mod viewers;

use std::collections::BTreeMap;

pub use self::lesson::{TagLesson, describe};
use self::state::{Due, HostedRooms};
use super::DT_S;
use super::venue::{Room, RoomNumber, Settings, Venue, Wait};
use crate::hosting::Journal;
use crate::link::{Batch, Checkpoint, Hosting, Inbound};
use crate::pace::{self, GameClock, Pace, Stepper, TickTimer};
use crate::replay::Saving;

/// How long a room stays on show with its result.
const RESULT_MS: f64 = 20_000.0;
/// A demonstration's buy phase is a pause in which to see how the last round ended.
const DEMONSTRATION_PAUSE_MS: f64 = 2500.0;

/// A laser tag venue, and the clocks that decide when its rooms go on.
#[derive(Debug)]
pub struct Host {
    journal: Journal<HostedRooms>,
    game_clock: GameClock,
    /// The speed that the timers have been keeping.
    kept_speed: f64,
    clocks: BTreeMap<RoomNumber, Clock>,
}

#[derive(Debug)]
struct Clock {
    stepper: Stepper,
    /// This and the next keep the game clock's time.
    timer: TickTimer,
    /// The room's wait in hand, and when it began.
    waiting: (u64, f64),
    /// The wait that pages last saw, and when.
    framed: (u64, f64),
}

impl Hosting for Host {
    fn default_opening() -> Checkpoint {
        Self::opening(Settings::default(), Pace::default()).expect("the defaults are valid")
    }

    fn resume(checkpoint: &Checkpoint, journal: bool, now_ms: f64) -> Result<Self, String> {
        let journal = Journal::<HostedRooms>::resume(checkpoint, journal)?;
        let (kept_speed, (game_clock, clocks)) = (journal.pace().speed, Default::default());
        let mut host = Self { journal, game_clock, kept_speed, clocks };
        host.update_clocks(now_ms);
        Ok(host)
    }

    fn handle(&mut self, inbound: Inbound) {
        self.journal.acknowledge();
        self.handle_local(inbound);
    }

    fn handle_local(&mut self, inbound: Inbound) {
        let is_from_page =
            matches!(inbound, Inbound::PageOpened { .. } | Inbound::Command { .. } | Inbound::Choice { .. });
        self.journal.handle(inbound);
        // The page may have turned to a room whose buy phase began earlier.
        let buying =
            self.journal.game().venue.rooms().filter(|room| is_from_page && room.wait() == Wait::Orders);
        for room in buying {
            self.clocks.entry(room.number()).and_modify(|clock| clock.framed.0 = u64::MAX);
        }
    }

    fn poll(&mut self, now_ms: f64) -> Option<Batch> {
        let (pace, asked) = (self.pace(), self.journal.steps_asked());
        let game_ms = self.game_clock.read(now_ms, pace.paused);
        self.update_clocks(game_ms);
        let is_due = |room: &&Room| match pace.paused {
            true => self.single_step_at_ms(room).is_some_and(|due| due <= now_ms),
            false => self.advance_at_ms(room).is_some_and(|due| due <= game_ms),
        };
        let due =
            Vec::from_iter(self.venue().rooms().filter(is_due).map(|room| (room.number(), self.speed(room))));
        for &(number, speed) in &due {
            self.clocks.entry(number).and_modify(|clock| {
                _ = if pace.paused {
                    clock.stepper.take(asked, now_ms)
                } else {
                    clock.timer.take(game_ms, speed)
                }
            });
            self.journal.run_due(Due::Advance(number));
        }
        self.update_clocks(game_ms);
        self.show_frames(now_ms, game_ms);
        self.journal.seal(!due.is_empty())
    }

    fn deadline_ms(&self) -> Option<f64> {
        let advance_at_ms =
            |room| self.advance_at_ms(room).and_then(|game_ms| self.game_clock.wall_ms(game_ms));
        let deadlines = |room| [advance_at_ms(room), self.single_step_at_ms(room), self.frame_at_ms(room)];
        self.venue().rooms().flat_map(deadlines).flatten().reduce(f64::min)
    }
}

impl Host {
    /// The checkpoint from which a new game starts. The pace is always lockstep.
    pub fn opening(settings: Settings, pace: Pace) -> Result<Checkpoint, String> {
        let saving = Saving::of_contests(settings.saves_replays);
        let mut venue = Venue::new(settings)?;
        venue.saving = saving;
        Ok(Journal::opening(HostedRooms { venue, viewers: Default::default(), outcomes: None }, pace))
    }

    pub fn venue(&self) -> &Venue {
        &self.journal.game().venue
    }

    /// Gives each room a clock, and notes the waits that have just begun.
    fn update_clocks(&mut self, now_ms: f64) {
        let (venue, pace, steps) = (&self.journal.game().venue, self.pace(), self.journal.steps_asked());
        let speed_changed = std::mem::replace(&mut self.kept_speed, pace.speed) != pace.speed;
        self.clocks.retain(|&number, _| venue.room(number).is_some());
        for room in venue.rooms() {
            let clock = self.clocks.entry(room.number()).or_insert_with(|| Clock {
                stepper: Stepper::new(steps),
                timer: TickTimer::new(DT_S * 1000.0, now_ms),
                waiting: (room.wait_number(), now_ms),
                framed: (u64::MAX, f64::NEG_INFINITY),
            });
            if clock.waiting.0 != room.wait_number() {
                clock.waiting = (room.wait_number(), now_ms);
            }
            if speed_changed || pace.paused {
                clock.timer.restart(now_ms);
            }
            if !pace.paused {
                clock.stepper = Stepper::new(steps);
            }
        }
    }

    fn advance_at_ms(&self, room: &Room) -> Option<f64> {
        let (clock, config) = (self.clocks.get(&room.number())?, &room.contest().arena().config);
        let limit_ms = match room.wait() {
            Wait::Ended if room.is_archived() => return None,
            Wait::Ended => RESULT_MS,
            _ if room.is_demonstration() && !self.is_watched(room) => return None,
            Wait::Step => return Some(clock.timer.deadline_ms(self.speed(room))),
            Wait::Commands => self.pace().timeout_ms?,
            Wait::Orders if room.is_demonstration() => {
                DEMONSTRATION_PAUSE_MS * f64::from(room.contest().tally().rounds_played().min(1))
            }
            Wait::Orders => config.buy_timeout_ms.into(),
            Wait::Opponent => config.opponent_timeout_ms.into(),
        };
        Some(clock.waiting.1 + limit_ms)
    }

    fn frame_at_ms(&self, room: &Room) -> Option<f64> {
        let (wait_number, at_ms) = self.clocks.get(&room.number())?.framed;
        (wait_number != room.wait_number() && self.is_watched(room))
            .then(|| at_ms + pace::frame_interval_ms(self.speed(room), self.pace().paused))
    }

    /// In a pause, a room plays the ticks that pages ask for, and no time limit runs out.
    fn single_step_at_ms(&self, room: &Room) -> Option<f64> {
        let ready = match room.wait() {
            Wait::Step | Wait::Orders if room.is_demonstration() => self.is_watched(room),
            wait => wait == Wait::Step,
        };
        self.clocks.get(&room.number())?.stepper.due_ms(self.journal.steps_asked()).filter(|_| ready)
    }

    fn show_frames(&mut self, now_ms: f64, game_ms: f64) {
        let due = self.venue().rooms().filter(|room| self.frame_at_ms(room).is_some_and(|due| due <= now_ms));
        for (number, wait) in Vec::from_iter(due.map(|room| (room.number(), room.wait()))) {
            self.journal.run_due(Due::Frame(number));
            let Some(clock) = self.clocks.get_mut(&number) else { continue };
            clock.framed = (clock.waiting.0, now_ms);
            if wait == Wait::Orders {
                self.journal.run_due(Due::Waited(number, game_ms - clock.waiting.1));
            }
        }
    }

    fn pace(&self) -> Pace {
        self.journal.pace()
    }

    /// A room with a person in it is never faster than real time, and a demonstration never too fast to see.
    fn speed(&self, room: &Room) -> f64 {
        let speed = self.pace().speed;
        let blur = room.is_demonstration() && speed.is_infinite();
        if blur || room.steered().next().is_some() { speed.min(1.0) } else { speed }
    }

    fn is_watched(&self, room: &Room) -> bool {
        self.journal.game().viewers.of(room.number()).next().is_some()
    }
}
