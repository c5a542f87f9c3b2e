//! The tournament file.

use botyard_referee::tournament::{Bot, Program};

use crate::support::read;

const CLEAN: &str = r#"game = "race"
tracks = ["oval"]
heat_size = 4

[[entrant]]
name = "Red team"
command = "python3 'my driver.py' --fast"
folder = "bots"

[[entrant]]
house = "rocket"
"#;

#[test]
fn a_file_is_read_as_people_type_it() {
    let clean = read(CLEAN).unwrap();
    let words = ["python3", "my driver.py", "--fast"].map(String::from).into();
    assert_eq!(clean.entrants[0].bot, Bot::Program(Program { words, folder: "bots".into() }));
    assert_eq!((&*clean.entrants[1].name, &clean.entrants[1].bot), ("Rocket", &Bot::House(1)));
    for (from, to) in [
        ("\n", "\r\n\r\n"),
        ("game = \"race\"", "# Friday\nVersion = 1\nGame = \"RACE\""),
        ("tracks = [\"oval\"]", "track = \"Oval\""),
        ("heat_size = 4", "heatSize = \"4\""),
        ("heat_size", "heat-size"),
        ("[[entrant]]\nname", "[[Entrants]]\nName"),
        ("\"Red team\"", "' Red team '"),
        ("\"python3 'my driver.py' --fast\"", "[\"python3\", \"my driver.py\", \"--fast\"]"),
    ] {
        let typed = read(&CLEAN.replace(from, to)).unwrap();
        assert_eq!((&typed.entrants, &typed.schedule), (&clean.entrants, &clean.schedule), "{to}");
    }
}

#[test]
fn a_command_keeps_its_backslashes_and_hashes() {
    let plan = read(&CLEAN.replace("\"python3 'my driver.py' --fast\"", r#"'py "red team\driver.py" #f00'"#))
        .unwrap();
    assert!(
        matches!(&plan.entrants[0].bot, Bot::Program(it) if it.words == ["py", r"red team\driver.py", "#f00"])
    );
}

#[test]
fn each_mistake_is_told_with_its_line() {
    for (from, to, line, words) in [
        ("game", "Friday cup\ngame", 1, "key = value"),
        ("game", "version = 2\ngame", 1, "newer Botyard"),
        ("game = \"race\"", "", 1, "game = "),
        ("\"race\"", "\"chess\"", 1, r#""race" or "tag""#),
        ("\"race\"", "\"tag\"", 2, "no key \"tracks\""),
        ("\"oval\"", "\n\"oval\",\n\"moon\"", 4, "no such track"),
        ("[\"oval\"]", "[]", 2, "1 to 100 entries"),
        ("[\"oval\"]", "'oval, harbour'", 2, "a list is written"),
        ("[[entrant]]", "[entrant]\n[entrant]", 6, "[[entrant]]"),
        ("= 4", "= 1", 3, "from 2 to 32"),
        ("= 4", "= 5\nvenue = 'small.json'", 3, "from 2 to 4"),
        ("= 4", "= 4\nlaps = 2.5", 4, "whole number"),
        ("= 4", "= 4\nlapz = 2", 4, "no key \"lapz\""),
        ("= 4", "= 4\nHeat_Size = 3", 4, "twice"),
        ("= 4", "= 4\ntimeout = 5", 4, "milliseconds"),
        ("\"Red team\"", "“Red team”", 6, "straight quotes"),
        ("\"Red team\"", "7", 6, "must be text"),
        ("\"Red team\"", "\"--help\"", 6, "an option"),
        ("\"Red team\"", "\"a\\nb\"", 6, "one line"),
        ("\"Red team\"", "\"ROCKET\"", 10, "named \"Rocket\" too"),
        ("name = \"Red team\"\n", "", 5, "needs a name"),
        ("python3", "missing", 7, "no such program"),
        ("python3", "cd red && python3", 7, "no shell"),
        ("python3", "C:\\Users\\python", 7, "single quotes"),
        ("py'", "py", 7, "not closed"),
        ("\"bots\"", "\"elsewhere\"", 8, "no such folder"),
        ("\"rocket\"", "\"snail\"", 11, r#""tortoise" or "rocket" or "apex""#),
        ("\"rocket\"", "\"rocket\"\ncommand = 'x'", 11, "either"),
        ("\"rocket\"", "\"rocket\"\nlaps = 2", 12, "above the first [[entrant]]"),
        ("[[entrant]]\nhouse = \"rocket\"", "", 5, "two entrants"),
    ] {
        let mistake = read(&CLEAN.replacen(from, to, 1)).err().unwrap();
        assert!(mistake.line == line && mistake.what.contains(words), "{to}: {mistake}");
    }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let entrants = |count| {
        String::from_iter((0..count).map(|n| format!("[[entrant]]\nname = 'n{n}'\nhouse = 'house'\n")))
    };
    for (file, words) in [
        (format!("game = 'tag'\n{}", entrants(257)), "256 entrants"),
        (format!("game = 'tag'\nmeetings = 1000\n{}", entrants(256)), "100000 games"),
        (format!("game = {}", "[".repeat(100_000)), "recurs"),
    ] {
        let mistake = read(&file).err().unwrap();
        assert!(mistake.what.contains(words), "{mistake}");
    }
}
