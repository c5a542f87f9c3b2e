//! A round of laser tag with every item in it, up to the first death, so that all ten grids count.

use std::hint::black_box;
use std::sync::Arc;

use botyard_core::tag::config::Config;
use botyard_core::tag::contest::Contest;
use botyard_core::tag::house::HouseTeam;
use botyard_core::tag::map::Map;
use botyard_core::tag::round::{Commands, Robot};
use botyard_core::tag::shop::Item;
use botyard_core::tag::{Arena, robots_of};

use crate::Workload;

pub fn ticks_with_grids() -> Workload {
    let mut config = Config::default();
    config.starting_money = Item::ALL.map(Item::cost).iter().sum();
    let arena = Arc::new(Arena { config, map: Map::built_in().remove(0) });
    let (mut start, mut teams) = (Contest::new(arena.clone()), [1, 2].map(HouseTeam::new));
    for (team, house) in teams.iter_mut().enumerate() {
        for order in house.buy(team, config.starting_money) {
            start.buy(team, order).expect("the house orders only what it can have");
        }
    }
    start.start_round();

    let (mut played, mut ticks) = (start.clone(), Vec::new());
    while played.round().robots.iter().all(Robot::alive) {
        let mut commands = Commands::default();
        for (team, house) in teams.iter_mut().enumerate() {
            commands[robots_of(team)].copy_from_slice(&house.play(&arena, &played.sensors(team)));
        }
        played.step(&commands);
        ticks.push(commands);
    }
    Box::new(move || {
        let mut contest = start.clone();
        for commands in &ticks {
            black_box(&contest.sensors(0));
            black_box(&contest.sensors(1));
            contest.step(commands);
        }
        assert_eq!(contest.round(), played.round(), "the same round is played");
        ticks.len()
    })
}
