//! Moving, shooting, items and money.

use botyard_core::math::{Vec2, angle_of, wrap_angle};
use botyard_core::tag::round::{Command, Verdict, WinReason};
use botyard_core::tag::sensors::Seen;
use botyard_core::tag::shop::{Item, Order};

use crate::support::*;

/// Turns a robot to face a point, and then drives it straight on.
fn drive(duel: &mut Duel, robot: usize, toward: Vec2, ticks: u32) {
    for _ in 0..80 {
        let error = wrap_angle(angle_of(toward - duel.pos(robot)) - duel.0.round().robots[robot].yaw());
        duel.run(1, &[(robot, Command { turn: error * 24.0, ..Command::default() })]);
    }
    duel.run(ticks, &[(robot, Command { drive: 9.0, ..Command::default() })]);
}

#[test]
fn a_tick_turns_slews_and_then_moves_along_the_new_yaw() {
    let mut duel = Duel::with(&[]);
    let before = duel.0.round().robots[9].clone();
    duel.run(1, &[(9, Command { drive: -0.5, turn: 7.0, aim: Some(-3.0), ..Command::default() })]);
    let after = &duel.0.round().robots[9];
    assert!((after.yaw() - before.yaw() - 2.5 / 60.0).abs() < 1e-12);
    assert!((wrap_angle(after.turret_yaw() - before.turret_yaw()) - 4.0 / 60.0).abs() < 1e-12);
    let moved = botyard_core::math::unit_vector(after.yaw()) * -2.0 / 60.0;
    assert!(after.pos().abs_diff_eq(before.pos() + moved, 1e-12));
}

#[test]
fn both_kinds_of_wall_and_living_robots_stop_a_body_and_it_slides() {
    let mut duel = Duel::with(&[]);
    for (robot, stop) in [(0, 27.7), (1, 22.6), (2, 22.6)] {
        let opposite = duel.pos(9 - robot);
        drive(&mut duel, robot, opposite, 150);
        assert!(
            (duel.pos(robot).x - stop).abs() < 1e-3 && duel.pos(9 - robot) == opposite,
            "{}",
            duel.pos(robot)
        );
    }
    drive(&mut duel, 9, Vec2::new(36.5, 0.5), 180);
    assert!(duel.pos(9).abs_diff_eq(Vec2::new(28.5 + 12.0 * 0.5_f64.sqrt(), 1.4), 1e-6), "{}", duel.pos(9));
}

#[test]
fn shots_pass_thin_walls_but_not_solid_ones_and_come_every_90_ticks() {
    let mut duel = Duel::with(&[]);
    duel.fire(90, &[0, 1, 2]);
    assert_eq!(duel.health()[7..], [65, 100, 65]);
    duel.fire(1, &[0]);
    assert_eq!((duel.health()[9], duel.0.round().robots[0].cooldown), (30, 89));
}

#[test]
fn two_robots_can_kill_each_other_and_each_kill_pays_once() {
    let mut duel = Duel::with(&[]);
    let helper = (3, duel.aim_at(3, duel.pos(5)));
    duel.run(30, &[helper]);
    duel.fire(91, &[4, 5]);
    duel.run(89, &[]);
    duel.fire(200, &[3, 4, 5]);
    assert_eq!((duel.health()[4], duel.health()[5], duel.0.tally().money), (0, 0, [1010, 1010]));
}

#[test]
fn laser_track_widens_the_carriers_shots_alone() {
    for (wide_by, healths) in [(0.45, [65, 65]), (0.55, [100, 65]), (0.95, [100, 65]), (1.05, [100, 100])] {
        let mut duel = Duel::with(&[(0, Item::LaserTrack)]);
        let aims = [0, 9].map(|robot| (robot, duel.aim_at(robot, duel.pos(9 - robot) + Vec2::Y * wide_by)));
        duel.run(5, &aims);
        duel.fire(1, &[0, 9]);
        assert_eq!([duel.health()[0], duel.health()[9]], healths, "{wide_by}");
    }
}

#[test]
fn at_time_survivors_count_first_and_then_health() {
    let outcome = |volleys: &[&[usize]]| {
        let mut duel = Duel::with(&[]);
        volleys.iter().for_each(|robots| _ = duel.fire(90, robots));
        let Verdict { winner, ground } = duel.run(1000, &[]).unwrap();
        assert_eq!(duel.0.round().tick, 1000);
        (winner, ground, duel.0.tally().score(), duel.0.tally().money)
    };
    // Team 0 loses 140 health and team 1 only 100, but that is a whole robot.
    assert_eq!(
        outcome(&[&[0, 5, 6], &[0, 5, 6], &[0]]),
        (Some(0), WinReason::Survivors, [2, 0], [1110, 1025])
    );
    assert_eq!(outcome(&[&[0, 5, 6]]), (Some(1), WinReason::Health, [0, 2], [1025, 1100]));
    assert_eq!(outcome(&[&[0, 5]]), (None, WinReason::Health, [1, 1], [1025, 1025]));
}

#[test]
fn a_wipe_out_ends_the_round_and_two_at_once_are_a_draw() {
    for (shooters, winner) in [(0..5, Some(0)), (0..10, None)] {
        let mut duel = Duel::with(&[]);
        drive(&mut duel, 1, Vec2::new(18.5, 47.0), 30);
        let aims = [1, 8].map(|robot| (robot, duel.aim_at(robot, duel.pos(9 - robot))));
        duel.run(30, &aims);
        assert_eq!(
            duel.fire(181, &Vec::from_iter(shooters)),
            Some(Verdict { winner, ground: WinReason::WipeOut })
        );
    }
}

#[test]
fn a_bad_order_is_free_and_items_last_one_round() {
    let mut duel = Duel::with(&[(0, Item::Smoke)]);
    duel.run(1000, &[]);
    let mut buy = |robot, item| duel.0.buy(0, Order { robot, item }).is_ok();
    let orders = [(5, Item::Decoy), (1, Item::Invisibility), (1, Item::Decoy), (2, Item::LaserTrack)];
    assert_eq!(orders.map(|(robot, item)| buy(robot, item)), [false, true, false, true]);
    duel.0.start_round();
    let held = duel.0.sensors(0).robots.map(|robot| robot.item);
    assert_eq!(
        (held, duel.0.tally().money[0]),
        ([None, Some(Item::Invisibility), Some(Item::LaserTrack), None, None], 595)
    );
}

#[test]
fn a_decoy_stops_one_enemy_shot_and_pays_nothing() {
    let mut duel = Duel::with(&[(3, Item::Decoy)]);
    for (item, x, z) in [(Item::Smoke, 21.5, 8.5), (Item::Decoy, 23.5, 20.5), (Item::Decoy, -1e300, f64::NAN)]
    {
        duel.deploy(3, item, x, z);
    }
    duel.deploy(3, Item::Decoy, 21.5, 8.5);
    assert_eq!([duel.reads(0, 21, 8), duel.reads(9, 21, 8)], [Seen::Friend, Seen::Foe]);
    duel.fire(1, &[0, 9]);
    assert_eq!((duel.health()[0], duel.health()[9], duel.reads(9, 21, 8)), (100, 65, Seen::Empty));
    assert_eq!(duel.0.tally().money, [950, 1000]);
}

#[test]
fn a_step_of_a_round_allocates_nothing() {
    let mut duel = Duel::with(&[]);
    let orders = Vec::from_iter(
        (0..10).map(|id| (id, Command { drive: 0.1, turn: 1.0, shoot: true, ..Command::default() })),
    );
    assert_eq!(allocation_counter::measure(|| _ = duel.run(500, &orders)).count_total, 0);
    assert!(duel.health().contains(&0));
}
