//! Chooses the car that the page is about, and points the camera.

use std::f64::consts::FRAC_PI_2;

use botyard_core::math::{Vec2, unit_vector, wrap_angle};
use botyard_core::race::CarId;
use botyard_core::race::feed::Frame;
use botyard_core::race::venue::DriverKind;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::action_camera::ActionCamera;
use botyard_web::camera::{Camera, Shot};

/// The metres that the screen's shorter side spans when following, at first.
const FOLLOW_SPAN_M: f64 = 85.0;
const CLOSE_UP_SPAN_M: f64 = 30.0;
const MAX_SCALE: f64 = 80.0;
/// How far the camera's heading lags behind the car's.
const SWING_MS: f64 = 350.0;

/// How the camera moves.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum CameraMode {
    #[default]
    Track,
    Follow,
    /// Follows, and turns with the car.
    Chase,
    /// Follows whichever car is in a duel or in trouble.
    Action,
    Free,
}

/// The camera's mode and its subject.
#[derive(Default)]
pub struct CameraControl {
    pub mode: CameraMode,
    pub chosen: Option<CarId>,
    /// Until a person picks a car, the newest outside driver or else the leader is chosen.
    pub picked: bool,
    own: Option<CarId>,
    action: ActionCamera,
    /// The mode to go back to after a close-up of the chosen car.
    before_close_up: Option<CameraMode>,
    camera: Camera,
    /// The logarithm of the zoom while following.
    closeness: f64,
    heading: f64,
    min_scale: f64,
    aimed_at_ms: f64,
}

impl CameraControl {
    /// Keeps the choice on a car that exists. `own` is the one that this page drives.
    pub fn bots(&mut self, frame: &Frame, own: Option<CarId>) {
        if own != std::mem::replace(&mut self.own, own) {
            self.set_mode(if own.is_some() { CameraMode::Chase } else { CameraMode::Track });
            (self.chosen, self.picked) = (own.or(self.chosen), true);
        }
        self.picked &= self.chosen.is_some_and(|car| frame.car(car).is_some());
        let outside = frame.cars.iter().filter(|car| car.driver == DriverKind::Connected);
        let star = outside.max_by_key(|car| car.you.car_id).or(frame.cars.first()).map(|car| car.you.car_id);
        let star = if self.mode == CameraMode::Action { self.action.subject(frame) } else { star };
        if !self.picked && star != self.chosen {
            self.chosen = star;
            self.camera.begin_glide();
        }
    }

    pub fn choose(&mut self, car: CarId) {
        (self.chosen, self.picked) = (Some(car), true);
        self.camera.begin_glide();
    }

    pub fn set_mode(&mut self, mode: CameraMode) {
        (self.mode, self.before_close_up) = (mode, None);
        self.picked &= mode != CameraMode::Action;
        self.camera.begin_glide();
    }

    pub fn close_in(&mut self, close: bool) {
        match (close, self.before_close_up) {
            (true, None) => {
                self.before_close_up = Some(std::mem::replace(&mut self.mode, CameraMode::Follow))
            }
            (false, Some(mode)) => (self.mode, self.before_close_up) = (mode, None),
            _ => return,
        }
        self.camera.begin_glide();
    }

    /// Forgets the shot, which was of another track.
    pub fn cut(&mut self) {
        self.camera = Camera::default();
        if self.mode == CameraMode::Free {
            self.mode = CameraMode::Track;
        }
    }

    pub fn pan(&mut self, pixels: Vec2) {
        self.take_over(|shot| shot.panned(pixels));
    }

    pub fn zoom(&mut self, factor: f64, offset: Vec2) {
        if matches!(self.mode, CameraMode::Follow | CameraMode::Chase | CameraMode::Action)
            && self.before_close_up.is_none()
        {
            self.closeness = (self.closeness + libm::log(factor)).clamp(-2.0, 1.8);
        } else {
            let least = self.min_scale;
            self.take_over(|shot| shot.zoomed((shot.scale * factor).min(MAX_SCALE).max(least), offset));
        }
    }

    /// `subject` is the chosen car's position and heading.
    pub fn aim(&mut self, whole: Shot, subject: Option<(Vec2, f64)>, screen: Vec2, now_ms: f64) -> Shot {
        let elapsed_ms = (now_ms - std::mem::replace(&mut self.aimed_at_ms, now_ms)).max(0.0);
        self.min_scale = whole.scale / 2.0;
        let target = match (self.mode, subject) {
            (CameraMode::Free, _) => self.camera.shot.unwrap_or(whole),
            (CameraMode::Track, _) | (_, None) => whole,
            (_, Some((pos, _))) if self.before_close_up.is_some() => {
                // The explanation's card takes the foot of the picture.
                let centre = pos - Vec2::Y * CLOSE_UP_SPAN_M * 0.14;
                Shot { centre, scale: screen.min_element() / CLOSE_UP_SPAN_M, angle: 0.0 }
            }
            (mode, Some((pos, heading))) => {
                self.heading +=
                    wrap_angle(heading - self.heading) * (1.0 - libm::exp(-elapsed_ms / SWING_MS));
                let span = FOLLOW_SPAN_M / libm::exp(self.closeness);
                // A driver needs to see the road ahead more than a viewer does.
                let (span, lead, angle) = if mode == CameraMode::Chase {
                    (span * 1.25, 0.26, self.heading - FRAC_PI_2)
                } else {
                    (span, 0.1, 0.0)
                };
                Shot {
                    centre: pos + unit_vector(self.heading) * span * lead,
                    scale: screen.min_element() / span,
                    angle,
                }
            }
        };
        self.camera.aim(target, elapsed_ms)
    }

    fn take_over(&mut self, change: impl FnOnce(Shot) -> Shot) {
        let shot = self.camera.shot.map(change);
        (self.mode, self.camera) = (CameraMode::Free, Camera::default());
        self.camera.shot = shot;
    }
}
