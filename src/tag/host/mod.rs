//! Hosts a venue for a bridge, or for a page alone. Each room has its own clock, so none waits for another.

mod audience;
mod game;
mod staging;

use std::collections::BTreeMap;

use self::game::{Game, Input};
pub use self::staging::describe;
use super::DT_S;
use super::venue::{Room, RoomNumber, Settings, Venue, Wait};
use crate::console::Console;
use crate::journal::Journal;
use crate::link::{Batch, Checkpoint, Hosting, Inbound};
use crate::pace::{self, GameClock, Metronome, Pace, Stepper};
use crate::replay::Saving;

/// How long a room stays on show with its result.
const RESULT_MS: f64 = 20_000.0;
/// A demonstration's buy phase is a pause in which to see how the last round ended.
const DEMONSTRATION_PAUSE_MS: f64 = 2500.0;

#[derive(Debug)]
pub struct Host {
    journal: Journal<Game>,
    game_clock: GameClock,
    /// The speed that the metronomes have been keeping.
    kept_speed: f64,
    clocks: BTreeMap<RoomNumber, Clock>,
}

#[derive(Debug)]
struct Clock {
    stepper: Stepper,
    /// This and the next keep the game clock's time.
    metronome: Metronome,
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
        let journal = Journal::<Game>::resume(checkpoint, journal)?;
        let (kept_speed, (game_clock, clocks)) = (journal.game.console.pace.speed, Default::default());
        let mut host = Self { journal, game_clock, kept_speed, clocks };
        host.wind_clocks(now_ms);
        Ok(host)
    }

    fn handle(&mut self, inbound: Inbound) {
        self.journal.batch.acknowledged += 1;
        self.handle_local(inbound);
    }

    fn handle_local(&mut self, inbound: Inbound) {
        self.journal.apply(Input::Inbound(inbound));
    }

    fn poll(&mut self, now_ms: f64) -> Option<Batch> {
        let (pace, asked) = (self.pace(), self.journal.game.console.steps);
        let game_ms = self.game_clock.read(now_ms, pace.paused);
        self.wind_clocks(game_ms);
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
                    clock.metronome.take(game_ms, speed)
                }
            });
            self.journal.apply(Input::Advance(number));
        }
        self.wind_clocks(game_ms);
        self.show_frames(now_ms);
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
        Ok(Journal::opening(&Game { venue, console: Console::new(pace), audience: Default::default() }))
    }

    pub fn venue(&self) -> &Venue {
        &self.journal.game.venue
    }

    /// Gives each room a clock, and notes the waits that have just begun.
    fn wind_clocks(&mut self, now_ms: f64) {
        let Game { venue, console: Console { pace, steps, .. }, .. } = &self.journal.game;
        let speed_changed = std::mem::replace(&mut self.kept_speed, pace.speed) != pace.speed;
        self.clocks.retain(|&number, _| venue.room(number).is_some());
        for room in venue.rooms() {
            let clock = self.clocks.entry(room.number()).or_insert_with(|| Clock {
                stepper: Stepper::new(*steps),
                metronome: Metronome::new(DT_S * 1000.0, now_ms),
                waiting: (room.beat(), now_ms),
                framed: (u64::MAX, f64::NEG_INFINITY),
            });
            if clock.waiting.0 != room.beat() {
                clock.waiting = (room.beat(), now_ms);
            }
            if speed_changed || pace.paused {
                clock.metronome.restart(now_ms);
            }
            if !pace.paused {
                clock.stepper = Stepper::new(*steps);
            }
        }
    }

    fn advance_at_ms(&self, room: &Room) -> Option<f64> {
        let (clock, config) = (self.clocks.get(&room.number())?, &room.contest().arena().config);
        let limit_ms = match room.wait() {
            Wait::Ended if room.is_archived() => return None,
            Wait::Ended => RESULT_MS,
            _ if room.is_demonstration() && !self.is_watched(room) => return None,
            Wait::Step => return Some(clock.metronome.deadline_ms(self.speed(room))),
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
        let (beat, at_ms) = self.clocks.get(&room.number())?.framed;
        (beat != room.beat() && self.is_watched(room))
            .then(|| at_ms + pace::frame_interval_ms(self.speed(room), self.pace().paused))
    }

    /// In a pause, a room plays the ticks that pages ask for, and no time limit runs out.
    fn single_step_at_ms(&self, room: &Room) -> Option<f64> {
        let ready = match room.wait() {
            Wait::Step | Wait::Orders if room.is_demonstration() => self.is_watched(room),
            wait => wait == Wait::Step,
        };
        self.clocks.get(&room.number())?.stepper.due_ms(self.journal.game.console.steps).filter(|_| ready)
    }

    fn show_frames(&mut self, now_ms: f64) {
        let due = self.venue().rooms().filter(|room| self.frame_at_ms(room).is_some_and(|due| due <= now_ms));
        for (number, beat) in Vec::from_iter(due.map(|room| (room.number(), room.beat()))) {
            self.journal.apply(Input::Frame(number));
            self.clocks.entry(number).and_modify(|clock| clock.framed = (beat, now_ms));
        }
    }

    fn pace(&self) -> Pace {
        self.journal.game.console.pace
    }

    /// A room with a person in it is never faster than real time, and a demonstration never too fast to see.
    fn speed(&self, room: &Room) -> f64 {
        let speed = self.pace().speed;
        let blur = room.is_demonstration() && speed.is_infinite();
        if blur || room.steered().next().is_some() { speed.min(1.0) } else { speed }
    }

    fn is_watched(&self, room: &Room) -> bool {
        self.journal.game.audience.viewers(room.number()).next().is_some()
    }
}
