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

/// The rounds that each slot wins, with the first player in `slot`.
fn wins(config: Config, map: &Map, [one, other]: [Player; 2], slot: usize) -> [u32; 2] {
    let players = if slot == 0 { [one, other] } else { [other, one] };
    let matches = (0..MATCHES).map(|seed| play_match(config, map, players, seed + MATCHES * slot as u64));
    matches.fold([0; 2], |sum, wins| [sum[0] + wins[0], sum[1] + wins[1]])
}

fn main() {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let ([rookie, house, veteran], still, first) =
        ([Rookie, House, Veteran].map(Player::House), Player::Still, Player::FirstAttempt);
    let pairs = [
        [veteran, still],
        [house, still],
        [veteran, house],
        [house, rookie],
        [first, rookie],
        [rookie; 2],
        [house; 2],
        [veteran; 2],
    ];
    let (maps, mut by_slot) = (Map::built_in(), [0; 2]);
    println!("Rounds won–lost of {}, on urban from slots 0 and 1, and then on industrial", 10 * MATCHES);
    for (objective, pair) in Objective::ALL.into_iter().flat_map(|it| pairs.map(|pair| (it, pair))) {
        let title = format!("{}: {} against {}", objective.name(), name(pair[0]), name(pair[1]));
        if !words.is_empty() && !words.iter().any(|word| title.contains(word)) {
            continue;
        }
        let mut config = Config::default();
        config.objective = objective;
        print!("{title:<45}");
        std::thread::scope(|scope| {
            let places = maps.iter().flat_map(|map| [(map, 0), (map, 1)]);
            let threads = Vec::from_iter(
                places.map(|(map, slot)| (slot, scope.spawn(move || wins(config, map, pair, slot)))),
            );
            for (slot, thread) in threads {
                let wins = thread.join().expect("a match does not panic");
                print!(" {:>3}–{:<3}", wins[slot], wins[1 - slot]);
                by_slot = [0, 1].map(|team| by_slot[team] + if pair[0] == pair[1] { wins[team] } else { 0 });
            }
        });
        println!();
    }
    println!("House teams against themselves: slot 0 won {}, and slot 1 won {}", by_slot[0], by_slot[1]);
}
