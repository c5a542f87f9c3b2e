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
