//! What bots draw for people to see. No rule reads it, and no bot is sent it.

mod read;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::read::read_drawing;
#[allow(deprecated)]
pub use crate::deprecated::Easel;
use crate::math::Vec2;

pub const LAYERS: usize = 4;
const MAX_SHAPES: usize = 256;
const MAX_POINTS: usize = 2048;
const MAX_PLOTS: usize = 8;
const MAX_TEXT_CHARS: usize = 64;
const MAX_COLOUR_CHARS: usize = 24;
/// What one layer may take in a tick on average, and at once, in the units of [`Drawing::weight`].
const WEIGHT_PER_TICK: u64 = 40;
const WEIGHT_AT_ONCE: u64 = 4000;
/// Lengths are kept in hundredths of a metre or of a cell, which makes them short in a replay.
const STEPS_PER_UNIT: f64 = 100.0;

/// One `draw` message. Replays store this type and its parts, so they can gain variants but no fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    pub layer: usize,
    /// Each with its CSS colour, unless it takes its bot's.
    pub shapes: Vec<(Shape, Option<String>)>,
    pub plots: Vec<(String, f32)>,
}

/// One shape of a `draw` message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Line(Vec<Point>),
    Circle { at: Point, radius: Length },
    Text { at: Point, text: String },
}

/// A distance in the game's own unit, rounded so that it is short to store.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Length(i64);

/// A place in the game's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point(Length, Length);

impl Length {
    pub fn new(units: f64) -> Self {
        Self((units * STEPS_PER_UNIT).round() as i64)
    }

    pub fn get(self) -> f64 {
        self.0 as f64 / STEPS_PER_UNIT
    }
}

impl Point {
    pub fn new(at: Vec2) -> Self {
        Self(Length::new(at.x), Length::new(at.y))
    }

    pub fn get(self) -> Vec2 {
        Vec2::new(self.0.get(), self.1.get())
    }
}

impl Drawing {
    /// Names the first limit that it is past.
    pub fn check(&self) -> Result<(), String> {
        let within = |what: &str, count: usize, limit: usize| {
            if count > limit { Err(format!("{count} {what}; the limit is {limit}")) } else { Ok(()) }
        };
        if self.layer >= LAYERS {
            return Err(format!("layer must be from 0 to {}", LAYERS - 1));
        }
        within("shapes", self.shapes.len(), MAX_SHAPES)?;
        within("points", self.shapes.iter().map(|(shape, _)| shape.points()).sum(), MAX_POINTS)?;
        within("plots", self.plots.len(), MAX_PLOTS)?;
        self.texts()
            .try_for_each(|text| within("characters in a text", text.chars().count(), MAX_TEXT_CHARS))?;
        let plain = |colour: &str| {
            colour.len() <= MAX_COLOUR_CHARS
                && colour.bytes().all(|byte| byte == b'#' || byte.is_ascii_alphanumeric())
        };
        for (index, (shape, colour)) in self.shapes.iter().enumerate() {
            if !colour.as_deref().is_none_or(plain) {
                return Err(format!(r##"shapes[{index}].color must be like "#ff8800" or "orange""##));
            } else if matches!(shape, Shape::Circle { radius, .. } if radius.0 < 0) {
                return Err(format!("shapes[{index}].radius is negative"));
            }
        }
        Ok(())
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        let written = self.shapes.iter().filter_map(|(shape, _)| match shape {
            Shape::Text { text, .. } => Some(text),
            _ => None,
        });
        written.chain(self.plots.iter().map(|(name, _)| name))
    }

    /// One for each point, shape and plot, and for each 8 bytes of text.
    fn weight(&self) -> u64 {
        let points: usize = self.shapes.iter().map(|(shape, _)| shape.points()).sum();
        let colours = self.shapes.iter().filter_map(|(_, colour)| colour.as_ref());
        let text: usize = self.texts().chain(colours).map(String::len).sum();
        (1 + points + self.shapes.len() + self.plots.len() + text / 8) as u64
    }
}

impl Shape {
    fn points(&self) -> usize {
        if let Self::Line(points) = self { points.len() } else { 1 }
    }
}

/// What one bot has on show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DrawingLayers {
    layers: [Option<Arc<Drawing>>; LAYERS],
    /// For each layer, the allowance that it has used since tick 0, or let expire.
    spent: [u64; LAYERS],
}

impl DrawingLayers {
    pub const OVERDRAWN: &str = "a draw past its layer's allowance: draw less, or less often";

    /// From the bottom layer up.
    pub fn drawings(&self) -> impl Iterator<Item = &Arc<Drawing>> {
        self.layers.iter().flatten()
    }

    pub fn plots(&self) -> impl Iterator<Item = &(String, f32)> {
        self.drawings().flat_map(|drawing| &drawing.plots)
    }

    pub(crate) fn shows(&self, drawing: &Drawing) -> bool {
        self.layers[drawing.layer].as_deref() == Some(drawing)
    }

    /// Charges a checked drawing to its layer's allowance, unless that is used up.
    pub(crate) fn affords(&mut self, drawing: &Drawing, tick: u64) -> bool {
        let (spent, granted) = (&mut self.spent[drawing.layer], tick * WEIGHT_PER_TICK);
        let affordable = *spent < granted + WEIGHT_AT_ONCE;
        if affordable {
            *spent = granted.max(*spent) + drawing.weight();
        }
        affordable
    }

    pub(crate) fn add(&mut self, drawing: Arc<Drawing>) {
        let layer = drawing.layer;
        self.layers[layer] = Some(drawing);
    }
}
