//! Where cars start: the file's own slots, then a staggered grid behind the line.

use super::{Place, Track, TrackFile};
use crate::math::{Vec2, angle_of};
use crate::race::car::{Body, CAR};

const SPACING_M: f64 = 6.0;
const OFFSET_M: f64 = 2.5;
const WALL_GAP_M: f64 = 0.5;

/// A starting pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub body: Body,
    pub place: Place,
}

impl Track {
    /// Slot 0 is the front. On a short track, late slots wrap round the lap.
    pub fn grid_slot(&self, index: usize) -> Slot {
        if let Some(&[x, y, heading]) = self.file.grid_slots.get(index) {
            let pos = Vec2::new(x, y);
            let place = self.locate(pos).expect("a valid track's slots are on the road");
            return Slot { body: Body::at_rest(pos, heading), place };
        }
        let offset = OFFSET_M.min(self.half_width() - CAR.width / 2.0 - WALL_GAP_M);
        self.slot_at(-SPACING_M * (index + 1) as f64, if index.is_multiple_of(2) { offset } else { -offset })
    }

    /// At rest on the road and facing along it.
    pub fn slot_at(&self, s: f64, d: f64) -> Slot {
        let (pos, direction) = self.pose(s, d);
        let mut body = Body::at_rest(pos, angle_of(direction));
        let mut place = self.project_near(pos, self.segment_at(self.wrap(s)));
        self.confine(&mut body, &mut place);
        Slot { body, place }
    }

    /// `welcome.track`: the file, with a slot for each of `cars`.
    pub fn file_with_grid(&self, cars: usize) -> TrackFile {
        let mut file = self.file.clone();
        let added = (file.grid_slots.len()..cars).map(|index| self.grid_slot(index).body);
        file.grid_slots.extend(added.map(|body| [body.pos.x, body.pos.y, body.heading()]));
        file
    }
}
