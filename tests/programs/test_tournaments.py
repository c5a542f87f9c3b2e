import csv
import json
import shutil
import signal
import subprocess
import time

import pytest
from programs import ROOT, RUST_STARTER, faulty, finish, run, start

RACE = 'game = "race"\ntracks = "oval"\nlaps = 1\n'


def write(folder, top, **commands):
    entrants = (f"[[entrant]]\nname = '{name}'\ncommand = {json.dumps(words)}\n" for name, words in commands.items())
    (folder / "cup.toml").write_text(top + "[[entrant]]\nhouse = 'rocket'\n" + "".join(entrants))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_bad_entrants_forfeit_alone_and_leave_nothing_running(tmp_path):
    unstartable = tmp_path / "unstartable"
    unstartable.write_text("#!/no/such/interpreter\n")
    unstartable.chmod(0o755)
    bad = {fault: faulty(fault) for fault in ("flood", "crash", "hang")}
    write(tmp_path, RACE + "heats = 1\n", starter=[RUST_STARTER], unstartable=["./unstartable"], **bad)
    code, output = run(tmp_path, "tournament", "cup.toml")
    assert code == 0, output

    results = tmp_path / "cup-results"
    standings = json.loads((results / "standings.json").read_text())
    table = {row["name"]: (row["rank"], row["forfeits"]) for row in standings["standings"]}
    assert [table[name] for name in ("crash", "hang", "unstartable")] == [(4, 1)] * 3
    assert {table[name] for name in ("Rocket", "starter", "flood")} == {(1, 0), (2, 0), (3, 0)}
    assert "crash forfeits game 1: It dropped its connection (tick 200), and ended with exit code 1." in output
    assert "It last printed: RuntimeError: the wheels came off \\u{1b}[2J" in output
    logs = {path.stem.split("-")[1]: path.read_text() for path in results.glob("games/*/*.log")}
    assert "the wheels came off" in logs["crash"]
    assert 64_000 < len(logs["flood"]) < 66_000
    assert [is_running(pid) for pid in logs["hang"].split()] == [False, False]
    assert run(results, "replay", "verify", standings["games"][0]["replay"])[1].startswith("Verified")


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_tournament_goes_on_to_the_same_standings(tmp_path, how):
    write(tmp_path, RACE + "heats = 5\n", first=[RUST_STARTER], second=[RUST_STARTER])
    whole = start(tmp_path, "tournament", "cup.toml", "--output", "whole")
    stopped = start(tmp_path, "tournament", "cup.toml", "--jobs", "1")
    next(line for line in stopped.stdout if line.startswith("Played 2 of 5"))
    stopped.send_signal(how)
    assert finish(stopped)[0] != 0
    stored = {path: path.stat().st_mtime_ns for path in tmp_path.glob("cup-results/games/*/result.json")}

    code, output = run(tmp_path, "tournament", "cup.toml")
    assert (code, finish(whole)[0]) == (0, 0)
    assert f"5 games, {5 - len(stored)} to play" in output
    assert len(stored) >= 2
    assert all(path.stat().st_mtime_ns == at for path, at in stored.items())
    for name in ("standings.csv", "standings.json", "report.html"):
        assert (tmp_path / "cup-results" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stop_asks_each_program_to_end_and_then_kills_what_is_left(tmp_path, how):
    script = "trap 'touch asked; exit' TERM; (trap '' TERM; exec sh -c 'echo $$ > pid; exec sleep 600') & wait"
    write(tmp_path, RACE + "heats = 1\n", wrapped=["sh", "-c", script])
    tournament, pid = start(tmp_path, "tournament", "cup.toml"), tmp_path / "pid"
    wait_until(lambda: pid.exists() and pid.read_text())
    tournament.send_signal(how)
    assert ("stopped; 0 of 1 games are stored" in finish(tournament)[1]) == (how == signal.SIGINT)
    wait_until(lambda: not is_running(pid.read_text().strip()))
    assert (tmp_path / "asked").exists()


def test_a_folder_serves_one_run_at_a_time(tmp_path):
    write(tmp_path, RACE, late=faulty("absent"))
    first = start(tmp_path, "tournament", "cup.toml")
    first.stdout.readline()
    assert "another tournament is writing" in run(tmp_path, "tournament", "cup.toml")[1]
    first.terminate()
    finish(first)


def test_a_mistake_is_told_with_its_line_and_nothing_starts(tmp_path):
    write(tmp_path, RACE, first=["sh", "-c", "touch started"], second=["python3", "-u", "drver.py"])
    assert run(tmp_path, "tournament", "cup.toml") == (1, "botyard: cup.toml, line 11: there is no file ./drver.py\n")
    assert [path.name for path in tmp_path.iterdir()] == ["cup.toml"]


@pytest.mark.parametrize("game", ["race", "tag"])
def test_the_examples_are_valid(tmp_path, game):
    assert run(tmp_path, "tournament", "--check", ROOT / f"examples/{game}-tournament.toml")[0] == 0


@pytest.mark.parametrize("game", ["race", "tag"])
def test_version_1_resumes_whole_and_its_forfeits_can_be_retried(tmp_path, game):
    fixture = ROOT / "tests/fixtures/tournament-v1"
    shutil.copytree(fixture, tmp_path, dirs_exist_ok=True)
    output = run(tmp_path, "tournament", f"{game}.toml")[1]
    assert " 0 to play" in output
    assert "--replay-unhashed plays them again" in output
    standings = f"{game}-results/standings.csv"
    assert (tmp_path / standings).read_bytes() == (fixture / standings).read_bytes()
    assert (
        f"6 games, {3 if game == 'race' else 4} to play"
        in run(tmp_path, "tournament", f"{game}.toml", "--retry-forfeits")[1]
    )


def test_the_starter_laps_every_circuit_with_grip_and_another_car_is_other_games(tmp_path):
    top = 'game = "race"\nlaps = 1\nheats = 1\nmode = "sprint"\n'
    tracks = 'tracks = ["sweeper", "oval", "switchback", "harbour", "highlands", "figure-eight"]\n'
    write(tmp_path, top + tracks + 'car = { model = "grip", mu = 1 }\n', starter=[RUST_STARTER])
    code, output = run(tmp_path, "tournament", "cup.toml")
    assert code == 0, output
    games = json.loads((tmp_path / "cup-results/standings.json").read_text())["games"]
    assert len(games) == 6
    assert "grip car, mu 1" in (tmp_path / "cup-results/report.html").read_text()
    for game in games:
        run(tmp_path, "replay", "export", f"cup-results/{game['replay']}", "--car", "starter", "-o", "starter.csv")
        rows = list(csv.DictReader((tmp_path / "starter.csv").read_text("utf-8-sig").splitlines()))
        assert (rows[-1]["lap"], "slip_rad" in rows[0]) == ("1", True)
        assert not any("serving" in row["flags"] for row in rows)
    for car, to_play in [("{ mu = 1.0 }", 0), ('"grip"', 1)]:
        write(tmp_path, f'{top}tracks = "sweeper"\ncar = {car}\n', starter=[RUST_STARTER])
        assert f" {to_play} to play" in run(tmp_path, "tournament", "cup.toml")[1]


def test_unhashed_games_are_played_again_on_request_and_none_is_deleted(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/tournament-v1", tmp_path, dirs_exist_ok=True)
    assert "6 games, 3 to play" in run(tmp_path, "tournament", "race.toml", "--replay-unhashed")[1]
    output = run(tmp_path, "tournament", "race.toml")[1]
    assert (" 0 to play" in output, "unhashed" in output) == (True, False)
    assert len(list(tmp_path.glob("race-results/games/*/result.json"))) == 9


def test_only_the_games_of_changed_code_are_played_again_and_shards_share_them(tmp_path):
    top = 'game = "tag"\npairing = "swiss"\nrounds = 1\nround_ticks = 5\n'
    entrants = "".join(f"[[entrant]]\nname = '{name}'\ncommand = '{name}.py'\n" for name in "abcd")
    (tmp_path / "cup.toml").write_text(top + entrants)
    for name in "abcd":
        (tmp_path / f"{name}.py").write_text("def on_tick(tick): pass")

    shards = [start(tmp_path, "tournament", "cup.toml", "--shard", f"{k}/3") for k in (1, 2)]
    for (code, output), games in zip(map(finish, shards), (2, 1), strict=True):
        assert (code, f"8 games, {games} to play" in output, "run all shards again" in output) == (0, True, True), (
            output
        )
    assert not (tmp_path / "cup-results/standings.csv").exists()
    for code, to_play in [("pass", 5), ("pass", 0), ("return", 6), ("pass", 0)]:
        (tmp_path / "a.py").write_text(f"def on_tick(tick): {code}")
        status, output = run(tmp_path, "tournament", "cup.toml")
        assert (status, f"8 games, {to_play} to play" in output) == (0, True), output
    assert len(list(tmp_path.glob("cup-results/games/*/result.json"))) == 8 + 4
    assert "such as 3/8" in run(tmp_path, "tournament", "cup.toml", "--shard", "0/3")[1]
