//! Where each car is between two frames, and what a car looks like.

use botyard_core::math::{Vec2, wrap_angle};
use botyard_core::race::car::{CAR, STEER_MAX_RAD};
use botyard_core::race::feed::{CarFrame, Frame};
use botyard_core::race::view::Flag;
use botyard_core::race::{CarId, seconds};
use glam::DAffine2;
use web_sys::Path2d;

use botyard_web::labels::Label;
use botyard_web::livery::Livery;
use botyard_web::surface::{Surface, pose, svg_path};

const TYRE: &str = "#0b0d10";

/// A car at the place where it is drawn.
pub struct Sprite<'a> {
    pub car: &'a CarFrame,
    pub pos: Vec2,
    pub heading: f64,
}

impl<'a> Sprite<'a> {
    /// Positions are relative to `origin`.
    pub fn between((from, to, share): (&'a Frame, &'a Frame, f64), origin: Vec2) -> Vec<Self> {
        // A car that went farther was put on the grid. Over a long gap, a chord would leave the road.
        let reach = (CAR.v_max * seconds(to.tick.saturating_sub(from.tick)) + CAR.length).min(25.0);
        let sprite = |car: &'a CarFrame| {
            let before =
                from.car(car.you.car_id).filter(|before| before.you.pos.distance(car.you.pos) < reach);
            let (before, after) = (&before.unwrap_or(car).you, &car.you);
            let heading = before.heading + wrap_angle(after.heading - before.heading) * share;
            Self { car, pos: before.pos.lerp(after.pos, share) - origin, heading }
        };
        to.cars.iter().map(sprite).collect()
    }

    pub fn id(&self) -> CarId {
        self.car.you.car_id
    }

    pub fn livery(&self) -> Livery {
        Livery::of(self.car.livery)
    }

    pub fn label(&self, at: Vec2, radius: f64, chosen: Option<CarId>) -> Label<'a> {
        let (id, Livery { number, paint, ink, .. }) = (self.id(), self.livery());
        let (name, say) = (&self.car.name, self.car.say.as_deref());
        Label { id, at, radius, number, colours: (paint, ink), name, say, chosen: chosen == Some(id) }
    }
}

/// The closed outline of a car's rectangle. `size` is 1 for true scale.
pub fn corners(centre: Vec2, forward: Vec2, size: f64) -> [Vec2; 5] {
    let half = Vec2::new(CAR.length, CAR.width) / 2.0 * size;
    let signs = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)];
    signs.map(|corner| centre + forward.rotate(half * Vec2::from(corner)))
}

/// In metres, facing +x, within the body's rectangle.
pub struct CarArt {
    chassis: Path2d,
    front_tyre: Path2d,
    wings: Path2d,
    body: Path2d,
    cockpit: Path2d,
}

impl CarArt {
    pub fn new() -> Self {
        Self {
            chassis: svg_path(
                "M-1.85 .5h.9v.5h-.9z M-1.85 -1h.9v.5h-.9z M-1.5 -.6h.2v1.2h-.2z M1.3 -.7h.14v1.4h-.14z",
            ),
            front_tyre: svg_path("M-.4 -.21h.8v.42h-.8z"),
            wings: svg_path("M-2.25 -.8h.42v1.6h-.42z M1.88 -.95h.22L2.25 -.3v.6L2.1 .95h-.22z"),
            body: svg_path(
                "M2.15 .13L.85 .33Q.6 .86 .2 .86H-.5Q-.85 .8 -1 .44L-1.9 .3V-.3L-1 -.44Q-.85 -.8 -.5 -.86H.2\
                 Q.6 -.86 .85 -.33L2.15 -.13z",
            ),
            cockpit: svg_path("M-.4 -.27H.3Q.75 0 .3 .27H-.4z"),
        }
    }

    /// `size` is 1 for true scale.
    pub fn draw(&self, surface: &Surface, to_screen: DAffine2, sprite: &Sprite, size: f64, faint: bool) {
        let (you, livery) = (&sprite.car.you, sprite.livery());
        let on_car = to_screen * pose(sprite.pos, sprite.heading, size);
        let ghosted = you.flags.contains(&Flag::Ghosted);
        surface.set_global_alpha(if faint {
            0.25
        } else if ghosted {
            0.5
        } else {
            1.0
        });
        for side in [-0.79, 0.79] {
            surface.place(
                on_car * pose(Vec2::new(CAR.wheelbase / 2.0, side), you.applied.steer * STEER_MAX_RAD, 1.0),
            );
            surface.trace(&self.front_tyre, "#8b949e", 0.07);
            surface.paint(&self.front_tyre, TYRE);
        }
        surface.place(on_car);
        surface.trace(&self.chassis, "#8b949e", 0.07);
        surface.paint(&self.chassis, TYRE);
        surface.paint(&self.wings, livery.trim);
        surface.trace(&self.body, TYRE, 0.1);
        surface.paint(&self.body, livery.paint);
        surface.paint(&self.cockpit, TYRE);
        surface.disc(Vec2::new(-0.08, 0.0), 0.17, "#fff");
        if you.applied.brake > 0.03 {
            for side in [-0.5, 0.5] {
                surface.disc(Vec2::new(-2.3, side), 0.45 + 0.35 * you.applied.brake, "#ff2d2d60");
                surface.disc(Vec2::new(-2.2, side), 0.27, "#ff4038");
            }
        }
        surface.set_global_alpha(1.0);
    }
}
