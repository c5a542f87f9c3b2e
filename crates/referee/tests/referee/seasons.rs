//! Tournaments added up.

use std::collections::BTreeMap;

use botyard_core::race::track::Track;
use botyard_core::tag::map::Map;
use botyard_referee::season::Season;
use botyard_referee::tournament::{Files, Outcome, Placing, Program, Standings};
use serde_json::{Value, json};

use crate::support::plan;

/// The `standings.json` of each folder.
struct Results(BTreeMap<&'static str, String>);

impl Files for Results {
    fn text(&self, path: &str) -> Result<String, String> {
        let found = self.0.get(path.trim_end_matches("/standings.json")).cloned();
        found.or((path == "later.toml").then(String::new)).ok_or(format!("{path} is missing"))
    }
    fn check_folder(&self, folder: &str) -> Result<(), String> {
        self.text(folder).map(drop)
    }
    fn track(&self, _: &str) -> Result<Track, String> {
        unreachable!()
    }
    fn map(&self, _: &str) -> Result<Map, String> {
        unreachable!()
    }
    fn check_program(&self, _: &Program) -> Result<(), String> {
        unreachable!()
    }
}

/// Each entrant always beats those that are listed after it.
fn week(top: &str, names: &[&str]) -> String {
    let plan = plan(top, names);
    let outcome = |entrants: &Vec<usize>| {
        let place = |own: usize| 1 + entrants.iter().filter(|&&other| other < own).count();
        let placing =
            |&own: &usize| Placing::played(names[own], place(own), "".into(), json!({"bestLap": 30 + own}));
        Outcome::new(entrants.iter().map(placing).collect())
    };
    Standings::new(&plan, &Vec::from_iter(plan.schedule.iter().map(|it| outcome(&it.pairing.entrants))))
        .to_json()
}

fn season(file: &str, weeks: [String; 2]) -> Result<Season, String> {
    let results = Results(["one-results", "two"].into_iter().zip(weeks).collect());
    Season::read(&format!("tournaments = ['one.toml', 'two', 'later.toml']\n{file}"), "", &results)
        .map_err(|it| it.to_string())
}

fn table(season: &Season) -> Vec<String> {
    season
        .rows
        .iter()
        .map(|row| format!("{} {} {} {:?}", row.rank, row.name, row.points, row.weeks))
        .collect()
}

#[test]
fn students_join_miss_a_week_and_change_their_names() {
    let weeks = || {
        [
            week("game = 'race'", &["red_team", "blue", "grey"]),
            week("game = 'tag'", &["new", "Team Red", "blue_v2"]),
        ]
    };
    let whole = season("[[student]]\nname = 'Blue'\nalso = 'Blue v2'", weeks()).unwrap();
    let expected = [
        "1 Team Red 150 [Some(100.0), Some(50.0)]",
        "2 new 100 [None, Some(100.0)]",
        "3 Blue 50 [Some(50.0), Some(0.0)]",
        "4 grey 0 [Some(0.0), None]",
    ];
    assert_eq!(
        (table(&whole), whole.unplayed),
        (expected.map(String::from).into(), vec!["later.toml".into()])
    );
    assert_eq!(
        Vec::from_iter(season("best = 1", weeks()).unwrap().rows.iter().map(|row| row.rank)),
        [1, 1, 3, 4, 4]
    );
    assert!(
        season("[[student]]\nname = 'blue'\nalso = 'grey'", weeks())
            .err()
            .unwrap()
            .contains("two entrants that are both blue")
    );
}

#[test]
fn an_id_follows_a_student_and_tells_namesakes_apart() {
    let with_ids = |names: &[&str], ids: Value| {
        let mut json: Value = serde_json::from_str(&week("game = 'race'", names)).unwrap();
        json["ids"] = ids;
        json.to_string()
    };
    let weeks = [
        with_ids(&["red", "blue"], json!({"red": "1", "blue": "2"})),
        with_ids(&["pink", "blue"], json!({"pink": "1", "blue": "3"})),
    ];
    let table = table(&season("", weeks).unwrap());
    assert_eq!((table.len(), &*table[0]), (3, "1 pink 200 [Some(100.0), Some(100.0)]"));
}

#[test]
fn ratings_go_on_from_the_last_tournament_also_after_a_sprint() {
    let first = week("game = 'race'\nmode = 'sprint'\nheat_size = 2", &["a", "b", "c", "d"]);
    let alone: Value = serde_json::from_str(&first).unwrap();
    let rows = season("", [first, week("game = 'race'", &["b", "c"])]).unwrap().rows;
    let rating = |name| (rows.iter().find(|row| row.name == name).unwrap().rating * 100.0).round() / 100.0;
    let before = |index: usize| alone["standings"][index]["rating"].as_f64().unwrap();
    assert_eq!([rating("a"), rating("d")], [before(0), before(3)]);
    assert!(rating("b") > before(1) && rating("c") < before(2));
}
