//! The marks that sliding tyres have left in the last ten seconds.

use botyard_core::math::Vec2;
use botyard_core::race::CarId;
use botyard_core::race::car::CAR;
use botyard_core::race::venue::RacePlayback;
use glam::DAffine2;

use botyard_web::debugger::{History, Step};
use botyard_web::surface::{Surface, add_polyline, empty_path};

/// Oldest first.
const SHADES: [&str; 4] = ["#07090c30", "#07090c60", "#07090c90", "#07090cc0"];
const TICKS_PER_SHADE: u64 = 126;
const TYRE_WIDTH_M: f64 = 0.4;
/// From the car's middle to each tyre.
const TYRE_ASIDE_M: f64 = 0.78;
/// A car that went farther in a tick was put on the grid.
const LONGEST_STEP_M: f64 = 2.0;

/// `to_screen` takes the track's own coordinates. Marks after the tick `shown` are yet to come.
pub fn draw(
    surface: &Surface,
    to_screen: DAffine2,
    history: &History<RacePlayback>,
    (cars, shown): (impl Iterator<Item = CarId>, u64),
) {
    let paths = SHADES.map(|_| empty_path());
    for steps in cars.map(|car| history.of(Some(car)).filter(|step| step.tick < shown)) {
        for (before, after) in steps.clone().zip(steps.skip(1)) {
            let stayed = before.reading.body.pos.distance(after.reading.body.pos) < LONGEST_STEP_M;
            let sliding = after.reading.tyres.filter(|_| stayed).unwrap_or_default().sliding();
            let path =
                &paths[SHADES.len().saturating_sub(1 + ((shown - after.tick) / TICKS_PER_SHADE) as usize)];
            for (ahead, _) in [0.5, -0.5].into_iter().zip(sliding).filter(|(_, slides)| *slides) {
                for aside in [TYRE_ASIDE_M, -TYRE_ASIDE_M] {
                    let tyre = |Step { reading, .. }: &Step<RacePlayback>| {
                        let on_car = reading.body.forward().rotate(Vec2::new(ahead * CAR.wheelbase, aside));
                        to_screen.transform_point2(reading.body.pos + on_car)
                    };
                    add_polyline(path, [tyre(before), tyre(after)]);
                }
            }
        }
    }
    surface.place(DAffine2::IDENTITY);
    let width = (TYRE_WIDTH_M * to_screen.matrix2.x_axis.length()).max(1.2);
    paths.iter().zip(SHADES).for_each(|(path, shade)| surface.trace(path, shade, width));
}
