//! The workshop's picture: a grid or a picture to trace, the road, its problems and the editor's points.

use botyard_core::math::{Vec2, angle_of};
use botyard_core::race::track::Track;
use glam::DAffine2;
use web_sys::ImageBitmap;

use super::Exhibit;
use super::editor::{Editor, Tool};
use crate::picture::GRASS;
use botyard_web::camera::Shot;
use botyard_web::surface::{Drawn, Surface, add_polyline, circle, empty_path, pose, svg_path};

const ACCENT: &str = "#ffc233";
const ALERT: &str = "#ff6b4a";
const INK: &str = "#0d1117";
const WHITE: &str = "#f0f3f6";
const MIN_GRID_REM: f64 = 3.5;
const ARROW_EVERY_REM: f64 = 14.0;
const MAX_ARROWS: f64 = 400.0;

/// The workshop's canvas, and the part of the world that it shows.
pub struct Preview<'a> {
    pub surface: &'a Surface,
    pub shot: Shot,
    pub rem: f64,
}

impl Preview<'_> {
    fn to_screen(&self) -> DAffine2 {
        self.shot.to_screen(self.surface.size)
    }

    fn grid_step(&self) -> f64 {
        let least = MIN_GRID_REM * self.rem / self.shot.scale;
        let decade = libm::exp10(libm::log10(least).floor());
        [1.0, 2.0, 5.0]
            .map(|digit| digit * decade)
            .into_iter()
            .find(|step| *step >= least)
            .unwrap_or(10.0 * decade)
    }

    pub fn grass(&self) {
        let (surface, view, step) = (self.surface, self.shot.visible(self.surface.size), self.grid_step());
        surface.clear();
        surface.block(Vec2::ZERO, surface.size + 1.0, GRASS);
        for axis in 0..2 {
            for line in (view.min[axis] / step).ceil() as i64..=(view.max[axis] / step) as i64 {
                let ends = [view.min, view.max].map(|mut end| {
                    end[axis] = line as f64 * step;
                    self.to_screen().transform_point2(end)
                });
                surface.line(ends, "#ffffff14", 1.0);
            }
        }
    }

    pub fn picture(&self, picture: &ImageBitmap, (centre, height): (Vec2, f64)) {
        let size = Vec2::new(f64::from(picture.width()) / f64::from(picture.height()), 1.0)
            * height
            * self.shot.scale;
        let corner = self.to_screen().transform_point2(centre) - size / 2.0;
        // For a picture with dark lines on nothing.
        self.surface.block(corner, size, WHITE);
        self.surface
            .draw_image_with_image_bitmap_and_dw_and_dh(picture, corner.x, corner.y, size.x, size.y)
            .drawn();
    }

    /// Over a picture, the road is a tint that leaves it in sight.
    pub fn road(&self, Exhibit { ground, .. }: &Exhibit, over_picture: bool) {
        let (surface, shot) = (self.surface, Shot { centre: self.shot.centre - ground.origin, ..self.shot });
        if over_picture {
            surface.place(shot.to_screen(surface.size));
            surface.trace(&ground.outline, "#1668dc80", 2.0 * ground.track.half_width());
            surface.trace(&ground.outline, WHITE, 1.5 / shot.scale);
            ground.draw_obstacles(surface, shot);
        } else {
            ground.draw(surface, shot);
        }
        surface.set_line_cap("round");
    }

    /// Each has the number that it has in the list.
    pub fn problems(&self, Exhibit { ground, findings, .. }: &Exhibit) {
        let (surface, track) = (self.surface, &ground.track);
        let on_screen = |s: f64| self.to_screen().transform_point2(track.pose(s, 0.0).0);
        let problems = Vec::from_iter(findings.iter().filter(|it| it.is_problem()));
        let (marks, width) = (empty_path(), 2.0 * track.half_width() * self.shot.scale);
        for stretch in problems.iter().flat_map(|problem| &problem.stretches) {
            let (length, steps) = (stretch.end - stretch.start, ((stretch.end - stretch.start) / 2.5).ceil());
            add_polyline(
                &marks,
                (0..=steps as u32).map(|n| on_screen(stretch.start + length * f64::from(n) / steps)),
            );
        }
        surface.place(DAffine2::IDENTITY);
        surface.trace(&marks, &format!("{ALERT}b0"), width.max(0.7 * self.rem));
        surface.use_font(0.85 * self.rem);
        for (number, problem) in (1..).zip(problems) {
            let at = on_screen(problem.stretches[0].start.midpoint(problem.stretches[0].end));
            let label = at + Vec2::new(0.7, -0.7) * (width / 2.0 + 1.3 * self.rem);
            surface.line([at, label], INK, 2.0);
            surface.disc(label, 0.85 * self.rem, INK);
            surface.disc(label, 0.72 * self.rem, ALERT);
            surface.write(&number.to_string(), label, INK);
        }
    }

    /// The timing line and the direction, at a size that shows however large the track is.
    pub fn direction(&self, Exhibit { ground, .. }: &Exhibit) {
        let (surface, track) = (self.surface, &ground.track);
        let stand = |s: f64| {
            let (pos, way) = track.pose(s, 0.0);
            surface.place(self.to_screen() * pose(pos, angle_of(way), self.rem / self.shot.scale));
        };
        let arrows =
            (track.length() * self.shot.scale / (ARROW_EVERY_REM * self.rem)).clamp(3.0, MAX_ARROWS).round();
        let arrow = svg_path("M-.15 .25L.15 0L-.15 -.25");
        for n in 1..arrows as u32 {
            stand(track.length() * f64::from(n) / arrows);
            surface.trace(&arrow, "#f0f3f6c0", 0.12);
        }
        stand(0.0);
        let reach = track.half_width() * self.shot.scale / self.rem + 0.9;
        let flag = svg_path(&format!("M0 {}V{reach}h1.5m-.45 .4l.45 -.4l-.45 -.4", 0.5 - reach));
        surface.trace(&flag, INK, 0.42);
        surface.trace(&flag, WHITE, 0.2);
    }

    pub fn handles(&self, editor: &Editor, road: Option<&Track>) {
        let (surface, on_screen) = (self.surface, |point: &Vec2| self.to_screen().transform_point2(*point));
        let points = &editor.sketch().points;
        surface.place(DAffine2::IDENTITY);
        surface.line(points.iter().filter(|_| road.is_none()).map(on_screen), WHITE, 2.0);
        for (index, point) in points.iter().map(on_screen).enumerate().filter(|_| editor.tool == Tool::Points)
        {
            let (colour, radius) = if editor.selected == Some(index) { (ACCENT, 0.45) } else { (WHITE, 0.3) };
            surface.disc(point, (radius + 0.12) * self.rem, INK);
            surface.disc(point, radius * self.rem, colour);
        }
        if let Some(solid) = editor.selected_obstacle().and_then(|index| road?.solids().get(index)) {
            let radius = solid.outline.half.length() * self.shot.scale + 0.6 * self.rem;
            let ring = circle(on_screen(&solid.outline.centre), radius);
            surface.trace(&ring, INK, 5.0);
            surface.trace(&ring, ACCENT, 2.5);
        }
        surface.line(editor.stroke.iter().map(on_screen), INK, 0.45 * self.rem);
        surface.line(editor.stroke.iter().map(on_screen), ACCENT, 0.25 * self.rem);
    }

    pub fn scale_bar(&self) {
        let (surface, step, rem) = (self.surface, self.grid_step(), self.rem);
        let length = step * self.shot.scale;
        let left = surface.size - Vec2::new(length + 1.2 * rem, 1.1 * rem);
        surface.place(DAffine2::IDENTITY);
        surface.rounded_block(
            left - Vec2::new(0.6, 1.3) * rem,
            Vec2::new(length + 1.2 * rem, 1.8 * rem),
            0.35 * rem,
            "#0d1117d9",
        );
        surface.line([left, left + Vec2::X * length], WHITE, 2.0);
        surface.use_font(0.8 * rem);
        surface.write(&format!("{step} m"), left + Vec2::new(length / 2.0, -0.6 * rem), WHITE);
    }
}
