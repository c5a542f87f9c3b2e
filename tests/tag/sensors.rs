//! The grids.

use botyard_core::tag::config::Config;
use botyard_core::tag::contest::Contest;
use botyard_core::tag::map::{Cell, Map, all_cells, centre_of};
use botyard_core::tag::sensors::Seen;
use botyard_core::tag::shop::Item;
use botyard_core::tag::{Arena, team_of};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn a_grid_is_a_disc_that_shows_the_first_wall_of_either_kind() {
    let mut duel = Duel::with(&[]);
    assert_eq!(
        [18, 28, 38, 39].map(|x| duel.reads(0, x, 8)),
        [Seen::Friend, Seen::Foe, Seen::Empty, Seen::Unknown]
    );
    assert_eq!([(6, 24), (5, 24)].map(|(x, z)| duel.reads(0, x, z)), [Seen::Empty, Seen::Unknown]);
    assert_eq!([0, -1].map(|z| duel.reads(0, 18, z)), [Seen::Obstacle, Seen::Unknown]);
    for (robot, z) in [(1, 14), (2, 20)] {
        assert_eq!(
            [22, 23, 28].map(|x| duel.reads(robot, x, z)),
            [Seen::Empty, Seen::Obstacle, Seen::Unknown]
        );
    }
    // Row 0 is north, and column 0 is west.
    assert_eq!(duel.0.sensors(0).robots[0].grid[26 * 41 + 20], Seen::Friend);
}

#[test]
fn the_dead_see_nothing_and_are_not_seen() {
    let mut duel = Duel::with(&[]);
    duel.fire(181, &[0]);
    assert_eq!(duel.reads(0, 28, 8), Seen::Empty);
    assert!(duel.0.sensors(1).robots[4].grid.iter().all(|&seen| seen == Seen::Unknown));
}

#[test]
fn smoke_blinds_both_teams_for_600_ticks_and_passes_shots() {
    let mut duel = Duel::with(&[(0, Item::Smoke)]);
    duel.deploy(0, Item::Smoke, 28.5, 8.5);
    assert_eq!(
        [24, 25, 26, 28].map(|x| duel.reads(0, x, 8)),
        [Seen::Empty, Seen::Smoke, Seen::Unknown, Seen::Unknown]
    );
    assert_eq!([28, 27, 26].map(|x| duel.reads(9, x, 8)), [Seen::Friend, Seen::Smoke, Seen::Unknown]);
    duel.fire(1, &[0]);
    duel.run(598, &[]);
    assert_eq!((duel.health()[9], duel.reads(0, 28, 8)), (65, Seen::Unknown));
    duel.run(1, &[]);
    assert_eq!(duel.reads(0, 28, 8), Seen::Foe);
}

#[test]
fn invisibility_hides_from_foes_alone_for_900_ticks() {
    let mut duel = Duel::with(&[(0, Item::Invisibility)]);
    duel.fire(1, &[9]);
    duel.run(848, &[]);
    assert_eq!(
        (duel.health()[0], duel.reads(9, 18, 8), duel.reads(1, 18, 8)),
        (65, Seen::Empty, Seen::Friend)
    );
    duel.run(1, &[]);
    assert_eq!((duel.reads(9, 18, 8), duel.0.sensors(0).robots[0].item), (Seen::Foe, None));
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The laser's line is worked out apart from the grid's, so each checks the other.
    #[test]
    fn sight_is_symmetric_and_agrees_with_a_laser(walls in prop::collection::vec((19..28_usize, 1..47_usize), 0..45)) {
        let mut rows = Vec::from_iter(RANGE.lines().skip(3).map(|row| row.replace(':', "#").into_bytes()));
        walls.into_iter().for_each(|(x, z)| rows[z][x] = b'#');
        let map = Map::from_text("random", &String::from_utf8(rows.join(&b'\n')).unwrap()).unwrap();
        let mut duel = Duel(Contest::new(Arena { config: Config::default(), map: map.clone() }.into()));
        let spawns = map.spawns();
        for (a, b) in (0..10).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let mut sees = |robot, cell: Cell| duel.reads(robot, cell.x, cell.y) != Seen::Unknown;
            prop_assert_eq!(sees(a, spawns[b]), sees(b, spawns[a]));
        }
        for (id, &here) in spawns.iter().enumerate() {
            let robot = &duel.0.sensors(team_of(id)).robots[id % 5];
            for cell in all_cells().filter(|&cell| map.is_free(cell) && (1..=400).contains(&cell.distance_squared(here))) {
                let (direction, distance) = (centre_of(cell) - centre_of(here)).normalize_and_length();
                prop_assert_eq!(robot.reads(cell) != Seen::Unknown, map.laser_reach(centre_of(here), direction) > distance);
            }
        }
    }
}
