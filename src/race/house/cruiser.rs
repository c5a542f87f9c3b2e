//! A house driver of the kinematic car, which follows its line at the speeds that its nerve allows.

use serde::{Deserialize, Serialize};

use super::racer::Decision;
use super::style::Caution;
use super::traffic::{CREEP_SPEED, Traffic, room_to_creep};
use super::{PATIENCE_TICKS, Plan};
use crate::math::Vec2;
use crate::race::car::{Controls, pursuit_curvature};
use crate::race::event::Phase;
use crate::race::view::View;
use crate::race::{DT_S, Tick};

/// What a cruiser remembers from tick to tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cruiser {
    /// The offset that the car is steering for, once it has begun.
    lane: Option<f64>,
    moving_at: Tick,
}

impl Cruiser {
    /// `pace` is the speed at which it would drive alone.
    pub fn drive(&mut self, plan: &Plan, view: &View, caution: &Caution, pace: f64) -> Decision {
        let you = view.you;
        let kept = self.lane.filter(|_| view.phase != Phase::Countdown);
        if kept.is_none() {
            self.moving_at = view.tick;
        }
        let (lane, look_ahead) = (kept.unwrap_or(you.d), 3.5 + 0.16 * you.speed);
        let line = plan.line(you.s + look_ahead) * caution.line_share;
        let traffic = Traffic::read(plan, view, caution, line, pace, lane);

        let slew = (1.5 + 0.2 * you.speed) * DT_S;
        let lane = *self.lane.insert(lane + (traffic.lane - lane).clamp(-slew, slew));
        let curvature = pursuit_curvature(you.pos, you.heading, plan.point(you.s + look_ahead, lane));
        let wanted_speed = pace.min(traffic.safe_speed.max(self.creep(view, &traffic, lane, curvature)));
        let controls = Controls::aiming_for(you.speed, wanted_speed, 0.06, curvature);
        Decision { controls, wanted_speed, passing: traffic.passing }
    }

    /// The point `n` steps ahead, on the way from its lane back to its line.
    pub fn ahead(
        &self,
        plan: &Plan,
        caution: &Caution,
        (s, step, n): (f64, f64, f64),
        is_passing: bool,
    ) -> Vec2 {
        let line = |s: f64| plan.line(s) * caution.line_share;
        let (aside, kept) =
            (self.lane.unwrap_or(0.0) - line(s + step), if is_passing { 1.0 } else { 1.0 / n });
        plan.point(s + step * n, line(s + step * n) + aside * kept)
    }

    /// The speed at which to edge past cars that are too close to follow.
    fn creep(&mut self, view: &View, traffic: &Traffic, lane: f64, curvature: f64) -> f64 {
        if view.you.speed > CREEP_SPEED + 0.5 || view.phase == Phase::Countdown {
            self.moving_at = view.tick;
            return 0.0;
        }
        let lined_up = (traffic.lane - lane).abs() < 0.5;
        let way_round = lined_up && !traffic.boxed_in && room_to_creep(view, curvature);
        if way_round || view.tick - self.moving_at > PATIENCE_TICKS { CREEP_SPEED } else { 0.0 }
    }
}
