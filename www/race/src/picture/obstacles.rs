//! Cones and barriers.

use botyard_core::math::{Vec2, angle_of};
use botyard_core::race::track::ObstacleKind;
use botyard_web::camera::Shot;
use botyard_web::surface::{Surface, pose};

use super::Ground;

const INK: &str = "#11141a";
const ORANGE: &str = "#ff7a1a";
/// Red and white would pass for a kerb.
const YELLOW: &str = "#ffe01a";
const WHITE: &str = "#f4f6f8";
/// From afar they are drawn larger than life. A cone and a barrier are at least this thick.
const MIN_PIXELS: [f64; 2] = [8.0, 6.0];
const STRIPE_M: f64 = 0.8;

pub fn draw(ground: &Ground, surface: &Surface, shot: Shot) {
    let pixel = 1.0 / shot.scale;
    for (obstacle, solid) in ground.track.obstacles().iter().zip(ground.track.solids()) {
        let (outline, is_cone) = (solid.outline, obstacle.kind == ObstacleKind::Cone);
        let half = outline.half.max(Vec2::splat(MIN_PIXELS[usize::from(!is_cone)] * pixel / 2.0));
        surface.place(
            shot.to_screen(surface.size)
                * pose(outline.centre - ground.origin, angle_of(outline.forward), 1.0),
        );
        surface.set_global_alpha(if ground.is_under_deck(obstacle.s) { 0.3 } else { 1.0 });
        if is_cone {
            surface.rounded_block(-half - pixel, 2.0 * (half + pixel), 0.6 * half.x, INK);
            surface.rounded_block(-half, 2.0 * half, 0.4 * half.x, ORANGE);
            surface.disc(Vec2::ZERO, 0.55 * half.x, WHITE);
            surface.disc(Vec2::ZERO, 0.3 * half.x, ORANGE);
        } else {
            surface.block(-half - pixel, 2.0 * (half + pixel), INK);
            surface.block(-half, 2.0 * half, YELLOW);
            // An odd number, so that both ends are yellow.
            let stripes = 2.0 * (half.x / STRIPE_M.max(4.0 * pixel)).floor() + 1.0;
            let stripe = Vec2::new(2.0 * half.x / stripes, 2.0 * half.y);
            for n in (1..stripes as u32).step_by(2) {
                surface.block(Vec2::X * stripe.x * f64::from(n) - half, stripe, INK);
            }
        }
    }
    surface.set_global_alpha(1.0);
}
