//! One game of a tournament: seats, forfeits and replays.

use botyard_referee::tournament::{self, Pairing, Placing, Plan};

use crate::bots::{agent, driver};
use crate::support::{Bot, plan, play, verify};

const RACE: &str = "game = 'race'\ntracks = 'oval'\nlaps = 1";
const TAG: &str = "game = 'tag'\nrounds = 2\nround_ticks = 100";

/// Plays the entrants in the order of the file. Each is named for its fault.
fn run(plan: &Plan, bot: fn(&str) -> Box<dyn Bot>) -> (Vec<Placing>, Vec<u8>) {
    let mut game = plan.begin(&Pairing { place: 0, round: 0, entrants: (0..plan.entrants.len()).collect() });
    let is_program = |entrant: &&tournament::Entrant| matches!(entrant.bot, tournament::Bot::Program(_));
    let bots = plan.entrants.iter().map(|entrant| Some(entrant).filter(is_program).map(|it| bot(&it.name)));
    play(&mut *game, &mut Vec::from_iter(bots), plan.limits);
    (game.placings(), game.take_replay())
}

fn places(placings: &[Placing]) -> Vec<(usize, bool)> {
    placings.iter().map(|placing| (placing.place, placing.forfeit)).collect()
}

#[test]
fn a_driver_that_drops_out_forfeits_and_the_others_race_as_if_it_had_never_come() {
    let race = |fault| run(&plan(RACE, &["Rocket", "impatient", fault]), driver);
    let (alone, _) = race("absent");
    assert_eq!(alone[2].summary, "It did not connect within 30 s");
    for (fault, reason) in [
        ("exits at once", "quit before"),
        ("wrong greeting", "must be hello"),
        ("crashes on welcome", "dropped its connection (tick 1)"),
        ("crashes", "dropped its connection (tick 201)"),
        ("hangs", "no answer within 5 s (tick 201)"),
        ("no echo", "no answer within 5 s (tick 1)"),
        ("thinks long", "over 250 ms a tick"),
    ] {
        let (placings, replay) = race(fault);
        assert_eq!(places(&placings), [(1, false), (2, false), (3, true)], "{fault}");
        assert!(placings[2].summary.contains(reason), "{fault}: {}", placings[2].summary);
        assert_eq!(placings[1], alone[1], "{fault}");
        assert!(verify(&replay) > 1000);
    }
}

#[test]
fn equal_best_laps_share_a_place_in_a_sprint() {
    let sprint = plan(
        "game = 'race'\ntracks = 'oval'\nlaps = 3\nmode = 'sprint'",
        &["no throttle", "only practises", "Apex"],
    );
    assert_eq!(places(&run(&sprint, driver).0), [(2, false), (2, false), (1, false)]);
}

#[test]
fn a_driver_may_leave_once_it_has_finished() {
    let (placings, _) = run(&plan(RACE, &["crashes on own lap", "only turns left"]), driver);
    assert_eq!(places(&placings), [(1, false), (2, false)]);
}

#[test]
fn only_the_first_control_for_a_tick_counts_and_seats_go_by_the_file() {
    let [sound, fickle] =
        ["sound", "changes its mind"].map(|name| run(&plan(RACE, &[name, "behind"]), driver).0);
    assert_eq!(fickle[0].figures, sound[0].figures);
    assert_eq!((&*fickle[0].name, fickle[0].place), ("changes its mind", 1));
}

#[test]
fn a_game_that_nobody_comes_to_still_has_a_replay() {
    for (top, bot, last) in [(RACE, driver as fn(&str) -> _, 1), (TAG, agent, 2)] {
        let (placings, replay) = run(&plan(top, &["absent", "mute"]), bot);
        assert_eq!(places(&placings), [(last, true); 2]);
        verify(&replay);
    }
}

#[test]
fn an_agent_that_drops_out_loses_that_match_from_either_side() {
    for fault in ["absent", "crashes on welcome", "crashes", "hangs"] {
        for (names, expected) in
            [([fault, "never buys"], [(2, true), (1, false)]), (["House", fault], [(1, false), (2, true)])]
        {
            let (placings, replay) = run(&plan(TAG, &names), agent);
            assert_eq!(places(&placings), expected, "{names:?}");
            assert_eq!(verify(&replay), if matches!(fault, "crashes" | "hangs") { 50 } else { 0 });
        }
    }
}

#[test]
fn a_match_goes_by_its_score_and_is_the_same_each_time() {
    let (drawn, replay) = run(&plan(TAG, &["sound", "never buys"]), agent);
    assert_eq!((places(&drawn), &*drawn[0].summary, verify(&replay)), (vec![(1, false); 2], "Drew 2–2", 200));
    let won = || run(&plan("game = 'tag'\nrounds = 1\nround_ticks = 1500", &["House", "idle"]), agent);
    let (placings, replay) = won();
    assert_eq!([&placings[0].summary, &placings[1].summary], ["Won 2–0", "Lost 0–2"]);
    assert_eq!(places(&placings), [(1, false), (2, false)]);
    assert!(replay == won().1);
}
