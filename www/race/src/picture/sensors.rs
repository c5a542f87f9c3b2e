//! What the chosen car senses: its rays, its radio's reach, and where beacons put the cars.

use botyard_core::math::{Vec2, unit_vector};
use botyard_core::race::settings::Setup;

use super::cars::{Sprite, corners};
use botyard_web::camera::Shot;
use botyard_web::surface::{Surface, add_circle, add_polyline, circle, empty_path};

const RAY: &str = "#7df9ff";

pub fn hears(listener: &Sprite, other: &Sprite) -> bool {
    listener.car.heard.as_ref().is_none_or(|heard| heard.hears.contains(&other.id()))
}

/// `size` is the scale at which cars are drawn.
pub fn draw(
    surface: &Surface,
    shot: Shot,
    setup: &Setup,
    own: &Sprite,
    all: &[Sprite],
    origin: Vec2,
    size: f64,
) {
    let (pixel, sensors) = (1.0 / shot.scale, &setup.sensors);
    surface.place(shot.to_screen(surface.size));
    if let Some(raycast) = &sensors.raycast {
        let (rays, hits) = (empty_path(), empty_path());
        for (angle, metres) in
            raycast.angles_deg.iter().zip(own.car.read_rays(setup, all.iter().map(|sprite| sprite.car)))
        {
            let end = own.pos + unit_vector(own.heading + angle.to_radians()) * metres;
            add_polyline(&rays, [own.pos, end]);
            if metres < raycast.range {
                add_circle(&hits, end, 3.5 * pixel);
            }
        }
        surface.set_global_alpha(if raycast.angles_deg.len() > 90 { 0.2 } else { 0.65 });
        surface.trace(&rays, RAY, 1.5 * pixel);
        surface.set_global_alpha(1.0);
        surface.paint(&hits, RAY);
    }
    if let Some(range) = sensors.v2v.range {
        surface.trace_dashed(&circle(own.pos, range), "#ffffffa0", 2.0 * pixel);
    }
    for sprite in all.iter().filter(|sprite| hears(own, sprite)) {
        let Some(beacon) = &sprite.car.heard else { continue };
        let centre = beacon.pos - origin;
        let outline = corners(centre, unit_vector(beacon.heading), size);
        surface.line(outline, sprite.livery().paint, 2.0 * pixel);
        surface.line([centre, centre + beacon.vel * 0.25], sprite.livery().paint, 2.0 * pixel);
    }
}
