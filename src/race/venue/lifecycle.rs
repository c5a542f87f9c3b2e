//! The cycle of sessions: open, countdown, racing, finished.

use serde::{Deserialize, Serialize};

use super::entries::Entry;
use super::{DriverKind, Outgoing, Race, Venue};
use crate::race::conditions::Conditions;
use crate::race::event::{Event, Phase};
use crate::race::settings::Setup;
use crate::race::world::Status;
use crate::race::{CarId, TICK_RATE_HZ, Tick};
use crate::replay::Saving;
use crate::replay::file::End;

pub(super) const COUNTDOWN: Tick = 3 * TICK_RATE_HZ;
/// The ticks at which a scripted run may begin. Their product fits the 32 bits that a bot may keep a tick in.
const SEEDED_TICKS: u64 = 999_983;
const SEEDED_TICKS_APART: Tick = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Session {
    Open { quorum_since: Option<Tick> },
    Countdown { green_at: Tick },
    Racing(Race),
    Finished { race: Race, reopen_at: Tick },
}

impl Session {
    pub fn status_of_newcomer(&self) -> Status {
        match self {
            Self::Open { .. } => Status::Practice,
            Self::Countdown { .. } => Status::Racing,
            Self::Racing(_) => Status::Late,
            Self::Finished { .. } => Status::CoolDown,
        }
    }
}

impl Venue {
    pub fn phase(&self) -> Phase {
        match self.session {
            Session::Open { .. } => Phase::Open,
            Session::Countdown { .. } => Phase::Countdown,
            Session::Racing(_) => Phase::Racing,
            Session::Finished { .. } => Phase::Finished,
        }
    }

    /// The race in progress, or the one that has just finished.
    pub fn race(&self) -> Option<&Race> {
        match &self.session {
            Session::Racing(race) | Session::Finished { race, .. } => Some(race),
            Session::Open { .. } | Session::Countdown { .. } => None,
        }
    }

    /// When the next phase begins, if the clock alone decides that.
    pub fn phase_ends_at(&self) -> Option<Tick> {
        match self.session {
            Session::Open { quorum_since } => quorum_since.map(|since| since + self.settings.start_delay),
            Session::Countdown { green_at } => Some(green_at),
            Session::Racing(_) => None,
            Session::Finished { reopen_at, .. } => Some(reopen_at),
        }
    }

    /// Whether enough cars are present for a race.
    pub(crate) fn has_quorum(&self) -> bool {
        self.seats.iter().filter(|seat| seat.dropped_at().is_none()).count()
            >= self.settings.min_drivers.max(1)
    }

    /// For a venue that has not stepped. The house drivers' form depends on the tick, so each seed has its own races.
    pub(crate) fn open_at_seeded_tick(&mut self) {
        self.world.skip_to(self.settings.seed % SEEDED_TICKS * SEEDED_TICKS_APART, self.world.next_id());
        self.world.line_up(Status::Practice);
    }

    /// Starts a countdown now, whatever the phase.
    pub fn start_race(&mut self) -> Result<(), String> {
        self.seat_house_cars();
        if self.seats.is_empty() {
            return Err("A race needs a car: connect a driver, drive yourself or add house cars.".into());
        }
        self.begin_countdown();
        Ok(())
    }

    /// Steps to the end of a countdown, and drops the messages. Unless it is being recorded, it leaves out the ticks
    /// that change nothing.
    pub fn run_to_green_flag(&mut self) {
        if let Session::Countdown { green_at } = self.session
            && self.recorder.saving == Saving::Nothing
        {
            let last_refresh = (self.tick() + 1..=green_at).rfind(|&tick| self.refreshes_beacons(tick));
            self.world.skip_to(last_refresh.unwrap_or(green_at) - 1, self.world.next_id());
        }
        while self.phase() == Phase::Countdown {
            self.step();
            self.outbox.clear();
        }
    }

    /// Changes the setup and returns to practice. No entry records that, so a timeline must start afresh.
    pub fn change_setup(&mut self, setup: Setup) -> Result<(), String> {
        setup.check(self.settings.rules.capacity)?;
        self.recorder.end_file(End::Unfinished);
        if let Some(reason) = self.settings.setup.closes_bots(&setup) {
            for conn in self.audience() {
                self.dismiss(conn, reason);
            }
            while let Some(seat) = self.seats.iter().find(|seat| seat.token().is_some()) {
                self.remove_seat(seat.car);
            }
            self.plan = None;
            self.seats.iter_mut().for_each(|seat| *seat.layers_mut() = Default::default());
        }
        while self.settings.setup.field != setup.field
            && let Some(car) = self.newest_house_car()
        {
            self.remove_seat(car);
        }
        self.conditions = Conditions::default();
        self.world.set_model(setup.car);
        self.world.change_course(setup.track.clone(), setup.mode);
        self.settings.setup = setup;
        self.transmissions.clear();
        self.read_sensors(0);
        self.reopen();
        self.send_leaderboard(self.audience());
        Ok(())
    }

    pub(super) fn score_race(&mut self) {
        if let Session::Racing(race) = &mut self.session {
            let tick = self.world.tick();
            race.score(&mut self.world, |index| self.seats[index].latency(tick));
        }
    }

    /// From the grid to the flag.
    pub(super) fn advance_race(&mut self) {
        let tick = self.tick();
        match &mut self.session {
            &mut Session::Countdown { green_at } => {
                if (green_at - tick).is_multiple_of(TICK_RATE_HZ) {
                    self.broadcast(Event::Countdown { n: ((green_at - tick) / TICK_RATE_HZ) as u8 });
                }
                if tick == green_at {
                    self.show_green();
                }
            }
            Session::Racing(race) => {
                race.update_order(|car, passed, pos| {
                    self.outbox.push_back(Outgoing::Overtook { car, passed, pos })
                });
                if race.is_over(&self.world, |index| self.seats[index].dropped_at().is_some()) {
                    let race = race.clone();
                    self.finish(race);
                }
            }
            Session::Open { .. } | Session::Finished { .. } => {}
        }
    }

    /// From one race to the next. Each phase is in at least one state.
    pub(super) fn advance_programme(&mut self) {
        let tick = self.tick();
        match self.session {
            Session::Open { quorum_since } => {
                self.seat_house_cars();
                let quorum_since = self.has_quorum().then(|| quorum_since.unwrap_or(tick));
                self.session = Session::Open { quorum_since };
                if self.phase_ends_at().is_some_and(|start| tick >= start) {
                    self.begin_countdown();
                }
            }
            Session::Finished { reopen_at, .. }
                if tick >= reopen_at && self.shown_phase == Phase::Finished =>
            {
                self.reopen();
            }
            _ => {}
        }
    }

    /// Nobody should wait for a race that only house cars are in, or for its cool-down. A dropped car of
    /// the newcomer's name is the same program run again, so that is no reason to wait either.
    pub(super) fn cut_demonstration_short(&mut self, newcomer: CarId) {
        let (Some(race), Some(newcomer)) = (self.race(), self.seat(newcomer)) else { return };
        let mut present = race.entrants().iter().filter_map(|entrant| self.seat(entrant.car)).peekable();
        let anyone = present.peek().is_some() || self.seats.iter().any(|seat| race.missed_start(seat.car));
        let demonstration = anyone
            && present.all(|seat| match seat.kind() {
                DriverKind::House => true,
                DriverKind::Dropped => seat.given_name() == newcomer.given_name(),
                DriverKind::Connected | DriverKind::Person { .. } => false,
            });
        match self.phase() {
            Phase::Racing if demonstration => self.begin_countdown(),
            Phase::Finished if demonstration => self.reopen(),
            _ => {}
        }
    }

    pub(super) fn begin_countdown(&mut self) {
        let (setup, seed) = (&self.settings.setup, self.settings.seed);
        let (conditions, start) = setup.draw_race(seed, self.races_begun, self.seats.len());
        (self.conditions, self.races_begun) = (conditions, self.races_begun + 1);
        self.world.set_model(conditions.car(setup.car));
        self.record_line_up(start);
        self.world.line_up_at(start, Status::Racing);
        self.enter(Session::Countdown { green_at: self.tick() + COUNTDOWN });
        self.conditions_event().into_iter().for_each(|event| self.broadcast(event));
        self.broadcast(Event::Countdown { n: (COUNTDOWN / TICK_RATE_HZ) as u8 });
    }

    pub(super) fn conditions_event(&self) -> Option<Event> {
        (self.conditions != Conditions::default()).then_some(Event::Conditions(self.conditions))
    }

    fn show_green(&mut self) {
        let drivers = self.seats.iter().map(|seat| (seat.name.clone(), seat.livery));
        let race = Race::new(&self.world, drivers, self.settings.setup.laps, self.settings.setup.mode);
        self.enter(Session::Racing(race));
        self.record_green_flag();
    }

    fn finish(&mut self, mut race: Race) {
        race.end(&mut self.world);
        self.broadcast(Event::Finish { results: race.results() });
        self.enter(Session::Finished { race, reopen_at: self.tick() + self.settings.cooldown });
        self.recorder.end_file(End::Finished);
    }

    /// Returns to practice now, whatever the phase.
    pub fn reopen(&mut self) {
        self.recorder.log(|| Entry::Reopened);
        self.world.set_statuses(|_| Status::Practice);
        self.enter(Session::Open { quorum_since: None });
    }

    fn enter(&mut self, session: Session) {
        self.session = session;
        self.world.set_frozen(self.phase() == Phase::Countdown);
        let Setup { laps, mode, .. } = self.settings.setup;
        self.broadcast(Event::Session { state: self.phase(), laps, mode });
    }
}
