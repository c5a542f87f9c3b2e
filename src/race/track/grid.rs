//! Where cars start: the file's own slots, then a staggered grid behind the line.

use super::{Place, Track, TrackFile};
use crate::math::{Vec2, angle_of};
use crate::race::car::{Body, CAR};
use crate::race::rectangle::Rectangle;

pub(crate) const SPACING_M: f64 = 6.0;
const OFFSET_M: f64 = 2.5;
const WALL_GAP_M: f64 = 0.5;
/// The clear road in front of a car at rest, in which it can steer round an obstacle.
pub(crate) const RUN_UP_M: f64 = 8.0;

/// A starting pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub body: Body,
    pub place: Place,
}

impl Track {
    /// Slot 0 is the front. On a short track, late slots wrap round the lap. A slot that an obstacle blocks is left out.
    pub fn grid_slot(&self, index: usize) -> Slot {
        if self.solids.is_empty() {
            return self.marked_slot(index);
        }
        let slots = (0..=index + self.slots_in_a_lap()).map(|index| self.marked_slot(index));
        slots
            .filter(|slot| self.is_clear(slot, RUN_UP_M))
            .nth(index)
            .unwrap_or_else(|| self.marked_slot(index))
    }

    /// As [`Self::slot_at`], but as far back as it takes to have `run_up` metres without an obstacle ahead. With the
    /// metres by which it was moved.
    pub(crate) fn clear_slot_at(&self, s: f64, d: f64, run_up: f64) -> (Slot, f64) {
        let moves = (0..self.slots_in_a_lap()).map(|slots| SPACING_M * slots as f64);
        let mut slots = moves.map(|back| (self.slot_at(s - back, d), back));
        slots.find(|(slot, _)| self.is_clear(slot, run_up)).unwrap_or_else(|| (self.slot_at(s, d), 0.0))
    }

    /// The offset of the slots on the grid's left side.
    pub(crate) fn grid_offset(&self) -> f64 {
        OFFSET_M.min(self.widest_start())
    }

    /// The greatest offset at which a car starts.
    pub(crate) fn widest_start(&self) -> f64 {
        self.half_width() - CAR.width / 2.0 - WALL_GAP_M
    }

    fn slots_in_a_lap(&self) -> usize {
        (self.length / SPACING_M) as usize
    }

    fn is_clear(&self, Slot { body, place }: &Slot, run_up: f64) -> bool {
        let car = Rectangle::from(body);
        let (centre, half) = (car.centre + car.forward * run_up / 2.0, car.half + Vec2::X * run_up / 2.0);
        self.solids.is_empty()
            || self.obstacle_under(&Rectangle { centre, half, ..car }, self.project(centre, *place)).is_none()
    }

    fn marked_slot(&self, index: usize) -> Slot {
        if let Some(&[x, y, heading]) = self.file.grid_slots.get(index) {
            let pos = Vec2::new(x, y);
            let place = self.locate(pos).expect("a valid track's slots are on the road");
            return Slot { body: Body::at_rest(pos, heading), place };
        }
        let offset = self.grid_offset();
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

    /// The file, with a slot for each of `cars`.
    pub fn file_with_grid(&self, cars: usize) -> TrackFile {
        let mut file = self.file.clone();
        let in_use = |index: &usize| self.is_clear(&self.marked_slot(*index), RUN_UP_M);
        file.grid_slots =
            (0..file.grid_slots.len()).filter(in_use).map(|index| file.grid_slots[index]).collect();
        let added = (file.grid_slots.len()..cars).map(|index| self.grid_slot(index).body);
        file.grid_slots.extend(added.map(|body| [body.pos.x, body.pos.y, body.heading()]));
        file
    }
}
