//! Contact between cars: the bump, the episode and whose fault it is.

use serde::{Deserialize, Serialize};

use super::{Car, Incident, Status, World, overlap};
use crate::math::Vec2;
use crate::race::event::{Event, Obstacle, Offence};
use crate::race::model::CarModel;
use crate::race::rectangle::Rectangle;
use crate::race::{CarId, Tick};

/// Touches between two cars that follow each other closely enough to count as one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Episode {
    pair: [CarId; 2],
    touched_at: Tick,
}

impl World {
    pub(super) fn resolve_contacts(&mut self) {
        self.episodes.retain(|episode| self.tick - episode.touched_at <= self.rules.contact_clear_ticks);
        if self.cars.len() < 2 {
            return;
        }
        self.centres.clear();
        self.centres.extend(self.cars.iter().map(|car| car.body.pos));
        for first in 0..self.cars.len() {
            let (centre, later) = (self.centres[first], &self.centres[first + 1..]);
            // Without an early exit, this test of all later cars is vectorised.
            if !later.iter().fold(false, |any, &other| any | overlap::within_reach(centre, other)) {
                continue;
            }
            for second in first + 1..self.cars.len() {
                if self.touching(&self.cars[first], &self.cars[second]) {
                    self.collide([first, second]);
                    self.centres[second] = self.cars[second].body.pos;
                }
            }
        }
    }

    fn touching(&self, a: &Car, b: &Car) -> bool {
        let on_road = |car: &Car| (car.before_step.0.pos, car.before_step.1);
        !a.ghosted
            && !b.ghosted
            && overlap::overlap(&a.body, &b.body)
            && self.track.same_level(on_road(a), on_road(b))
    }

    fn collide(&mut self, indices: [usize; 2]) {
        let [a, b] = self.cars.get_disjoint_mut(indices).expect("two different cars");
        let (before, after) = ([&a.before_step.0, &b.before_step.0], [&a.body, &b.body].map(Rectangle::from));
        let normal = Rectangle::normal_at_first_touch(before.map(Rectangle::from), after);
        let approach = [a.body.vel().dot(normal), -b.body.vel().dot(normal)];
        let depth = -after[0].gap(&after[1], normal);
        let closing = (approach[0] + approach[1]).max(0.0);
        let bodies = [a.body, b.body];
        a.take_half_the_bump(&self.model, -normal, depth, closing);
        b.take_half_the_bump(&self.model, normal, depth, closing);

        let episode = Episode { pair: [a.id, b.id], touched_at: self.tick };
        if let Some(ongoing) = self.episodes.iter_mut().find(|known| known.pair == episode.pair) {
            *ongoing = episode;
            return;
        }
        self.episodes.push(episode);
        let excused = [&b, &a].map(|other| other.penalties.just_slowed(self.tick, &self.rules));
        let at_fault = [0, 1].map(|side| at_fault(approach[side], approach[1 - side]));
        self.incidents.push(Incident::Contact {
            cars: episode.pair,
            bodies,
            normal,
            approach,
            at_fault,
            excused,
        });
        for (car, other) in [(&mut *a, episode.pair[1]), (&mut *b, episode.pair[0])] {
            car.collisions += u32::from(car.status == Status::Racing);
            self.events.push(Event::Collision { car_id: car.id, with: Obstacle::Car(other) });
        }
        for (side, car) in [a, b].into_iter().enumerate() {
            if at_fault[side] && !excused[side] {
                car.penalise(Offence::Contact, &self.rules, &mut self.events);
            }
        }
    }
}

impl Car {
    fn take_half_the_bump(&mut self, model: &CarModel, away: Vec2, depth: f64, closing: f64) {
        self.body.pos += away * depth / 2.0;
        let top_speed = self.penalties.top_speed().max(self.body.speed);
        model.bump(&mut self.body, away, closing / 2.0, top_speed);
    }
}

/// Judges one car from each one's speed toward the other.
fn at_fault(own: f64, other: f64) -> bool {
    // Cars rubbing side by side close by rounding error alone.
    own + other > 1e-9 && own > 0.0 && own >= other / 2.0
}

#[cfg(test)]
mod tests {
    use super::at_fault;

    #[test]
    fn fault_follows_the_speeds_toward_each_other() {
        for (a, b, verdict) in [
            (12.0, -3.0, [true, false]),
            (10.0, 0.0, [true, false]),
            (10.0, 4.9, [true, false]),
            (10.0, 5.0, [true, true]),
            (5.0, -5.0, [false, false]),
            (5.0, -9.0, [false, false]),
        ] {
            assert_eq!([at_fault(a, b), at_fault(b, a)], verdict, "{a} against {b}");
        }
    }
}
