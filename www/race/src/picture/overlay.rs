//! What the debugger adds to the picture: drawings, laps, the ghost, and a collision's geometry.

use botyard_core::draw::DrawingLayers;
use botyard_core::math::{Vec2, unit_vector};
use botyard_core::race::feed::Explanation;
use botyard_core::race::ghost::{LapTrace, Sample};
use botyard_core::race::venue::RacePlayback;
use glam::DAffine2;

use super::LineArt;
use crate::laps::COLOURS;
use botyard_web::debugger::{History, draw_layers};
use botyard_web::livery::Livery;
use botyard_web::surface::{Surface, add_polyline, empty_path};

/// An arrow is as long as this many seconds at its speed, within these metres.
const ARROW_S: f64 = 0.22;
const ARROW_M: [f64; 2] = [0.8, 7.0];

/// All that is drawn over the race in one frame.
#[derive(Default)]
pub struct Overlay<'a> {
    /// Each with its livery.
    pub drawings: Vec<(&'a DrawingLayers, usize)>,
    pub laps: [Option<&'a LapTrace>; 2],
    pub line: Option<&'a LineArt>,
    /// Of cars that can skid.
    pub skids: Option<&'a History<RacePlayback>>,
    pub ghost: Option<Sample>,
    pub explanation: Option<&'a Explanation>,
}

impl Overlay<'_> {
    /// `to_screen` takes the track's own coordinates. `size` is the scale at which cars are drawn.
    pub fn draw_below_cars(&self, surface: &Surface, to_screen: DAffine2, size: f64, rem: f64) {
        surface.place(DAffine2::IDENTITY);
        for (lap, colour) in self.laps.iter().zip(COLOURS) {
            let samples = lap.iter().flat_map(|lap| lap.samples().iter().step_by(3));
            surface.line(samples.map(|sample| to_screen.transform_point2(sample.pos)), colour, rem * 0.1);
        }
        if let Some(ghost) = self.ghost {
            outline(surface, to_screen, (ghost.pos, unit_vector(ghost.heading), size), COLOURS[0], rem);
            surface.set_fill_style_str("#dcb0ff70");
            surface.fill();
        }
        for &(layers, livery) in self.drawings.iter().filter(|_| self.explanation.is_none()) {
            draw_layers(surface, to_screen, layers, Livery::of(livery).paint, rem);
        }
    }

    pub fn draw_above_cars(&self, surface: &Surface, to_screen: DAffine2, rem: f64) {
        let Some(Explanation { at, normal, arrows, .. }) = self.explanation else { return };
        let place = |point| to_screen.transform_point2(point);
        surface.place(DAffine2::IDENTITY);
        surface.use_font(rem * 0.9);
        let axis = empty_path();
        add_polyline(&axis, [-9.0, 9.0].map(|metres| place(at + normal * metres)));
        surface.trace_dashed(&axis, "#ffffffc0", rem * 0.1);
        for arrow in arrows {
            let (body, livery) = (arrow.body, Livery::of(arrow.livery));
            outline(surface, to_screen, (body.pos, body.forward(), 1.0), "#fff", rem);
            // Beside the car, so that two arrows never cover each other or the touch.
            let length = (arrow.speed.abs() * ARROW_S).clamp(ARROW_M[0], ARROW_M[1]);
            let aside = arrow.toward.perp() * (body.extent(arrow.toward.perp()) + 1.0);
            let half = arrow.toward * length / 2.0 * arrow.speed.signum();
            let [tail, tip] = [body.pos + aside - half, body.pos + aside + half].map(place);
            let back = (tail - tip).normalize_or_zero() * rem * 0.7;
            let head = [tip + back + back.perp() * 0.6, tip, tip + back - back.perp() * 0.6];
            for (colour, width) in [("#0d1117", 0.5), (livery.paint, 0.26)] {
                surface.line([tail, tip], colour, rem * width);
                surface.line(head, colour, rem * width);
            }
            let text = format!("{:.1} m/s", arrow.speed.abs());
            let size = Vec2::new(surface.text_width(&text) + rem * 0.7, rem * 1.4);
            let outward = to_screen.transform_vector2(aside).normalize();
            let centre = tail.midpoint(tip) + outward * (outward.abs().dot(size) / 2.0 + rem * 0.6);
            surface.rounded_block(centre - size / 2.0, size, rem * 0.25, livery.paint);
            surface.write(&text, centre, livery.ink);
        }
    }
}

/// The rectangle that the rules go by, at a position, facing a way, and at a scale.
fn outline(
    surface: &Surface,
    to_screen: DAffine2,
    (pos, forward, size): (Vec2, Vec2, f64),
    colour: &str,
    rem: f64,
) {
    let corners = super::cars::corners(pos, forward, size);
    surface.line(corners.map(|corner| to_screen.transform_point2(corner)), colour, rem * 0.11);
}
