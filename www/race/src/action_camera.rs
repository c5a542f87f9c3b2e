//! Which car a camera that follows the action stays with.

use botyard_core::race::feed::{CarFrame, Frame};
use botyard_core::race::venue::DriverKind;
use botyard_core::race::{CarId, TICK_RATE_HZ, Tick};

/// It stays with a car for at least this long, and then until another is clearly more interesting.
const MIN_SHOT: Tick = 5 * TICK_RATE_HZ;
const CLEARLY: f64 = 0.12;
/// A rival this far away is half as interesting as one alongside.
const DUEL_M: f64 = 25.0;

/// The car that the action camera is following.
#[derive(Default)]
pub struct ActionCamera {
    /// With the tick from which it has been on.
    subject: Option<(CarId, Tick)>,
}

impl ActionCamera {
    pub fn subject(&mut self, frame: &Frame) -> Option<CarId> {
        let rated =
            frame.cars.iter().enumerate().map(|(place, car)| (car.you.car_id, interest(frame, place, car)));
        let (best, most) = rated.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let stays = self.subject.is_some_and(|(subject, since)| {
            let held = frame.tick.abs_diff(since) < MIN_SHOT;
            rated.clone().any(|(car, interest)| car == subject && (held || interest + CLEARLY > most))
        });
        if !stays {
            self.subject = Some((best, frame.tick));
        }
        self.subject.map(|(car, _)| car)
    }
}

/// Duels and fresh trouble come first, and then the front of the field and people's own bots.
fn interest(frame: &Frame, place: usize, car: &CarFrame) -> f64 {
    let rivals = frame.cars.iter().filter(|rival| rival.you.car_id != car.you.car_id);
    let nearest = rivals.map(|rival| rival.you.pos.distance(car.you.pos)).fold(f64::INFINITY, f64::min);
    let duel = DUEL_M / (DUEL_M + nearest);
    let trouble = if car.penalty_owed > 0 { 0.5 } else { 0.0 };
    let guest = if car.driver == DriverKind::House { 0.0 } else { 0.15 };
    let moving = (car.you.speed / 5.0).min(1.0);
    (duel + trouble + guest + 0.2 / (1.0 + place as f64)) * moving
}

#[cfg(test)]
mod tests {
    use botyard_core::math::Vec2;
    use botyard_core::race::settings::Settings;
    use botyard_core::race::venue::Venue;

    use super::*;

    fn frame(tick: Tick, xs: [f64; 3]) -> Frame {
        let mut frame = Frame::of(&Venue::new(Settings::default()).unwrap());
        frame.tick = tick;
        for (id, (car, x)) in frame.cars.iter_mut().zip(xs).enumerate() {
            (car.you.car_id, car.you.pos, car.you.speed) = (id as CarId, Vec2::X * x, 30.0);
        }
        frame
    }

    #[test]
    fn it_leaves_a_lone_leader_for_a_duel_but_not_at_once() {
        let mut action = ActionCamera::default();
        assert_eq!(action.subject(&frame(0, [400.0, 200.0, 0.0])), Some(0));
        assert_eq!(action.subject(&frame(100, [400.0, 10.0, 0.0])), Some(0));
        assert_eq!(action.subject(&frame(250, [400.0, 10.0, 0.0])), Some(1));
    }
}
