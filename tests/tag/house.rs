//! The house team.

use std::collections::BTreeSet;

use botyard_core::tag::contest::{Contest, Phase};
use botyard_core::tag::house::HouseTeam;
use botyard_core::tag::round::Command;
use botyard_core::tag::shop::Item;

use crate::support::*;

#[test]
fn the_house_beats_an_agent_that_drives_straight_and_fires_and_uses_every_item() {
    for (arena, slot, seed) in
        arenas().flat_map(|arena| (0..6).map(move |n| (arena.clone(), n % 2, n as u64)))
    {
        let (mut contest, mut house) = (Contest::new(arena.clone()), HouseTeam::new(seed));
        let (mut held, mut deployed) = (BTreeSet::new(), BTreeSet::new());
        while contest.phase() == Phase::Buying {
            house
                .buy(slot, contest.tally().money[slot])
                .into_iter()
                .for_each(|order| contest.buy(slot, order).unwrap());
            play_round(&mut contest, |sensors| {
                if sensors.team != slot {
                    let charge =
                        |yaw| Command { drive: 1.0, aim: Some(yaw), shoot: true, ..Command::default() };
                    return sensors.robots.each_ref().map(|robot| charge(robot.yaw));
                }
                let commands = house.play(&arena, sensors);
                held.extend(sensors.robots.iter().filter_map(|robot| robot.item));
                deployed.extend(commands.iter().filter_map(|command| Some(command.deploy?.item)));
                commands
            });
        }
        assert!(
            contest.tally().round_wins[slot] >= 9,
            "{} from slot {slot}: {:?}",
            arena.map.id(),
            contest.tally()
        );
        assert_eq!(held, Item::ALL.into());
        assert_eq!(deployed, [Item::Decoy, Item::Smoke].into());
    }
}

#[test]
fn the_house_hunts_down_a_team_that_hides_at_its_spawn() {
    for arena in arenas() {
        let (mut contest, mut house) = (Contest::new(arena.clone()), HouseTeam::new(0));
        play_round(&mut contest, |sensors| {
            if sensors.team == 0 { house.play(&arena, sensors) } else { Default::default() }
        });
        assert!(contest.round().team(1).iter().all(|robot| !robot.alive()), "{}", arena.map.id());
    }
}
