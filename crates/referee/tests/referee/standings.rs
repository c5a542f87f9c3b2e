//! Points, ratings, and the three files of standings.

use botyard_referee::tournament::{Outcome, Placing, Plan, Standings};
use serde_json::{Value, json};

use crate::support::plan;

/// Each game goes by the order of the file. The last `forfeiting` entrants forfeit.
fn outcomes(plan: &Plan, forfeiting: usize) -> Vec<Outcome> {
    let forfeits = |entrant: usize| entrant >= plan.entrants.len() - forfeiting;
    let outcome = |entrants: &Vec<usize>| {
        let placing = |&entrant: &usize| {
            let place = 1 + entrants.iter().filter(|&&other| other < entrant && !forfeits(other)).count();
            match (&plan.entrants[entrant].name, forfeits(entrant)) {
                (name, true) => Placing::forfeited(name, place, "It <b>crashed</b>".into()),
                (name, false) => Placing::played(name, place, "Done".into(), json!({"laps": 1})),
            }
        };
        Outcome::new(entrants.iter().map(placing).collect())
    };
    plan.schedule.iter().map(|scheduled| outcome(&scheduled.pairing.entrants)).collect()
}

#[test]
fn a_game_gives_the_share_of_rivals_beaten_and_a_forfeit_nothing() {
    let plan = plan("game = 'race'", &["a", "b", "c", "d", "e"]);
    let outcomes = outcomes(&plan, 2);
    let rows = Standings::new(&plan, &outcomes).rows;
    let table = Vec::from_iter(rows.iter().map(|it| (it.rank, it.points, it.games, it.wins, it.forfeits)));
    assert_eq!(
        table,
        [(1, 5.0, 5, 5, 0), (2, 3.75, 5, 0, 0), (3, 2.5, 5, 0, 0), (4, 0.0, 5, 0, 5), (4, 0.0, 5, 0, 5)]
    );
    assert!(rows[0].rating > 30.0 && rows.is_sorted_by(|a, b| a.rating >= b.rating) && rows[4].rating < 20.0);
    assert!(rows.iter().all(|row| row.uncertainty < 8.3));
}

#[test]
fn a_draw_is_half_a_point_and_moves_no_rating() {
    let plan = plan("game = 'tag'", &["a", "b"]);
    let drawn = [["a", "b"], ["b", "a"]]
        .map(|names| Outcome::new(names.map(|it| Placing::played(it, 1, "".into(), json!({}))).into()));
    for row in Standings::new(&plan, &drawn).rows {
        assert_eq!((row.rank, row.points, row.wins, row.rating), (1, 1.0, 0, 25.0));
    }
}

#[test]
fn names_stay_text_in_each_file() {
    let plan = plan("game = 'tag'\ntitle = '</title><script>'", &["=1+1", "<img src=x>\"", "../../up"]);
    let outcomes = outcomes(&plan, 1);
    let standings = Standings::new(&plan, &outcomes);
    assert!(standings.to_csv().contains("\n1,'=1+1,4.00,4,4,0,"));
    let html = standings.to_html();
    assert!(
        ["<script", "<img", "<b>crashed", "href=\"..", "/../up-"].iter().all(|markup| !html.contains(markup))
    );
    assert!(html.contains("&lt;img src=x&gt;&quot;"));
    let json: Value = serde_json::from_str(&standings.to_json()).unwrap();
    assert_eq!(json["standings"][1]["name"], "<img src=x>\"");
    assert!(plan.schedule.iter().all(|it| it.id.chars().all(|c| c.is_alphanumeric() || c == '-')));
}

#[test]
fn a_stored_outcome_is_refused_if_it_is_newer_damaged_or_of_another_game() {
    let plan = plan("game = 'tag'", &["a", "b"]);
    let (outcome, field) = (&outcomes(&plan, 1)[0], plan.field(&plan.schedule[0].pairing));
    let stored = outcome.to_json();
    assert_eq!(Outcome::from_json(&stored, &field).as_ref(), Ok(outcome));
    for (from, to, words) in
        [("\"version\": 1", "\"version\": 2", "newer"), ("]", "", "damaged"), ("\"a\"", "\"z\"", "another")]
    {
        assert!(Outcome::from_json(&stored.replace(from, to), &field).unwrap_err().contains(words));
    }
}

#[test]
fn a_sprint_ranks_by_time_across_its_heats() {
    let plan =
        plan("game = 'race'\nmode = 'sprint'\nheat_size = 2\nheats = 1", &["a", "b", "c", "d", "e", "f"]);
    // Each heat's loser is quicker than the next heat's winner. In the last, neither sets a time.
    let outcomes =
        Vec::from_iter(plan.schedule.iter().zip([Some(30.0), Some(45.0), None]).map(|(game, best)| {
            let placing = |(seat, &entrant): (usize, &usize)| {
                let figures = json!({"bestLap": best.map(|best| best + seat as f64)});
                Placing::played(&plan.entrants[entrant].name, 1 + seat, String::new(), figures)
            };
            Outcome::new(game.pairing.entrants.iter().enumerate().map(placing).collect())
        }));
    let rows = Standings::new(&plan, &outcomes).rows;
    let seated = outcomes.iter().flat_map(|outcome| &outcome.placings);
    let points = seated.map(|placing| rows.iter().find(|row| row.name == placing.name).unwrap().points);
    assert_eq!(Vec::from_iter(points), [1.0, 0.8, 0.6, 0.4, 0.1, 0.1]);
}

fn played_out(top: &str, entrants: usize) -> (Plan, Vec<Outcome>) {
    let names = Vec::from_iter((0..entrants).map(|n| n.to_string()));
    let mut plan = plan(top, &Vec::from_iter(names.iter().map(String::as_str)));
    while plan.extend(&outcomes(&plan, 0)) {}
    let outcomes = outcomes(&plan, 0);
    (plan, outcomes)
}

#[test]
fn a_swiss_system_ranks_sixty_teams_in_360_matches() {
    let (plan, outcomes) = played_out("game = 'tag'\npairing = 'Swiss'", 60);
    let order = Vec::from_iter(
        Standings::new(&plan, &outcomes).rows.iter().map(|row| row.name.parse::<usize>().unwrap()),
    );
    let misplaced: usize = order.iter().enumerate().map(|(rank, strength)| rank.abs_diff(*strength)).sum();
    assert_eq!((plan.schedule.len(), order[0], order[59]), (360, 0, 59));
    // By chance, a team would be 20 places off on average.
    assert!(misplaced < 60 * 8, "{order:?}");
}

#[test]
fn in_a_swiss_system_no_pair_meets_twice_and_nobody_sits_out_twice() {
    for entrants in 2..=23 {
        let (plan, outcomes) = played_out("game = 'tag'\npairing = 'swiss'\nswiss_rounds = 20", entrants);
        let sides =
            std::collections::BTreeSet::from_iter(plan.schedule.iter().map(|game| &game.pairing.entrants));
        let games = 2 * entrants.div_ceil(2);
        assert_eq!([sides.len(), plan.games_in_all()], [plan.schedule.len(); 2]);
        assert!((0..entrants).all(|it| sides.iter().filter(|pair| pair.contains(&it)).count() >= games - 2));
        let rows = Standings::new(&plan, &outcomes).rows;
        assert_eq!((rows[0].points, rows.iter().all(|row| row.games == games)), (games as f64, true));
    }
}
