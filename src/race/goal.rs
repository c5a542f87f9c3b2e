//! What a racing lesson asks of one car, and how far the car has got with it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::event::{Event, Obstacle, Phase};
use super::settings::LAPS;
use super::track::Track;
use super::venue::Venue;
use super::world::Car;
use super::{CarId, seconds};
use crate::json::check_range;
use crate::lesson::{Aim, AimState, Grade, TimeLimit};

/// Slower than this, in m/s, is standing still.
const STANDING: f64 = 0.05;

/// Distances are in metres after the timing line.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Goal {
    within_seconds: TimeLimit,
    pub laps: Option<u32>,
    stop_between: Option<[f64; 2]>,
    lead: bool,
    clean: bool,
    max_offset: Option<f64>,
    /// Where `max_offset` starts to count.
    offset_from: f64,
}

/// Follows one car through a lesson.
#[derive(Debug)]
pub struct GoalTracker {
    goal: Goal,
    car: CarId,
    worst_offset: f64,
}

impl Goal {
    pub const KEYS: &[&str] =
        &["withinSeconds", "laps", "stopBetween", "lead", "clean", "maxOffset", "offsetFrom"];

    pub fn check(&self) -> Result<(), String> {
        self.within_seconds.check()?;
        check_range("goal.laps", self.laps.unwrap_or(1).into(), 1.0, (*LAPS.end()).into())?;
        check_range("goal.maxOffset", self.max_offset.unwrap_or(1.0), 0.01, 100.0)?;
        match self.stop_between {
            Some([from, to]) if from >= to => {
                Err("goal.stopBetween must be [from, to], in that order".into())
            }
            None if self.laps.is_none() && !self.lead => Err("goal needs laps, stopBetween or lead".into()),
            _ => Ok(()),
        }
    }

    /// The box to stop in, as shapes of a `draw` message.
    pub fn marks(&self, track: &Track) -> Vec<Value> {
        let Some([from, to]) = self.stop_between else { return Vec::new() };
        let at = |s: f64, side: f64| track.pose(s, side * track.half_width()).0;
        let corners = [at(from, 1.0), at(to, 1.0), at(to, -1.0), at(from, -1.0), at(from, 1.0)];
        vec![
            json!({"kind": "line", "points": corners, "color": "#3ddc97"}),
            json!({"kind": "text", "at": at(from.midpoint(to), 1.6), "text": "Stop here", "color": "#3ddc97"}),
        ]
    }
}

impl GoalTracker {
    pub(super) fn new(goal: Goal, car: CarId) -> Self {
        Self { goal, car, worst_offset: 0.0 }
    }

    /// After each tick.
    pub fn grade(&mut self, venue: &Venue) -> Grade {
        let elapsed_s = venue.race().map_or(0.0, |race| seconds(venue.tick() - race.green_at()));
        let Some(car) = venue.world().car(self.car) else {
            let gone = Aim::rule("Stay in the race".into(), String::new(), true);
            return self.goal.within_seconds.grade(vec![gone], elapsed_s, true);
        };
        let distance = car.distance(venue.world().track());
        let aims = [
            self.laps(car),
            self.stop(car, distance),
            self.lead(venue),
            self.offset(car, distance),
            self.clean(venue),
        ];
        let over = venue.phase() == Phase::Finished;
        self.goal.within_seconds.grade(aims.into_iter().flatten().collect(), elapsed_s, over)
    }

    fn laps(&self, car: &Car) -> Option<Aim> {
        let (wanted, done) = (self.goal.laps?, car.laps.completed().max(0) as u32);
        let text = if wanted == 1 { "Finish a lap".into() } else { format!("Finish {wanted} laps") };
        Some(Aim::task(text, format!("{done} of {wanted}"), done >= wanted))
    }

    fn stop(&self, car: &Car, distance: f64) -> Option<Aim> {
        let [from, to] = self.goal.stop_between?;
        let (text, stopped) = (format!("Stop between {from} and {to} m"), car.body.speed < STANDING);
        let aim = Aim::task(text, format!("at {:.0} m", distance.max(0.0)), stopped && distance >= from);
        let overshot = || format!("still at {:.0} m/s", car.body.speed);
        Some(if distance > to { Aim { state: AimState::Missed, progress: overshot(), ..aim } } else { aim })
    }

    fn lead(&self, venue: &Venue) -> Option<Aim> {
        let place = venue.race().and_then(|race| race.entrants().iter().position(|it| it.car == self.car));
        let progress = place.map(|place| format!("position {}", place + 1)).unwrap_or_default();
        self.goal.lead.then(|| Aim::task("Be in the lead".into(), progress, place == Some(0)))
    }

    fn offset(&mut self, car: &Car, distance: f64) -> Option<Aim> {
        let (limit, from) = (self.goal.max_offset?, self.goal.offset_from);
        if distance >= from {
            self.worst_offset = self.worst_offset.max(car.place.d.abs());
        }
        let since = if from > 0.0 { format!(", from {from} m on") } else { String::new() };
        let text = format!("Stay within {limit} m of the centre{since}");
        Some(Aim::rule(text, format!("worst {:.2} m", self.worst_offset), self.worst_offset > limit))
    }

    /// The first touch ends the attempt, so only this tick's count.
    fn clean(&self, venue: &Venue) -> Option<Aim> {
        let touched = venue.world().events().iter().find_map(|event| match *event {
            Event::Collision { car_id, with: Obstacle::Wall } if car_id == self.car => {
                Some(format!("hit {}", venue.world().what_stopped(car_id)))
            }
            Event::Collision { car_id, .. } if car_id == self.car => Some("touched a car".into()),
            _ => None,
        });
        let text = match (venue.world().track().obstacles().is_empty(), venue.seats().len() > 1) {
            (true, false) => "Touch no wall",
            (true, true) => "Touch no wall and no car",
            (false, false) => "Touch no wall and no obstacle",
            (false, true) => "Touch no wall, no obstacle and no car",
        };
        self.goal
            .clean
            .then(|| Aim::rule(text.into(), touched.clone().unwrap_or_default(), touched.is_some()))
    }
}
