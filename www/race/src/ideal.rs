//! The racing line of the track and the car on show, found when something first wants it.

use std::cell::OnceCell;
use std::sync::Arc;

use botyard_core::race::ghost::LapTrace;
use botyard_core::race::line::RacingLine;
use botyard_core::race::model::CarModel;
use botyard_core::race::track::Track;

use crate::picture::LineArt;

/// One track's ideal lap with one car.
pub struct IdealLap {
    track: Arc<Track>,
    car: CarModel,
    line: OnceCell<RacingLine>,
    art: OnceCell<LineArt>,
}

impl IdealLap {
    /// Replaces the one that is kept if that is of another track or car, and returns whether it did.
    pub fn follow(kept: &mut Option<Self>, track: &Arc<Track>, car: CarModel) -> bool {
        kept.take_if(|it| it.car != car || !(Arc::ptr_eq(&it.track, track) || it.track == *track));
        let (is_new, (line, art)) = (kept.is_none(), Default::default());
        // Sharing the track makes the next comparison quick.
        kept.get_or_insert(Self { track: track.clone(), car, line, art }).track = track.clone();
        is_new
    }

    pub fn line(&self) -> &RacingLine {
        self.line.get_or_init(|| RacingLine::find(&self.track, &self.car))
    }

    pub fn art(&self) -> &LineArt {
        self.art.get_or_init(|| LineArt::new(self.line()))
    }

    pub fn trace(&self) -> LapTrace {
        LapTrace::ideal(self.track.clone(), self.line())
    }
}
