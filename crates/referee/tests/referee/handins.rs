//! Whose each file is, and which is the bot, in the layouts that teachers download.

use std::io::{Cursor, Write};

use botyard_referee::handins::{Code, Handins, Language, Runner, pack};
use botyard_referee::marking::{Assignment, Marking, Marks};
use botyard_referee::schedule::{Runs, Schedule};
use botyard_referee::tournament::{Outcome, Placing};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::BuiltIn;

const PY: &str = "def on_state(state):\n    return {}\n";
const JS: &str = "function onState(state) { return {}; }\n";
const LAP: &str = "game = 'race'\n[[task]]\ntrack = 'oval'\npoints = 1\nfull_at = 30\nzero_at = 60\n";

pub fn zip<Content: AsRef<[u8]>>(files: &[(&str, Content)]) -> Vec<u8> {
    pack(files.iter().map(|(path, bytes)| (path.to_string(), bytes.as_ref().into())))
}

fn marking(assignment: &str, zip: Vec<u8>) -> Marking {
    let handins = Handins::of_file("class.zip", zip).unwrap();
    Marking::new(Assignment::read(assignment, "", &BuiltIn).unwrap(), handins, &BuiltIn, true)
}

/// Each student's name, id and status, as if every game had ended with full points.
fn rows(zip: Vec<u8>) -> Vec<String> {
    let marking = marking(LAP, zip);
    let outcomes =
        vec![Outcome::new(vec![Placing::played("", 1, "".into(), json!({"time": 1}))]); marking.games()];
    let marks = Marks::new(&marking, &outcomes);
    marks.rows.iter().map(|row| format!("{}|{}|{}", row.student.name, row.student.id, row.status)).collect()
}

fn codes(assignment: &str, zip: Vec<u8>) -> Vec<Code> {
    let marking = marking(assignment, zip);
    let code =
        |game| match marking.participants(game).into_iter().find(|it| it.name == "My bot").unwrap().runs {
            Runs::Code { code, .. } => code.clone(),
            _ => unreachable!(),
        };
    (0..marking.games()).map(code).collect()
}

fn text(code: &Code) -> String {
    String::from_utf8(code.files[&code.entry].to_vec()).unwrap()
}

fn only_bot<Content: AsRef<[u8]>>(files: &[(&str, Content)]) -> Code {
    codes(LAP, zip(&[("Red_1_assignsubmission_file/work.zip", zip(files))])).remove(0)
}

#[test]
fn moodle_is_read_with_folders_and_without_and_inside_any_wrapping() {
    let files = [
        ("Red Team_11_assignsubmission_file/a b.py", PY),
        ("Red Team_11_assignsubmission_onlinetext/onlinetext.html", "<p>"),
        ("Red Team_12_assignsubmission_file_/src/bot.js", JS),
        ("Grün_13_assignsubmission_file_x_1_2_bot.py", PY),
        ("__MACOSX/Grün_14_assignsubmission_file/._bot.py", PY),
    ];
    let expected = ["Grün|13|ok", "Red Team|11|ok", "Red Team|12|ok"];
    assert_eq!(rows(zip(&files)), expected);
    assert_eq!(rows(zip(&[("Downloads/all.ZIP", zip(&files))])), expected);
}

#[test]
fn canvas_is_read_with_late_and_repeated_uploads() {
    let newer = format!("import helper\n{PY}");
    let class = zip(&[
        ("red_7_100_bot.py", PY),
        ("red_7_205_bot-1.py", &newer),
        ("red_7_101_helper.py", "old"),
        ("red_7_206_helper-1.py", "new"),
        ("blue_8_110_first.py", PY),
        ("blue_LATE_8_300_second.js", JS),
    ]);
    let expected = [
        "blue|8|ok; late; took second.js, the last of 2 uploads",
        "red|7|ok; took bot-1.py, the last of 2 uploads",
    ];
    assert_eq!(rows(class.clone()), expected);
    let red = &codes(LAP, class)[1];
    assert_eq!((text(red), &red.files["helper.py"][..]), (newer, &b"new"[..]));
}

#[test]
fn a_student_cannot_label_a_file_as_a_classmates() {
    let own = [
        ("red_7_100_Blue_8_assignsubmission_file_bot.py", PY),
        ("Grey_9_assignsubmission_file/blue_8_1_bot.py", PY),
    ];
    assert_eq!(rows(zip(&own)), ["Grey|9|ok", "red|7|ok"]);
}

#[test]
fn plain_folders_files_and_zips_are_named_after_themselves() {
    let inner = zip(&[("deep/er/bot.py", PY)]);
    let files: [(&str, &[u8]); 7] = [
        ("week/j.red/bot.py", PY.as_ref()),
        ("week/team-1.py", PY.as_ref()),
        ("week/team-2.py", b"x = 1\ndef on_state(s): pass"),
        ("week/Team-2 (1).PY.txt", JS.as_ref()),
        ("week/blue.zip", &inner),
        ("week/essay.pdf", b"%PDF"),
        ("week/grades.csv", b"a,b"),
    ];
    let rows = rows(zip(&files));
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row.split('|').next().unwrap())),
        ["blue", "essay", "j.red", "team-1", "Team-2"]
    );
    assert!(rows[1].contains("failed: there is no bot in essay.pdf"), "{rows:?}");
    // A flat folder's files are not each other's.
    let flat = codes(LAP, zip(&[("a.py", format!("import b\n{PY}")), ("b.py", PY.into())]));
    assert_eq!(Vec::from_iter(flat.iter().map(|code| code.files.len())), [1, 1]);
}

#[test]
fn one_students_own_folder_is_one_hand_in() {
    let own = zip(&[("bot.py", format!("from helper import x\n{PY}")), ("helper.py", "x = 1".into())]);
    assert_eq!(rows(own), ["class||ok"]);
    assert_eq!(rows(zip(&[("mine/bot.py", PY), ("mine/notes.txt", "")])), ["mine||ok"]);
}

#[test]
fn each_kind_of_bot_is_found_whatever_its_name_and_encoding() {
    let utf16 = Vec::from_iter(format!("\u{feff}{PY}").encode_utf16().flat_map(u16::to_le_bytes));
    for (name, bytes) in [("-my bot.PY", PY.as_bytes()), ("bot.py.txt", &utf16), ("bot", PY.as_bytes())] {
        let code = only_bot(&[(name, bytes), ("plot.py", b"print(1)"), (".venv/x.py", PY.as_bytes())]);
        assert_eq!(
            (code.runner, text(&code), code.files.contains_key("plot.py")),
            (Runner::Handlers(Language::Python), PY.into(), true)
        );
    }
    let client = "import bot\nparser.add_argument('--server')";
    assert_eq!(only_bot(&[("client.py", client), ("bot.py", "import websockets")]).entry, "client.py");
    assert_eq!(
        only_bot(&[
            (
                "main.py",
                &*format!(
                    "import base
{PY}"
                )
            ),
            ("base.py", PY)
        ])
        .entry,
        "main.py"
    );
    assert_eq!(
        only_bot(&[("run", "#!/bin/sh\nexec python3 client.py \"$@\""), ("client.py", client)]).runner,
        Runner::Executable
    );
    assert_eq!(only_bot(&[("race.js", JS), ("tag.py", "def on_tick(t): pass")]).entry, "race.js");
    let download = format!(
        "// Made by the page\nfunction loadBot() {{\n// ---- The code from the page ----\n{JS}// ---- What connects it ----\n'--server'"
    );
    let code = only_bot(&[("bot.mjs", download)]);
    assert_eq!(
        (code.runner, text(&code).lines().nth(3)),
        (Runner::Handlers(Language::Js), JS.lines().next())
    );
}

#[test]
fn two_bots_are_ambiguous_unless_a_name_chooses() {
    let class = zip(&[("red/bot.py", PY), ("red/old.js", JS), ("blue/any.py", "on_state = print")]);
    assert_eq!(
        rows(class.clone()),
        [
            "blue||ok",
            "red||not marked: it is ambiguous which file is the bot: red/bot.py, red/old.js. A line such as file = \"bot.py\" can choose"
        ]
    );
    let chosen = codes(&format!("file = 'OLD.js'\n{LAP}"), class);
    assert_eq!(Vec::from_iter(chosen.iter().map(|it| &*it.entry)), ["any.py", "old.js"]);
    let both = format!("{LAP}[[task]]\nlesson = 'pd'\npoints = 1");
    let chosen = codes(&both, zip(&[("red/PD.py", PY), ("red/driver.js", JS)]));
    assert_eq!(Vec::from_iter(chosen.iter().map(|it| &*it.entry)), ["driver.js", "PD.py"]);
}

#[test]
fn exported_work_gives_each_task_its_own_code() {
    let work = |code: &str, best: Option<f64>| json!({"version": 1, "bots": [{"name": "B", "code": code}], "best": best});
    let code = json!({"own/race/python": work(PY, None), "lesson/pd": work(JS, Some(9.0)), "lesson/pd/python": work("tried", None)});
    let export = json!({"format": "botyard-work", "version": 2, "code": code}).to_string();
    let chosen =
        codes(&format!("{LAP}[[task]]\nlesson = 'pd'\npoints = 1"), zip(&[("red.botyard-work", export)]));
    assert_eq!(
        Vec::from_iter(chosen.iter().map(|it| format!("{} {}", it.entry, text(it)))),
        [format!("bot.py {PY}"), format!("bot.js {JS}")]
    );
    let released = include_str!("../../../../tests/fixtures/work-v1.botyard-work");
    assert_eq!(rows(zip(&[("red.botyard-work", released), ("blue.botyard-work", "{")]))[1], "red||ok");
}

#[test]
fn a_bad_zip_is_refused_and_spoils_only_its_own_student() {
    let mut link = ZipWriter::new(Cursor::new(Vec::new()));
    link.add_symlink("bot.py", "../blue/bot.py", SimpleFileOptions::default()).unwrap();
    let claiming = |size: u32| {
        let mut bytes = zip(&[("bot.py", PY)]);
        let entry = bytes.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
        (&mut bytes[entry + 24..]).write_all(&size.to_le_bytes()).unwrap();
        bytes
    };
    let cases = [
        (zip(&[("a/../../bot.py", PY)]), "names a path outside itself"),
        (zip(&[("/etc/bot.py", PY)]), "names a path outside itself"),
        (zip(&[(r"C:\bot.py", PY)]), "names a path outside itself"),
        (link.finish().unwrap().into_inner(), "holds a link, bot.py"),
        (claiming(501_000_000), "unpacks to more than"),
        (claiming(3), "larger than its declared"),
        (b"not a zip".to_vec(), "is no zip"),
    ];
    for (bad, cause) in cases {
        let refusal = Handins::of_file("class.zip", bad.clone()).err().unwrap();
        assert!(refusal.contains(cause), "{refusal}");
        let rows = rows(zip(&[("blue.py", PY.as_bytes()), ("red.zip", &bad)]));
        assert!(
            rows[0] == "blue||ok"
                && rows[1].starts_with("red||not marked: red.zip")
                && rows[1].contains(cause),
            "{rows:?}"
        );
    }
    let nested = (0..9).fold(zip(&[("bot.py", PY)]), |inner, _| zip(&[("z.zip", inner)]));
    assert!(rows(nested)[0].contains("is a zip inside more than 3 others"));
}

#[test]
fn a_file_that_only_speaks_of_the_bot_or_starts_it_never_takes_its_place() {
    let old = format!("'''See bot.py'''\nGAIN = 1  # as in bot.py\n{PY}");
    for (name, text) in [
        ("old.py", &*old),
        ("run.sh", "#!/bin/sh\nbotyard run bot.py"),
        ("tune.py", "import bot\nrun('--server')"),
    ] {
        let rows = rows(zip(&[("red/bot.py", PY), (&format!("red/{name}"), text), ("blue/bot.py", PY)]));
        assert!(rows[1].starts_with("red||not marked: it is ambiguous"), "{name}: {rows:?}");
    }
    assert_eq!(
        only_bot(&[("bot.py", PY), ("env/pyvenv.cfg", ""), ("env/bin/pip", "#!/bin/sh")]).entry,
        "bot.py"
    );
}

#[test]
fn the_asked_for_file_only_breaks_ties_and_the_latest_export_counts() {
    let export = |text: &str| {
        let work = json!({"version": 1, "bots": [{"name": "B", "code": text}]});
        json!({"format": "botyard-work", "version": 2, "code": {"own/race": work}}).to_string()
    };
    let files = [
        ("red/2026-01-09 (3).botyard-work", export("old")),
        ("red/2026-01-10.botyard-work", export(JS)),
        ("red/pd.py", PY.into()),
        ("blue/x.pdf", "".into()),
    ];
    let chosen = codes(&format!("file = 'bot.py'\n{LAP}[[task]]\nlesson = 'pd'\npoints = 1"), zip(&files));
    assert_eq!(Vec::from_iter(chosen.iter().map(text)), [JS, PY]);
}

#[test]
fn numbered_groups_stay_apart_and_unread_formats_need_the_teacher() {
    let files =
        [("Group (1)/a.py", PY), ("Group (2)/a.rar", ""), ("Readme Team.js", JS), ("Zoe\u{308}.py", PY)];
    let unread =
        "Group (2)||not marked: Group (2)/a.rar may hold a bot, but only zips and plain files are read";
    assert_eq!(rows(zip(&files)), ["Group (1)||ok", unread, "Readme Team||ok", "Zo\u{eb}||ok"]);
    assert_eq!(rows(zip(&[("bot.py", PY), ("report.pdf", "")])), ["class||ok"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_names_give_rows_of_one_line_and_files_that_stay_in_the_bots_folder(
        paths in prop::collection::btree_set(r"([aé<= \n(1)-]|_7_|_assignsubmission_file_?|LATE|\.py|\.){1,6}(/([bß(2)_]|\.py){1,4}){0,2}\.py", 1..5),
    ) {
        let class = zip(&Vec::from_iter(paths.iter().map(|path| (&**path, PY))));
        if let Ok(handins) = Handins::of_file("class.zip", class.clone()) {
            prop_assert!(handins.students.iter().all(|it| !it.name.is_empty() && !it.name.contains('\n')));
            for code in codes(LAP, class) {
                prop_assert_eq!(text(&code), PY);
                prop_assert!(code.files.keys().all(|path| !path.starts_with('/') && !path.split('/').any(|it| it == "..")));
            }
        }
    }
}
