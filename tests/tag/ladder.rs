//! The house teams against each other and against other teams. `make bench-ladder` plays many more rounds.

use botyard_core::tag::config::{Config, Objective};
use botyard_core::tag::house::Level::{House, Rookie, Veteran};
use botyard_core::tag::map::Map;

use crate::opponents::{Player, play_match};

/// The rounds that the first wins and loses, of 20: five on each map from each side.
fn record(objective: Objective, [one, other]: [Player; 2]) -> [u32; 2] {
    let mut config = Config::default();
    (config.objective, config.rounds_per_match) = (objective, 5);
    let from_both_sides = |map: &Map| {
        let ([won, lost], [lost_too, won_too]) =
            (play_match(config, map, [one, other], 0), play_match(config, map, [other, one], 1));
        [won + won_too, lost + lost_too]
    };
    Map::built_in().iter().map(from_both_sides).fold([0, 0], |sum, it| [sum[0] + it[0], sum[1] + it[1]])
}

#[track_caller]
fn assert_wins(objective: Objective, players: [Player; 2], least: u32) {
    let [won, lost] = record(objective, players);
    assert!(won >= least, "{objective:?}, {players:?}: won {won} and lost {lost}");
}

#[test]
fn with_zones_a_team_that_never_moves_loses() {
    assert_wins(Objective::Zones, [Player::House(Veteran), Player::Still], 18);
    assert_wins(Objective::Zones, [Player::House(House), Player::Still], 14);
}

#[test]
fn without_zones_the_veteran_beats_a_team_that_never_moves_and_the_house_does_not() {
    assert_wins(Objective::Elimination, [Player::House(Veteran), Player::Still], 11);
    assert_wins(Objective::Elimination, [Player::Still, Player::House(House)], 11);
}

#[test]
fn each_house_team_beats_the_one_below_it() {
    for objective in Objective::ALL {
        assert_wins(objective, [Veteran, House].map(Player::House), 14);
        assert_wins(objective, [House, Rookie].map(Player::House), 14);
    }
}

#[test]
fn the_rookie_loses_to_a_first_attempt() {
    assert_wins(Objective::Elimination, [Player::FirstAttempt, Player::House(Rookie)], 11);
}
