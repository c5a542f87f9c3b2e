//! Who meets whom, and from where.

use std::collections::BTreeSet;

use botyard_referee::tournament::Plan;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::plan;

fn field(top: &str, entrants: usize) -> Plan {
    plan(top, &Vec::from_iter((0..entrants).map(|n| format!("bot {n}"))))
}

/// The seat of each of an entrant's games in one place.
fn seats(plan: &Plan, entrant: usize, place: usize) -> Vec<usize> {
    let games = plan.schedule.iter().map(|it| &it.pairing).filter(|it| it.place == place);
    let mut seats =
        Vec::from_iter(games.filter_map(|it| it.entrants.iter().position(|&other| other == entrant)));
    seats.sort();
    seats
}

fn ids(plan: &Plan) -> BTreeSet<String> {
    plan.schedule.iter().map(|scheduled| scheduled.id.clone()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_driver_starts_once_from_each_row(entrants in 2..40_usize, size in 2..12_usize) {
        let plan = field(&format!("game = 'race'\ntracks = ['oval', 'oval']\nheat_size = {size}"), entrants);
        let sizes = BTreeSet::from_iter(plan.schedule.iter().map(|it| it.pairing.entrants.len()));
        let (&least, &most) = (sizes.first().unwrap(), sizes.last().unwrap());
        prop_assert!(least >= 2 && most - least <= 1 && most <= size.max(3));
        for (entrant, place) in (0..entrants).flat_map(|entrant| [(entrant, 0), (entrant, 1)]) {
            let seats = seats(&plan, entrant, place);
            prop_assert_eq!(seats.len(), most);
            // In a heat that is one short, the cars behind the gap move up.
            prop_assert!(seats.iter().enumerate().all(|(row, &seat)| (0..=most - least).contains(&(row - seat))));
        }
        prop_assert_eq!(ids(&plan).len(), plan.schedule.len());
    }

    #[test]
    fn each_pair_of_agents_meets_from_both_sides_on_each_map(entrants in 2..14_usize, meetings in 1..3_usize) {
        let plan = field(&format!("game = 'tag'\nmaps = ['urban', 'industrial']\nmeetings = {meetings}"), entrants);
        let distinct = BTreeSet::from_iter(plan.schedule.iter().map(|it| (it.pairing.place, &it.pairing.entrants)));
        prop_assert_eq!(distinct.len(), 2 * entrants * (entrants - 1));
        prop_assert!(distinct.iter().all(|(_, sides)| sides[0] != sides[1]));
        prop_assert_eq!(ids(&plan).len(), meetings * distinct.len());
    }
}

#[test]
fn a_class_of_thirty_meets_nearly_everyone_and_few_heats_still_span_the_grid() {
    let plan = field("game = 'race'\ntracks = ['oval', 'harbour']", 30);
    let heats = plan.schedule.iter().map(|it| &it.pairing.entrants);
    let pairs = heats.flat_map(|heat| heat.iter().flat_map(move |a| heat.iter().map(move |b| (a, b))));
    assert!(BTreeSet::from_iter(pairs.filter(|(a, b)| a < b)).len() > 400);

    let two = field("game = 'race'\nheats = 2", 8);
    assert!((0..8).all(|entrant| matches!(seats(&two, entrant, 0)[..], [front, back] if back - front == 4)));
}

#[test]
fn with_enough_heats_everyone_meets_everyone_on_one_track() {
    for (entrants, size) in [(30, 8), (6, 2)] {
        let plan = field(&format!("game = 'race'\nheat_size = {size}\nheats = 48"), entrants);
        let meet =
            |a, b| plan.schedule.iter().any(|it| [a, b].iter().all(|one| it.pairing.entrants.contains(one)));
        assert!((0..entrants).all(|a| (0..a).all(|b| meet(a, b))));
    }
}

#[test]
fn a_stored_result_serves_only_the_same_game() {
    let before = ids(&plan("game = 'tag'", &["a", "b", "c"]));
    let kept = |top, names: &[&str]| ids(&plan(top, names)).intersection(&before).count();
    assert_eq!(kept("game = 'tag'\ntimeout = 9000\ntitle = 'New'", &["d", "c", "b", "a"]), 6);
    assert_eq!(kept("game = 'tag'", &["a", "b", "x"]), 2);
    let on = |tracks| ids(&field(&format!("game = 'race'\ntracks = {tracks}"), 12));
    assert!(on("'harbour'").is_subset(&on("['oval', 'harbour']")));
    assert_eq!(kept("game = 'tag'\nrounds = 3", &["a", "b", "c"]), 0);
    assert!(
        ids(&plan("game = 'race'", &["a", "b"]))
            .is_disjoint(&ids(&plan("game = 'race'\nlaps = 2", &["a", "b"])))
    );
}
