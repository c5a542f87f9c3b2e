//! The collision that the page is explaining, and the camera's close-up of it.

use botyard_core::race::feed::Explanation;
use botyard_core::race::venue::{RacePlayback, Venue};
use botyard_core::race::{TICK_RATE_HZ, Tick};
use serde::Serialize;
use tsify::Tsify;

use super::camera_control::CameraControl;
use botyard_web::debugger::{Debugger, Moment};

/// An explanation stays up while the picture is this near to its tick.
const STAYS_TICKS: Tick = 3 * TICK_RATE_HZ;

/// The collision that is being explained, if there is one.
#[derive(Default)]
pub struct Incident(Option<(Moment, Explanation)>);

/// The words of an explanation, for its card.
#[derive(Serialize, Tsify)]
pub struct IncidentCard {
    cue: Moment,
    title: String,
    sentence: String,
    rule: &'static str,
}

impl Incident {
    /// Takes the moment that the debugger asks to explain, and ends an explanation that the picture has left behind.
    pub fn follow(&mut self, debugger: &mut Debugger<RacePlayback>, camera_control: &mut CameraControl) {
        if let Some(cue) = debugger.cue.take() {
            cue.player.into_iter().for_each(|car| camera_control.choose(car));
            let explained =
                cue.player.filter(|_| cue.incident).and_then(|car| Explanation::of(debugger.state()?, car));
            self.0 = explained.map(|explanation| (cue, explanation));
        }
        let tick = debugger.state().map(Venue::tick).filter(|_| !debugger.is_live() && !debugger.is_branch());
        self.0.take_if(|(cue, _)| tick.is_none_or(|tick| tick.abs_diff(cue.tick) > STAYS_TICKS));
        camera_control.close_in(self.0.is_some());
    }

    pub fn dismiss(&mut self) {
        self.0 = None;
    }

    /// The geometry is of one tick alone.
    pub fn explanation_at(&self, tick: Option<Tick>) -> Option<&Explanation> {
        self.0.as_ref().filter(|(cue, _)| Some(cue.tick) == tick).map(|(_, explanation)| explanation)
    }

    pub fn card(&self) -> Option<IncidentCard> {
        let (cue, Explanation { title, sentence, rule, .. }) = self.0.as_ref()?;
        Some(IncidentCard { cue: *cue, title: title.clone(), sentence: sentence.clone(), rule })
    }
}
