//! The picture: the ground on one canvas, redrawn when the camera moves, and the cars on another.

mod cars;
mod ground;
mod layer;
mod minimap;
mod obstacles;
mod overlay;
mod racing_line;
mod scenery;
mod sensors;
mod skid_marks;

use std::sync::Arc;

use botyard_core::math::Vec2;
use botyard_core::race::CarId;
use botyard_core::race::car::CAR;
use botyard_core::race::feed::Frame;
use botyard_core::race::settings::Setup;
use botyard_core::race::track::Track;
use botyard_core::race::venue::DriverKind;
use botyard_core::sorting::SharedSort;
use glam::DAffine2;
use web_sys::HtmlCanvasElement;

use self::cars::{CarArt, Sprite};
pub use self::ground::Ground;
pub use self::overlay::Overlay;
pub use self::racing_line::LineArt;
pub use self::scenery::GRASS;
use self::scenery::Scenery;
use super::camera_control::CameraControl;
use botyard_web::camera::Shot;
use botyard_web::labels::{Label, Labels};
use botyard_web::surface::Surface;

/// From afar, cars are drawn larger than life: at least this many rem long.
const MIN_CAR_REM: f64 = 1.5;

/// The race's canvases, and what is kept between frames to draw them.
pub struct Picture {
    below: Surface,
    above: Surface,
    minimap: Surface,
    ground: Option<(Ground, Scenery)>,
    ground_shot: Option<Shot>,
    art: CarArt,
    labels: Labels,
    /// Where each car was last drawn, and how near a tap must come.
    targets: Vec<(CarId, Vec2, f64)>,
}

impl Picture {
    pub fn new(below: HtmlCanvasElement, above: HtmlCanvasElement, minimap: HtmlCanvasElement) -> Self {
        let [below, above, minimap] = [below, above, minimap].map(Surface::new);
        let (ground, ground_shot, labels, targets) = Default::default();
        Self { below, above, minimap, ground, ground_shot, art: CarArt::new(), labels, targets }
    }

    /// Returns whether it is another track.
    pub fn set_track(&mut self, track: &Arc<Track>) -> bool {
        match &mut self.ground {
            Some((ground, _)) if Arc::ptr_eq(&ground.track, track) || ground.track == *track => {
                ground.track = track.clone();
                false
            }
            _ => {
                let ground = Ground::new(track.clone());
                let scenery = Scenery::new(track, ground.origin);
                (self.ground, self.ground_shot) = (Some((ground, scenery)), None);
                true
            }
        }
    }

    /// The racing line has come, gone or changed.
    pub fn redraw_ground(&mut self) {
        self.ground_shot = None;
    }

    pub fn size(&self) -> Vec2 {
        self.above.size
    }

    pub fn car_at(&self, point: Vec2) -> Option<CarId> {
        let near = self.targets.iter().filter(|(_, at, reach)| at.distance(point) < *reach);
        near.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point))).map(|target| target.0)
    }

    pub fn draw(
        &mut self,
        frames: (&Frame, &Frame, f64),
        setup: &Setup,
        overlay: &Overlay,
        camera_control: &mut CameraControl,
        rem: f64,
        now_ms: f64,
    ) {
        let wiped = self.below.fit() | self.above.fit();
        let (Some((ground, scenery)), surface) = (&self.ground, &self.above) else { return };
        if surface.is_hidden() {
            return;
        }
        let sprites = Sprite::between(frames, ground.origin);
        let chosen = sprites.iter().find(|sprite| Some(sprite.id()) == camera_control.chosen);
        let whole = Shot::fitting(ground.bounds, surface.size - Vec2::new(2.0, 6.0) * rem);
        let shot = camera_control.aim(whole, chosen.map(|it| (it.pos, it.heading)), surface.size, now_ms);
        if self.ground_shot.replace(shot) != Some(shot) || wiped {
            scenery.draw(&self.below, shot);
            ground.draw(&self.below, shot);
            overlay.line.into_iter().for_each(|line| line.draw(&self.below, shot, ground.origin));
        }

        let to_screen = shot.to_screen(surface.size);
        let size = (MIN_CAR_REM * rem / (CAR.length * shot.scale)).max(1.0);
        let draw_car = |sprite: &Sprite| {
            let unheard =
                camera_control.picked && chosen.is_some_and(|listener| !sensors::hears(listener, sprite));
            self.art.draw(surface, to_screen, sprite, size, unheard);
        };
        let from_track = to_screen * DAffine2::from_translation(-ground.origin);
        surface.clear();
        if let Some(history) = overlay.skids {
            skid_marks::draw(surface, from_track, history, (sprites.iter().map(Sprite::id), frames.1.tick));
        }
        overlay.draw_below_cars(surface, from_track, size, rem);
        // The leader goes on last, and so on top.
        let (under, over): (Vec<_>, Vec<_>) =
            sprites.iter().rev().partition(|it| ground.is_under_deck(it.car.you.s));
        under.iter().copied().for_each(draw_car);
        if !under.is_empty() {
            ground.shade_underpasses(surface, shot);
        }
        over.iter().copied().for_each(draw_car);
        if let Some(chosen) = chosen {
            sensors::draw(surface, shot, setup, chosen, &sprites, ground.origin, size);
        }

        overlay.draw_above_cars(surface, from_track, rem);

        let radius = CAR.length * size * shot.scale * 0.55;
        let mut labels: Vec<Label> = sprites
            .iter()
            .map(|it| it.label(to_screen.transform_point2(it.pos), radius, camera_control.chosen))
            .collect();
        let is_house = |id| frames.1.car(id).is_some_and(|car| car.driver == DriverKind::House);
        labels.shared_sort_by_key(|label| (!label.chosen, is_house(label.id), label.id));
        // An explanation's arrows need the room.
        labels.retain(|_| overlay.explanation.is_none());
        self.labels.draw(surface, &labels, rem * 0.8, now_ms);
        self.targets = labels.iter().map(|label| (label.id, label.at, radius + rem)).collect();

        self.minimap.fit();
        minimap::draw(&self.minimap, ground, &sprites, camera_control.chosen, rem);
    }
}
