//! The whole lap in a corner, for when the camera is close.

use botyard_core::race::CarId;

use super::cars::Sprite;
use super::ground::Ground;
use botyard_web::camera::Shot;
use botyard_web::surface::Surface;

pub fn draw(surface: &Surface, ground: &Ground, sprites: &[Sprite], chosen: Option<CarId>, rem: f64) {
    if surface.is_hidden() {
        return;
    }
    let shot = Shot::fitting(ground.bounds, surface.size - rem);
    let rem = rem / shot.scale;
    surface.clear();
    surface.place(shot.to_screen(surface.size));
    surface.trace(&ground.outline, "#8793a1", rem * 0.25);
    let line = [-0.4, 0.4].map(|side| ground.track.pose(0.0, side * rem).0 - ground.origin);
    surface.line(line, "#fff", rem * 0.12);
    for sprite in sprites.iter().rev() {
        let (ring, radius) = if Some(sprite.id()) == chosen { ("#fff", 0.36) } else { ("#0d1117", 0.26) };
        surface.disc(sprite.pos, rem * (radius + 0.09), ring);
        surface.disc(sprite.pos, rem * radius, sprite.livery().paint);
    }
}
