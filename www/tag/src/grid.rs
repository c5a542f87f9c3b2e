//! One robot's sensor grid exactly as it is sent, with its rows, columns and values.

use botyard_core::math::Vec2;
use botyard_core::tag::map::Cell;
use botyard_core::tag::sensors::{GRID_SIZE, Reading, SENSOR_RANGE, Seen, grid_offsets};
use glam::DAffine2;

use super::arena::{cells_path, room_for_picture};
use botyard_web::surface::{Surface, add_polyline, circle, empty_path};

/// Each value's name, its cell's colour, and its digit's.
pub const LEGEND: [(Seen, &str, &str, &str); 6] = [
    (Seen::Unknown, "unknown", "#05070a", "#39424e"),
    (Seen::Empty, "empty", "#2c3847", "#8793a1"),
    (Seen::Obstacle, "obstacle", "#8494aa", "#0d1117"),
    (Seen::Friend, "friend", "#3ddc97", "#0d1117"),
    (Seen::Foe, "foe", "#ff5c8a", "#0d1117"),
    (Seen::Smoke, "smoke", "#eef0f2", "#0d1117"),
];
/// In cells, for the row and column numbers.
const RULER: f64 = 1.8;
const MIN_PIXELS_FOR_DIGITS: f64 = 12.0;

fn to_screen(screen: Vec2, rem: f64) -> DAffine2 {
    let side = room_for_picture(screen, rem);
    DAffine2::from_translation((screen - side) / 2.0)
        * DAffine2::from_scale(Vec2::splat(side / (GRID_SIZE as f64 + RULER)))
        * DAffine2::from_translation(Vec2::splat(RULER))
}

/// The point of the arena under a point of the screen, for a robot in `here`.
pub fn to_world(point: Vec2, screen: Vec2, here: Cell, rem: f64) -> Vec2 {
    to_screen(screen, rem).inverse().transform_point2(point) + (here - SENSOR_RANGE).as_dvec2()
}

pub fn draw(surface: &Surface, robot: &Reading, rem: f64) {
    let to_screen = to_screen(surface.size, rem);
    let (pixels, size) = (to_screen.x_axis.x, GRID_SIZE as f64);
    let cells = |wanted: Seen| {
        grid_offsets().zip(&robot.grid).filter(move |it| *it.1 == wanted).map(|it| it.0 + SENSOR_RANGE)
    };
    surface.place(to_screen);
    for (seen, _, colour, _) in LEGEND {
        surface.paint(&cells_path(cells(seen)), colour);
    }
    let lines = empty_path();
    for at in (0..=GRID_SIZE).map(|line| line as f64) {
        add_polyline(&lines, [Vec2::new(at, 0.0), Vec2::new(at, size)]);
        add_polyline(&lines, [Vec2::new(0.0, at), Vec2::new(size, at)]);
    }
    surface.trace(&lines, "#80808030", 1.0 / pixels);

    surface.trace(&circle(Vec2::splat(size / 2.0), 0.82), "#fff", 0.1);

    surface.place(DAffine2::IDENTITY);
    surface.use_font((pixels * 0.75).max(9.0));
    for line in (0..GRID_SIZE).step_by(5) {
        for at in [Vec2::new(line as f64 + 0.5, -0.8), Vec2::new(-0.9, line as f64 + 0.5)] {
            surface.write(&line.to_string(), to_screen.transform_point2(at), botyard_web::theme::MUTED.get());
        }
    }
    if pixels >= MIN_PIXELS_FOR_DIGITS {
        // Zeros are most of a grid, and black says as much.
        for &(seen, _, _, ink) in &LEGEND[1..] {
            let digit = (seen as u8).to_string();
            cells(seen).for_each(|cell| {
                surface.write(&digit, to_screen.transform_point2(cell.as_dvec2() + 0.53), ink)
            });
        }
    }
}
