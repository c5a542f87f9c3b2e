//! The shortcuts that training takes give a venue's own race.

use botyard_core::link;
use botyard_core::math::uniform;
use botyard_core::race::car::{Controls, pursuit_curvature};
use botyard_core::race::event::Phase;
use botyard_core::race::track::circuits;
use botyard_core::race::venue::{BareRace, Race};
use botyard_core::replay::Saving;
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

#[test]
fn neither_a_step_nor_a_restart_allocates() {
    let file = json!({"car": "grip", "start": "random", "ranges": {"latency": 3}});
    let mut settings = with_venue_file(file, settings(with_obstacles(stadium(&[]), json!(10)), 2));
    let mut race = BareRace::new(&settings, 2);
    let counted = allocation_counter::measure(|| {
        for seed in 0..5 {
            settings.seed = seed;
            race.restart(&settings);
            (0..500).for_each(|_| race.step(|_| FULL_THROTTLE));
        }
    });
    assert_eq!(counted.count_total, 0);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_bare_race_is_a_venues_first_race(seed: u64, cars in 1..4_usize, is_varied: bool) {
        let file = match is_varied {
            true => json!({"seed": seed, "car": "grip", "start": "random", "ranges": {"mu": [1, 2], "latency": [1, 4]}}),
            false => json!({}),
        };
        let oval = with_obstacles(circuits::named("oval").unwrap().track(), json!(3 * usize::from(is_varied)));
        let settings = with_venue_file(file, settings(oval, cars));
        let mut bare = BareRace::new(&with_car(grip_car(), crate::support::settings(stadium(&[]), cars)), cars);
        (0..100).for_each(|_| bare.step(|car| Controls { steer: car as f64 / 9.0, ..FULL_THROTTLE }));
        bare.restart(&settings);

        let mut session = Session::new(settings);
        (0..cars).for_each(|_| _ = session.join("driver"));
        session.venue.start_race().unwrap();
        session.run_until(200, |it| it.venue.phase() == Phase::Racing);
        while session.venue.phase() == Phase::Racing {
            let controls = Vec::from_iter((0..cars as u32).map(|car| {
                let (you, draw) = (session.you(car), uniform([seed, car.into(), session.venue.tick() / 100, 0]));
                let (target, _) = session.venue.world().track().pose(you.s + 15.0, 16.0 * draw - 8.0);
                Controls::aiming_for(you.speed, 15.0 + 15.0 * draw, 0.5, pursuit_curvature(you.pos, you.heading, target))
            }));
            (0..).zip(&controls).for_each(|(car, &controls)| session.control(car, controls));
            session.run(1);
            bare.step(|car| controls[car]);
            prop_assert_eq!(link::encode(&bare.world().cars()), link::encode(&session.venue.world().cars()));
            let order = |race: &Race| Vec::from_iter(race.entrants().iter().map(|it| (it.car, it.finished())));
            prop_assert_eq!(order(bare.race()), order(session.venue.race().unwrap()));
        }
    }

    #[test]
    fn a_countdown_that_is_skipped_leads_to_the_same_race(practice in 0..64_u64, rate in 0.1..50.0_f64, has_grip: bool) {
        let [skipped, recorded] = [Saving::Nothing, Saving::Everything].map(|saving| {
            let file = json!({"car": if has_grip { "grip" } else { "kinematic" }, "sensors": {"v2v": {"rateHz": rate, "noise": {"pos": 0.2}}}});
            let mut settings = with_venue_file(file, settings(circuits::named("oval").unwrap().track(), 9));
            settings.setup.choose_house_cars("tortoise,comet,apex").unwrap();
            let mut session = Session::new(settings);
            session.run(practice);
            session.venue.recorder().saving = saving;
            session.venue.start_race().unwrap();
            session.venue.run_to_green_flag();
            session.run(400);
            link::encode(&session.venue.world().cars())
        });
        prop_assert_eq!(skipped, recorded);
    }
}
