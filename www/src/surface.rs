//! A canvas that stays sharp on any screen, and the few strokes that everything is drawn with.

use std::ops::Deref;

use botyard_core::math::Vec2;
use glam::DAffine2;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, Path2d};

/// Canvas calls throw only for arguments that no caller here can give, such as a negative radius.
pub trait Drawn<T> {
    fn drawn(self) -> T;
}

impl<T> Drawn<T> for Result<T, wasm_bindgen::JsValue> {
    #[track_caller]
    fn drawn(self) -> T {
        self.expect("the canvas takes these arguments")
    }
}

/// A canvas and its 2D context, measured in CSS pixels.
pub struct Surface {
    canvas: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    /// In CSS pixels, as is all that is not in world units.
    pub size: Vec2,
    density: f64,
}

impl Deref for Surface {
    type Target = CanvasRenderingContext2d;

    fn deref(&self) -> &Self::Target {
        &self.context
    }
}

impl Surface {
    pub fn new(canvas: HtmlCanvasElement) -> Self {
        let context = canvas.get_context("2d").drawn().expect("the browser has a 2D canvas").unchecked_into();
        Self { canvas, context, size: Vec2::ZERO, density: 0.0 }
    }

    /// For a canvas that is drawn afresh each time.
    pub fn fitted(canvas: HtmlCanvasElement) -> Self {
        let mut surface = Self::new(canvas);
        surface.fit();
        surface
    }

    /// Follows the element's size and the screen's density. Returns whether the picture must be drawn again.
    pub fn fit(&mut self) -> bool {
        let size = Vec2::new(self.canvas.client_width().into(), self.canvas.client_height().into());
        let density = web_sys::window().map_or(1.0, |window| window.device_pixel_ratio());
        let changed = (size, density) != (self.size, self.density);
        (self.size, self.density) = (size, density);
        let [width, height] = (size * density).round().to_array().map(|pixels| pixels as u32);
        if (width, height) != (self.canvas.width(), self.canvas.height()) {
            self.canvas.set_width(width);
            self.canvas.set_height(height);
        }
        changed
    }

    pub fn is_hidden(&self) -> bool {
        self.size.min_element() < 1.0
    }

    pub fn clear(&self) {
        self.place(DAffine2::IDENTITY);
        self.clear_rect(0.0, 0.0, self.size.x + 1.0, self.size.y + 1.0);
        self.set_line_join("round");
        self.set_line_cap("round");
    }

    /// Draws from now on in coordinates that `to_screen` maps to CSS pixels.
    pub fn place(&self, to_screen: DAffine2) {
        let [a, b, c, d, e, f] = to_screen.to_cols_array().map(|entry| entry * self.density);
        self.set_transform(a, b, c, d, e, f).drawn();
    }

    pub fn paint(&self, path: &Path2d, colour: &str) {
        self.set_fill_style_str(colour);
        self.fill_with_path_2d(path);
    }

    pub fn trace(&self, path: &Path2d, colour: &str, width: f64) {
        self.set_stroke_style_str(colour);
        self.set_line_width(width);
        self.stroke_with_path(path);
    }

    pub fn trace_dashed(&self, path: &Path2d, colour: &str, width: f64) {
        self.set_line_dash(&js_sys::Array::of2(&(width * 2.0).into(), &(width * 2.5).into())).drawn();
        self.trace(path, colour, width);
        self.set_line_dash(&js_sys::Array::new()).drawn();
    }

    pub fn block(&self, corner: Vec2, size: Vec2, colour: &str) {
        self.set_fill_style_str(colour);
        self.fill_rect(corner.x, corner.y, size.x, size.y);
    }

    pub fn rounded_block(&self, corner: Vec2, size: Vec2, radius: f64, colour: &str) {
        self.begin_path();
        self.round_rect_with_f64(corner.x, corner.y, size.x, size.y, radius).drawn();
        self.set_fill_style_str(colour);
        self.fill();
    }

    pub fn disc(&self, centre: Vec2, radius: f64, colour: &str) {
        self.begin_path();
        self.arc(centre.x, centre.y, radius, 0.0, std::f64::consts::TAU).drawn();
        self.set_fill_style_str(colour);
        self.fill();
    }

    pub fn line(&self, points: impl IntoIterator<Item = Vec2>, colour: &str, width: f64) {
        self.begin_path();
        points.into_iter().for_each(|point| self.line_to(point.x, point.y));
        self.set_stroke_style_str(colour);
        self.set_line_width(width);
        self.stroke();
    }

    pub fn use_font(&self, size: f64) {
        self.set_font(&format!("650 {size:.1}px system-ui, sans-serif"));
        self.set_text_baseline("middle");
        self.set_text_align("center");
    }

    pub fn text_width(&self, text: &str) -> f64 {
        self.measure_text(text).drawn().width()
    }

    pub fn write(&self, text: &str, centre: Vec2, colour: &str) {
        self.set_fill_style_str(colour);
        self.fill_text(text, centre.x, centre.y).drawn();
    }
}

pub fn empty_path() -> Path2d {
    Path2d::new().drawn()
}

pub fn svg_path(data: &str) -> Path2d {
    Path2d::new_with_path_string(data).drawn()
}

pub fn add_polyline(path: &Path2d, points: impl IntoIterator<Item = Vec2>) {
    let mut points = points.into_iter();
    points.next().inspect(|first| path.move_to(first.x, first.y));
    points.for_each(|point| path.line_to(point.x, point.y));
}

pub fn add_circle(path: &Path2d, centre: Vec2, radius: f64) {
    path.move_to(centre.x + radius, centre.y);
    path.arc(centre.x, centre.y, radius, 0.0, std::f64::consts::TAU).drawn();
}

pub fn circle(centre: Vec2, radius: f64) -> Path2d {
    let path = empty_path();
    add_circle(&path, centre, radius);
    path
}

/// The transform of something that stands at `pos` and faces along `angle`.
pub fn pose(pos: Vec2, angle: f64, scale: f64) -> DAffine2 {
    DAffine2::from_scale_angle_translation(Vec2::splat(scale), angle, pos)
}
