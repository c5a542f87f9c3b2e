//! Assignments, their games with bots in memory, and the marks.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use botyard_referee::handins::Handins;
use botyard_referee::marking::{Assignment, Marking, Marks};
use botyard_referee::schedule::{BotTrace, Runs, Schedule};
use botyard_referee::tournament::Outcome;
use botyard_referee::turn_clock::BotEvent;
use serde_json::Value;

use crate::bots::{agent, driver, driver_at};
use crate::handins::zip;
use crate::support::{Bot, BuiltIn, play, verify};

const OVAL: &str =
    "title = 'Week <1>'\ngame = 'race'\n[[task]]\ntrack = 'oval'\npoints = 10\nfull_at = 30\nzero_at = 60\n";

/// Each student's code is one handler, and a comment that tells the test which bot it stands for.
fn marking(assignment: &str, students: &[(&str, &str)], isolated: bool) -> Marking {
    let code = |bot| format!("def on_state(s): pass\ndef on_tick(t): pass\nbot = '{bot}'");
    let handins = Handins::of_file(
        "class.zip",
        zip(&Vec::from_iter(students.iter().map(|(path, bot)| (*path, code(bot))))),
    );
    Marking::new(Assignment::read(assignment, "", &BuiltIn).unwrap(), handins.unwrap(), &BuiltIn, isolated)
}

/// All the files of the results, as text where they are that.
fn results(marking: &Marking, bot: impl Fn(&str) -> Box<dyn Bot>, output: &str) -> BTreeMap<String, String> {
    let (mut files, mut outcomes) = (BTreeMap::new(), Vec::<Outcome>::new());
    for number in 0..marking.games() {
        let mut bots = Vec::from_iter(marking.participants(number).iter().map(|it| {
            let Runs::Code { code, .. } = it.runs else { return None };
            Some(bot(String::from_utf8_lossy(&code.files[&code.entry]).split('\'').nth(1).unwrap()))
        }));
        let mut game = marking.start(number);
        play(&mut *game, &mut bots, marking.limits());
        let trace = || BotTrace { output: output.into(), failed_with: Some("exit code 1".into()) };
        let (outcome, stored) = marking.conclude(
            number,
            &mut *game,
            bots.iter().map(|it| it.as_ref().map(|_| trace())).collect(),
        );
        assert!(verify(&stored[0].1) > 0);
        outcomes.push(outcome);
        files.extend(stored);
    }
    let reports = Marks::new(marking, &outcomes).files(&|path| files.get(path).cloned());
    files
        .into_iter()
        .chain(reports)
        .map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).replace('\u{feff}', "")))
        .collect()
}

fn by_speed(bot: &str) -> Box<dyn Bot> {
    bot.parse().map_or_else(|_| driver(bot), |speed| driver_at("", speed))
}

#[test]
fn points_fall_evenly_with_the_time_and_not_finishing_scores_nothing() {
    let students = [
        ("fast.py", "50"),
        ("middle.py", "22"),
        ("slow.py", "5"),
        ("stuck.py", "never steers"),
        ("x.py", "crashes"),
    ];
    let traceback = "hello\nTraceback (most recent call last):\n  File \"x.py\", line 2, in f\n    g()\n  File \"/lib/x.py\", line 9\n    h()\nOddity: 1 < 2\n";
    let files = results(&marking(OVAL, &students, true), by_speed, traceback);
    let rows = Vec::from_iter(files["marks.csv"].lines());
    let time: f64 = files["feedback/middle.html"].split("Finished in ").nth(1).unwrap()[..5].parse().unwrap();
    let points = ((60.0 - time) / 3.0 * 100.0).round() / 100.0;
    assert!((1.0..9.0).contains(&points));
    assert_eq!(
        rows[..3],
        [
            "student,id,mark,status,task 1: 1 lap of oval",
            "fast,,10,ok,10",
            &format!("middle,,{points},ok,{points}")
        ]
    );
    assert!(
        rows[3].starts_with("slow,,0,no points: Did not finish: after 60 s it had come 29"),
        "{}",
        rows[3]
    );
    assert_eq!(rows[5], "x,,0,failed: It stopped at line 2 of x.py: Oddity: 1 < 2,0");
    assert!(files["feedback/x.html"].contains("def on_tick(t): pass</pre>"));
    assert!(files["feedback/stuck.html"].contains("It hit the wall"));
    assert!(
        files["feedback/middle.html"].contains("at 22 m/s")
            && !files["feedback/middle.html"].contains("fast")
    );
}

#[test]
fn names_stay_text_and_each_platform_gets_its_own_sheet() {
    let students = [("=1+<b>_4_assignsubmission_file/bot.py", "50"), ("red_LATE_9_1_other.py", "50")];
    let files = results(&marking(OVAL, &students, true), by_speed, "");
    assert_eq!(
        files["moodle.csv"],
        "Identifier,Full name,Grade,Last modified (grade)\nParticipant 4,'=1+<b>,10,\n"
    );
    assert_eq!(
        files["canvas.csv"],
        "Student,ID,SIS User ID,SIS Login ID,Section,Week <1>\nPoints Possible,,,,,10\nred,9,,,,10\n"
    );
    let identical = files["overview.html"]
        .split("Identical hand-ins")
        .nth(1)
        .unwrap()
        .split("</section>")
        .next()
        .unwrap();
    assert!(identical.contains(
        r#"<a href="feedback/1-b-4.html"><bdi>=1+&lt;b&gt;</bdi></a>, <a href="feedback/red-9.html">"#
    ));
}

#[test]
fn a_games_id_changes_with_the_code_the_task_and_the_isolation_alone() {
    let id = |assignment: &str, path, bot, isolated| {
        marking(assignment, &[(path, bot)], isolated).game_id(0).to_owned()
    };
    let usual = id(OVAL, "a/bot.py", "1", true);
    let rescored = OVAL.replace("points = 10\nfull_at = 30", "points = 3\nfull_at = 40\nname = 'New'");
    assert_eq!(id(&rescored, "b/bot.py", "1", true), usual);
    assert_ne!(id(OVAL, "a/bot.py", "2", true), usual);
    assert_ne!(id(OVAL, "a/bot.py", "1", false), usual);
    for more in [
        "laps = 2",
        "car = 'grip'",
        "rules = { stallSpeed = 5 }",
        "sensors = { raycast = { anglesDeg = [0], range = 9 } }",
        "start = 'random'",
        "ranges = { latency = [1, 3] }",
    ] {
        assert_ne!(
            id(&format!("{OVAL}{more}"), "a/bot.py", "1", true)[usual.len() - 16..],
            usual[usual.len() - 16..],
            "{more}"
        );
    }
}

#[test]
fn a_lesson_is_judged_again_and_hides_what_it_hides_in_the_page() {
    struct Spy(Box<dyn Bot>, Rc<RefCell<String>>);
    impl Bot for Spy {
        fn start(&mut self) -> Vec<BotEvent> {
            self.0.start()
        }
        fn receive(&mut self, message: &Value) -> Result<Vec<String>, ()> {
            *self.1.borrow_mut() += &message.to_string();
            Ok(Vec::from_iter(
                message["you"]
                    .is_object()
                    .then(|| format!(r#"{{"type":"control","tick":{},"throttle":1}}"#, message["tick"])),
            ))
        }
    }
    let lesson = |name| {
        marking(
            &format!("game = 'race'\n[[task]]\nlesson = '{name}'\npoints = 5"),
            &[("a.py", "15"), ("b.py", "reversed")],
            true,
        )
    };
    let marks = &results(
        &lesson("pursuit"),
        |bot| if bot == "15" { driver_at("", 28.0) } else { driver(bot) },
        "",
    )["marks.csv"];
    assert!(marks.contains("\na,,5,ok,5\nb,,0,") && marks.contains("no points: Missed: "), "{marks}");

    let heard = Rc::new(RefCell::new(String::new()));
    results(&lesson("rays"), |_| Box::new(Spy(driver(""), heard.clone())), "");
    assert_eq!(
        ["\"rays\"", "\"pos\"", "\"centerline\""].map(|field| heard.borrow().contains(field)),
        [true, false, false]
    );
}

#[test]
fn a_match_against_the_house_gives_points_for_rounds() {
    let task = "game = 'tag'\n[[task]]\nrounds = 3\nround_ticks = 30\npoints = 8";
    let files = results(&marking(task, &[("a.py", "")], true), agent, "");
    // Three drawn rounds are 1.5 of the 2 that win the match.
    assert!(files["marks.csv"].ends_with("\na,,6,ok,6\n"), "{}", files["marks.csv"]);
}

#[test]
fn a_match_may_be_for_zones_and_against_another_house_team() {
    let task = "game = 'tag'\n[[task]]\nrounds = 1\nround_ticks = 600\npoints = 8\nhouse = 'Veteran'\n";
    let for_zones = format!("{task}objective = 'zones'");
    // A team that stands still draws, unless there are zones to lose.
    for (task, row) in [(task, "\na,,4,ok,4\n"), (&for_zones, "\na,,0,no points: Lost 0–2,0\n")] {
        let files = results(&marking(task, &[("a.py", "")], true), agent, "");
        assert!(files["marks.csv"].ends_with(row), "{}", files["marks.csv"]);
    }
    let described = Assignment::read(&for_zones, "", &BuiltIn).unwrap().describe_tasks().remove(0);
    assert!(described.starts_with("1 round for zones against the veteran on urban"), "{described}");
}

#[test]
fn times_may_be_multiples_of_the_ideal_and_mistakes_have_their_lines() {
    let read = |task: &str| {
        Assignment::read(&format!("game = 'race'\n[[task]]\ntrack = 'oval'\n{task}"), "", &BuiltIn)
    };
    let scoring = |times: &str| {
        read(&format!("Points = '2,5'\nlaps = 2\ncar = 'grip'\n{times}")).unwrap().describe_tasks().remove(0)
    };
    let expected = "2 laps of oval, grip car, 2.5 points. Full points up to 62.92 s, falling to none at 90 s. The ideal flying lap is 20.97 s.";
    assert_eq!(
        [scoring("full_at = '1.5x'\nzero_at = 90"), scoring("FULL-AT = '1,5 × ideal'\nzero_at = '90 s'")],
        [expected; 2]
    );
    for (task, mistake) in [
        ("full_at = 30\nzero_at = 60", "line 2: this task needs points"),
        ("points = 1\nfull_at = 1.2\nzero_at = 60", r#"line 5: full_at must be seconds"#),
        ("points = 1\nfull_at = 60\nzero_at = 60", "line 6: zero_at must be later"),
        ("points = 1\nfull = 60", r#"line 5: there is no key "full""#),
        ("points = 1\nlesson = 'pd'", r#"line 3: there is no key "track""#),
        ("lesson = 'pack'", "line 4: lesson pack: it has no"),
        ("lesson = 'p-against-pd'", "it has no goal"),
        ("lesson = 'aiming'", r#"it is for game = "tag""#),
        ("sensors = { raycast = { range = 5 } }", "line 4: sensors.raycast: missing field"),
        ("start = { speed = 99 }", "line 4: start.speed must be from 0 to 60"),
        ("ranges = { mu = [0.5, 1] }", "line 4: ranges.mu needs the car with grip"),
    ] {
        let found = read(task).err().unwrap().to_string();
        assert!(found.contains(mistake), "{found}");
    }
}
