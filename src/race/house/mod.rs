//! The house drivers. They know the track from `welcome`, and the rest from states and events.

mod cruiser;
mod detour;
mod field;
mod lanes;
mod plan;
mod racer;
mod rivals;
mod route;
mod style;
mod traffic;

use serde::{Deserialize, Serialize};

use self::cruiser::Cruiser;
pub use self::field::{Field, driver_names};
pub use self::plan::Plan;
use self::racer::{Pace, Racer};
use self::style::{Caution, Occasion, STYLES, Style, USUAL_STYLES};
use super::car::{CAR, Controls};
use super::event::{Event, Obstacle, Phase};
use super::view::{View, You};
use super::{CarId, TICK_RATE_HZ, Tick};
use crate::draw::{Drawing, Point, Shape};
use crate::math::uniform;

/// How far a lap's pace can fall short of the driver's best, so that no two races are alike.
const FORM_SPREAD: f64 = 0.07;
/// With no reverse gear, a car that has stood for this long can only nudge its way out.
const PATIENCE_TICKS: Tick = 20 * TICK_RATE_HZ;
const PLAN_POINTS: u8 = 5;
const QUIET_TICKS: Tick = 9 * TICK_RATE_HZ;

/// What one house car remembers from tick to tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HouseDriver {
    style: usize,
    /// Counts the house cars, so that two of one style differ in form.
    number: usize,
    /// How many earlier house cars have its style.
    namesakes: usize,
    /// Which of these two drives depends on the style and the car.
    cruiser: Cruiser,
    racer: Racer,
    /// The share of its pace that the car drives at, and the lap that this is for.
    form: (f64, Option<i32>),
    /// The speed that it last aimed for.
    wanted_speed: f64,
    passing: Option<CarId>,
    urge_to_speak: Option<Occasion>,
    spoke_at: Option<Tick>,
}

/// Of the usual three, in the order in which house cars take them. [`driver_names`] has all.
pub fn style_names() -> [&'static str; USUAL_STYLES] {
    std::array::from_fn(|style| STYLES[style].name)
}

impl HouseDriver {
    /// The usual three take turns.
    pub fn new(number: usize) -> Self {
        Field::default().driver(number)
    }

    /// `style` indexes [`driver_names`]. Its name gets a number if it has `namesakes`.
    pub fn of_style(style: usize, number: usize, namesakes: usize) -> Self {
        let (cruiser, racer, wanted_speed, passing, urge_to_speak, spoke_at) = Default::default();
        let (style, form) = (style % STYLES.len(), (1.0, None));
        Self {
            style,
            number,
            namesakes,
            cruiser,
            racer,
            form,
            wanted_speed,
            passing,
            urge_to_speak,
            spoke_at,
        }
    }

    pub fn name(&self) -> String {
        match self.namesakes {
            0 => self.style().name.into(),
            earlier => format!("{} {}", self.style().name, earlier + 1),
        }
    }

    pub fn drive(&mut self, plan: &Plan, view: &View) -> Controls {
        let you = view.you;
        if view.phase == Phase::Countdown {
            self.passing = None;
        }
        if view.phase == Phase::Countdown || self.form.1 != Some(you.lap) {
            self.form = (1.0 - FORM_SPREAD * uniform([view.tick, self.number as u64, 0, 0]), Some(you.lap));
        }
        let decision = if let Some(caution) = self.caution(plan) {
            let pace = plan.speed(self.style, you.s + you.speed * 0.1) * self.form.0;
            self.cruiser.drive(plan, view, caution, pace)
        } else {
            let Pace { share, top_speed } = self.style().pace_with_grip;
            let pace = match plan.car().is_kinematic() {
                true => Pace { share: 1.0, top_speed: CAR.v_max },
                false => Pace { share: share * self.form.0.sqrt(), top_speed },
            };
            self.racer.drive(plan, view, pace, 3 * self.number as Tick)
        };
        self.note_pass(plan, view, decision.passing);
        self.wanted_speed = decision.wanted_speed;
        decision.controls
    }

    /// The way that it means to go, and the speed that it wants.
    pub fn draw(&self, plan: &Plan, you: &You) -> Drawing {
        let (step, is_passing) = (3.0 + 0.2 * you.speed, self.passing.is_some());
        let path = match self.caution(plan) {
            Some(caution) => Vec::from_iter(
                (1..=PLAN_POINTS)
                    .map(|n| self.cruiser.ahead(plan, caution, (you.s, step, n.into()), is_passing)),
            ),
            None => self.racer.path(plan, you.s, step, PLAN_POINTS.into()),
        };
        let line =
            Some(path).filter(|path| path.len() > 1).map(|path| path.into_iter().map(Point::new).collect());
        let plots = vec![("target speed".into(), self.wanted_speed as f32)];
        Drawing { layer: 0, shapes: Vec::from_iter(line.map(|line| (Shape::Line(line), None))), plots }
    }

    /// Of a driver that cruises with this plan's car.
    fn caution(&self, plan: &Plan) -> Option<&'static Caution> {
        self.style().caution.as_ref().filter(|_| plan.car().is_kinematic())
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
        &STYLES[self.style]
    }
}
