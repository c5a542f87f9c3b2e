//! The Swiss system: each round pairs entrants that stand near each other and have not met.

use std::collections::BTreeSet;

/// With more, the search for a round without a rematch could take long.
pub const MAX_ROUNDS: usize = 20;

/// Enough rounds to find one winner, or those asked for. Up to half the field, a round without a rematch always exists.
pub fn rounds(entrants: usize, asked: Option<usize>) -> usize {
    asked.unwrap_or(entrants.next_power_of_two().ilog2() as usize).min(entrants.div_ceil(2))
}

/// `met` has each pair with its lower entrant first. In an odd field, the last that has not yet sat out does so.
pub fn pair(ranked: &[usize], met: &BTreeSet<[usize; 2]>, round: usize) -> Vec<[usize; 2]> {
    let has_played_all = |entrant: &usize| met.iter().filter(|pair| pair.contains(entrant)).count() == round;
    let without = |resting: Option<&usize>| {
        let mut waiting = Vec::from_iter(ranked.iter().copied().filter(|it| Some(it) != resting));
        search(&mut waiting, met).then(|| waiting.chunks(2).map(|pair| [pair[0], pair[1]]).collect())
    };
    let paired = match ranked.len() % 2 {
        0 => without(None),
        _ => ranked.iter().rev().filter(|it| has_played_all(it)).find_map(|resting| without(Some(resting))),
    };
    paired.expect("the rounds are few enough")
}

/// Reorders the entrants so that neighbours have not met, as little as it can. On failure the order is unchanged.
fn search(waiting: &mut [usize], met: &BTreeSet<[usize; 2]>) -> bool {
    let Some(&first) = waiting.first() else { return true };
    for index in 1..waiting.len() {
        if !met.contains(&[first.min(waiting[index]), first.max(waiting[index])]) {
            waiting[1..=index].rotate_right(1);
            if search(&mut waiting[2..], met) {
                return true;
            }
            waiting[1..=index].rotate_left(1);
        }
    }
    false
}
