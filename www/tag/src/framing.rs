//! Which part of the arena the picture shows: all of it, or the fight.

use botyard_core::math::Vec2;
use botyard_core::tag::map::WORLD_SIZE;
use botyard_core::tag::round::Round;
use botyard_core::tag::{TICK_RATE_HZ, Tick};
use glam::DAffine2;

use super::arena::room_for_picture;
use botyard_web::camera::Bounds;

const SIZE: f64 = WORLD_SIZE as f64;
const CLOSEST_SPAN: f64 = 22.0;
const MARGIN: f64 = 4.0;
/// A shot counts as a fight for this long.
const FIGHT: Tick = 4 * TICK_RATE_HZ;
const LAG_MS: f64 = 900.0;

/// The part of the arena that is in view, in cells.
pub struct Framing {
    pub follows: bool,
    centre: Vec2,
    span: f64,
    aimed_at_ms: f64,
}

impl Default for Framing {
    fn default() -> Self {
        Self { follows: false, centre: Vec2::splat(SIZE / 2.0), span: SIZE, aimed_at_ms: 0.0 }
    }
}

impl Framing {
    /// `round` is `None` where the picture must hold still.
    pub fn aim(&mut self, round: Option<&Round>, now_ms: f64) {
        let Some(round) = round.filter(|_| self.follows) else {
            return *self = Self { follows: self.follows, aimed_at_ms: now_ms, ..Self::default() };
        };
        let shots = round.robots.iter().filter_map(|robot| robot.last_shot);
        let hits = shots.filter(|shot| shot.hit.is_some() && round.tick - shot.tick < FIGHT);
        let mut points = Vec::from_iter(hits.flat_map(|shot| [shot.from, shot.to]));
        if points.is_empty() {
            points = vec![Vec2::ZERO, Vec2::splat(SIZE)];
        }
        let fight = Bounds::around(points, MARGIN);
        let span = fight.size().max_element().clamp(CLOSEST_SPAN, SIZE);
        let centre = fight.centre().clamp(Vec2::splat(span / 2.0), Vec2::splat(SIZE - span / 2.0));
        let share =
            1.0 - libm::exp((std::mem::replace(&mut self.aimed_at_ms, now_ms) - now_ms).min(0.0) / LAG_MS);
        (self.centre, self.span) = (self.centre.lerp(centre, share), self.span + (span - self.span) * share);
    }

    pub fn to_screen(&self, screen: Vec2, rem: f64) -> DAffine2 {
        DAffine2::from_translation(screen / 2.0)
            * DAffine2::from_scale(Vec2::splat(room_for_picture(screen, rem) / self.span))
            * DAffine2::from_translation(-self.centre)
    }
}
