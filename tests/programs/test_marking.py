import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from classes import LAP, SHORT, code_in, driver, mark, rows, write_zip
from programs import ROOT, RUST_STARTER, finish, run, start

COURSE = ROOT / "examples/course"


@pytest.fixture(autouse=True)
def teachers_environment(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def test_honest_bots_of_each_kind_work_in_isolation_and_errors_have_their_lines(tmp_path):
    files = {
        "modules/bot.py": f"import numpy, helper\nopen('log.txt', 'w').write(open('data/speed').read())\n{driver(40)}",
        "modules/helper.py": "open(__file__ + '.log', 'w')",
        "modules/log.txt": "from the last run",
        "modules/data/speed": "40",
        "program/driver.py": (ROOT / "examples/driver.py").read_text(),
        "node/driver.mjs": (ROOT / "examples/driver.mjs").read_text(),
        "launcher/run": '#!/bin/sh\npython3 own.py "$@" &',
        "launcher/own.py": (ROOT / "examples/driver.py").read_text(),
        "native/bot": Path(RUST_STARTER).read_bytes(),
        "deep/bot.py": "import helper\ndef on_state(state):\n    helper.fail()",
        "deep/helper.py": "\n\ndef fail():\n    {}['key']",
        "thrown/my bot.js": "function onState(state) {\n  state.no.such;\n}",
        "syntax/bot.js": "function onState(state) {\n\n  return {a b};\n}",
    }
    _, marks = mark(tmp_path, LAP, files)
    statuses = {name: row["status"] for name, row in marks.items()}
    assert [name for name in marks if statuses[name] == "ok"] == ["launcher", "modules", "native", "node", "program"]
    assert statuses["deep"] == "failed: It stopped at line 4 of helper.py: KeyError: 'key'"
    assert statuses["thrown"].startswith("failed: It stopped at line 2 of my bot.js: TypeError")
    assert statuses["syntax"].startswith("failed: It stopped at line 3 of bot.js: SyntaxError")


def test_a_killed_run_goes_on_and_a_resubmission_is_marked_afresh(tmp_path):
    (tmp_path / "week.toml").write_text(LAP)
    files = {f"team {speed}.py": driver(speed) for speed in (20, 40, 45)}
    write_zip(tmp_path / "class.zip", files)
    killed = start(tmp_path, "mark", "week.toml", "class.zip", "--jobs", "1")
    next(line for line in killed.stdout if line.startswith("Played 1 of 3"))
    killed.kill()
    finish(killed)
    stored = len(list(tmp_path.glob("week-results/games/*/result.json")))
    output, before = mark(tmp_path, LAP, files)
    assert stored >= 1
    assert f"Games: 3, {3 - stored} to play." in output

    output, after = mark(tmp_path, LAP, files | {"team 20.py": driver(39)})
    assert "Games: 3, 1 to play." in output
    assert float(after["team 20"]["mark"]) > float(before["team 20"]["mark"]) + 2
    assert after["team 40"] == before["team 40"]
    # A student gets the same mark for their own file.
    (tmp_path / "mine.py").write_text(driver(40))
    assert f"{float(after['team 40']['mark']):.2f}  mine: ok" in run(tmp_path, "mark", "week.toml", "mine.py")[1]
    assert [path.name for path in tmp_path.glob("week-results/feedback/*")] == ["mine.html"]


@pytest.mark.parametrize("game", ["race", "tag"])
def test_each_lessons_solution_passes_when_it_is_judged_again(tmp_path, game):
    texts = {path.stem: path.read_text() for path in (ROOT / "www/static/lessons").glob("*.md")}
    lessons = [name for name, text in texts.items() if '"goal"' in text and f'"game": "{game}"' in text]
    work = {
        f"lesson/{name}": {"version": 1, "bots": [{"name": "B", "code": code_in(name, "Solution", "js")}]}
        for name in lessons
    }
    tasks = "".join(f'[[task]]\nlesson = "{name}"\npoints = 1\n' for name in lessons)
    export = json.dumps({"format": "botyard-work", "version": 2, "code": work})
    output, marks = mark(tmp_path, f'game = "{game}"\n{tasks}', {"red.botyard-work": export})
    assert marks["red"]["mark"] == str({"race": 12, "tag": 5}[game]), output


def test_a_lesson_switches_the_library_off_here_too(tmp_path):
    script = "function onState() { road.ahead(1); }"
    _, marks = mark(tmp_path, SHORT.replace("throttle", "rays"), {"a.py": driver(9), "b.js": script})
    assert ["This lesson switches the library off" in row["status"] for row in marks.values()] == [True, True]


def test_stored_results_of_version_1_count(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/marking-v1", tmp_path, dirs_exist_ok=True)
    expected = (tmp_path / "week-results/marks.csv").read_bytes()
    assert "0 to play" in run(tmp_path, "mark", "week.toml", "handins")[1]
    assert (tmp_path / "week-results/marks.csv").read_bytes() == expected
    assert "Red" in run(tmp_path, "season", "season.toml")[1]


def test_each_assignment_of_the_course_is_worth_ten_points(tmp_path):
    checked = [run(tmp_path, "mark", "--check", path)[1].splitlines()[0] for path in COURSE.glob("week*.toml")]
    assert [line.endswith("for 10 points.") for line in checked] == [True] * 12


def test_the_courses_league_is_not_won_by_blocking_and_adds_up(tmp_path):
    shutil.copytree(COURSE, tmp_path, dirs_exist_ok=True)
    league = (tmp_path / "league06.toml").read_text().replace("heats = 4", "heats = 2").replace("laps = 2", "laps = 1")
    (tmp_path / "league06.toml").write_text(league.replace("harbour", "oval"))
    follower = code_in("own-race", "Code", "js")
    crawler = follower.replace("const SPEED = 35", "const SPEED = 1.3")
    assert crawler != follower
    write_zip(tmp_path / "week06.zip", {"crawler.js": crawler, "follower.js": follower, "essay.pdf": ""})
    code, output = run(tmp_path, "tournament", "league06.toml")
    assert (code, "essay is not entered: there is no bot" in output) == (0, True), output
    assert rows(tmp_path / "league06-results/standings.csv", "name")["follower"]["wins"] == "2"

    assert "No results yet: league08.toml, league10.toml, league12.toml." in run(tmp_path, "season", "season.toml")[1]
    assert rows(tmp_path / "season-results/season.csv", "name")["follower"]["points"] == "100.0"
