//! A small line chart.

use botyard_core::math::Vec2;

use crate::surface::Surface;
use crate::theme::MUTED;

const GRID: &str = "#8088944d";

/// Points whose x runs from 0 to 1, and their colour.
pub type Series<'a> = (Vec<(f64, f64)>, &'a str);

/// A canvas with a scale, on which lines are plotted.
pub struct Chart<'a> {
    surface: &'a Surface,
    range: [f64; 2],
    rem: f64,
    left: f64,
}

impl<'a> Chart<'a> {
    pub fn new(surface: &'a Surface, range: [f64; 2], rem: f64) -> Self {
        Self { surface, range, rem, left: rem * 2.1 }
    }

    pub fn with_wide_labels(self) -> Self {
        Self { left: self.rem * 3.2, ..self }
    }

    pub fn draw(self, series: &[Series]) -> Self {
        let Self { surface, range: [low, high], rem, .. } = self;
        surface.clear();
        surface.use_font(rem * 0.68);
        surface.set_text_align("right");
        for value in [low, low.midpoint(high), high] {
            surface.line([self.at(0.0, value), self.at(1.0, value)], GRID, 1.0);
            surface.write(&figure(value), self.at(0.0, value) - Vec2::X * rem * 0.25, MUTED.get());
        }
        for (points, colour) in series {
            surface.line(points.iter().map(|&(x, value)| self.at(x, value)), colour, rem * 0.11);
        }
        self
    }

    pub fn point_to(&self, x: f64) {
        self.surface.line(self.range.map(|value| self.at(x, value)), MUTED.get(), 1.0);
    }

    fn at(&self, x: f64, value: f64) -> Vec2 {
        let ([low, high], top) = (self.range, self.rem * 0.45);
        let room = self.surface.size - Vec2::new(self.left + 2.0, 2.0 * top);
        Vec2::new(self.left, top) + Vec2::new(x, (high - value) / (high - low)) * room
    }
}

/// Round bounds that hold all the values.
pub fn range_of(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let [low, high] =
        values.map(|it| [it, it]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
    let span = (high - low).max(high.abs() * 0.02);
    let step = if span > 0.0 { libm::exp10(libm::log10(span).floor()) } else { 1.0 };
    let low = (low / step).floor() * step;
    [low, ((high / step).ceil() * step).max(low + step)]
}

/// To four digits, in few characters.
pub fn figure(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    let plain = rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs());
    if plain { (rounded + 0.0).to_string() } else { format!("{value:.1e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_values_get_a_range_with_short_labels() {
        for (values, labels) in [
            (&[][..], ["0", "1"]),
            (&[0.0], ["0", "1"]),
            (&[31.7, 58.2], ["30", "60"]),
            (&[-0.031, 0.002], ["-0.04", "0.01"]),
            (&[7.0, 7.0], ["7", "7.1"]),
            (&[-3e38, 3e38], ["-3.0e38", "3.0e38"]),
        ] {
            assert_eq!(range_of(values.iter().copied()).map(figure), labels, "{values:?}");
        }
    }
}
