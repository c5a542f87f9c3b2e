//! Shows what bots draw and plot.

use std::collections::BTreeSet;

use botyard_core::draw::{DrawingLayers, Shape};
use botyard_core::math::Vec2;
use glam::DAffine2;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Debuggable, Debugger, Step};
use crate::chart::{self, Chart};
use crate::surface::{Drawn, Surface, circle};

const MAX_PLOTS_SHOWN: usize = 32;
/// A canvas is slow to clip what reaches much farther than this many pixels.
const FAR: f64 = 1e6;

/// Whose drawings are on the picture.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Shown {
    #[default]
    Chosen,
    All,
    None,
}

/// Lines and text keep their weight at any zoom. `paint` is for shapes that name no colour.
pub fn draw_layers(surface: &Surface, to_screen: DAffine2, layers: &DrawingLayers, paint: &str, rem: f64) {
    surface.place(DAffine2::IDENTITY);
    surface.use_font(rem * 0.8);
    let place = |at: botyard_core::draw::Point| {
        to_screen.transform_point2(at.get()).clamp(Vec2::splat(-FAR), Vec2::splat(FAR))
    };
    for (shape, colour) in layers.drawings().flat_map(|drawing| &drawing.shapes) {
        // A canvas ignores a colour that it does not know, and keeps the last.
        surface.set_stroke_style_str(paint);
        surface.set_fill_style_str(paint);
        let colour = colour.as_deref().unwrap_or(paint);
        match shape {
            Shape::Line(points) => surface.line(points.iter().copied().map(place), colour, rem * 0.12),
            Shape::Circle { at, radius } => {
                let radius = (radius.get() * to_screen.x_axis.length()).clamp(rem * 0.08, FAR);
                surface.trace(&circle(place(*at), radius), colour, rem * 0.12);
            }
            Shape::Text { at, text } => {
                surface.set_stroke_style_str("#0d1117");
                surface.set_line_width(rem * 0.2);
                surface.stroke_text(text, place(*at).x, place(*at).y).drawn();
                surface.write(text, place(*at), colour);
            }
        }
    }
}

impl<G: Debuggable> Debugger<G> {
    /// The chosen player's plots, each with its value now.
    pub fn plotted(&self) -> Vec<(String, String)> {
        let steps = self.history().of(self.focus);
        let names =
            BTreeSet::from_iter(steps.clone().flat_map(|step| step.easel.plots()).map(|plot| &plot.0));
        let now = |name| steps.clone().next_back().and_then(|step| value(step, name));
        let caption = |name: &'_ String| (name.clone(), now(name.clone()).map_or("–".into(), chart::figure));
        names.into_iter().take(MAX_PLOTS_SHOWN).map(caption).collect()
    }

    pub fn draw_plot(&self, surface: &Surface, name: &str, rem: f64) {
        let points = self.history().series(self.focus, |step| value(step, name));
        let range = chart::range_of(points.iter().map(|point| point.1));
        Chart::new(surface, range, rem).with_wide_labels().draw(&[(points, crate::theme::TEXT.get())]);
    }
}

fn value<G: Debuggable>(step: &Step<G>, name: impl AsRef<str>) -> Option<f64> {
    Some(f64::from(step.easel.plots().find(|plot| plot.0 == name.as_ref())?.1)).filter(|it| it.is_finite())
}
