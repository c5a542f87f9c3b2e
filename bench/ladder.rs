//! How the laser tag house teams stand against each other, against a team that never moves, and on the two sides.
//! Arguments pick rows by a word.

#[path = "../tests/tag/opponents.rs"]
mod opponents;

use botyard_core::tag::config::{Config, Objective};
use botyard_core::tag::house::Level::{House, Rookie, Veteran};
use botyard_core::tag::map::Map;

use self::opponents::{Player, play_match};

/// Of 10 rounds, on each map and from each side.
const MATCHES: u64 = 10;

fn name(player: Player) -> &'static str {
    match player {
        Player::House(level) => level.name(),
        Player::Still => "still",
        Player::FirstAttempt => "first attempt",
    }
}

fn main() {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let [rookie, house, veteran] = [Rookie, House, Veteran].map(Player::House);
    let pairs = [
        [veteran, Player::Still],
        [house, Player::Still],
        [veteran, house],
        [house, rookie],
        [Player::FirstAttempt, rookie],
        [veteran, Player::FirstAttempt],
    ];
    let mirrors = [[rookie; 2], [house; 2], [veteran; 2]];
    let mut by_slot = [0; 2];
    println!("Rounds won–lost of {}, on urban from slots 0 and 1, and then on industrial", 10 * MATCHES);
    for (objective, [one, other]) in
        Objective::ALL.into_iter().flat_map(|it| pairs.into_iter().chain(mirrors).map(move |pair| (it, pair)))
    {
        let title = format!("{}: {} against {}", objective.name(), name(one), name(other));
        if !words.is_empty() && !words.iter().any(|word| title.contains(word)) {
            continue;
        }
        let mut config = Config::default();
        config.objective = objective;
        let mut cells = Vec::new();
        for (map, slot) in Map::built_in().iter().flat_map(|map| [(map, 0), (map, 1)]) {
            let players = if slot == 0 { [one, other] } else { [other, one] };
            let matches =
                (0..MATCHES).map(|seed| play_match(config, map, players, seed + MATCHES * slot as u64));
            let wins = matches.fold([0; 2], |sum, wins| [sum[0] + wins[0], sum[1] + wins[1]]);
            if one == other {
                by_slot = [by_slot[0] + wins[0], by_slot[1] + wins[1]];
            }
            cells.push(format!("{:>3}–{:<3}", wins[slot], wins[1 - slot]));
        }
        println!("{title:<45} {}", cells.join("  "));
    }
    println!("House teams against themselves: slot 0 won {}, and slot 1 won {}", by_slot[0], by_slot[1]);
}
