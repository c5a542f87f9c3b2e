//! The house drivers. They know the track from `welcome`, and the rest from states and events.

mod plan;
mod style;
mod traffic;

use serde::{Deserialize, Serialize};

pub use self::plan::Plan;
use self::style::{Occasion, STYLES, Style};
use self::traffic::{CREEP_SPEED, Traffic, room_to_creep};
use super::car::{Controls, pursuit_curvature};
use super::event::{Event, Obstacle, Phase};
use super::view::{View, You};
use super::{CarId, DT_S, TICK_RATE_HZ, Tick};
use crate::draw::{Drawing, Point, Shape};
use crate::math::uniform;

/// How far a lap's pace can fall short of the driver's best, so that no two races are alike.
const FORM_SPREAD: f64 = 0.07;
const PATIENCE_TICKS: Tick = 20 * TICK_RATE_HZ;
const PLAN_POINTS: u8 = 5;
const QUIET_TICKS: Tick = 9 * TICK_RATE_HZ;

/// What one house car remembers from tick to tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HouseDriver {
    /// Counts the house cars; the styles take turns.
    number: usize,
    /// The offset that the car is steering for.
    lane: f64,
    /// The share of its planned speed that the car drives at, and the lap that this is for.
    form: (f64, Option<i32>),
    /// The speed that it last aimed for.
    wanted_speed: f64,
    passing: Option<CarId>,
    moving_at: Tick,
    urge_to_speak: Option<Occasion>,
    spoke_at: Option<Tick>,
}

/// In the order in which house cars take them.
pub fn style_names() -> [&'static str; STYLES.len()] {
    STYLES.map(|style| style.name)
}

impl HouseDriver {
    pub fn new(number: usize) -> Self {
        Self {
            number,
            lane: 0.0,
            form: (1.0, None),
            wanted_speed: 0.0,
            passing: None,
            moving_at: 0,
            urge_to_speak: None,
            spoke_at: None,
        }
    }

    pub fn name(&self) -> String {
        match self.number / STYLES.len() {
            0 => self.style().name.into(),
            round => format!("{} {}", self.style().name, round + 1),
        }
    }

    pub fn drive(&mut self, plan: &Plan, view: &View) -> Controls {
        let you = view.you;
        if view.phase == Phase::Countdown || self.form.1.is_none() {
            (self.lane, self.passing, self.moving_at) = (you.d, None, view.tick);
        }
        if view.phase == Phase::Countdown || self.form.1 != Some(you.lap) {
            self.form = (1.0 - FORM_SPREAD * uniform([view.tick, self.number as u64, 0, 0]), Some(you.lap));
        }
        let look_ahead = 3.5 + 0.16 * you.speed;
        let pace = plan.speed(self.number % STYLES.len(), you.s + you.speed * 0.1) * self.form.0;
        let line = plan.line(you.s + look_ahead) * self.style().line_share;
        let traffic = Traffic::read(plan, view, self.style(), line, pace, self.lane);
        self.note_pass(plan, view, traffic.passing);

        let slew = (1.5 + 0.2 * you.speed) * DT_S;
        self.lane += (traffic.lane - self.lane).clamp(-slew, slew);
        let target = plan.point(you.s + look_ahead, self.lane);
        let curvature = pursuit_curvature(you.pos, you.heading, target);
        self.wanted_speed = pace.min(traffic.safe_speed.max(self.creep(view, &traffic, curvature)));
        Controls::aiming_for(you.speed, self.wanted_speed, 0.06, curvature)
    }

    /// The way that it means to go, from its lane back to its line, and the speed that it wants.
    pub fn draw(&self, plan: &Plan, you: &You) -> Drawing {
        let (step, share) = (3.0 + 0.2 * you.speed, self.style().line_share);
        let aside = self.lane - plan.line(you.s + step) * share;
        let path = (1..=PLAN_POINTS).map(f64::from).map(|n| {
            let (s, kept) = (you.s + step * n, if self.passing.is_some() { 1.0 } else { 1.0 / n });
            Point::new(plan.point(s, plan.line(s) * share + aside * kept))
        });
        let plots = vec![("target speed".into(), self.wanted_speed as f32)];
        Drawing { layer: 0, shapes: vec![(Shape::Line(path.collect()), None)], plots }
    }

    /// The speed at which to edge past cars that are too close to follow. With no reverse gear, a car
    /// that has waited long enough can only nudge its way out.
    fn creep(&mut self, view: &View, traffic: &Traffic, curvature: f64) -> f64 {
        if view.you.speed > CREEP_SPEED + 0.5 || view.phase == Phase::Countdown {
            self.moving_at = view.tick;
            return 0.0;
        }
        let lined_up = (traffic.lane - self.lane).abs() < 0.5;
        let way_round = lined_up && !traffic.boxed_in && room_to_creep(view, curvature);
        if way_round || view.tick - self.moving_at > PATIENCE_TICKS { CREEP_SPEED } else { 0.0 }
    }

    pub fn hear(&mut self, own: CarId, event: &Event) {
        let occasion = match event {
            // One voice on the grid, or the bubbles would hide the start.
            Event::Countdown { n: 2 } if self.number == 0 => Occasion::Grid,
            Event::Collision { car_id, with: Obstacle::Car(_) } if *car_id == own => Occasion::Hit,
            Event::Finish { results } => match results.iter().position(|result| result.car_id == own) {
                Some(0) => Occasion::Won,
                Some(1) => Occasion::Beaten,
                _ => return,
            },
            _ => return,
        };
        (self.urge_to_speak, self.spoke_at) = (Some(occasion), None);
    }

    /// What the driver says in this tick, if anything.
    pub fn remark(&mut self, tick: Tick) -> Option<&'static str> {
        let occasion = self.urge_to_speak.take()?;
        if self.spoke_at.is_some_and(|spoke| tick - spoke < QUIET_TICKS) {
            return None;
        }
        self.spoke_at = Some(tick);
        let lines = self.style().lines(occasion);
        Some(lines[(uniform([tick, self.number as u64, 1, 0]) * lines.len() as f64) as usize % lines.len()])
    }

    fn note_pass(&mut self, plan: &Plan, view: &View, passing: Option<CarId>) {
        let rival = view.cars().find(|car| Some(car.car_id) == self.passing);
        match rival.map(|car| plan.track().ahead(view.you.s, car.s)) {
            Some(ahead) if ahead < -6.0 => {
                (self.passing, self.urge_to_speak) = (None, Some(Occasion::Passed))
            }
            Some(ahead) if ahead < 10.0 => {}
            _ => self.passing = passing,
        }
    }

    fn style(&self) -> &'static Style {
        &STYLES[self.number % STYLES.len()]
    }
}
