//! One race: the running order, who is classified when, and the results.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::race::car::CAR;
use crate::race::event::RaceResult;
use crate::race::settings::Mode;
use crate::race::world::{Car, Status, World};
use crate::race::{CarId, TICK_RATE_HZ, Tick, seconds, ticks};

/// After the leader finishes, how long the race waits for stalled and disconnected cars.
const STRAGGLER_WAIT: Tick = 30 * TICK_RATE_HZ;
/// It waits for the others this long, or for a lap at [`CRAWL_M_PER_S`] if that is longer.
const MIN_LAST_LAP_WAIT: Tick = 120 * TICK_RATE_HZ;
const CRAWL_M_PER_S: f64 = 5.0;
/// A race ends when nobody has gained [`PROGRESS_M`] for this long.
const PROGRESS_WAIT: Tick = 120 * TICK_RATE_HZ;
const PROGRESS_M: f64 = 10.0;
/// Gaps are timed at this many points of a lap.
const TIMING_POINTS: i64 = 64;

/// The entrants of one race, from the countdown to the results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Race {
    laps: u32,
    mode: Mode,
    green_at: Tick,
    chequered_at: Option<Tick>,
    progress_at: Tick,
    /// In running order.
    entrants: Vec<Entrant>,
    /// The cars whose drivers were not there at the start, and have not returned.
    non_starters: Vec<Entrant>,
    /// For each timing point, its highest count so far and when that was first reached. Empty if no gaps are timed.
    timing: Vec<(i64, Tick)>,
}

/// A car's race, which freezes when it ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub car: CarId,
    pub name: Arc<str>,
    pub livery: usize,
    pub laps: i32,
    pub best_lap: Option<Tick>,
    pub gap: Option<Gap>,
    end: Option<End>,
    time: Tick,
    distance: f64,
    progress_mark: f64,
    timing_count: i64,
    penalties: Tick,
    collisions: u32,
    latency_sum: Tick,
    latency_samples: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum End {
    Finished,
    Disqualified,
    DidNotFinish,
}

/// How far behind the leader a car is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gap {
    Ticks(Tick),
    Laps(i64),
}

impl Race {
    /// `drivers` has the name and the livery of each of the world's cars.
    pub(super) fn new(
        world: &World,
        drivers: impl Iterator<Item = (Arc<str>, usize)>,
        laps: u32,
        mode: Mode,
    ) -> Self {
        let entrants =
            drivers.zip(world.cars()).map(|((name, livery), car)| Entrant::new(car, name, livery, world));
        let starts =
            |entrant: &Entrant| world.car(entrant.car).is_some_and(|car| car.status == Status::Racing);
        let (entrants, non_starters) = entrants.partition(starts);
        Self {
            laps,
            mode,
            green_at: world.tick(),
            chequered_at: None,
            progress_at: world.tick(),
            entrants,
            non_starters,
            timing: vec![(-1, 0); TIMING_POINTS as usize],
        }
    }

    /// The same entrants at the green flag again, in the order of the world's cars. From now on it times no gaps,
    /// which only a page shows.
    pub(super) fn restart(&mut self, world: &World) {
        (self.green_at, self.chequered_at, self.progress_at) = (world.tick(), None, world.tick());
        self.timing = Vec::new();
        self.entrants.sort_unstable_by_key(|entrant| entrant.car);
        for (entrant, car) in self.entrants.iter_mut().zip(world.cars()) {
            *entrant = Entrant::new(car, entrant.name.clone(), entrant.livery, world);
        }
    }

    /// In running order, or in the order of the results once there are some.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    pub fn green_at(&self) -> Tick {
        self.green_at
    }

    /// Whether the leader has finished.
    pub fn chequered(&self) -> bool {
        self.chequered_at.is_some()
    }

    pub(super) fn missed_start(&self, car: CarId) -> bool {
        self.non_starters.iter().any(|entrant| entrant.car == car)
    }

    /// Makes a car that missed the start an entrant. Returns `false` for any other car.
    pub(super) fn admit(&mut self, car: CarId) -> bool {
        let missed_start = self.missed_start(car);
        self.entrants.extend(self.non_starters.extract_if(.., |entrant| entrant.car == car));
        missed_start
    }

    pub(super) fn is_running(&self, car: CarId) -> bool {
        self.entrants.iter().any(|entrant| entrant.car == car && entrant.end.is_none())
    }

    /// Takes in one step of the world, and classifies the cars that it brought to the flag. `latency` is that of the
    /// world's car with an index.
    #[inline]
    pub(super) fn score(&mut self, world: &mut World, latency: impl Fn(usize) -> Option<Tick>) {
        let (tick, lap_length) = (world.tick(), world.track().length());
        let completes_the_race =
            |car: &Car| car.status == Status::Racing && car.laps.completed() >= self.laps as i32;
        if self.chequered_at.is_none() && world.cars().iter().any(completes_the_race) {
            self.chequered_at = Some(tick);
        }
        for entrant in self.entrants.iter_mut().filter(|entrant| entrant.end.is_none()) {
            let Some(index) = world.index_of(entrant.car) else {
                entrant.end = Some(End::DidNotFinish);
                continue;
            };
            let car = &world.cars()[index];
            entrant.tally(car, car.distance(world.track()), tick - self.green_at, latency(index));
            if !self.timing.is_empty() {
                entrant.time_gap(&mut self.timing, lap_length);
            }
            if entrant.distance >= entrant.progress_mark + PROGRESS_M {
                (entrant.progress_mark, self.progress_at) = (entrant.distance, tick);
            }
            if car.status == Status::Disqualified {
                entrant.end = Some(End::Disqualified);
            } else if self.chequered_at.is_some() && car.crossing.is_some() {
                entrant.end = Some(End::Finished);
                world.set_status(entrant.car, Status::CoolDown);
            }
        }
    }

    /// Moves cars up the running order, and reports each pass made on the road with its new position.
    pub(super) fn update_order(&mut self, mut on_pass: impl FnMut(CarId, CarId, usize)) {
        for pos in 1..self.entrants.len() {
            let (front, behind) = (&self.entrants[pos - 1], &self.entrants[pos]);
            let on_the_road = self.mode == Mode::Race && front.end.is_none() && behind.end.is_none();
            let passes = match (front.end, behind.end) {
                _ if self.mode == Mode::Sprint => behind.sprint_key() < front.sprint_key(),
                // A whole car's length, so that the order does not flicker between cars side by side.
                (None, None) => behind.distance > front.distance + CAR.length,
                (Some(End::Disqualified), _) | (_, Some(End::Disqualified)) | (Some(_), Some(_)) => {
                    behind.race_order(front).is_lt()
                }
                (None, Some(End::Finished)) => behind.laps > front.laps,
                (Some(End::Finished), None) => behind.laps >= front.laps,
                _ => behind.distance > front.distance,
            };
            if passes {
                if on_the_road && behind.distance > 0.0 {
                    on_pass(behind.car, front.car, pos);
                }
                self.entrants.swap(pos - 1, pos);
            }
        }
    }

    /// `has_dropped` says so of the driver of the world's car with an index.
    #[inline]
    pub(super) fn is_over(&self, world: &World, has_dropped: impl Fn(usize) -> bool) -> bool {
        let since_flag = self.chequered_at.map_or(0, |flag| world.tick() - flag);
        let worth_waiting_for = |(index, car): (usize, &Car)| {
            let still_moving = !(car.stalled || has_dropped(index));
            let may_yet_start = !self.chequered() && self.missed_start(car.id);
            may_yet_start || car.status == Status::Racing && (since_flag < STRAGGLER_WAIT || still_moving)
        };
        !world.cars().iter().enumerate().any(worth_waiting_for)
            || since_flag >= MIN_LAST_LAP_WAIT && since_flag >= ticks(world.track().length() / CRAWL_M_PER_S)
            || world.tick() - self.progress_at >= PROGRESS_WAIT
    }

    /// Ends the race for everyone still in it, and puts the entrants in the order of the results.
    pub(super) fn end(&mut self, world: &mut World) {
        world.set_statuses(|status| if status == Status::Disqualified { status } else { Status::CoolDown });
        for entrant in &mut self.entrants {
            if *entrant.end.get_or_insert(End::DidNotFinish) == End::DidNotFinish {
                entrant.time = world.tick() - self.green_at;
            }
        }
        self.entrants.sort_by(Entrant::race_order);
        if self.mode == Mode::Sprint {
            self.entrants.sort_by_key(Entrant::sprint_key);
        }
    }

    pub(crate) fn results(&self) -> Vec<RaceResult> {
        self.entrants.iter().zip(1..).map(|(entrant, pos)| entrant.result(pos)).collect()
    }
}

impl Entrant {
    fn new(car: &Car, name: Arc<str>, livery: usize, world: &World) -> Self {
        Self {
            car: car.id,
            name,
            livery,
            laps: 0,
            best_lap: None,
            gap: None,
            end: None,
            time: 0,
            distance: car.distance(world.track()),
            progress_mark: car.distance(world.track()),
            timing_count: -1,
            penalties: 0,
            collisions: 0,
            latency_sum: 0,
            latency_samples: 0,
        }
    }

    pub fn finished(&self) -> bool {
        self.end == Some(End::Finished)
    }

    pub fn did_not_finish(&self) -> bool {
        self.end == Some(End::DidNotFinish)
    }

    fn disqualified(&self) -> bool {
        self.end == Some(End::Disqualified)
    }

    fn tally(&mut self, car: &Car, distance: f64, time: Tick, latency: Option<Tick>) {
        (self.distance, self.time) = (distance, time);
        (self.laps, self.best_lap) = (car.laps.completed(), car.laps.best());
        (self.penalties, self.collisions) = (car.penalties.issued, car.collisions);
        self.latency_sum += latency.unwrap_or(0);
        self.latency_samples += Tick::from(latency.is_some());
    }

    fn time_gap(&mut self, timing: &mut [(i64, Tick)], lap_length: f64) {
        let count = (self.distance / lap_length * TIMING_POINTS as f64).floor() as i64;
        if count > self.timing_count {
            self.timing_count = count;
            let first = &mut timing[(count % TIMING_POINTS) as usize];
            if count > first.0 {
                *first = (count, self.time);
            }
            self.gap = self.gap_at(count, timing);
        }
        // A car that has stopped reaches no timing point, but is at least as far behind as it is at the next one.
        let next = self.timing_count + 1;
        self.gap = self.gap.max(self.gap_at(next, timing));
    }

    /// If the car were at this timing point now. `None` if no car has been there yet.
    fn gap_at(&self, count: i64, timing: &[(i64, Tick)]) -> Option<Gap> {
        let (highest, time) =
            Some(timing[(count % TIMING_POINTS) as usize]).filter(|first| first.0 >= count)?;
        let laps_down = (highest - count) / TIMING_POINTS;
        Some(if laps_down > 0 { Gap::Laps(laps_down) } else { Gap::Ticks(self.time - time) })
    }

    fn race_order(&self, other: &Self) -> Ordering {
        let key = |it: &Self| (it.disqualified(), -it.laps, !it.finished(), it.time);
        key(self).cmp(&key(other)).then(other.distance.total_cmp(&self.distance))
    }

    fn sprint_key(&self) -> Tick {
        self.best_lap.unwrap_or(Tick::MAX)
    }

    fn result(&self, pos: usize) -> RaceResult {
        RaceResult {
            pos,
            car_id: self.car,
            name: self.name.clone(),
            laps: self.laps,
            time: seconds(self.time),
            best_lap: self.best_lap.map(seconds),
            penalties: seconds(self.penalties),
            dsq: self.disqualified(),
            dnf: !self.finished(),
            collisions: self.collisions,
            mean_latency: self.latency_sum as f64 / self.latency_samples.max(1) as f64,
        }
    }
}
