//! What the debugger says of a shot.

use botyard_core::math::Vec2;
use botyard_core::tag::RobotId;
use botyard_core::tag::round::Command;
use botyard_core::tag::shop::Item;

use crate::support::*;

/// Turns the turret to a point for `ticks`, and fires.
fn told(duel: &mut Duel, robot: RobotId, point: Vec2, ticks: u32) -> String {
    let aim = duel.aim_at(robot, point);
    duel.run(ticks, &[(robot, aim)]);
    duel.run(1, &[(robot, Command { shoot: true, ..aim })]);
    duel.0.round().shot_outcome(duel.0.arena(), robot, aim.aim).unwrap().to_string()
}

#[test]
fn a_shot_says_what_it_hit() {
    let mut duel = Duel::with(&[(5, Item::Decoy)]);
    assert_eq!(duel.0.round().shot_outcome(duel.0.arena(), 0, None), None);
    let foe = duel.pos(9);
    let outcomes = [0; 4].map(|_| told(&mut duel, 0, foe, 90));
    let expected = [
        "Hit robot 9, which has 65",
        "Hit robot 9, which has 30",
        "Hit robot 9, and took it out",
        "Missed: robot 9 was already out",
    ];
    assert!(outcomes.iter().zip(expected).all(|(told, start)| told.starts_with(start)), "{outcomes:?}");
    duel.deploy(5, Item::Decoy, 22.5, 32.5);
    assert_eq!(told(&mut duel, 4, Vec2::new(22.5, 32.5), 0), "Hit a decoy");
}

#[test]
fn a_miss_says_why() {
    let duel = Duel::with(&[]);
    // South is on the right of a robot that looks east.
    for (robot, point, ticks, why) in [
        (1, duel.pos(8), 0, "the solid wall at (23, 14) is in front of robot 8"),
        (0, duel.pos(9) + Vec2::Y * 0.8, 20, "it passed 0.80 cells right of robot 9, and a hit needs 0.5"),
        (0, duel.pos(9) - Vec2::Y * 0.8, 20, "it passed 0.80 cells left of robot 9, and a hit needs 0.5"),
        (0, duel.pos(0) - Vec2::Y, 0, "it fired while its turret was 86.2° short of its aim"),
        (0, duel.pos(0) - Vec2::X, 60, "no foe was in that direction"),
    ] {
        assert_eq!(told(&mut Duel(duel.0.clone()), robot, point, ticks), format!("Missed: {why}"));
    }
    let corner = duel.pos(8) + Vec2::new(-0.45, -0.45);
    assert!(told(&mut Duel(duel.0.clone()), 3, corner, 30).ends_with("the foe was not in the middle"));

    let mut arena = (**duel.0.arena()).clone();
    arena.config.laser_range = 5;
    let mut short = Duel(botyard_core::tag::contest::Contest::new(arena.into()));
    short.0.start_round();
    assert_eq!(
        told(&mut short, 0, duel.pos(9), 60),
        "Missed: robot 9 is 10.0 cells away, and a laser reaches 5"
    );
}
