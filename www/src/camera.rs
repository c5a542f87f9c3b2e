//! Which part of a world the screen shows. The world's y is up.

use botyard_core::math::{Vec2, wrap_angle};
use botyard_core::race::track::shape::corners;
use glam::DAffine2;

const GLIDE_MS: f64 = 450.0;

/// A rectangle of the world, along its axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Vec2>, margin: f64) -> Self {
        let (min, max) = corners(points);
        Self { min: min - margin, max: max + margin }
    }

    pub fn centre(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }
}

/// Where a camera points, how close it is, and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub centre: Vec2,
    /// Pixels for each unit of the world.
    pub scale: f64,
    /// The world's angle that points to the right of the screen.
    pub angle: f64,
}

impl Shot {
    /// All of `bounds`, within `room` pixels.
    pub fn fitting(bounds: Bounds, room: Vec2) -> Self {
        Self {
            centre: bounds.centre(),
            scale: (room.max(Vec2::ONE) / bounds.size()).min_element(),
            angle: 0.0,
        }
    }

    pub fn to_screen(self, screen: Vec2) -> DAffine2 {
        DAffine2::from_scale_angle_translation(Vec2::new(self.scale, -self.scale), self.angle, screen / 2.0)
            * DAffine2::from_translation(-self.centre)
    }

    pub fn visible(self, screen: Vec2) -> Bounds {
        let to_world = self.to_screen(screen).inverse();
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
        Bounds::around(corners.map(|corner| to_world.transform_point2(corner * screen)), 0.0)
    }

    /// Moves the picture by these pixels.
    pub fn panned(self, pixels: Vec2) -> Self {
        Self { centre: self.centre - self.to_screen(Vec2::ZERO).inverse().transform_vector2(pixels), ..self }
    }

    /// Changes the scale, keeping still what is `offset` pixels from the screen's centre.
    pub fn zoomed(self, scale: f64, offset: Vec2) -> Self {
        Self { scale, ..self.panned(-offset) }.panned(offset)
    }
}

/// Glides from one shot to the next.
#[derive(Default)]
pub struct Camera {
    pub shot: Option<Shot>,
    glide: Option<(Shot, f64)>,
}

impl Camera {
    pub fn begin_glide(&mut self) {
        self.glide = self.shot.map(|from| (from, 0.0));
    }

    pub fn aim(&mut self, target: Shot, elapsed_ms: f64) -> Shot {
        self.glide =
            self.glide.map(|(from, done)| (from, done + elapsed_ms / GLIDE_MS)).filter(|glide| glide.1 < 1.0);
        *self.shot.insert(self.glide.map_or(target, |(from, done)| {
            let share = done * done * (3.0 - 2.0 * done);
            Shot {
                centre: from.centre.lerp(target.centre, share),
                scale: 1.0 / ((1.0 - share) / from.scale + share / target.scale),
                angle: from.angle + wrap_angle(target.angle - from.angle) * share,
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Vec2 = Vec2::new(800.0, 600.0);

    #[test]
    fn y_is_up_and_the_shots_angle_points_right() {
        let shot = Shot { centre: Vec2::ZERO, scale: 10.0, angle: 0.0 };
        assert_eq!(shot.to_screen(SCREEN).transform_point2(Vec2::Y), Vec2::new(400.0, 290.0));
        let turned = Shot { angle: std::f64::consts::FRAC_PI_2, ..shot };
        assert!(
            turned.to_screen(SCREEN).transform_point2(Vec2::Y).abs_diff_eq(Vec2::new(410.0, 300.0), 1e-9)
        );
    }

    #[test]
    fn zooming_keeps_the_point_under_the_cursor() {
        let (shot, cursor) =
            (Shot { centre: Vec2::new(5.0, 9.0), scale: 2.0, angle: 0.3 }, Vec2::new(90.0, 500.0));
        let under = |shot: Shot| shot.to_screen(SCREEN).inverse().transform_point2(cursor);
        assert!(under(shot).abs_diff_eq(under(shot.zoomed(7.0, cursor - SCREEN / 2.0)), 1e-9));
    }
}
