//! Neither slot is favoured.

use std::f64::consts::PI;

use botyard_core::math::{Vec2, angle_of, wrap_angle};
use botyard_core::tag::contest::Contest;
use botyard_core::tag::house::HouseTeam;
use botyard_core::tag::map::{MIDDLE, all_cells, cell_of, centre_of};
use botyard_core::tag::round::{Command, Commands, Deploy};
use botyard_core::tag::sensors::Seen;
use botyard_core::tag::{Arena, TEAM_SIZE};
use proptest::prelude::*;

use crate::support::*;

fn mirrored(command: Command) -> Command {
    let deploy = command.deploy.map(|deploy| Deploy { at: 2.0 * MIDDLE - deploy.at, ..deploy });
    Command { aim: command.aim.map(|aim| aim + PI), deploy, ..command }
}

fn mirror(own: [Command; TEAM_SIZE]) -> Commands {
    std::array::from_fn(|id| if id < TEAM_SIZE { own[id] } else { mirrored(own[id - TEAM_SIZE]) })
}

#[track_caller]
fn assert_mirrored(contest: &Contest) {
    for (a, b) in contest.round().team(0).iter().zip(contest.round().team(1)) {
        assert!((a.pos() + b.pos()).abs_diff_eq(2.0 * MIDDLE, 1e-6), "{a:?} {b:?}");
        assert!(
            wrap_angle(a.yaw() + PI - b.yaw()).abs() < 1e-6
                && wrap_angle(a.turret_yaw() + PI - b.turret_yaw()).abs() < 1e-6
        );
        assert_eq!(a.health, b.health);
    }
}

#[test]
fn the_maps_are_point_symmetric_and_connected_with_hidden_spawns() {
    for arena in arenas() {
        let (map, mut contest) = (&arena.map, Contest::new(arena.clone()));
        assert!(all_cells().all(|cell| map.at(cell) == map.at(47 - cell)));
        let walks = botyard_core::tag::map::Distances::to(map.spawns()[0], map);
        assert!(all_cells().all(|cell| map.is_free(cell) == walks.from(cell).is_some()));
        assert_mirrored(&contest);
        assert!(contest.sensors(0).robots.iter().all(|robot| !robot.grid.contains(&Seen::Foe)));
    }
}

#[test]
fn a_team_that_is_mirrored_fights_to_a_draw_with_equal_damage() {
    for (arena, seed) in arenas().flat_map(|arena| (0..4).map(move |seed| (arena.clone(), seed))) {
        let mut arena = Arena::clone(&arena);
        arena.config.starting_money = 530;
        let (mut contest, mut house) = (Contest::new(arena.clone().into()), HouseTeam::new(seed));
        for team in 0..2 {
            HouseTeam::new(seed)
                .buy(team, 530)
                .into_iter()
                .for_each(|order| contest.buy(team, order).unwrap());
        }
        contest.start_round();
        let verdict = std::iter::repeat(()).find_map(|()| {
            let commands = mirror(house.play(&arena, &contest.sensors(0)));
            let verdict = contest.step(&commands);
            assert_mirrored(&contest);
            verdict
        });
        assert_eq!(verdict.unwrap().winner, None);
        assert!(contest.round().robots.iter().any(|robot| !robot.alive()));
    }
}

#[test]
fn over_200_varied_rounds_from_both_slots_each_slot_wins_its_share() {
    let mut wins = [0, 0];
    for (arena, seed) in arenas().flat_map(|arena| (0..100).map(move |seed| (arena.clone(), seed))) {
        let mut arena = Arena::clone(&arena);
        (arena.config.starting_money, arena.config.round_duration_ticks) = (seed as u32 % 6 * 100, 1200);
        for seeds in [[seed, seed + 1000], [seed + 1000, seed]] {
            let (mut contest, mut teams) = (Contest::new(arena.clone().into()), seeds.map(HouseTeam::new));
            for (slot, team) in teams.iter_mut().enumerate() {
                team.buy(slot, arena.config.starting_money)
                    .into_iter()
                    .for_each(|order| contest.buy(slot, order).unwrap());
            }
            let verdict = play_round(&mut contest, |sensors| teams[sensors.team].play(&arena, sensors));
            verdict.winner.into_iter().for_each(|slot| wins[slot] += 1);
        }
    }
    println!("rounds won by each slot: {wins:?}");
    let decided = wins[0] + wins[1];
    assert!(decided > 300 && (40..60).contains(&(100 * wins[0] / decided)), "{wins:?}");
}

fn command() -> impl Strategy<Value = Command> {
    let input = || prop_oneof![8 => -1.5..1.5, 3 => Just(1.0), 1 => prop::num::f64::ANY];
    (input(), input(), prop::option::of(-7.0..7.0), any::<bool>())
        .prop_map(|(drive, turn, aim, shoot)| Command { drive, turn, aim, shoot, deploy: None })
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Half of the time the robots all make for the middle, where they crowd each other.
    #[test]
    fn any_mirrored_script_stays_mirrored_and_no_body_enters_a_wall_or_another(
        arena in prop::sample::select(Vec::from_iter(arenas())),
        script in prop::collection::vec((prop::array::uniform5(command()), any::<bool>()), 40),
    ) {
        let mut contest = Contest::new(arena.clone());
        contest.start_round();
        for (mut commands, crowding) in script.into_iter().flat_map(|step| std::iter::repeat_n(step, 50)) {
            for (command, robot) in commands.iter_mut().zip(contest.round().team(0)).filter(|_| crowding) {
                (command.drive, command.turn) = (1.0, 5.0 * wrap_angle(angle_of(MIDDLE - robot.pos()) - robot.yaw()));
            }
            contest.step(&mirror(commands));
            assert_mirrored(&contest);
            let bodies = Vec::from_iter(contest.round().robots.iter().filter(|robot| robot.alive()).map(|robot| robot.pos()));
            for (index, &body) in bodies.iter().enumerate() {
                prop_assert!(bodies[..index].iter().all(|other| other.distance(body) > 0.8 - 1e-6));
                for corner in [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)].map(|way| cell_of(body + way * 0.4)) {
                    let nearest = body.clamp(centre_of(corner) - 0.5, centre_of(corner) + 0.5);
                    prop_assert!(arena.map.is_free(corner) || nearest.distance(body) > 0.4 - 1e-6);
                }
            }
        }
    }
}
